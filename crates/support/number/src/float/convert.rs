//! Conversions between formats, and to and from integers.

use num_bigint::BigUint;

use super::{Class, Float, FloatFormat, Rounding, Specials};
use crate::Int;

impl Float {
    /// The value of `format` nearest to `value`; on a tie, the even one.
    #[inline]
    pub fn from_f64(format: FloatFormat, value: f64) -> Float {
        match format {
            FloatFormat::F64 => value.into(),
            FloatFormat::F32 if !value.is_nan() => (value as f32).into(),
            _ => Float::from(value).convert(format, Rounding::NearestEven).0,
        }
    }

    /// The nearest `f64`, which is exact for every format but `f80` and `f128`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.format {
            FloatFormat::F64 => self.as_f64(),
            FloatFormat::F32 if !self.as_f32().is_nan() => self.as_f32().into(),
            _ => self
                .convert(FloatFormat::F64, Rounding::NearestEven)
                .0
                .as_f64(),
        }
    }

    /// Converts to `format`, and says whether nothing was lost.
    ///
    /// A NaN becomes quiet and keeps the top of its payload. Either change makes it inexact.
    pub fn convert(self, format: FloatFormat, rounding: Rounding) -> (Float, bool) {
        if format == self.format {
            return (self, true);
        }
        let negative = self.is_negative();
        match self.class() {
            Class::Zero => Float::round(format, negative, 0, 0, rounding),
            Class::Number {
                significand,
                exponent,
            } => Float::round(format, negative, significand, exponent, rounding),
            Class::Infinite => (
                Float::overflow(format, negative),
                format.specials() == Specials::Ieee,
            ),
            Class::Nan => self.convert_nan(format),
        }
    }

    fn convert_nan(self, format: FloatFormat) -> (Float, bool) {
        let source = self.format;
        let negative = self.is_negative() && source.specials() != Specials::NanNegativeZero;
        let payload = self.magnitude().unbounded_shl(128 - source.fraction_bits());
        let nan = Float::quiet_nan(
            format,
            negative,
            payload.unbounded_shr(128 - format.fraction_bits()),
        );
        let exact = match format.specials() {
            Specials::Ieee => {
                self.quieted() == Some(self) && payload << format.fraction_bits() == 0
            }
            Specials::FiniteOnly => false,
            Specials::NanAllOnes | Specials::NanNegativeZero => source.specials() != Specials::Ieee,
        };
        (nan, exact)
    }

    /// The value of `format` nearest to the signed or unsigned `value`; on a tie, the even one.
    #[inline]
    pub fn from_int(format: FloatFormat, value: &Int, signed: bool) -> Float {
        let word = if signed {
            value.to_i64()
        } else {
            value.to_u64().and_then(|word| word.try_into().ok())
        };
        match (format, word) {
            (FloatFormat::F32, Some(word)) => (word as f32).into(),
            (FloatFormat::F64, Some(word)) => (word as f64).into(),
            (_, Some(word)) => {
                Float::round(
                    format,
                    word < 0,
                    word.unsigned_abs().into(),
                    0,
                    Rounding::NearestEven,
                )
                .0
            }
            _ if signed => {
                Float::round_wide(format, value.is_negative(), &value.abs().unsigned(), 0)
            }
            _ => Float::round_wide(format, false, &value.unsigned(), 0),
        }
    }

    /// Rounds toward zero to a signed or unsigned integer. `None` for a NaN and when it does not
    /// fit.
    pub fn to_int(self, width: u32, signed: bool) -> Option<Int> {
        let (whole, shift) = match self.class() {
            Class::Nan | Class::Infinite => return None,
            Class::Zero => (0, 0),
            Class::Number {
                significand,
                exponent,
            } => match u32::try_from(exponent) {
                Ok(shift) => (significand, shift),
                Err(_) => (significand.unbounded_shr(exponent.unsigned_abs()), 0),
            },
        };
        if whole == 0 {
            return Some(Int::zero(width));
        }
        let negative = self.is_negative();
        let bits = whole.ilog2() + 1 + shift;
        if bits > width || (negative && !signed) {
            return None;
        }
        let magnitude = if bits <= 64 {
            Int::from_u64(width, (whole << shift) as u64)
        } else {
            Int::wrap(width, BigUint::from(whole) << shift)
        };
        let value = if negative { magnitude.neg() } else { magnitude };
        (!signed || value.is_negative() == negative).then_some(value)
    }
}
