//! Names, strings and numbers.

use std::fmt::Write as _;

use laminir::prelude::*;

/// Appends to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        _ = write!($out, $($format)*);
    }};
}

pub(crate) use put;

/// `bytes` in quotes. All but printable ASCII is escaped, so no name can end its line or its string.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    let mut out = String::from("\"");
    for &byte in bytes.as_ref() {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte.into()),
            _ => _ = write!(out, "\\{byte:02X}"),
        }
    }
    out.push('"');
    out
}

/// `name` after `sigil`, in quotes unless it is a plain word.
pub fn identifier(sigil: char, name: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || letter == '.';
    if name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_plain) {
        format!("{sigil}{name}")
    } else {
        format!("{sigil}{}", quoted(name))
    }
}

pub fn symbol(name: impl Into<Ident>) -> String {
    identifier('@', name.into().as_str())
}

/// ` word` if it `is_set`.
pub fn flag(is_set: bool, word: &str) -> String {
    if is_set {
        format!(" {word}")
    } else {
        String::new()
    }
}

/// Appends a number. A float is written as its bits, so it is exact.
pub fn write_number(out: &mut String, number: &Number) {
    let value = match number {
        Number::Int(value) if value.width() == 1 => return put!(out, "{}", value.is_one()),
        Number::Int(value) => return value.write_decimal(true, out),
        Number::Float(value) => *value,
    };
    let bits = value.to_bits();
    match value.format() {
        FloatFormat::F16 => put!(out, "0xH{bits:04X}"),
        FloatFormat::BF16 => put!(out, "0xR{bits:04X}"),
        FloatFormat::F80 => put!(out, "0xK{bits:020X}"),
        FloatFormat::F128 => put!(out, "0xL{:016X}{:016X}", bits as u64, bits >> 64),
        FloatFormat::F32 => put!(out, "0x{:016X}", as_double(bits as u32)),
        _ => put!(out, "0x{bits:016X}"),
    }
}

/// LLVM writes a `float` as the `double` of the same value. A conversion would change a signalling NaN.
fn as_double(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let bits = u64::from(bits);
    (bits >> 31) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29
}
