//! The formats of `printf`, as glibc writes them.

use laminir::prelude::*;

use super::{number, string};

/// One conversion, such as `%-08.3lf`.
#[derive(Default)]
struct Conversion {
    /// Some of `-+ #0`.
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// `hh`, `l` and the like.
    length: Vec<u8>,
    letter: u8,
}

struct Reader<'a> {
    format: &'a [u8],
    arguments: std::slice::Iter<'a, Datum>,
}

impl<'a> Reader<'a> {
    fn take_while(&mut self, set: &[u8]) -> &'a [u8] {
        let length = self
            .format
            .iter()
            .take_while(|byte| set.contains(byte))
            .count();
        self.format.split_off(..length).unwrap_or_default()
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.format.first() == Some(&byte) && self.format.split_off_first().is_some()
    }

    fn argument(&mut self) -> Result<&'a Datum, Fault> {
        self.arguments
            .next()
            .ok_or_else(|| Fault::new("has fewer arguments than its format takes"))
    }

    /// Takes digits, or a `*` and its argument.
    fn count(&mut self) -> Result<i64, Fault> {
        if self.eat(b'*') {
            return Ok((number(self.argument()?)? as i32).into());
        }
        let digits = self.take_while(b"0123456789").iter();
        Ok(digits.fold(0i64, |count, digit| {
            count
                .saturating_mul(10)
                .saturating_add((digit - b'0').into())
        }))
    }

    /// Takes what follows a `%`.
    fn conversion(&mut self) -> Result<Conversion, Fault> {
        let mut flags = self.take_while(b"-+ #0").to_vec();
        let width = self.count()?;
        flags.extend((width < 0).then_some(b'-'));
        let precision = if self.eat(b'.') {
            self.count()?.try_into().ok()
        } else {
            None
        };
        let length = self.take_while(b"hlLjzt").to_vec();
        let letter = *self
            .format
            .split_off_first()
            .ok_or_else(|| Fault::new("has a format that ends inside a conversion"))?;
        Ok(Conversion {
            flags,
            width: width.unsigned_abs() as usize,
            precision,
            length,
            letter,
        })
    }
}

/// The text for the format at `pointer`.
pub fn format(m: &Machine, pointer: &Datum, arguments: &[Datum]) -> Result<Vec<u8>, Fault> {
    let format = string(m, pointer, usize::MAX)?;
    let mut reader = Reader {
        format: &format,
        arguments: arguments.iter(),
    };
    let mut out = Vec::new();
    while let Some(&byte) = reader.format.split_off_first() {
        if byte != b'%' || reader.eat(b'%') {
            out.push(byte);
            continue;
        }
        let conversion = reader.conversion()?;
        m.check_room(out.len().saturating_add(conversion.width))?;
        conversion.write(m, reader.argument()?, &mut out)?;
    }
    Ok(out)
}

impl Conversion {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn write(&self, m: &Machine, argument: &Datum, out: &mut Vec<u8>) -> Result<(), Fault> {
        const MAX_DIGITS: usize = 60_000;
        if self.letter != b's' && self.precision > Some(MAX_DIGITS) {
            return Err(Fault::undecided(format_args!(
                "has a precision of more than {MAX_DIGITS}"
            )));
        }
        if let Datum::Poison(poison) = argument {
            return Err(poison.fault("output"));
        }
        let (prefix, digits, may_pad_with_zeros) = match self.letter {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                let (prefix, digits) = self.integer(number(argument)?);
                (prefix, digits.into_bytes(), self.precision.is_none())
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => {
                let ty = if self.length == b"L" {
                    Type::float(FloatFormat::F80)
                } else {
                    Type::F64
                };
                let Number::Float(value) = argument.number(ty, "output")? else {
                    return Err(argument.unusable("a float"));
                };
                let digits = self.float(value.to_f64().abs()).into_bytes();
                (
                    self.sign(value.is_negative()),
                    digits,
                    value.to_f64().is_finite(),
                )
            }
            b'c' => ("", vec![number(argument)? as u8], false),
            b's' => (
                "",
                string(m, argument, self.precision.unwrap_or(usize::MAX))?,
                false,
            ),
            b'p' if number(argument)? == 0 => ("", b"(nil)".to_vec(), false),
            b'p' => ("0x", format!("{:x}", number(argument)?).into_bytes(), true),
            other => {
                return Err(Fault::undecided(format_args!(
                    "cannot be interpreted with '%{}'",
                    other.escape_ascii()
                )));
            }
        };

        let padding = |byte| vec![byte; self.width.saturating_sub(prefix.len() + digits.len())];
        let prefix = prefix.as_bytes();
        out.extend(match () {
            _ if self.has(b'-') => [prefix, &digits, &padding(b' ')].concat(),
            _ if self.has(b'0') && may_pad_with_zeros => [prefix, &padding(b'0'), &digits].concat(),
            _ => [&padding(b' ')[..], prefix, &digits].concat(),
        });
        Ok(())
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            _ if is_negative => "-",
            _ if self.has(b'+') => "+",
            _ if self.has(b' ') => " ",
            _ => "",
        }
    }

    /// What comes before the digits, and those.
    fn integer(&self, bits: u64) -> (&'static str, String) {
        let unused = match &self.length[..] {
            b"hh" => 56,
            b"h" => 48,
            b"" => 32,
            _ => 0,
        };
        let unsigned = bits << unused >> unused;
        let signed = (bits << unused) as i64 >> unused;
        let marked = |prefix| {
            if self.has(b'#') && unsigned != 0 {
                prefix
            } else {
                ""
            }
        };
        let (prefix, mut digits) = match self.letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{}{unsigned:o}", marked("0"))),
            b'x' => (marked("0x"), format!("{unsigned:x}")),
            _ => (marked("0X"), format!("{unsigned:X}")),
        };
        if self.precision == Some(0) && unsigned == 0 && !(self.letter == b'o' && self.has(b'#')) {
            digits.clear();
        }
        (
            prefix,
            format!("{digits:0>0$}", self.precision.unwrap_or(0)),
        )
    }

    /// The text of a float that is not negative.
    fn float(&self, value: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let text = match self.letter.to_ascii_lowercase() {
            _ if value.is_nan() => "nan".into(),
            _ if value.is_infinite() => "inf".into(),
            b'f' => self.with_point(format!("{value:.precision$}")),
            b'e' => {
                let (digits, exponent) = scientific(value, precision);
                format!("{}e{exponent:+03}", self.with_point(digits))
            }
            _ => self.general(value, precision.max(1)),
        };
        if self.letter.is_ascii_uppercase() {
            text.to_ascii_uppercase()
        } else {
            text
        }
    }

    /// `%g`, with so many significant `digits`.
    fn general(&self, value: f64, digits: usize) -> String {
        let trimmed = |text: String| match text.contains('.') && !self.has(b'#') {
            true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => self.with_point(text),
        };
        let (mantissa, exponent) = scientific(value, digits - 1);
        if (-4..digits as i64).contains(&exponent) {
            trimmed(format!(
                "{value:.0$}",
                (digits as i64 - 1 - exponent) as usize
            ))
        } else {
            format!("{}e{exponent:+03}", trimmed(mantissa))
        }
    }

    fn with_point(&self, digits: String) -> String {
        if self.has(b'#') && !digits.contains('.') {
            digits + "."
        } else {
            digits
        }
    }
}

/// The digits, with so many after the point, and the power of ten.
fn scientific(value: f64, precision: usize) -> (String, i64) {
    let text = format!("{value:.precision$e}");
    let (digits, exponent) = text
        .split_once('e')
        .expect("a finite float has an exponent");
    (
        digits.into(),
        exponent.parse().expect("Rust writes a decimal exponent"),
    )
}
