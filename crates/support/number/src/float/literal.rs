//! Reading decimal literals, rounded once.

use num_bigint::BigUint;

use super::{Float, FloatFormat};

/// No point halfway between two values of any format has more significant digits.
const MAX_DIGITS: usize = 12_000;
/// Ten to this power overflows every format, and its inverse rounds to zero.
const MAX_POWER: i64 = 5_000;

impl Float {
    /// The value of `format` nearest to an unsigned decimal literal such as `1.5e-3`, negated if
    /// `negative`.
    ///
    /// `None` if it is no such literal, or is a negative number and the format has no sign.
    pub fn from_literal(format: FloatFormat, text: &str, negative: bool) -> Option<Float> {
        if !text.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        if format == FloatFormat::F32 {
            let magnitude: f32 = text.parse().ok()?;
            return Some(Float::from(if negative { -magnitude } else { magnitude }));
        }

        let magnitude: f64 = text.parse().ok()?;
        if negative && magnitude > 0.0 && format.is_scale() {
            return None;
        }
        let rounded =
            |magnitude: f64| Float::from_f64(format, if negative { -magnitude } else { magnitude });
        // The literal lies between the neighbours of its `f64`. If those round alike, so does it.
        let is_settled = format == FloatFormat::F64
            || format.width() < 64
                && rounded(magnitude.next_down().max(0.0)) == rounded(magnitude.next_up());
        Some(if is_settled {
            rounded(magnitude)
        } else {
            round_exactly(format, text, negative)
        })
    }
}

fn round_exactly(format: FloatFormat, text: &str, negative: bool) -> Float {
    let (digits, power) = digits_and_power(text);
    let (dividend, divisor) = match BigUint::from(5u8).pow(power.unsigned_abs()) {
        fives if power < 0 => (digits, fives),
        fives => (digits * fives, BigUint::from(1u8)),
    };

    // The quotient gets more bits than any format, and its last says whether anything was dropped.
    let shift = (divisor.bits() + 128).saturating_sub(dividend.bits());
    let dividend = dividend << shift;
    let quotient = &dividend / &divisor;
    let is_inexact = &quotient * divisor != dividend;
    Float::round_wide(
        format,
        negative,
        &(quotient | BigUint::from(is_inexact)),
        power - shift as i32,
    )
}

/// `digits` and `power` such that `digits * 10^power` rounds as the valid literal `text` does. Both
/// are bounded.
fn digits_and_power(text: &str) -> (BigUint, i32) {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let saturated = if exponent.starts_with('-') {
        i64::MIN
    } else {
        i64::MAX
    };
    let exponent: i64 = exponent.parse().unwrap_or(saturated);

    let all = whole
        .bytes()
        .chain(fraction.bytes())
        .map(|digit| digit - b'0');
    let mut digits: Vec<u8> = all.skip_while(|&digit| digit == 0).collect();
    // The value is `0.digits * 10^scale`.
    let scale = exponent.saturating_add(digits.len() as i64 - fraction.len() as i64);
    if digits.len() > MAX_DIGITS {
        let has_more = digits.drain(MAX_DIGITS..).any(|digit| digit != 0);
        digits.push(has_more.into());
    }

    let power = scale.clamp(-MAX_POWER, MAX_POWER) as i32 - digits.len() as i32;
    (
        BigUint::from_radix_be(&digits, 10).expect("they are decimal digits"),
        power,
    )
}
