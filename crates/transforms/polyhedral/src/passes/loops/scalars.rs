//! `--affine-scalrep`.
//!
//! ```mlir
//! affine.store %x, %A[%i]                      affine.store %x, %A[%i]
//! %y = affine.load %A[%i]             ==>      "use"(%x)
//! "use"(%y)
//! ```

use laminir::prelude::*;

use super::{LoopPass, blocks, report};
use crate::CallFacts;
use crate::transform::{
    Attempt, Refusal, erase_unread_buffer, has_needless_accesses, hopeful_facts, replace_scalars,
    retry_guarded,
};

/// Replaces affine loads whose value is at hand, and erases the stores and the buffers that nothing
/// then reads.
#[derive(Default)]
pub(super) struct AffineScalarReplacement;

const ROUNDS: usize = 3;

/// A forwarded value may be a subscript, and so tell more. Returns whether anything changed.
fn replace_in_rounds(rw: &mut Rewriter, facts: &CallFacts, block: Block) -> Attempt<bool> {
    if !replace_scalars(rw, facts, block)? {
        return Ok(false);
    }
    for _ in 1..ROUNDS {
        if replace_scalars(rw, facts, block) != Ok(true) {
            break;
        }
    }
    Ok(true)
}

impl LoopPass for AffineScalarReplacement {
    const NAME: &str = "affine-scalrep";
    const SUMMARY: &str = "Forward affine stores to loads, and erase needless accesses";

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for block in blocks(rw) {
            let attempt = replace_in_rounds(rw, facts, block);
            let Some(first) = rw.first_op(block) else {
                continue;
            };
            report(rw, first, "searched for needless accesses", attempt);

            // A guard pays only for accesses that are repeated.
            let innermost_loop = rw
                .ancestors(first)
                .skip(1)
                .find(|&op| rw.implements::<dyn LoopLike>(op));
            if let Some(op) = innermost_loop
                && has_needless_accesses(rw, &hopeful_facts(rw, facts, op), block)
            {
                let refusal = Refusal::of_memory("buffers may overlap");
                _ = retry_guarded(rw, facts, &[op], refusal, |rw, facts| {
                    if replace_in_rounds(rw, facts, block)? {
                        Ok(())
                    } else {
                        Err("nothing is replaced".into())
                    }
                });
            }
        }
        for op in rw.walk(rw.root()).collect::<Vec<_>>().into_iter().rev() {
            if rw.contains(op) {
                erase_unread_buffer(rw, op);
            }
        }
    }
}
