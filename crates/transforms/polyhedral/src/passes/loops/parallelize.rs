//! `--affine-parallelize`.
//!
//! ```mlir
//! affine.for %i = 0 to %n {                    affine.parallel (%i) = (0) to (symbol(%n)) {
//!   affine.store %x, %A[%i]           ==>        affine.store %x, %A[%i]
//! }                                            }
//! ```

use laminir::prelude::*;
use laminir_affine as affine;

use super::{LoopPass, loops, report};
use crate::CallFacts;
use crate::transform::{guarded, parallelize};

/// Makes each `affine.for` that carries no dependence an `affine.parallel`.
#[derive(Default)]
pub(super) struct AffineParallelize {
    max_nested: Option<usize>,
    reduces: bool,
}

impl LoopPass for AffineParallelize {
    const NAME: &str = "affine-parallelize";
    const SUMMARY: &str = "Mark the affine loops whose iterations are independent as parallel";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "max-nested",
            "The most parallel loops that may be nested",
            &mut self.max_nested,
        );
        options.add(
            "parallel-reductions",
            "Take loops that carry reductions too",
            &mut self.reduces,
        );
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for op in loops(rw) {
            let around = rw
                .ancestors(op)
                .filter(|&around| rw.is::<affine::Parallel>(around))
                .count();
            if self.max_nested.is_none_or(|most| around < most) {
                let attempt = guarded(rw, facts, op, |rw, facts| {
                    parallelize(rw, facts, op, self.reduces)
                });
                report(rw, op, "made parallel", attempt);
            }
        }
    }
}
