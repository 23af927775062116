//! `--affine-loop-unroll`.
//!
//! ```mlir
//! affine.for %i = 0 to 9 {                     affine.for %i = 0 to 8 step 2 {
//!   affine.store %x, %A[%i]           ==>        affine.store %x, %A[%i]
//! }                                              affine.store %x, %A[%i + 1]
//!                                              }
//!                                              affine.store %x, %A[8]
//! ```

use laminir::prelude::*;

use super::{Room, SIZE_LIMIT, is_innermost, loops, report};
use crate::CallFacts;
use crate::transform::{Attempt, guarded, trip_count, unroll, unroll_fully};

/// Unrolls the innermost `affine.for` loops.
pub(super) struct AffineLoopUnroll {
    factor: i64,
    is_factor_a_limit: bool,
    threshold: Option<u32>,
    rounds: u32,
    unrolls_rest: bool,
    limit: usize,
}

impl Default for AffineLoopUnroll {
    fn default() -> Self {
        Self {
            factor: 4,
            is_factor_a_limit: false,
            threshold: None,
            rounds: 1,
            unrolls_rest: false,
            limit: SIZE_LIMIT,
        }
    }
}

impl AffineLoopUnroll {
    fn unroll_all(&self, rw: &mut Rewriter, facts: &CallFacts, mut room: Room) {
        let threshold = self.threshold.filter(|_| self.factor == -1);
        let is_chosen = |rw: &Rewriter, op| match threshold {
            Some(most) => trip_count(rw, op).is_some_and(|trips| trips <= most.into()),
            None => is_innermost(rw, op),
        };
        // Each round may copy what the last has made, so all of them share one allowance.
        let most = rw.op_count().saturating_add(self.limit);
        for _ in 0..self.rounds {
            let chosen: Vec<Op> = loops(rw)
                .into_iter()
                .rev()
                .filter(|&op| is_chosen(rw, op))
                .collect();
            let unrolled = chosen.into_iter().filter_map(|op| {
                let attempt = self.unroll(rw, facts, op, &mut room);
                report(rw, op, "unrolled", attempt)
            });
            if unrolled.count() == 0 || rw.op_count() > most {
                break;
            }
        }
    }

    fn unroll(&self, rw: &mut Rewriter, facts: &CallFacts, op: Op, room: &mut Room) -> Attempt {
        let is_short =
            self.is_factor_a_limit && trip_count(rw, op).is_some_and(|trips| trips < self.factor);
        if self.factor == -1 || is_short {
            return room.spend(rw, op, |rw, limit| unroll_fully(rw, op, limit));
        }
        let by_factor = |rw: &mut Rewriter, limit| {
            guarded(rw, facts, op, |rw, _| unroll(rw, op, self.factor, limit))
        };
        for rest in room.spend(rw, op, by_factor)? {
            if trip_count(rw, rest).is_some_and(|trips| trips == 1 || self.unrolls_rest) {
                let attempt = room.spend(rw, rest, |rw, limit| unroll_fully(rw, rest, limit));
                report(rw, rest, "unrolled", attempt);
            }
        }
        Ok(())
    }
}

impl Pass for AffineLoopUnroll {
    const NAME: &str = "affine-loop-unroll";
    const SUMMARY: &str = "Unroll the innermost affine loops";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "unroll-factor",
            "The copies of the body, or -1 for one for each iteration",
            &mut self.factor,
        );
        options.add(
            "unroll-up-to-factor",
            "Fully unroll loops that are shorter than the factor",
            &mut self.is_factor_a_limit,
        );
        options.add(
            "unroll-full-threshold",
            "With a factor of -1, take all loops of at most so many iterations",
            &mut self.threshold,
        );
        options.add(
            "unroll-num-reps",
            "How often to unroll what then is innermost",
            &mut self.rounds,
        );
        options.add(
            "cleanup-unroll",
            "Fully unroll the iterations that are left over, if their number is known",
            &mut self.unrolls_rest,
        );
        options.add(
            "size-limit",
            "The most ops that the copies of one body may have",
            &mut self.limit,
        );
    }

    fn prepare(&mut self, _: &Context) -> Result<(), String> {
        if self.factor == -1 || self.factor > 0 {
            Ok(())
        } else {
            Err("the option 'unroll-factor' must be positive or -1".into())
        }
    }

    fn survey(&self, module: &Body) -> Option<Survey> {
        crate::passes::survey(module)
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let room = Room::new(cx, self.limit);
        let facts = crate::passes::facts(cx);
        cx.rewrite(|rw| self.unroll_all(rw, &facts, room));
        Ok(())
    }
}
