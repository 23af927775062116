//! `--affine-loop-unroll-jam`.
//!
//! ```mlir
//! affine.for %i = 0 to 8 {                     affine.for %i = 0 to 8 step 2 {
//!   affine.for %j = 0 to %n {                    affine.for %j = 0 to %n {
//!     affine.store %x, %A[%i, %j]     ==>          affine.store %x, %A[%i, %j]
//!   }                                              affine.store %x, %A[%i + 1, %j]
//! }                                              }
//!                                              }
//! ```

use laminir::prelude::*;

use super::{LoopPass, SIZE_LIMIT, outermost_loops, report};
use crate::CallFacts;
use crate::transform::{trip_count, unroll_and_jam};

/// Unrolls the outermost `affine.for` loops, and lets the copies share the inner loops.
pub(super) struct AffineLoopUnrollJam {
    factor: u32,
    limit: usize,
}

impl Default for AffineLoopUnrollJam {
    fn default() -> Self {
        Self { factor: 4, limit: SIZE_LIMIT }
    }
}

impl LoopPass for AffineLoopUnrollJam {
    const NAME: &str = "affine-loop-unroll-jam";
    const SUMMARY: &str = "Unroll the outermost affine loops into their inner ones";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "unroll-jam-factor",
            "The copies of the body; a shorter loop gets one for each iteration",
            &mut self.factor,
        );
        options.add("size-limit", "The most ops that the copies of one body may have", &mut self.limit);
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for op in outermost_loops(rw) {
            let factor = trip_count(rw, op).unwrap_or(i64::MAX).min(self.factor.into());
            let attempt = unroll_and_jam(rw, facts, op, factor, self.limit);
            report(rw, op, "unrolled and jammed", attempt);
        }
    }
}
