//! Floating-point values as MLIR's text has them.
//!
//! The digits are not the shortest, nor always correctly rounded: to give the same bytes as MLIR,
//! the exact decimal expansion is first cut to a length estimated from its bit count, and only then
//! rounded half up. Ordinary values need no more than 128-bit arithmetic.

use std::fmt::{self, Write};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Class, Float, FloatFormat, Rounding};

/// The significant digits of the short form, which pads them with one more zero.
const SHORT_DIGITS: u32 = 6;
/// The most zeros that the long form writes just to place the point.
const MAX_PADDING: i32 = 3;
/// MLIR's estimate of `log2(10)`, as a count of bits and the count of digits that they hold.
const BITS_TO_DIGITS: (u32, u32) = (196, 59);

/// Every power of five that fits 128 bits.
const POWERS_OF_FIVE: [u128; 56] = {
    let mut powers = [1; 56];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 5;
        index += 1;
    }
    powers
};

impl Float {
    /// Appends the value as MLIR prints it in an attribute, and returns whether that is
    /// hexadecimal.
    ///
    /// The form is `1.500000e+00` if that identifies the value, else a longer decimal if that has a
    /// point, else the bits. MLIR reads every decimal through `f64`, so an `f80` or `f128` that
    /// would not come back from that is also written as bits.
    pub fn write(&self, out: &mut String) -> bool {
        let start = out.len();
        let reads_back = |text: &str| {
            text.parse()
                .is_ok_and(|it| Float::from_f64(self.format, it) == *self)
        };
        if self.write_decimal(out) && (self.format.width() <= 64 || reads_back(&out[start..])) {
            return false;
        }
        out.truncate(start);
        write!(out, "{:#X}", self.to_bits()).expect("a string takes any text");
        true
    }

    /// Returns whether MLIR has a decimal for the value.
    fn write_decimal(&self, out: &mut String) -> bool {
        let sign = if self.is_negative() { "-" } else { "" };
        match self.class() {
            Class::Zero => {
                out.extend([sign, "0.000000e+00"]);
                return true;
            }
            Class::Number {
                significand,
                exponent,
            } => {
                let short = Decimal::new(significand, exponent, SHORT_DIGITS);
                if short.round(self.format) == self.abs() {
                    out.push_str(sign);
                    short.write_short(out);
                    return true;
                }
                let max_digits = 2 + digits_in(self.format.precision());
                let long = Decimal::new(significand, exponent, max_digits);
                if !long.is_plain_integer(max_digits) {
                    out.push_str(sign);
                    long.write_long(out);
                    return true;
                }
            }
            Class::Infinite | Class::Nan => {}
        }
        false
    }
}

/// The text of [`Float::write`].
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text);
        f.pad(&text)
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : {}", self.format)
    }
}

/// `digits * 10^exponent`, positive.
struct Decimal {
    digits: u128,
    exponent: i32,
}

impl Decimal {
    /// `significand * 2^exponent` in at most `max_digits` digits, some of which may be trailing
    /// zeros.
    fn new(significand: u128, exponent: i32, max_digits: u32) -> Decimal {
        let zeros = significand.trailing_zeros();
        let odd = significand >> zeros;
        let twos = exponent + zeros as i32;

        // The exact expansion is the integer `odd * 2^twos * 10^places`.
        let places = (-twos).max(0);
        let bits = product_bits(odd, places as u32) + twos.max(0) as u32;
        let wanted_bits = (max_digits * BITS_TO_DIGITS.0).div_ceil(BITS_TO_DIGITS.1);
        let mut exponent = digits_in(bits.saturating_sub(wanted_bits)) as i32 - places;
        let (mut digits, _) = scale(odd, twos - exponent, -exponent);

        let limit = POWERS_OF_FIVE[max_digits as usize] << max_digits;
        while digits >= limit {
            digits = if digits < 10 * limit {
                digits + 5
            } else {
                digits
            } / 10;
            exponent += 1;
        }
        Decimal { digits, exponent }
    }

    /// The nearest value of `format`.
    fn round(&self, format: FloatFormat) -> Float {
        // Scale to a few bits more than the precision; the estimate is off by two at most.
        let top_bit = self.digits.ilog2() as i32
            + (f64::from(self.exponent) * std::f64::consts::LOG2_10) as i32;
        let shift = format.precision() as i32 + 4 - top_bit;
        let (significand, exact) = scale(self.digits, self.exponent + shift, self.exponent);
        Float::round(
            format,
            false,
            significand | u128::from(!exact),
            -shift,
            Rounding::NearestEven,
        )
        .0
    }

    /// The digits up to the last that is not zero, and the power of ten of the first.
    fn text<'a>(&self, buffer: &'a mut itoa::Buffer) -> (&'a str, i32) {
        let text = match u64::try_from(self.digits) {
            Ok(word) => buffer.format(word),
            Err(_) => buffer.format(self.digits),
        };
        (
            text.trim_end_matches('0'),
            self.exponent + text.len() as i32 - 1,
        )
    }

    /// Whether the long form would have no point, and so read as an integer.
    fn is_plain_integer(&self, max_digits: u32) -> bool {
        let mut buffer = itoa::Buffer::new();
        let (digits, power) = self.text(&mut buffer);
        (0..=MAX_PADDING).contains(&(power + 1 - digits.len() as i32)) && power < max_digits as i32
    }

    fn write_short(&self, out: &mut String) {
        let mut buffer = itoa::Buffer::new();
        let (digits, power) = self.text(&mut buffer);
        let (first, rest) = digits.split_at(1);
        out.extend([
            first,
            ".",
            rest,
            &"000000"[rest.len()..],
            if power < 0 { "e-" } else { "e+" },
        ]);
        out.extend([
            if power.abs() < 10 { "0" } else { "" },
            itoa::Buffer::new().format(power.abs()),
        ]);
    }

    fn write_long(&self, out: &mut String) {
        let mut buffer = itoa::Buffer::new();
        let (digits, power) = self.text(&mut buffer);
        if (0..digits.len() as i32 - 1).contains(&power) {
            let (whole, fraction) = digits.split_at(power as usize + 1);
            out.extend([whole, ".", fraction]);
        } else if (-MAX_PADDING..0).contains(&power) {
            out.extend([&"0.00"[..1 + power.unsigned_abs() as usize], digits]);
        } else {
            let (first, rest) = digits.split_at(1);
            out.extend([
                first,
                ".",
                if rest.is_empty() { "0" } else { rest },
                if power < 0 { "E-" } else { "E+" },
            ]);
            out.push_str(itoa::Buffer::new().format(power.abs()));
        }
    }
}

/// A slight underestimate of the decimal digits that `bits` bits make.
fn digits_in(bits: u32) -> u32 {
    bits * BITS_TO_DIGITS.1 / BITS_TO_DIGITS.0
}

/// The bit length of `value * 5^fives`.
fn product_bits(value: u128, fives: u32) -> u32 {
    if let Some(product) = POWERS_OF_FIVE
        .get(fives as usize)
        .and_then(|power| power.checked_mul(value))
    {
        return product.ilog2() + 1;
    }
    // The logarithm is good to ten places, which decides unless the product is next to a power of
    // two.
    let log = (value as f64).log2() + f64::from(fives) * (std::f64::consts::LOG2_10 - 1.0);
    if (log - log.round()).abs() > 1e-6 {
        return log as u32 + 1;
    }
    (BigUint::from(5u8).pow(fives) * value).bits() as u32
}

/// The whole part of `value * 2^twos * 5^fives`, which must fit, and whether that is all of it.
fn scale(value: u128, twos: i32, fives: i32) -> (u128, bool) {
    let up = |power: i32| power.max(0) as u32;
    let narrow = |value: u128, twos: i32, fives: i32| {
        let product = POWERS_OF_FIVE.get(up(fives) as usize)?.checked_mul(value)?;
        (product.leading_zeros() >= up(twos)).then(|| product << up(twos))
    };
    if let (Some(dividend), Some(divisor)) = (narrow(value, twos, fives), narrow(1, -twos, -fives))
    {
        let quotient = if fives >= 0 {
            dividend >> up(-twos)
        } else {
            dividend / divisor
        };
        return (quotient, quotient * divisor == dividend);
    }
    let wide = |value: u128, twos: i32, fives: i32| {
        (BigUint::from(5u8).pow(up(fives)) * value) << up(twos)
    };
    let dividend = wide(value, twos, fives);
    let divisor = wide(1, -twos, -fives);
    let quotient = &dividend / &divisor;
    (
        quotient
            .to_u128()
            .expect("callers scale to fewer than 128 bits"),
        quotient * divisor == dividend,
    )
}
