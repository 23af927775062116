//! `--affine-loop-invariant-code-motion`.
//!
//! ```mlir
//! affine.for %i = 0 to 8 {                     %x = affine.load %A[%j]
//!   %x = affine.load %A[%j]           ==>      affine.for %i = 0 to 8 {
//!   affine.store %x, %B[%i]                      affine.store %x, %B[%i]
//! }                                            }
//! ```

use laminir::prelude::*;

use super::{LoopPass, loops, report};
use crate::CallFacts;
use crate::transform::{Attempt, Refusal, hoist_invariants, retry_guarded};

/// Moves out of each `affine.for` what every iteration repeats, loads and stores too.
#[derive(Default)]
pub(super) struct AffineLoopInvariantCodeMotion;

impl LoopPass for AffineLoopInvariantCodeMotion {
    const NAME: &str = "affine-loop-invariant-code-motion";
    const SUMMARY: &str = "Hoist what does not change out of affine loops";

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for op in loops(rw).into_iter().rev() {
            let attempt = hoist(rw, facts, op);
            for (inner, refusal) in report(rw, op, "searched", attempt).unwrap_or_default() {
                report::<()>(rw, inner, "hoisted", Err(refusal));
            }
        }
    }
}

/// Hoists what is proved invariant, and then what a guard lets follow. Returns the ops that stay,
/// and why.
fn hoist(rw: &mut Rewriter, facts: &CallFacts, op: Op) -> Attempt<Vec<(Op, Refusal)>> {
    let curable = |staying: &[(Op, Refusal)]| {
        staying
            .iter()
            .map(|(_, refusal)| refusal)
            .find(|refusal| refusal.has_remedy())
            .cloned()
    };
    let mut staying = hoist_invariants(rw, facts, op)?;
    while let Some(refusal) = curable(&staying) {
        let size = rw.walk(op).count();
        let hoist_more = |rw: &mut Rewriter, facts: &CallFacts| {
            let staying = hoist_invariants(rw, facts, op)?;
            if rw.walk(op).count() < size {
                Ok(staying)
            } else {
                Err(curable(&staying).unwrap_or("nothing moves".into()))
            }
        };
        let Ok(fewer) = retry_guarded(rw, facts, &[op], refusal, hoist_more) else {
            break;
        };
        staying = fewer;
    }
    Ok(staying)
}
