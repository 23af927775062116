//! Integers as text.

use std::fmt;

use num_bigint::BigUint;

use super::Int;

impl Int {
    /// The unsigned value of `digits`, just wide enough to hold it, and at least one bit wide.
    ///
    /// `None` if `digits` is empty, holds anything but digits of `radix` (2 to 36), or needs more
    /// than [`Int::MAX_WIDTH`] bits.
    #[inline]
    pub fn parse_magnitude(digits: &str, radix: u32) -> Option<Int> {
        match u64::from_str_radix(digits, radix) {
            Ok(_) if digits.starts_with('+') => None,
            Ok(value) => Some(Int::word((value | 1).ilog2() + 1, value)),
            Err(_) => parse_wide(digits, radix),
        }
    }

    /// Appends the signed or the unsigned value in decimal.
    #[inline]
    pub fn write_decimal(&self, signed: bool, out: &mut String) {
        let mut buffer = itoa::Buffer::new();
        if signed {
            match self.to_i64() {
                Some(value) => out.push_str(buffer.format(value)),
                None => out.push_str(&self.signed().to_string()),
            }
        } else {
            match self.to_u64() {
                Some(value) => out.push_str(buffer.format(value)),
                None => out.push_str(&self.unsigned().to_string()),
            }
        }
    }
}

fn parse_wide(digits: &str, radix: u32) -> Option<Int> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    let digits = digits.trim_start_matches('0').as_bytes();
    let fewest_bits = digits.len().saturating_sub(1) as f64 * f64::from(radix).log2();
    if fewest_bits > Int::MAX_WIDTH.into() {
        return None;
    }
    let value = parse_by_halves(digits, radix)?;
    let width = value.bits() as u32;
    (width <= Int::MAX_WIDTH).then(|| Int::wrap(width, value))
}

/// The library's parser is quadratic unless the radix is a power of two, so long inputs are split.
fn parse_by_halves(digits: &[u8], radix: u32) -> Option<BigUint> {
    if digits.len() <= 4096 || radix.is_power_of_two() {
        return BigUint::parse_bytes(digits, radix);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let weight = BigUint::from(radix).pow(low.len() as u32);
    Some(parse_by_halves(high, radix)? * weight + parse_by_halves(low, radix)?)
}

/// The signed value in decimal.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_i64() {
            Some(value) => value.fmt(f),
            None => self.signed().fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} : i{}", self.width())
    }
}
