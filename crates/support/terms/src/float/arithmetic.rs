//! Arithmetic and conversions.

use laminir_number::{FloatFormat, Int, Rounding};

use super::round::{EXPONENT_BITS, Exact, shifted_right, without_guard_bits};
use super::{FloatTerm, Layout, Rounded};
use crate::Term;

impl<'t> FloatTerm<'t> {
    fn result(
        self,
        exact: Exact<'t>,
        [is_infinite, is_negative]: [Term<'t>; 2],
        is_invalid: Term<'t>,
    ) -> Rounded<'t> {
        let finite = exact.rounded(self.layout, Rounding::NearestEven);
        Rounded {
            bits: is_infinite.select(self.layout.overflow(is_negative), finite),
            is_invalid,
        }
    }

    /// The sum.
    pub fn plus(self, other: Self) -> Rounded<'t> {
        // A solver takes long to see that rounding leaves such a sum alone.
        for (number, zero) in [(self, other), (other, self)] {
            if zero.bits.as_constant().is_some() && (!zero.is_zero()).is_false() {
                let is_negative = number.is_negative() & (zero.is_negative() | !number.is_zero());
                return Rounded {
                    bits: number.with_sign(is_negative),
                    is_invalid: number.is_nan(),
                };
            }
        }
        let cancels =
            self.is_infinite() & other.is_infinite() & (self.is_negative() ^ other.is_negative());
        let sign = self
            .is_infinite()
            .select(self.is_negative(), other.is_negative());
        let infinity = [self.is_infinite() | other.is_infinite(), sign];
        self.result(
            self.exact().plus(other.exact()),
            infinity,
            self.either_is_nan(other) | cancels,
        )
    }

    /// The exact product, whether it is infinite, and whether it is invalid.
    fn product(self, other: Self) -> (Exact<'t>, Term<'t>, Term<'t>) {
        let [a, b] = [self.exact(), other.exact()];
        let width = 2 * a.significand.width();
        let exact = Exact {
            is_negative: a.is_negative ^ b.is_negative,
            significand: a.significand.zext(width) * b.significand.zext(width),
            exponent: a.exponent + b.exponent,
        };
        let is_infinite = self.is_infinite() | other.is_infinite();
        let is_invalid =
            self.either_is_nan(other) | (is_infinite & (self.is_zero() | other.is_zero()));
        (exact, is_infinite, is_invalid)
    }

    /// The product.
    pub fn times(self, other: Self) -> Rounded<'t> {
        let (exact, is_infinite, is_invalid) = self.product(other);
        self.result(exact, [is_infinite, exact.is_negative], is_invalid)
    }

    /// `self * factor + addend`, rounded once.
    pub fn times_plus(self, factor: Self, addend: Self) -> Rounded<'t> {
        let (product, is_infinite, is_invalid) = self.product(factor);
        let [first, second] = [product, addend.exact()].map(|exact| {
            let normal = exact.widened(product.significand.width()).normalized();
            // A zero must not count as the larger.
            let lowest = normal.exponent.like(-(1 << (EXPONENT_BITS - 3)));
            Exact {
                exponent: exact.significand.is_zero().select(lowest, normal.exponent),
                ..normal
            }
        });
        let cancels =
            is_infinite & addend.is_infinite() & (product.is_negative ^ addend.is_negative());
        let sign = is_infinite.select(product.is_negative, addend.is_negative());
        let infinity = [is_infinite | addend.is_infinite(), sign];
        self.result(
            first.plus(second),
            infinity,
            is_invalid | addend.is_nan() | cancels,
        )
    }

    /// The quotient.
    pub fn over(self, divisor: Self) -> Rounded<'t> {
        let [a, b] = [self, divisor].map(|it| it.exact().normalized());
        let precision = a.significand.width();
        let wide = a.widened(2 * precision + 2);
        let denominator = b.significand.zext(wide.significand.width());
        let quotient = wide.significand.udiv(denominator).zext(precision + 3);
        let significand = quotient.concat(!wide.significand.urem(denominator).is_zero());
        let exact = Exact {
            is_negative: a.is_negative ^ b.is_negative,
            significand: divisor
                .is_infinite()
                .select(significand.like(0), significand),
            exponent: wide.exponent - b.exponent - b.exponent.like(1),
        };
        let is_indefinite =
            (self.is_zero() & divisor.is_zero()) | (self.is_infinite() & divisor.is_infinite());
        let infinity = [self.is_infinite() | divisor.is_zero(), exact.is_negative];
        self.result(exact, infinity, self.either_is_nan(divisor) | is_indefinite)
    }

    /// It in another format, if that is one for [`new`](Self::new).
    pub fn converted(self, format: FloatFormat, rounding: Rounding) -> Option<Rounded<'t>> {
        let layout = Layout::of(format)?;
        let finite = self.exact().rounded(layout, rounding);
        Some(Rounded {
            bits: self
                .is_infinite()
                .select(layout.overflow(self.is_negative()), finite),
            is_invalid: self.is_nan(),
        })
    }

    /// It with no fraction.
    pub fn integral(self, rounding: Rounding) -> Rounded<'t> {
        let exact = self.exact();
        let guarded = shifted_right(exact.significand.padded(2), -exact.exponent);
        let whole = Exact {
            significand: without_guard_bits(guarded, exact.is_negative, rounding),
            exponent: exact.exponent.like(0),
            ..exact
        };
        let has_fraction = exact.exponent.is_negative() & !self.is_infinite();
        Rounded {
            bits: has_fraction.select(whole.rounded(self.layout, rounding), self.bits),
            is_invalid: self.is_nan(),
        }
    }

    /// The bits of the float that is nearest to `integer`, if `format` is one for [`new`](Self::new).
    pub fn of_integer(integer: Term<'t>, is_signed: bool, format: FloatFormat) -> Option<Term<'t>> {
        let exact = Exact {
            is_negative: integer.is_negative() & integer.terms.truth(is_signed),
            significand: if is_signed { integer.abs() } else { integer },
            exponent: integer.terms.integer(EXPONENT_BITS, 0),
        };
        Some(exact.rounded(Layout::of(format)?, Rounding::NearestEven))
    }

    /// It rounded toward zero to an integer of `width` bits, and whether it fits those.
    pub fn to_integer(self, width: u32, is_signed: bool) -> (Term<'t>, Term<'t>) {
        let terms = self.bits.terms;
        let Exact {
            is_negative,
            significand,
            exponent,
        } = self.exact();
        let room = (width + significand.width() + 1).max(EXPONENT_BITS);
        let significand = significand.zext(room);
        let amount = exponent.sext(room);
        let magnitude = exponent
            .is_negative()
            .select(significand.lshr(-amount), significand.shl(amount));

        let limit = if is_signed {
            terms.constant(Int::signed_max(width)).zext(room) + is_negative.zext(room)
        } else {
            (!is_negative).sext(width).zext(room)
        };
        let is_huge = amount.like(width.into()).slt(amount) | self.is_infinite() | self.is_nan();
        let low = magnitude.zext(width);
        (
            is_negative.select(-low, low),
            !is_huge & !limit.ult(magnitude),
        )
    }
}
