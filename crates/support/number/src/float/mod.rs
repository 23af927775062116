//! Floating-point values: their encoding, constructors and queries.

mod arithmetic;
mod convert;
mod format;
mod literal;
mod round;
mod text;

use std::cmp::Ordering;

pub use format::FloatFormat;
use format::Specials;
pub use round::Rounding;

/// A value of one of MLIR's floating-point types.
///
/// `==` and `Hash` look at the format and the bits, so a NaN equals itself and the zeros differ;
/// [`Float::compare`] is the numeric order. The operands of an operation must have one format.
/// Results are correctly rounded, and their bits, a NaN's included, are the same on every host.
///
/// Some formats lack a value that an operation calls for. The stand-ins are these:
///
/// | Missing | Result |
/// |---|---|
/// | Infinity | NaN, or the largest number if there is no NaN either |
/// | NaN | Zero |
/// | Negative zero | Zero |
/// | Zero | The smallest number |
/// | Negative numbers | NaN |
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Float {
    // Two words rather than a `u128`, whose alignment would add a third to the size.
    low: u64,
    high: u64,
    format: FloatFormat,
}

/// The stored leading bit of an `f80` significand.
const F80_LEADING_BIT: u64 = 1 << 63;
/// The exponent field within the high word of an `f80`.
const F80_EXPONENT: u64 = 0x7FFF;

/// What a value is, its sign aside.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Zero,
    /// `significand * 2^exponent`, never zero.
    Number {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    Nan,
}

impl Float {
    /// The value with these bits. Bits beyond the format's width are dropped.
    ///
    /// An `f80` whose leading bit contradicts its exponent gets the exponent of what it behaves as:
    /// a NaN if the bit is missing, and a normal number otherwise.
    #[inline]
    pub fn from_bits(format: FloatFormat, bits: u128) -> Float {
        let mut value = Float::raw(format, bits & (u128::MAX >> (128 - format.width())));
        if format == FloatFormat::F80 {
            match (
                value.high & F80_EXPONENT != 0,
                value.low & F80_LEADING_BIT != 0,
            ) {
                (true, false) => value.high |= F80_EXPONENT,
                (false, true) => value.high |= 1,
                _ => {}
            }
        }
        value
    }

    /// The encoding, in the low bits.
    #[inline]
    pub fn to_bits(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// The format.
    #[inline]
    pub fn format(self) -> FloatFormat {
        self.format
    }

    /// Positive zero; in `f8E8M0FNU`, which has no zero, the smallest number.
    #[inline]
    pub fn zero(format: FloatFormat) -> Float {
        Float::raw(format, 0)
    }

    /// The number one.
    #[inline]
    pub fn one(format: FloatFormat) -> Float {
        Float::from_f64(format, 1.0)
    }

    /// An infinity, if the format has them.
    pub fn infinity(format: FloatFormat, negative: bool) -> Option<Float> {
        (format.specials() == Specials::Ieee).then(|| Float::overflow(format, negative))
    }

    /// The default quiet NaN, if the format has one.
    pub fn nan(format: FloatFormat) -> Option<Float> {
        (format.specials() != Specials::FiniteOnly).then(|| Float::invalid(format))
    }

    /// The finite number of the largest magnitude. `f8E8M0FNU` ignores `negative`.
    pub fn largest(format: FloatFormat, negative: bool) -> Float {
        Float::pack(format, negative, format.max_magnitude())
    }

    /// Whether this is a NaN.
    #[inline]
    pub fn is_nan(self) -> bool {
        self.class() == Class::Nan
    }

    /// Whether this is an infinity.
    #[inline]
    pub fn is_infinite(self) -> bool {
        self.class() == Class::Infinite
    }

    /// Whether this is a zero of either sign.
    #[inline]
    pub fn is_zero(self) -> bool {
        self.class() == Class::Zero
    }

    /// Whether the sign bit is set, as it may be in a zero or a NaN.
    #[inline]
    pub fn is_negative(self) -> bool {
        self.to_bits() & self.format.sign_mask() != 0
    }

    /// Whether this is positive one.
    #[inline]
    pub fn is_one(self) -> bool {
        self == Float::one(self.format)
    }

    /// The numeric order, in which the zeros are equal. `None` if either is a NaN.
    #[inline]
    pub fn compare(self, other: Float) -> Option<Ordering> {
        debug_assert_eq!(self.format, other.format, "operands must have one format");
        match self.format {
            FloatFormat::F32 => self.as_f32().partial_cmp(&other.as_f32()),
            FloatFormat::F64 => self.as_f64().partial_cmp(&other.as_f64()),
            _ => Some(self.rank()?.cmp(&other.rank()?)),
        }
    }

    /// The signed count of steps from zero.
    fn rank(self) -> Option<i128> {
        let steps = self.magnitude() as i128;
        (!self.is_nan()).then_some(if self.is_negative() { -steps } else { steps })
    }

    #[inline]
    fn raw(format: FloatFormat, bits: u128) -> Float {
        Float {
            low: bits as u64,
            high: (bits >> 64) as u64,
            format,
        }
    }

    #[inline]
    fn as_f32(self) -> f32 {
        f32::from_bits(self.low as u32)
    }

    #[inline]
    fn as_f64(self) -> f64 {
        f64::from_bits(self.low)
    }

    /// The exponent field followed by the fraction, with no sign and no stored leading bit.
    /// Consecutive numbers have consecutive magnitudes.
    #[inline]
    fn magnitude(self) -> u128 {
        if self.format == FloatFormat::F80 {
            return u128::from(self.high & F80_EXPONENT) << 63
                | u128::from(self.low & !F80_LEADING_BIT);
        }
        self.to_bits() & !self.format.sign_mask()
    }

    /// Encodes a sign and a magnitude.
    #[inline]
    fn pack(format: FloatFormat, negative: bool, magnitude: u128) -> Float {
        let mut bits = magnitude;
        if format == FloatFormat::F80 && magnitude >> 63 != 0 {
            bits = (magnitude >> 63) << 64 | u128::from(magnitude as u64 | F80_LEADING_BIT);
        }
        let unsigned_zero = magnitude == 0 && format.specials() == Specials::NanNegativeZero;
        Float::raw(
            format,
            if negative && !unsigned_zero {
                bits | format.sign_mask()
            } else {
                bits
            },
        )
    }

    #[inline]
    fn class(self) -> Class {
        let format = self.format;
        let magnitude = self.magnitude();
        if magnitude > format.max_magnitude() {
            let infinite = Float::infinity(format, self.is_negative()) == Some(self);
            return if infinite {
                Class::Infinite
            } else {
                Class::Nan
            };
        }
        if format.is_scale() {
            return Class::Number {
                significand: 1,
                exponent: format.min_quantum() + magnitude as i32,
            };
        }
        if magnitude == 0 {
            let nan = self.is_negative() && format.specials() == Specials::NanNegativeZero;
            return if nan { Class::Nan } else { Class::Zero };
        }
        // Subnormal numbers share the spacing of the first normal ones.
        let doublings = (magnitude >> format.fraction_bits()).saturating_sub(1);
        Class::Number {
            significand: magnitude - (doublings << format.fraction_bits()),
            exponent: format.min_quantum() + doublings as i32,
        }
    }

    fn signed_zero(format: FloatFormat, negative: bool) -> Float {
        Float::pack(format, negative, 0)
    }

    /// An infinity, or what stands in for it.
    fn overflow(format: FloatFormat, negative: bool) -> Float {
        match format.specials() {
            Specials::Ieee => Float::pack(format, negative, format.max_magnitude() + 1),
            Specials::FiniteOnly => Float::largest(format, negative),
            Specials::NanAllOnes | Specials::NanNegativeZero => {
                Float::quiet_nan(format, negative, 0)
            }
        }
    }

    /// The result of an operation that has no answer.
    fn invalid(format: FloatFormat) -> Float {
        Float::quiet_nan(format, false, 0)
    }

    /// A quiet NaN with as much of this sign and fraction as the format keeps, or what stands in
    /// for it.
    fn quiet_nan(format: FloatFormat, negative: bool, fraction: u128) -> Float {
        let beyond = format.max_magnitude() + 1;
        match format.specials() {
            Specials::Ieee => Float::pack(
                format,
                negative,
                beyond | fraction | 1 << (format.fraction_bits() - 1),
            ),
            Specials::NanAllOnes => Float::pack(format, negative, beyond),
            Specials::NanNegativeZero => Float::raw(format, format.sign_mask()),
            Specials::FiniteOnly => Float::zero(format),
        }
    }

    /// The quiet form of this value, if it is a NaN.
    fn quieted(self) -> Option<Float> {
        let fraction = self.magnitude() & self.format.fraction_mask();
        self.is_nan()
            .then(|| Float::quiet_nan(self.format, self.is_negative(), fraction))
    }
}

impl From<f32> for Float {
    #[inline]
    fn from(value: f32) -> Float {
        Float::raw(FloatFormat::F32, value.to_bits().into())
    }
}

impl From<f64> for Float {
    #[inline]
    fn from(value: f64) -> Float {
        Float::raw(FloatFormat::F64, value.to_bits().into())
    }
}
