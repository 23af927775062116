//! Reading numbers, whose type is often known only after their digits.

use crate::{
    Attribute, AttributeKind, Float, FloatFormat, Int, Parser, Result, Signedness, Type, TypeKind,
};

/// Converting digits takes more than linear time, so literals are limited to about this many bits.
pub(super) const MAX_LITERAL_BITS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    Decimal,
    Hexadecimal,
    /// Decimal with a point.
    Fraction,
}

/// A literal that has no type yet.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    start: usize,
    is_negative: bool,
    notation: Notation,
    /// Without the sign or `0x`.
    digits: &'a str,
}

/// A numeric type, looked up once for many literals.
#[derive(Clone, Copy)]
pub(super) enum Scalar {
    /// `index` has the range of a signed integer.
    Integer(Type, u32, Signedness),
    Float(FloatFormat),
}

impl Scalar {
    pub fn of(ty: Type) -> Option<Self> {
        match *ty.kind() {
            TypeKind::Integer(width, signedness) => Some(Self::Integer(ty, width, signedness)),
            TypeKind::Index => Some(Self::Integer(ty, 64, Signedness::Signed)),
            TypeKind::Float(format) => Some(Self::Float(format)),
            _ => None,
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Integer(_, width, _) => width,
            Self::Float(format) => format.width(),
        }
    }

    /// The bytes that one number takes in a packed list.
    pub fn size(self) -> usize {
        self.width().div_ceil(8).max(1) as usize
    }
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn number(&mut self) -> Result<Number<'a>> {
        let start = self.at;
        let is_negative = self.eat("-");
        let digits_from = |offset| self.scan(offset, |byte| byte.is_ascii_digit());
        let mut first = self.at;
        let mut end = digits_from(self.at);
        let mut notation = Notation::Decimal;
        if end == first {
            return Err(self.expected("a number"));
        }
        if self.byte(end) == b'.' {
            (end, notation) = (digits_from(end + 1), Notation::Fraction);
            if matches!(self.byte(end), b'e' | b'E') {
                let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
                if self.byte(exponent).is_ascii_digit() {
                    end = digits_from(exponent);
                }
            }
        } else if self.byte(end) == b'x'
            && &self.text[first..end] == "0"
            && self.byte(end + 1).is_ascii_hexdigit()
        {
            first = end + 1;
            (end, notation) = (
                self.scan(first, |byte| byte.is_ascii_hexdigit()),
                Notation::Hexadecimal,
            );
        }
        self.advance_to(end);
        Ok(Number {
            start,
            is_negative,
            notation,
            digits: &self.text[first..end],
        })
    }

    /// Takes a number and, unless `ty` is given, an optional `: type`.
    pub(super) fn number_attribute(&mut self, ty: Option<Type>) -> Result<Attribute> {
        let number = self.number()?;
        let ty = match ty {
            Some(ty) => ty,
            None if self.eat(":") => self.ty()?,
            None if number.notation == Notation::Fraction => Type::F64,
            None => Type::I64,
        };
        match Scalar::of(ty) {
            Some(Scalar::Integer(_, width, signedness)) => {
                self.gain(
                    number.start,
                    if number.is_negative {
                        width as usize / 128
                    } else {
                        0
                    },
                )?;
                Ok(Attribute::new(AttributeKind::Integer(
                    self.to_int(number, ty, width, signedness)?,
                    ty,
                )))
            }
            Some(Scalar::Float(format)) => Ok(self.to_float(number, format)?.into()),
            None => Err(self.error_at(
                number.start,
                format_args!("a number cannot have the type '{ty}'"),
            )),
        }
    }

    /// Takes one element of a packed list, and appends its little-endian bytes.
    #[inline]
    pub(super) fn packed_number(&mut self, scalar: Scalar, bytes: &mut Vec<u8>) -> Result {
        if self.is_at_bool() {
            if scalar.width() != 1 {
                return Err(self.error("'true' and 'false' are only for integers of one bit"));
            }
            bytes.push(u8::from(self.keyword()? == "true"));
            return Ok(());
        }
        let number = self.number()?;
        match scalar {
            Scalar::Integer(ty, width, signedness) => {
                let end = bytes.len() + scalar.size();
                self.gain(number.start, scalar.size() / 16)?;
                self.to_int(number, ty, width, signedness)?
                    .write_le_bytes(bytes);
                bytes.resize(end, 0);
            }
            Scalar::Float(format) => {
                let bits = self.to_float(number, format)?.to_bits();
                bytes.extend_from_slice(&bits.to_le_bytes()[..scalar.size()]);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_at_bool(&self) -> bool {
        self.is_at("true") || self.is_at("false")
    }

    /// A signless integer takes both the signed and the unsigned range.
    #[inline]
    fn to_int(&self, number: Number, ty: Type, width: u32, signedness: Signedness) -> Result<Int> {
        let (radix, max_digits) = match number.notation {
            Notation::Decimal => (10, MAX_LITERAL_BITS * 30103 / 100_000 + 1),
            Notation::Hexadecimal => (16, MAX_LITERAL_BITS / 4),
            Notation::Fraction => {
                return Err(self.error_at(
                    number.start,
                    format_args!("'{ty}' holds integers, not fractions"),
                ));
            }
        };
        if number.digits.len() > max_digits {
            let message =
                format_args!("this integer is longer than the limit of {max_digits} digits");
            return Err(self.error_at(number.start, message));
        }
        let magnitude =
            Int::parse_magnitude(number.digits, radix).filter(|value| value.active_bits() <= width);
        let value = magnitude.map(|value| {
            if value.width() > width {
                value.trunc(width)
            } else {
                value.zext(width)
            }
        });
        let value = match (number.is_negative, signedness) {
            (true, Signedness::Unsigned) => None,
            (true, _) => value.map(|value| value.neg()).filter(Int::is_negative),
            (false, Signedness::Signed) => value.filter(|value| !value.is_negative()),
            (false, _) => value,
        };
        value.ok_or_else(|| {
            self.error_at(
                number.start,
                format_args!("this integer is not a value of '{ty}'"),
            )
        })
    }

    #[inline]
    fn to_float(&self, number: Number, format: FloatFormat) -> Result<Float> {
        let name = format.name();
        let message = match number.notation {
            Notation::Fraction => {
                match Float::from_literal(format, number.digits, number.is_negative) {
                    Some(value) => return Ok(value),
                    None => format!("'{name}' has no negative numbers"),
                }
            }
            Notation::Decimal => {
                format!("a number of type '{name}' needs a decimal point, as in '1.0'")
            }
            Notation::Hexadecimal if number.is_negative => {
                "hexadecimal digits give all the bits of a float, so they take no minus sign"
                    .to_owned()
            }
            Notation::Hexadecimal => match u128::from_str_radix(number.digits, 16) {
                Ok(bits) if u128::BITS - bits.leading_zeros() <= format.width() => {
                    return Ok(Float::from_bits(format, bits));
                }
                _ => format!(
                    "these are more than the {} bits of '{name}'",
                    format.width()
                ),
            },
        };
        Err(self.error_at(number.start, message))
    }

    /// Takes a string of the form `"0x12AB"`, and returns the bytes that it spells.
    pub(super) fn hex_string(&mut self) -> Result<Vec<u8>> {
        let start = self.at;
        let bytes = decode_hex(&self.bytes()?);
        bytes.ok_or_else(|| {
            self.error_at(
                start,
                "expected \"0x\" and then pairs of hexadecimal digits",
            )
        })
    }
}

fn decode_hex(text: &[u8]) -> Option<Vec<u8>> {
    let digits = text.strip_prefix(b"0x")?;
    let (pairs, []) = digits.as_chunks() else {
        return None;
    };
    // Neither loop has a branch, so both become vector code.
    let is_valid = digits
        .iter()
        .fold(true, |is_valid, digit| is_valid & digit.is_ascii_hexdigit());
    let value = |digit: u8| (digit & 0xf) + 9 * (digit >> 6);
    is_valid.then(|| {
        pairs
            .iter()
            .map(|&[high, low]| value(high) << 4 | value(low))
            .collect()
    })
}
