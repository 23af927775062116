//! The one place where an exact value becomes a value of a format.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Class, Float, FloatFormat};

/// Which neighbour stands for a value that lies between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// The nearer; on a tie, the even one.
    #[default]
    NearestEven,
    /// The lower.
    Downward,
    /// The higher.
    Upward,
    /// The one of smaller magnitude.
    TowardZero,
    /// The nearer; on a tie, the one of larger magnitude.
    NearestAway,
}

impl Rounding {
    /// Whether a value of this sign always goes toward zero.
    fn truncates(self, negative: bool) -> bool {
        self == Rounding::TowardZero
            || self
                == if negative {
                    Rounding::Upward
                } else {
                    Rounding::Downward
                }
    }

    /// `magnitude / 2^shift` as an integer, and whether that is exact. `magnitude` is below
    /// `2^127`.
    fn shift_right(self, negative: bool, magnitude: u128, shift: u32) -> (u128, bool) {
        let shift = shift.min(128);
        let kept = magnitude.unbounded_shr(shift);
        let dropped = magnitude - kept.unbounded_shl(shift);
        if dropped == 0 {
            return (kept, true);
        }
        let half = 1 << (shift - 1);
        let up = match self {
            Rounding::NearestEven => dropped > half || (dropped == half && kept & 1 == 1),
            Rounding::NearestAway => dropped >= half,
            _ => !self.truncates(negative),
        };
        (kept + u128::from(up), false)
    }
}

impl Float {
    /// Rounds to a whole number of the same format, keeping the sign.
    pub fn round_to_integral(self, rounding: Rounding) -> Float {
        match self.class() {
            Class::Number {
                significand,
                exponent,
            } if exponent < 0 => {
                let (whole, _) =
                    rounding.shift_right(self.is_negative(), significand, exponent.unsigned_abs());
                Float::round(self.format, self.is_negative(), whole, 0, rounding).0
            }
            _ => self.quieted().unwrap_or(self),
        }
    }

    /// Rounds `significand * 2^exponent`, and says whether that was exact.
    ///
    /// `significand` is below `2^127`. A caller that has already dropped set bits sets the lowest
    /// bit in their place, and keeps at least two bits more than the format's precision.
    pub(super) fn round(
        format: FloatFormat,
        negative: bool,
        significand: u128,
        exponent: i32,
        rounding: Rounding,
    ) -> (Float, bool) {
        let Some(top_bit) = significand.checked_ilog2() else {
            let zero = Float::signed_zero(format, negative);
            return (zero, zero.is_zero() && zero.is_negative() == negative);
        };
        if negative && format.is_scale() {
            return (Float::invalid(format), false);
        }
        let quantum =
            (exponent + top_bit as i32 - format.fraction_bits() as i32).max(format.min_quantum());
        let (steps, exact) = match u32::try_from(quantum - exponent) {
            Ok(shift) => rounding.shift_right(negative, significand, shift),
            Err(_) => (significand << (exponent - quantum), true),
        };
        // The leading bit of `steps`, or a carry out of it, adds itself to the exponent field.
        let doublings =
            ((quantum - format.min_quantum()) as u128).min(format.max_exponent_field() + 1);
        let magnitude = ((doublings << format.fraction_bits()) + steps)
            .saturating_sub(format.is_scale().into());
        if magnitude <= format.max_magnitude() {
            (Float::pack(format, negative, magnitude), exact)
        } else if rounding.truncates(negative) {
            (Float::largest(format, negative), false)
        } else {
            (Float::overflow(format, negative), false)
        }
    }

    /// The value nearest to `significand * 2^exponent`, for a significand of any size.
    pub(super) fn round_wide(
        format: FloatFormat,
        negative: bool,
        significand: &BigUint,
        exponent: i32,
    ) -> Float {
        let excess = significand.bits().saturating_sub(127);
        let dropped_bits = significand
            .trailing_zeros()
            .is_some_and(|zeros| zeros < excess);
        let top = (significand >> excess)
            .to_u128()
            .expect("127 bits are left")
            | u128::from(dropped_bits);
        Float::round(
            format,
            negative,
            top,
            exponent + excess as i32,
            Rounding::NearestEven,
        )
        .0
    }
}
