//! Exact values, and how they become floats.

use laminir_number::{Float, Rounding};

use super::Layout;
use crate::Term;

/// Enough for the product of two numbers of the widest format, with a sign.
pub(super) const EXPONENT_BITS: u32 = 19;

/// `significand * 2^exponent`. Where set bits have been dropped, the lowest is set in their place,
/// and lies at least two below the last that rounding keeps.
#[derive(Clone, Copy)]
pub(super) struct Exact<'t> {
    pub is_negative: Term<'t>,
    pub significand: Term<'t>,
    pub exponent: Term<'t>,
}

impl<'t> Exact<'t> {
    /// The same with at least `width` bits.
    pub fn widened(self, width: u32) -> Self {
        let more = width.saturating_sub(self.significand.width());
        Self {
            significand: self.significand.padded(more),
            exponent: self.exponent - self.exponent.like(more.into()),
            ..self
        }
    }

    /// The same with its highest bit set, unless it is zero.
    pub fn normalized(self) -> Self {
        let mut significand = self.significand;
        let width = significand.width();
        let mut shift = significand.terms.truth(false);
        for step in (0..width.next_power_of_two().ilog2())
            .rev()
            .map(|it| 1 << it)
        {
            let has_room = significand.extract(width - step, step).is_zero();
            significand = has_room.select(significand.zext(width - step).padded(step), significand);
            shift = shift.concat(has_room);
        }
        Self {
            significand,
            exponent: self.exponent - shift.zext(EXPONENT_BITS),
            ..self
        }
    }

    /// The sum of two that have one width. Of two different exponents, the greater must belong to a
    /// normalized number. A sum of zero is negative only if both are.
    pub fn plus(self, other: Self) -> Self {
        const GUARD_BITS: u32 = 3;
        let is_smaller = self.exponent.slt(other.exponent)
            | (self.exponent.equals(other.exponent) & self.significand.ult(other.significand));
        let pick = |first: Self, second: Self| Self {
            is_negative: is_smaller.select(second.is_negative, first.is_negative),
            significand: is_smaller.select(second.significand, first.significand),
            exponent: is_smaller.select(second.exponent, first.exponent),
        };
        let width = self.significand.width() + GUARD_BITS;
        let large = pick(self, other).widened(width);
        let small = pick(other, self).widened(width);

        let augend = large.significand.zext(width + 1);
        let addend =
            shifted_right(small.significand, large.exponent - small.exponent).zext(width + 1);
        let significand =
            (self.is_negative ^ other.is_negative).select(augend - addend, augend + addend);
        Self {
            is_negative: significand
                .is_zero()
                .select(self.is_negative & other.is_negative, large.is_negative),
            significand,
            exponent: large.exponent,
        }
    }

    /// The bits of the float that stands for it.
    pub fn rounded(self, layout: Layout, rounding: Rounding) -> Term<'t> {
        let terms = self.significand.terms;
        let precision = layout.0.precision();
        let normal = self.widened(precision + 2).normalized();
        let dropped = normal.significand.width() - precision;
        let sticky = !normal.significand.zext(dropped - 1).is_zero();
        let short = normal
            .significand
            .extract(dropped - 1, precision + 1)
            .concat(sticky);

        // A subnormal number loses as many more bits as its exponent is too small.
        let excess = normal.exponent
            + normal
                .exponent
                .like(i64::from(dropped) - layout.least_exponent());
        let is_subnormal = excess.is_negative();
        let zero = excess.like(0);
        let short = shifted_right(short, is_subnormal.select(-excess, zero));
        let steps = without_guard_bits(short, self.is_negative, rounding);

        // The leading bit of the steps, or a carry out of it, adds itself to the exponent field.
        let doublings = is_subnormal
            .select(zero, excess)
            .padded(layout.fraction_bits());
        let sum = doublings + steps.zext(doublings.width());
        let magnitude = self.significand.is_zero().select(sum.like(0), sum);
        let largest = layout.largest_magnitude(terms);
        let overflow = truncates(self.is_negative, rounding).select(
            layout.signed(self.is_negative, |sign| Float::largest(layout.0, sign)),
            layout.overflow(self.is_negative),
        );
        let is_too_large = largest.zext(magnitude.width()).ult(magnitude);
        is_too_large.select(
            overflow,
            layout.pack(self.is_negative, magnitude.zext(largest.width())),
        )
    }
}

/// A shift by any unsigned amount, which sets the lowest bit if it drops a set one.
pub(super) fn shifted_right<'t>(mut bits: Term<'t>, amount: Term<'t>) -> Term<'t> {
    let width = bits.width();
    let levels = width.next_power_of_two().ilog2();
    let only_sticky = (!bits.is_zero()).zext(width);
    for level in 0..levels {
        let step = 1 << level;
        let sticky = (!bits.zext(step).is_zero()).zext(width);
        let shifted = bits.extract(step, width - step).zext(width) | sticky;
        bits = amount.bit(level).select(shifted, bits);
    }
    amount
        .extract(levels, amount.width() - levels)
        .is_zero()
        .select(bits, only_sticky)
}

/// Rounds the two lowest bits away. The result has one bit for a carry.
pub(super) fn without_guard_bits<'t>(
    bits: Term<'t>,
    is_negative: Term<'t>,
    rounding: Rounding,
) -> Term<'t> {
    let [is_above_half, has_half, is_odd] = [0, 1, 2].map(|position| bits.bit(position));
    let goes_up = match rounding {
        Rounding::NearestEven => has_half & (is_above_half | is_odd),
        Rounding::NearestAway => has_half,
        _ => (has_half | is_above_half) & !truncates(is_negative, rounding),
    };
    let width = bits.width() - 1;
    bits.extract(2, width - 1).zext(width) + goes_up.zext(width)
}

/// Whether a value of this sign always goes toward zero.
fn truncates(is_negative: Term, rounding: Rounding) -> Term {
    match rounding {
        Rounding::Upward => is_negative,
        Rounding::Downward => !is_negative,
        _ => is_negative.terms.truth(rounding == Rounding::TowardZero),
    }
}
