//! Interval arithmetic. `any` is the full range of the result's type.

use laminir::prelude::*;

use crate::{IntPredicate, Overflow};

type Bounds = (i128, i128);

/// The bounds of an exact sum, difference or product, unless they are too large to state.
fn exact(lhs: Bounds, rhs: Bounds, operation: fn(i128, i128) -> Option<i128>) -> Option<Bounds> {
    let corners = [
        operation(lhs.0, rhs.0)?,
        operation(lhs.0, rhs.1)?,
        operation(lhs.1, rhs.0)?,
        operation(lhs.1, rhs.1)?,
    ];
    Some((corners.into_iter().min()?, corners.into_iter().max()?))
}

/// What wraps where a flag forbids it is poison, which no range has to hold.
pub fn wrapping(
    a: IntRange,
    b: [Bounds; 2],
    flags: Flags<Overflow>,
    operation: fn(i128, i128) -> Option<i128>,
) -> Option<IntRange> {
    let any = IntRange::full(a.width())?;
    let view = |a, b, flag, (least, greatest): Bounds| match exact(a, b, operation) {
        Some((low, high)) if flags.contains(flag) => {
            any.wrapping(low.clamp(least, greatest), high.clamp(least, greatest))
        }
        Some((low, high)) => any.wrapping(low, high),
        None => any,
    };
    let signed = view(a.signed(), b[0], Overflow::Nsw, any.signed());
    Some(signed.intersection(view(a.unsigned(), b[1], Overflow::Nuw, any.unsigned())))
}

/// The divisors in `bounds` that are not zero, as runs of one sign.
fn divisors((low, high): Bounds) -> impl Iterator<Item = Bounds> {
    [(low, high.min(-1)), (low.max(1), high)]
        .into_iter()
        .filter(|(low, high)| low <= high)
}

pub fn quotient(
    any: IntRange,
    a: Bounds,
    b: Bounds,
    divide: fn(i128, i128) -> i128,
) -> Option<IntRange> {
    divisors(b)
        .map(|b| any.corners(a, b, |a, b| Some(divide(a, b))))
        .reduce(IntRange::union)
}

pub fn floor(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}

pub fn remainder(any: IntRange, a: Bounds, b: Bounds) -> Option<IntRange> {
    if b.0 == b.1 && b.0 != 0 && a.0 / b.0 == a.1 / b.0 {
        return Some(any.wrapping(a.0 % b.0, a.1 % b.0));
    }
    let limit = (b.0.abs().max(b.1.abs()) - 1).max(0);
    Some(any.wrapping(a.0.clamp(-limit, 0), a.1.clamp(0, limit)))
}

/// The unsigned bounds with the bits that differ between members cleared, and set.
pub fn known_bits(range: IntRange) -> Bounds {
    let (low, high) = range.unsigned();
    let varying = (1 << (i128::BITS - (low ^ high).leading_zeros())) - 1;
    (low & !varying, high | varying)
}

/// The powers of two that a shift by `amount` multiplies or divides by. A longer shift gives
/// poison.
pub fn factors(amount: IntRange) -> Bounds {
    let power = |bits: i128| 1 << bits.min(i128::from(amount.width() - 1));
    (power(amount.unsigned().0), power(amount.unsigned().1))
}

pub fn extreme(
    any: IntRange,
    a: Bounds,
    b: Bounds,
    choose: fn(i128, i128) -> i128,
) -> Option<IntRange> {
    Some(any.wrapping(choose(a.0, b.0), choose(a.1, b.1)))
}

/// Whether a remainder of something in `a` by something in `b` is the dividend.
pub fn is_reduced(a: Bounds, b: Bounds) -> bool {
    a.0 >= 0 && a.1 < b.0
}

pub fn ceiling(a: i128, b: i128) -> i128 {
    -floor(-a, b)
}

/// `input` in the width of `any`. `read` gives the bounds that a widening keeps.
pub fn resized(any: IntRange, input: IntRange, read: fn(IntRange) -> Bounds) -> IntRange {
    let cut = |(low, high)| any.wrapping(low, high);
    if any.width() <= input.width() {
        cut(input.signed()).intersection(cut(input.unsigned()))
    } else {
        cut(read(input))
    }
}

/// Whether `predicate` holds for all members of the two ranges.
pub fn is_sure(predicate: IntPredicate, a: IntRange, b: IntRange) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => a
            .as_constant()
            .is_some_and(|only| b.as_constant() == Some(only)),
        Ne => [Slt, Sgt, Ult, Ugt]
            .into_iter()
            .any(|order| is_sure(order, a, b)),
        Slt => a.signed().1 < b.signed().0,
        Sle => a.signed().1 <= b.signed().0,
        Ult => a.unsigned().1 < b.unsigned().0,
        Ule => a.unsigned().1 <= b.unsigned().0,
        Sgt => is_sure(Slt, b, a),
        Sge => is_sure(Sle, b, a),
        Ugt => is_sure(Ult, b, a),
        Uge => is_sure(Ule, b, a),
    }
}
