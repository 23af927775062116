//! `--affine-loop-normalize`.
//!
//! ```mlir
//! affine.for %i = 2 to 32 step 3 {             affine.for %i = 0 to 10 {
//!   affine.store %x, %A[%i]           ==>        affine.store %x, %A[%i * 3 + 2]
//! }                                            }
//! ```

use laminir::prelude::*;
use laminir_affine as affine;

use super::{LoopPass, is_open, report};
use crate::CallFacts;
use crate::transform::{guarded, normalize, trip_count, unroll_fully};

/// Makes each `affine.for` and `affine.parallel` count from zero in steps of one.
#[derive(Default)]
pub(super) struct AffineLoopNormalize {
    promotes: bool,
}

impl LoopPass for AffineLoopNormalize {
    const NAME: &str = "affine-loop-normalize";
    const SUMMARY: &str = "Make affine loops count from zero in steps of one";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "promote-single-iter",
            "Replace a loop of one iteration with its body",
            &mut self.promotes,
        );
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        let is_loop = |&op: &Op| {
            (rw.is::<affine::For>(op) || rw.is::<affine::Parallel>(op)) && is_open(rw, op)
        };
        for op in rw
            .walk_post_order(rw.root())
            .filter(is_loop)
            .collect::<Vec<_>>()
        {
            let is_single = self.promotes && trip_count(rw, op) == Some(1);
            let attempt = if is_single {
                unroll_fully(rw, op, usize::MAX)
            } else {
                guarded(rw, facts, op, |rw, _| normalize(rw, op))
            };
            report(rw, op, "normalized", attempt);
        }
    }
}
