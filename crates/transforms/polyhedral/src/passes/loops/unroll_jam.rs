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

use super::{Room, SIZE_LIMIT, outermost_loops, report};
use crate::passes::{facts, survey};
use crate::transform::{guarded, trip_count, unroll_and_jam};

/// Unrolls the outermost `affine.for` loops, and lets the copies share the inner loops.
pub(super) struct AffineLoopUnrollJam {
    factor: u32,
    limit: usize,
}

impl Default for AffineLoopUnrollJam {
    fn default() -> Self {
        Self {
            factor: 4,
            limit: SIZE_LIMIT,
        }
    }
}

impl Pass for AffineLoopUnrollJam {
    const NAME: &str = "affine-loop-unroll-jam";
    const SUMMARY: &str = "Unroll the outermost affine loops into their inner ones";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "unroll-jam-factor",
            "The copies of the body; a shorter loop gets one for each iteration",
            &mut self.factor,
        );
        options.add(
            "size-limit",
            "The most ops that the copies of one body may have",
            &mut self.limit,
        );
    }

    fn survey(&self, module: &Body) -> Option<Survey> {
        survey(module)
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let facts = facts(cx);
        let mut room = Room::new(cx, self.limit);
        cx.rewrite(|rw| {
            for op in outermost_loops(rw) {
                let factor = trip_count(rw, op)
                    .unwrap_or(i64::MAX)
                    .min(self.factor.into());
                let attempt = room.spend(rw, op, |rw, limit| {
                    guarded(rw, &facts, op, |rw, facts| {
                        unroll_and_jam(rw, facts, op, factor, limit)
                    })
                });
                report(rw, op, "unrolled and jammed", attempt);
            }
        });
        Ok(())
    }
}
