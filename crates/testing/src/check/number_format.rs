//! The format of a number in a pattern, such as `%#.8x`.

use anyhow::{Context, Result, ensure};

use super::regex::Regex;

const TOO_LARGE: &str = "a number does not fit 128 bits";

/// How a number is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Format {
    /// One of `u`, `d`, `x` and `X`.
    letter: char,
    least_digits: usize,
    /// `0x`, or nothing.
    prefix: &'static str,
}

impl Format {
    pub(super) const UNSIGNED: Self = Self {
        letter: 'u',
        least_digits: 0,
        prefix: "",
    };

    /// Reads a format such as `%#.8x`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('%')?;
        let (prefix, text) = text
            .strip_prefix('#')
            .map_or(("", text), |rest| ("0x", rest));
        let letter = text
            .chars()
            .last()
            .filter(|letter| "udxX".contains(*letter))?;
        let least_digits = match &text[..text.len() - 1] {
            "" => 0,
            precision => precision.strip_prefix('.')?.parse::<u8>().ok()?.into(),
        };
        (prefix.is_empty() || "xX".contains(letter)).then_some(Self {
            letter,
            least_digits,
            prefix,
        })
    }

    /// What matches any number.
    pub(super) fn wildcard(self) -> Result<Regex> {
        let Self {
            letter,
            least_digits,
            prefix,
        } = self;
        let sign = if letter == 'd' { "-?" } else { "" };
        let letters = match letter {
            'x' => "a-f",
            'X' => "A-F",
            _ => "",
        };
        let digits = match least_digits {
            0 => format!("[0-9{letters}]+"),
            _ => format!("([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{least_digits}}}"),
        };
        Regex::parse(&format!("{sign}{prefix}{digits}"))
    }

    pub(super) fn write(self, value: i128) -> Result<String> {
        let Self {
            letter,
            least_digits,
            prefix,
        } = self;
        ensure!(
            value >= 0 || letter == 'd',
            "{value} is negative, which needs the format %d"
        );
        let sign = if value < 0 { "-" } else { "" };
        let magnitude = value.unsigned_abs();
        Ok(match letter {
            'x' => format!("{prefix}{magnitude:0least_digits$x}"),
            'X' => format!("{prefix}{magnitude:0least_digits$X}"),
            _ => format!("{sign}{magnitude:0least_digits$}"),
        })
    }

    /// The value of a text that the [`wildcard`](Self::wildcard) matches.
    pub(super) fn read(self, text: &[u8]) -> Result<i128> {
        let radix = if "xX".contains(self.letter) { 16 } else { 10 };
        i128::from_str_radix(str::from_utf8(&text[self.prefix.len()..])?, radix).context(TOO_LARGE)
    }
}
