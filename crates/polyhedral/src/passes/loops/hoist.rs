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
use crate::transform::hoist_invariants;

/// Moves out of each `affine.for` what every iteration repeats, loads and stores too.
#[derive(Default)]
pub(super) struct AffineLoopInvariantCodeMotion;

impl LoopPass for AffineLoopInvariantCodeMotion {
    const NAME: &str = "affine-loop-invariant-code-motion";
    const SUMMARY: &str = "Hoist what does not change out of affine loops";

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for op in loops(rw).into_iter().rev() {
            let attempt = hoist_invariants(rw, facts, op);
            for (inner, refusal) in report(rw, op, "searched", attempt).unwrap_or_default() {
                report::<()>(rw, inner, "hoisted", Err(refusal));
            }
        }
    }
}
