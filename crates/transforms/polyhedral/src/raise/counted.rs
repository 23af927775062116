//! Recognizes a loop that counts, whatever it is made of.

use laminir::prelude::*;
use laminir::sources_of;
use laminir_arith::{self as arith, IntPredicate, Overflow};

use crate::Recurrences;
use crate::recurrence::{Interval, MAX_TRIPS};
use crate::synthesis::count_trips;

/// The test of a loop, and how it goes on.
pub(super) struct Test<'a> {
    /// What each iteration starts with.
    pub header: Block,
    pub condition: Value,
    /// The outcome on which the loop goes on.
    pub goes_on: bool,
    /// Whether the test comes after the work of an iteration.
    pub is_last: bool,
    pub is_inside: &'a dyn Fn(Op) -> bool,
}

/// A loop that goes on while a value that it steps has not reached a bound.
pub(super) struct Counted {
    /// Which argument of the header counts.
    pub position: usize,
    step: i64,
    bound: Value,
    /// How far past the bound the first count is that does not run, in the direction of the steps.
    beyond: i64,
    is_unsigned: bool,
    is_last: bool,
    /// Whether the bound may be so close to an end of `index` that `beyond` is past it.
    may_pass_end: bool,
}

/// How many ops may stand between a bound and the values outside the loop.
const REACH: u32 = 4;

impl Test<'_> {
    pub fn counted(&self, body: &Body) -> Option<Counted> {
        use IntPredicate::*;
        let compare = body.producer::<arith::CmpI>(self.condition)?;
        let is_turned = !self.is_fixed(body, compare.rhs, REACH);
        let (side, bound) = if is_turned {
            (compare.rhs, compare.lhs)
        } else {
            (compare.lhs, compare.rhs)
        };
        require(self.is_fixed(body, bound, REACH))?;

        let (counter, offset, side_flags) = self.increment(body, side);
        let position = body
            .arguments(self.header)
            .iter()
            .position(|&argument| argument == counter)?;
        let (nexts, firsts): (Vec<_>, Vec<_>) = sources_of(body, counter)?
            .into_iter()
            .partition(|source| (self.is_inside)(source.0));
        let next = self.increment(body, nexts.first()?.1);
        let (stepped, step, step_flags) = next;
        let width = body
            .type_of(counter)
            .width()
            .filter(|width| (8..=64).contains(width))?;
        require(stepped == counter && step != 0 && step.abs() < 1 << 32)?;
        require(offset == 0 || offset == step)?;
        require(
            nexts
                .iter()
                .all(|&(_, other)| self.increment(body, other) == next),
        )?;

        let is_unsigned = matches!(compare.predicate, Ult | Ule | Ugt | Uge);
        let flag = if is_unsigned {
            Overflow::Nuw
        } else {
            Overflow::Nsw
        };
        let has_flag = step_flags.contains(flag) && (offset == 0 || side_flags.contains(flag));
        let is_strict = match compare.predicate {
            Eq | Ne => {
                require((compare.predicate == Ne) == self.goes_on && step.abs() == 1 && has_flag)?;
                true
            }
            predicate => {
                let is_below =
                    matches!(predicate, Slt | Sle | Ult | Ule) ^ is_turned ^ !self.goes_on;
                require(is_below == (step > 0))?;
                matches!(predicate, Slt | Sgt | Ult | Ugt) == self.goes_on
            }
        };
        let starts_low = firsts.iter().all(|first| {
            body.constant_int(first.1)
                .is_some_and(|first| (0..100).contains(&first))
        });
        let meets_bound = is_strict
            && step.abs() == 1
            && (offset == 0 && !self.is_last || offset == 1 && starts_low);
        let beyond =
            i64::from(!is_strict) - offset.abs() + if self.is_last { step.abs() } else { 0 };

        // Both in the direction of the steps.
        let values = Recurrences::new(body);
        let upward = |value| {
            let interval = values.interval(&values.of(value));
            if step > 0 {
                interval
            } else {
                Interval {
                    low: -1 - interval.high,
                    high: -1 - interval.low,
                }
            }
        };

        let latest_start = firsts.iter().map(|first| upward(first.1).high).max()?;
        let end = upward(bound);
        let stride = i128::from(step.abs());
        let most = Interval::from(IntRange::full(width)?).high;
        let never_gets_far = latest_start + MAX_TRIPS * stride < most;
        // A loop that steps before it tests does so from wherever it starts.
        let last_step_from = if self.is_last || offset != 0 {
            end.high.max(latest_start)
        } else {
            end.high
        };
        let stops_short = !is_unsigned && last_step_from + 2 * stride <= most;
        // The flag of a sum that is not tested does not rule out a last iteration at the greatest
        // number.
        let is_flag_enough = has_flag && (width < 64 || !self.is_last || offset != 0);
        let cannot_wrap = never_gets_far || stops_short || meets_bound || is_flag_enough;
        let can_be_signed = step > 0 && starts_low && (width < 64 || never_gets_far);
        if !cannot_wrap || is_unsigned && !can_be_signed {
            return None;
        }

        let may_pass_end = !end.plus(Interval::only(beyond)).is_within(Interval::INDEX);
        Some(Counted {
            position,
            step,
            bound,
            beyond,
            is_unsigned,
            is_last: self.is_last,
            may_pass_end,
        })
    }

    fn is_fixed(&self, body: &Body, value: Value, reach: u32) -> bool {
        let home = body
            .defining_block(value)
            .and_then(|block| body.last_op(block));
        let is_recomputable = |op| {
            (reach > 0
                && body.regions(op).is_empty()
                && body.is_effect_free(op)
                && body.is_speculatable(op))
                && body
                    .operands(op)
                    .iter()
                    .all(|&operand| self.is_fixed(body, operand, reach - 1))
        };
        !home.is_some_and(self.is_inside) || body.defining_op(value).is_some_and(is_recomputable)
    }

    /// `value` as another value plus a constant, with the flags of that sum.
    fn increment(&self, body: &Body, value: Value) -> (Value, i64, Flags<Overflow>) {
        let original = |value| {
            let copied = |&value: &Value| {
                let is_passed = body.defining_op(value).is_none()
                    && body.defining_block(value) != Some(self.header);
                let [(_, only)] = sources_of(body, value).filter(|_| is_passed)?[..] else {
                    return None;
                };
                Some(only)
            };
            std::iter::successors(Some(value), copied)
                .take(8)
                .last()
                .unwrap_or(value)
        };
        let value = original(value);
        let sum = body.producer::<arith::AddI>(value).and_then(|add| {
            let parts = |a, b| Some((a, body.constant_int(b)?, add.overflow));
            parts(add.lhs, add.rhs).or_else(|| parts(add.rhs, add.lhs))
        });
        let difference = || {
            let sub = body.producer::<arith::SubI>(value)?;
            Some((
                sub.lhs,
                body.constant_int(sub.rhs)?.checked_neg()?,
                sub.overflow,
            ))
        };
        let found = sum.or_else(difference).filter(|found| found.1 != i64::MIN);
        found.map_or((value, 0, Flags::default()), |(base, step, flags)| {
            (original(base), step, flags)
        })
    }
}

impl Counted {
    /// The bounds and the step of an upward `index` loop with the same iterations. `copy` gives a
    /// value that is the same in all of them, as it is before the loop.
    pub fn range(
        &self,
        rw: &mut Rewriter,
        first: Value,
        copy: impl Fn(&mut Rewriter, Value) -> Value,
    ) -> [Value; 3] {
        let bound = copy(rw, self.bound);
        let [lower, bound] = [first, bound].map(|value| {
            let value = match (rw.type_of(value), self.is_unsigned) {
                (Type::INDEX, _) => value,
                (_, false) => rw.folded(arith::IndexCast::new(value, Type::INDEX)),
                (_, true) => rw.folded(arith::IndexCastUI::new(value, Type::INDEX)),
            };
            self.upward(rw, value)
        });
        // The loop never gets as far as these.
        let bound = if self.is_unsigned && rw.type_of(first).width() == Some(64) {
            let most = rw.index(i64::MAX - self.beyond.max(0));
            rw.folded(arith::MinUI::new(bound, most))
        } else if self.may_pass_end && self.beyond > 0 {
            let most = rw.index(i64::MAX - self.beyond);
            rw.folded(arith::MinSI::new(bound, most))
        } else if self.may_pass_end {
            let least = rw.index(i64::MIN - self.beyond);
            rw.folded(arith::MaxSI::new(bound, least))
        } else {
            bound
        };
        let plus = |rw: &mut Rewriter, value, constant| {
            let constant = rw.index(constant);
            rw.folded(arith::AddI::new(value, constant))
        };
        let mut upper = plus(rw, bound, self.beyond);
        if self.is_last {
            let once = plus(rw, lower, 1);
            upper = rw.folded(arith::MaxSI::new(upper, once));
        }
        [lower, upper, rw.index(self.step.abs())]
    }

    /// The count, of type `ty`, that the counter of the [`range`](Self::range) stands for.
    pub fn count(&self, rw: &mut Rewriter, counter: Value, ty: Type) -> Value {
        let count = self.upward(rw, counter);
        if ty == Type::INDEX {
            count
        } else {
            rw.value(arith::IndexCast::new(count, ty))
        }
    }

    /// Turns the order of numbers round if the loop counts down. `-1 - x` does that without
    /// wrapping.
    fn upward(&self, rw: &mut Rewriter, value: Value) -> Value {
        if self.step > 0 {
            return value;
        }
        let minus_one = rw.index(-1);
        rw.folded(arith::SubI::new(minus_one, value))
    }
}

/// The first value of an `index` counter with these bounds and this step for which the loop does
/// not run.
pub(super) fn end_of([lower, upper, step]: [Value; 3], rw: &mut Rewriter) -> Value {
    let trips = count_trips(rw, [lower, upper, step]);
    let travelled = rw.folded(arith::MulI::new(trips, step));
    rw.folded(arith::AddI::new(lower, travelled))
}
