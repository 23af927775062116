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
use crate::transform::{erase_unread_buffer, replace_scalars};

/// Replaces affine loads whose value is at hand, and erases the stores and the buffers that nothing then reads.
#[derive(Default)]
pub(super) struct AffineScalarReplacement;

const ROUNDS: usize = 3;

impl LoopPass for AffineScalarReplacement {
    const NAME: &str = "affine-scalrep";
    const SUMMARY: &str = "Forward affine stores to loads, and erase needless accesses";

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for block in blocks(rw) {
            // A forwarded value may be a subscript, and so tell more.
            for _ in 0..ROUNDS {
                let (attempt, first) = (replace_scalars(rw, facts, block), rw.first_op(block));
                if first.and_then(|first| report(rw, first, "searched for needless accesses", attempt))
                    != Some(true)
                {
                    break;
                }
            }
        }
        for op in rw.walk(rw.root()).collect::<Vec<_>>().into_iter().rev() {
            if rw.contains(op) {
                erase_unread_buffer(rw, op);
            }
        }
    }
}
