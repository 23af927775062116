//! Floats as circuits on their bits.
//!
//! Each operation works out its exact result as `significand * 2^exponent`, and rounds that once.

mod arithmetic;
mod round;

use laminir_number::{Float, FloatFormat, Int};

use self::round::{EXPONENT_BITS, Exact};
use crate::{Term, Terms};

/// Some bits, read as a float.
#[derive(Clone, Copy)]
pub struct FloatTerm<'t> {
    bits: Term<'t>,
    layout: Layout,
}

/// The result of an operation on floats.
pub struct Rounded<'t> {
    /// They mean nothing where it is invalid.
    pub bits: Term<'t>,
    /// Whether an operand is NaN or the operation has no result. Which NaN it then gives is left open.
    pub is_invalid: Term<'t>,
}

/// A format with a sign, an exponent and a fraction whose leading bit is implied.
#[derive(Clone, Copy)]
struct Layout(FloatFormat);

impl Layout {
    fn of(format: FloatFormat) -> Option<Self> {
        (!matches!(format, FloatFormat::F80 | FloatFormat::F8E8M0FNU)).then_some(Self(format))
    }

    fn fraction_bits(self) -> u32 {
        self.0.precision() - 1
    }

    /// The exponent of the last bit of a subnormal number.
    fn least_exponent(self) -> i64 {
        let bias = (Float::one(self.0).to_bits() >> self.fraction_bits()) as i64;
        1 - bias - i64::from(self.fraction_bits())
    }

    /// If not, its bits are those of the only NaN.
    fn has_negative_zero(self) -> bool {
        !Float::from_bits(self.0, 1 << (self.0.width() - 1)).is_nan()
    }

    fn constant(self, terms: &Terms, value: Float) -> Term<'_> {
        terms.constant(Int::from_le_bytes(
            self.0.width(),
            &value.to_bits().to_le_bytes(),
        ))
    }

    /// `of_sign` for the sign that `is_negative` gives.
    fn signed(self, is_negative: Term, of_sign: impl Fn(bool) -> Float) -> Term {
        let [negative, positive] =
            [true, false].map(|it| self.constant(is_negative.terms, of_sign(it)));
        is_negative.select(negative, positive)
    }

    /// An infinity, or what the format has in its place.
    fn overflow(self, is_negative: Term) -> Term {
        self.signed(is_negative, |sign| {
            Float::from_f64(
                self.0,
                if sign {
                    f64::NEG_INFINITY
                } else {
                    f64::INFINITY
                },
            )
        })
    }

    fn largest_magnitude(self, terms: &Terms) -> Term<'_> {
        self.constant(terms, Float::largest(self.0, false))
            .zext(self.0.width() - 1)
    }

    fn pack<'t>(self, is_negative: Term<'t>, magnitude: Term<'t>) -> Term<'t> {
        let has_sign = is_negative.terms.truth(self.has_negative_zero()) | !magnitude.is_zero();
        (is_negative & has_sign).concat(magnitude)
    }
}

impl<'t> FloatTerm<'t> {
    /// `None` for `f80` and `f8E8M0FNU`, whose layouts are of another kind.
    pub fn new(bits: Term<'t>, format: FloatFormat) -> Option<Self> {
        assert_eq!(bits.width(), format.width());
        Some(Self {
            bits,
            layout: Layout::of(format)?,
        })
    }

    fn magnitude(self) -> Term<'t> {
        self.bits.zext(self.bits.width() - 1)
    }

    /// Whether its sign is set.
    pub fn is_negative(self) -> Term<'t> {
        let has_sign =
            self.bits.terms.truth(self.layout.has_negative_zero()) | !self.magnitude().is_zero();
        self.bits.is_negative() & has_sign
    }

    /// Whether it is an infinity.
    pub fn is_infinite(self) -> Term<'t> {
        let terms = self.bits.terms;
        if Float::infinity(self.layout.0, false).is_none() {
            return terms.truth(false);
        }
        let largest = self.layout.largest_magnitude(terms);
        self.magnitude().equals(largest + largest.like(1))
    }

    /// Whether it is NaN.
    pub fn is_nan(self) -> Term<'t> {
        if !self.layout.has_negative_zero() {
            return self.bits.is_signed_min();
        }
        self.layout
            .largest_magnitude(self.bits.terms)
            .ult(self.magnitude())
            & !self.is_infinite()
    }

    /// Whether it is a zero.
    pub fn is_zero(self) -> Term<'t> {
        if self.layout.has_negative_zero() {
            self.magnitude().is_zero()
        } else {
            self.bits.is_zero()
        }
    }

    fn exponent_field(self) -> Term<'t> {
        let low = self.layout.fraction_bits();
        self.bits.extract(low, self.bits.width() - 1 - low)
    }

    /// Whether it is finite, and neither zero nor subnormal.
    pub fn is_normal(self) -> Term<'t> {
        !(self.exponent_field().is_zero() | self.is_infinite() | self.is_nan())
    }

    /// The bits of it with that sign.
    pub fn with_sign(self, is_negative: Term<'t>) -> Term<'t> {
        let signed = is_negative.concat(self.magnitude());
        if self.layout.has_negative_zero() {
            signed
        } else {
            self.magnitude().is_zero().select(self.bits, signed)
        }
    }

    /// Whether the two are equal, which a NaN never is.
    pub fn equals(self, other: Self) -> Term<'t> {
        (self.bits.equals(other.bits) | (self.is_zero() & other.is_zero()))
            & !self.either_is_nan(other)
    }

    /// Whether it is less than `other`, which a NaN never is.
    pub fn is_less(self, other: Self) -> Term<'t> {
        self.precedes(other) & !(self.is_zero() & other.is_zero()) & !self.either_is_nan(other)
    }

    /// The order of numbers in which the negative zero comes before the positive one.
    pub fn precedes(self, other: Self) -> Term<'t> {
        let key = |it: Self| {
            let is_negative = it.bits.is_negative();
            (!is_negative).concat(is_negative.select(!it.magnitude(), it.magnitude()))
        };
        key(self).ult(key(other))
    }

    /// Whether one of the two is NaN.
    pub fn either_is_nan(self, other: Self) -> Term<'t> {
        self.is_nan() | other.is_nan()
    }

    /// Its value, if it is finite.
    fn exact(self) -> Exact<'t> {
        let field = self.exponent_field();
        let is_subnormal = field.is_zero();
        let doublings = is_subnormal
            .select(field.like(1), field)
            .zext(EXPONENT_BITS);
        Exact {
            is_negative: self.is_negative(),
            significand: (!is_subnormal).concat(self.bits.zext(self.layout.fraction_bits())),
            exponent: doublings + doublings.like(self.layout.least_exponent() - 1),
        }
    }
}
