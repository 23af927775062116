//! `--affine-loop-distribute`.
//!
//! ```mlir
//! affine.for %i = 0 to %n {                    affine.for %i = 0 to %n {
//!   affine.store %x, %A[%i]           ==>        affine.store %x, %A[%i]
//!   affine.store %y, %B[%i]                    }
//! }                                            affine.for %i = 0 to %n {
//!                                                affine.store %y, %B[%i]
//!                                              }
//! ```

use laminir::prelude::*;

use super::{LoopPass, loops, report};
use crate::CallFacts;
use crate::transform::{distribute, guarded};

/// Splits each `affine.for`, from the inside out, into as many loops as its dependences allow.
#[derive(Default)]
pub(super) struct AffineLoopDistribute;

impl LoopPass for AffineLoopDistribute {
    const NAME: &str = "affine-loop-distribute";
    const SUMMARY: &str = "Split affine loops into one for each independent part";

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for op in loops(rw).into_iter().rev() {
            let attempt = guarded(rw, facts, op, |rw, facts| distribute(rw, facts, op));
            // What needed no guard may come apart further under one.
            for part in report(rw, op, "distributed", attempt).unwrap_or_default() {
                _ = guarded(rw, facts, part, |rw, facts| distribute(rw, facts, part));
            }
        }
    }
}
