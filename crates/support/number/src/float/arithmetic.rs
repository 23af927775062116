//! Floating-point arithmetic, rounded to nearest with ties to even.
//!
//! The processor does what it can do exactly. Everything else is computed on big integers and
//! rounded once, and so is every NaN result, whose bits processors disagree on.

use std::cmp::Ordering;
use std::ops;

use num_bigint::{BigInt, BigUint, Sign};

use super::{Class, Float, FloatFormat, Specials};

#[expect(
    clippy::should_implement_trait,
    reason = "the traits exist too; these need no import"
)]
impl Float {
    /// The sum.
    #[inline(always)]
    pub fn add(self, other: Float) -> Float {
        self.native(other, |a, b| a + b, |a, b| a + b)
            .unwrap_or_else(|| exact_add(self, other, false))
    }

    /// The difference.
    #[inline(always)]
    pub fn sub(self, other: Float) -> Float {
        self.native(other, |a, b| a - b, |a, b| a - b)
            .unwrap_or_else(|| exact_add(self, other, true))
    }

    /// The product.
    #[inline(always)]
    pub fn mul(self, other: Float) -> Float {
        self.native(other, |a, b| a * b, |a, b| a * b)
            .unwrap_or_else(|| exact_mul(self, other))
    }

    /// The quotient.
    #[inline(always)]
    pub fn div(self, other: Float) -> Float {
        self.native(other, |a, b| a / b, |a, b| a / b)
            .unwrap_or_else(|| exact_div(self, other))
    }

    /// The remainder of the quotient rounded toward zero, as C's `fmod`: it has the sign of `self`.
    #[inline]
    pub fn rem(self, other: Float) -> Float {
        self.native(other, |a, b| a % b, |a, b| a % b)
            .unwrap_or_else(|| exact_rem(self, other))
    }

    /// `self * factor + addend`, rounded once.
    #[inline]
    pub fn mul_add(self, factor: Float, addend: Float) -> Float {
        let native = match self.format {
            FloatFormat::F32 => Some(
                self.as_f32()
                    .mul_add(factor.as_f32(), addend.as_f32())
                    .into(),
            ),
            FloatFormat::F64 => Some(
                self.as_f64()
                    .mul_add(factor.as_f64(), addend.as_f64())
                    .into(),
            ),
            _ => None,
        };
        native
            .filter(|result: &Float| !result.is_nan())
            .unwrap_or_else(|| exact_mul_add(self, factor, addend))
    }

    /// The value with the opposite sign.
    #[inline]
    pub fn neg(self) -> Float {
        self.with_sign(!self.is_negative())
    }

    /// The value with its sign cleared.
    #[inline]
    pub fn abs(self) -> Float {
        self.with_sign(false)
    }

    /// The value with the sign of `other`.
    #[inline]
    pub fn copysign(self, other: Float) -> Float {
        self.with_sign(other.is_negative())
    }

    /// The larger value, with `-0 < +0`. NaN if either is.
    #[inline]
    pub fn maximum(self, other: Float) -> Float {
        self.unless(Ordering::Less, other)
            .unwrap_or_else(|| nan_result(&[self, other]))
    }

    /// The smaller value, with `-0 < +0`. NaN if either is.
    #[inline]
    pub fn minimum(self, other: Float) -> Float {
        self.unless(Ordering::Greater, other)
            .unwrap_or_else(|| nan_result(&[self, other]))
    }

    /// The larger value, with `-0 < +0`. If one is a NaN, the other.
    #[inline]
    pub fn maxnum(self, other: Float) -> Float {
        self.unless(Ordering::Less, other)
            .unwrap_or_else(|| if self.is_nan() { other } else { self })
    }

    /// The smaller value, with `-0 < +0`. If one is a NaN, the other.
    #[inline]
    pub fn minnum(self, other: Float) -> Float {
        self.unless(Ordering::Greater, other)
            .unwrap_or_else(|| if self.is_nan() { other } else { self })
    }

    /// `self`, unless it stands in `order` to `other`. `None` if either is a NaN.
    #[inline]
    fn unless(self, order: Ordering, other: Float) -> Option<Float> {
        let actual = self
            .compare(other)?
            .then_with(|| other.is_negative().cmp(&self.is_negative()));
        Some(if actual == order { other } else { self })
    }

    #[inline]
    fn with_sign(self, negative: bool) -> Float {
        let format = self.format;
        if negative && format.is_scale() {
            return Float::invalid(format);
        }
        if format.specials() == Specials::NanNegativeZero && self.magnitude() == 0 {
            return self;
        }
        let sign = if negative { format.sign_mask() } else { 0 };
        Float::raw(format, self.to_bits() & !format.sign_mask() | sign)
    }

    /// The processor's result, if it is the correctly rounded one and no NaN.
    #[inline(always)]
    fn native(
        self,
        other: Float,
        single: impl Fn(f32, f32) -> f32,
        double: impl Fn(f64, f64) -> f64,
    ) -> Option<Float> {
        debug_assert_eq!(self.format, other.format, "operands must have one format");
        match self.format {
            FloatFormat::F32 => {
                let result = single(self.as_f32(), other.as_f32());
                (!result.is_nan()).then(|| result.into())
            }
            FloatFormat::F80 | FloatFormat::F128 => None,
            // An `f64` has over twice the digits of each narrower format, so rounding twice is
            // harmless.
            format => {
                let result = double(self.to_f64(), other.to_f64());
                (!result.is_nan()).then(|| Float::from_f64(format, result))
            }
        }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl ops::$operator for Float {
            type Output = Float;

            #[inline]
            fn $method(self, other: Float) -> Float {
                Float::$method(self, other)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl ops::Neg for Float {
    type Output = Float;

    #[inline]
    fn neg(self) -> Float {
        Float::neg(self)
    }
}

/// A finite value with no rounding: `significand * 2^exponent`.
struct Exact {
    negative: bool,
    significand: BigUint,
    exponent: i32,
}

impl Exact {
    fn new(value: Float) -> Option<Exact> {
        let (significand, exponent) = match value.class() {
            Class::Zero => (0, 0),
            Class::Number {
                significand,
                exponent,
            } => (significand, exponent),
            Class::Infinite | Class::Nan => return None,
        };
        Some(Exact {
            negative: value.is_negative(),
            significand: significand.into(),
            exponent,
        })
    }

    fn product(a: Float, b: Float) -> Option<Exact> {
        let a = Exact::new(a)?;
        let b = Exact::new(b)?;
        Some(Exact {
            negative: a.negative != b.negative,
            significand: a.significand * b.significand,
            exponent: a.exponent + b.exponent,
        })
    }

    /// The value in units of `2^exponent`, which is at most its own exponent.
    fn in_units(&self, exponent: i32) -> BigInt {
        let sign = if self.negative {
            Sign::Minus
        } else {
            Sign::Plus
        };
        BigInt::from_biguint(sign, &self.significand << (self.exponent - exponent))
    }

    fn plus(self, other: Exact) -> Exact {
        let exponent = self.exponent.min(other.exponent);
        let (sign, significand) = (self.in_units(exponent) + other.in_units(exponent)).into_parts();
        Exact {
            negative: sign == Sign::Minus || (self.negative && other.negative),
            significand,
            exponent,
        }
    }

    fn round(self, format: FloatFormat) -> Float {
        Float::round_wide(format, self.negative, &self.significand, self.exponent)
    }
}

/// The first NaN among the operands, made quiet, or else the default NaN.
#[cold]
fn nan_result(operands: &[Float]) -> Float {
    operands
        .iter()
        .find_map(|operand| operand.quieted())
        .unwrap_or_else(|| Float::invalid(operands[0].format))
}

fn exact_add(a: Float, b: Float, subtract: bool) -> Float {
    let b_negative = b.is_negative() != subtract;
    match (Exact::new(a), Exact::new(b)) {
        (Some(x), Some(y)) => x
            .plus(Exact {
                negative: b_negative,
                ..y
            })
            .round(a.format),
        _ if a.is_nan() || b.is_nan() => nan_result(&[a, b]),
        (None, None) if a.is_negative() != b_negative => Float::invalid(a.format),
        (None, _) => a,
        (_, None) => b.with_sign(b_negative),
    }
}

fn exact_mul(a: Float, b: Float) -> Float {
    match Exact::product(a, b) {
        Some(product) => product.round(a.format),
        None if a.is_nan() || b.is_nan() || a.is_zero() || b.is_zero() => nan_result(&[a, b]),
        None => Float::overflow(a.format, a.is_negative() != b.is_negative()),
    }
}

fn exact_mul_add(a: Float, b: Float, c: Float) -> Float {
    match (Exact::product(a, b), Exact::new(c)) {
        (Some(product), Some(addend)) => product.plus(addend).round(a.format),
        (Some(_), None) => c.quieted().unwrap_or(c),
        (None, _) => exact_add(exact_mul(a, b), c, false),
    }
}

fn exact_div(a: Float, b: Float) -> Float {
    /// Enough to leave a quotient of more bits than any format has, whatever the operands.
    const EXTRA_BITS: i32 = 256;
    let negative = a.is_negative() != b.is_negative();
    match (a.class(), b.class()) {
        (Class::Nan, _)
        | (_, Class::Nan)
        | (Class::Zero, Class::Zero)
        | (Class::Infinite, Class::Infinite) => nan_result(&[a, b]),
        (Class::Infinite, _) | (_, Class::Zero) => Float::overflow(a.format, negative),
        (Class::Zero, _) | (_, Class::Infinite) => Float::signed_zero(a.format, negative),
        (
            Class::Number {
                significand,
                exponent,
            },
            Class::Number {
                significand: divisor,
                exponent: scale,
            },
        ) => {
            let dividend = BigUint::from(significand) << EXTRA_BITS;
            let inexact = &dividend % divisor != BigUint::ZERO;
            let quotient = (dividend / divisor) | BigUint::from(inexact);
            Float::round_wide(a.format, negative, &quotient, exponent - scale - EXTRA_BITS)
        }
    }
}

fn exact_rem(a: Float, b: Float) -> Float {
    match (Exact::new(a), Exact::new(b)) {
        (Some(x), Some(y)) if !b.is_zero() => {
            let exponent = x.exponent.min(y.exponent);
            let remainder = x.in_units(exponent) % y.in_units(exponent);
            Float::round_wide(a.format, x.negative, remainder.magnitude(), exponent)
        }
        (Some(_), None) if b.is_infinite() => a,
        _ => nan_result(&[a, b]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Random bits, often a special value or close to `near`, where sums cancel and ties occur.
    fn sample(rng: &mut fastrand::Rng, near: Float) -> Float {
        let format = near.format;
        let value = match rng.u8(..8) {
            0 => [
                Float::zero(format),
                Float::overflow(format, false),
                Float::largest(format, false),
            ][rng.usize(..3)],
            1 => Float::from_bits(format, rng.u128(..16)),
            2..5 => Float::from_bits(
                format,
                near.to_bits() ^ rng.u128(..8) << rng.u32(..format.precision()),
            ),
            _ => Float::from_bits(format, rng.u128(..)),
        };
        if rng.bool() { -value } else { value }
    }

    #[test]
    fn exact_arithmetic_agrees_with_the_processor() {
        let mut rng = fastrand::Rng::with_seed(1);
        for &format in FloatFormat::ALL
            .iter()
            .filter(|format| format.width() <= 64)
        {
            let mut b = Float::one(format);
            for _ in 0..if format.width() > 8 { 4000 } else { 500 } {
                let a = sample(&mut rng, b);
                b = sample(&mut rng, a);
                let check = |name: &str, exact: Float, native: f64| match native.is_nan() {
                    true => assert!(
                        exact.is_nan() || Float::nan(format).is_none(),
                        "{name} of {a:?}, {b:?}"
                    ),
                    false => assert_eq!(
                        exact,
                        Float::from_f64(format, native),
                        "{name} of {a:?}, {b:?}"
                    ),
                };
                let x = a.to_f64();
                let y = b.to_f64();
                check("add", exact_add(a, b, false), x + y);
                check("sub", exact_add(a, b, true), x - y);
                check("mul", exact_mul(a, b), x * y);
                check("div", exact_div(a, b), x / y);
                check("rem", exact_rem(a, b), x % y);
                let c = sample(&mut rng, a * b);
                let fused = match format {
                    FloatFormat::F32 => a.as_f32().mul_add(b.as_f32(), c.as_f32()).into(),
                    FloatFormat::F64 => x.mul_add(y, c.as_f64()),
                    _ => continue,
                };
                check("mul_add", exact_mul_add(a, b, c), fused);
            }
        }
    }
}
