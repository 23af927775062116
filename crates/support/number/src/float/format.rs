//! The floating-point formats and how each lays out its bits.

use std::fmt;

use super::{Float, Rounding};

/// Which bit patterns of a format are not ordinary numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// The top exponent holds the infinities and the NaNs.
    Ieee,
    /// No infinity. The all-ones magnitude is NaN.
    NanAllOnes,
    /// No infinity and no negative zero, whose pattern is the only NaN.
    NanNegativeZero,
    /// Every pattern is a number.
    FiniteOnly,
}

#[derive(Clone, Copy)]
struct Layout {
    name: &'static str,
    width: u32,
    exponent_bits: u32,
    precision: u32,
    min_exponent: i32,
    specials: Specials,
}

macro_rules! formats {
    ($($(#[$doc:meta])* $variant:ident $name:literal $width:literal $exponent_bits:literal $precision:literal
       $min_exponent:literal $specials:ident;)*) => {
        /// A floating-point type of MLIR.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum FloatFormat { $($(#[$doc])* $variant),* }

        impl FloatFormat {
            /// Every format, in the order of declaration.
            pub const ALL: &'static [FloatFormat] = &[$(FloatFormat::$variant),*];

            /// The format that an MLIR keyword such as `bf16` names.
            pub fn from_name(name: &str) -> Option<FloatFormat> {
                match name {
                    $($name => Some(FloatFormat::$variant),)*
                    _ => None,
                }
            }
        }

        const LAYOUTS: &[Layout] = &[$(Layout {
            name: $name,
            width: $width,
            exponent_bits: $exponent_bits,
            precision: $precision,
            min_exponent: $min_exponent,
            specials: Specials::$specials,
        }),*];
    };
}

// Keyword, width, exponent bits, precision, exponent of the smallest normal number, specials.
formats! {
    /// IEEE 754 binary16.
    F16 "f16" 16 5 11 -14 Ieee;
    /// The top half of an `f32`.
    BF16 "bf16" 16 8 8 -126 Ieee;
    /// The range of `f32` with the precision of `f16`, in 19 bits.
    TF32 "tf32" 19 8 11 -126 Ieee;
    /// IEEE 754 binary32.
    F32 "f32" 32 8 24 -126 Ieee;
    /// IEEE 754 binary64.
    F64 "f64" 64 11 53 -1022 Ieee;
    /// The x87 extended format, which stores the leading bit of its significand.
    F80 "f80" 80 15 64 -16382 Ieee;
    /// IEEE 754 binary128.
    F128 "f128" 128 15 113 -16382 Ieee;
    /// Up to 57344, with infinities and NaNs.
    F8E5M2 "f8E5M2" 8 5 3 -14 Ieee;
    /// Up to 240, with infinities and NaNs.
    F8E4M3 "f8E4M3" 8 4 4 -6 Ieee;
    /// Up to 15.5, with infinities and NaNs.
    F8E3M4 "f8E3M4" 8 3 5 -2 Ieee;
    /// Up to 448, with NaNs but no infinities.
    F8E4M3FN "f8E4M3FN" 8 4 4 -6 NanAllOnes;
    /// Up to 57344, with one NaN, one zero and no infinities.
    F8E5M2FNUZ "f8E5M2FNUZ" 8 5 3 -15 NanNegativeZero;
    /// Up to 240, with one NaN, one zero and no infinities.
    F8E4M3FNUZ "f8E4M3FNUZ" 8 4 4 -7 NanNegativeZero;
    /// Up to 30, with one NaN, one zero and no infinities.
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8 4 4 -10 NanNegativeZero;
    /// The powers of two from `2^-127` to `2^127` and one NaN: no zero and no sign.
    F8E8M0FNU "f8E8M0FNU" 8 8 1 -127 NanAllOnes;
    /// Up to 7.5, finite only.
    F6E2M3FN "f6E2M3FN" 6 2 4 0 FiniteOnly;
    /// Up to 28, finite only.
    F6E3M2FN "f6E3M2FN" 6 3 3 -2 FiniteOnly;
    /// Up to 6, finite only.
    F4E2M1FN "f4E2M1FN" 4 2 2 0 FiniteOnly;
}

impl FloatFormat {
    /// The MLIR keyword.
    #[inline]
    pub const fn name(self) -> &'static str {
        LAYOUTS[self as usize].name
    }

    /// The number of bits in a value.
    #[inline]
    pub const fn width(self) -> u32 {
        LAYOUTS[self as usize].width
    }

    /// The number of bits in the significand, its leading bit included.
    #[inline]
    pub const fn precision(self) -> u32 {
        LAYOUTS[self as usize].precision
    }

    /// Whether every value of `other` is one of this format: each number, both zeros, the
    /// infinities, and NaN (though not each NaN's bits).
    pub fn can_represent(self, other: FloatFormat) -> bool {
        let extremes = [
            Float::largest(other, false),
            Float::largest(other, true),
            Float::signed_zero(other, true),
            Float::overflow(other, false),
        ];
        self.precision() >= other.precision()
            && self.min_quantum() <= other.min_quantum()
            && extremes.into_iter().all(|value| {
                let (converted, exact) = value.convert(self, Rounding::NearestEven);
                exact || (value.is_nan() && converted.is_nan())
            })
    }

    #[inline]
    pub(super) fn specials(self) -> Specials {
        LAYOUTS[self as usize].specials
    }

    /// Whether the format is a bare exponent, with no sign and no zero.
    #[inline]
    pub(super) fn is_scale(self) -> bool {
        self == FloatFormat::F8E8M0FNU
    }

    /// The number of significand bits after the leading one.
    #[inline]
    pub(super) fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    /// The exponent of the last significand bit of the smallest numbers.
    #[inline]
    pub(super) fn min_quantum(self) -> i32 {
        LAYOUTS[self as usize].min_exponent - self.fraction_bits() as i32
    }

    #[inline]
    pub(super) fn sign_mask(self) -> u128 {
        u128::from(!self.is_scale()) << (self.width() - 1)
    }

    #[inline]
    pub(super) fn fraction_mask(self) -> u128 {
        (1 << self.fraction_bits()) - 1
    }

    /// The largest value of the exponent field.
    #[inline]
    pub(super) fn max_exponent_field(self) -> u128 {
        (1 << LAYOUTS[self as usize].exponent_bits) - 1
    }

    /// The magnitude (see `Float::magnitude`) of the largest finite number.
    #[inline]
    pub(super) fn max_magnitude(self) -> u128 {
        let top_exponent = self.max_exponent_field() << self.fraction_bits();
        match self.specials() {
            Specials::Ieee => top_exponent - 1,
            Specials::NanAllOnes => top_exponent + self.fraction_mask() - 1,
            Specials::NanNegativeZero | Specials::FiniteOnly => top_exponent + self.fraction_mask(),
        }
    }
}

impl fmt::Display for FloatFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
