//! The options of a pass: `name=value`, with spaces between them.

use laminir_core::did_you_mean;

/// A type that an option can have.
pub trait OptionValue: Sized {
    /// Reads a value, or says what was expected. An option that is given without `=` has the text "".
    fn parse(text: &str) -> Result<Self, String>;

    /// The text that reads as this value.
    fn show(&self) -> String;
}

impl OptionValue for bool {
    fn parse(text: &str) -> Result<Self, String> {
        match unquote(text) {
            "" | "1" | "true" | "True" | "TRUE" => Ok(true),
            "0" | "false" | "False" | "FALSE" => Ok(false),
            _ => Err("true or false".into()),
        }
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

macro_rules! numbers {
    ($($ty:ty: $expected:expr,)*) => {$(
        impl OptionValue for $ty {
            fn parse(text: &str) -> Result<Self, String> {
                unquote(text).parse().map_err(|_| $expected.into())
            }

            fn show(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

numbers! {
    i32: "an integer of 32 bits",
    i64: "an integer of 64 bits",
    u32: "an unsigned integer of 32 bits",
    u64: "an unsigned integer of 64 bits",
    usize: "an unsigned integer",
    f64: "a number",
}

impl OptionValue for String {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(unquote(text).into())
    }

    fn show(&self) -> String {
        self.clone()
    }
}

/// `None` unless the option is given.
impl<T: OptionValue> OptionValue for Option<T> {
    fn parse(text: &str) -> Result<Self, String> {
        T::parse(text).map(Some)
    }

    fn show(&self) -> String {
        self.as_ref().map(T::show).unwrap_or_default()
    }
}

/// `a,b` or `{a,b}`.
impl<T: OptionValue> OptionValue for Vec<T> {
    fn parse(text: &str) -> Result<Self, String> {
        let items = split(strip_braces(text), |c| c == ',')?;
        let parse = |item: &str| T::parse(item).map_err(|expected| format!("a list, each item {expected}"));
        items.into_iter().map(parse).collect()
    }

    fn show(&self) -> String {
        self.iter().map(T::show).collect::<Vec<_>>().join(",")
    }
}

/// The description of an option.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// What the text calls it.
    pub name: &'static str,
    /// One line for `--help`.
    pub help: String,
    /// Its value if it is not given; empty if there is none.
    pub default: String,
}

/// Where a pass declares its options. Declaring one also sets it, if it was given.
#[derive(Default)]
pub struct PassOptions {
    given: Vec<(String, String)>,
    declared: Vec<OptionInfo>,
    error: Option<String>,
}

impl PassOptions {
    /// Declares the option `name`, whose value is kept in `field`.
    pub fn add<T: OptionValue>(&mut self, name: &'static str, help: &str, field: &mut T) {
        self.declare(OptionInfo { name, help: help.into(), default: field.show() }, field, T::parse);
    }

    /// Declares an option whose value is one of `cases`, each with its spelling.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        name: &'static str,
        help: &str,
        field: &mut T,
        cases: &[(&str, T)],
    ) {
        let names = cases.iter().map(|case| case.0).collect::<Vec<_>>().join(", ");
        let default = cases.iter().find(|case| case.1 == *field).map_or("", |case| case.0).into();
        self.declare(OptionInfo { name, help: format!("{help}: {names}"), default }, field, |text| {
            let case = cases.iter().find(|case| case.0 == unquote(text));
            case.map(|case| case.1.clone()).ok_or_else(|| format!("one of {names}"))
        });
    }

    fn declare<T>(&mut self, info: OptionInfo, field: &mut T, parse: impl Fn(&str) -> Result<T, String>) {
        for (name, text) in self.given.extract_if(.., |(name, _)| name == info.name) {
            match parse(&text) {
                Ok(value) => *field = value,
                Err(expected) => {
                    self.error = Some(format!("the option '{name}' must be {expected}, not '{text}'"))
                }
            }
        }
        self.declared.push(info);
    }

    pub(crate) fn describe(declare: impl FnOnce(&mut Self)) -> Vec<OptionInfo> {
        let mut options = Self::default();
        declare(&mut options);
        options.declared
    }

    pub(crate) fn read(text: &str, declare: impl FnOnce(&mut Self)) -> Result<(), String> {
        let words = split(strip_braces(text), char::is_whitespace)?;
        let pairs = words.into_iter().map(|word| word.split_once('=').unwrap_or((word, "")));
        let given = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        let mut options = Self { given, ..Self::default() };
        declare(&mut options);
        if let Some((name, _)) = options.given.first() {
            let suggestion = did_you_mean(name, options.declared.iter().map(|option| option.name));
            return Err(format!("there is no option '{name}'{suggestion}"));
        }
        options.error.map_or(Ok(()), Err)
    }
}

/// The length of the quoted text or the group in braces that starts `text`, if that is closed.
pub(crate) fn group_length(text: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0_usize, None);
    for (index, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (Some(open), _) => quote = (byte != open).then_some(open),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') => depth = depth.checked_sub(1)?,
            (None, _) => {}
        }
        if depth == 0 && quote.is_none() {
            return Some(index + 1);
        }
    }
    None
}

const OPENERS: [char; 3] = ['{', '"', '\''];

/// The pieces between the separators that are outside quotes and braces, less the empty ones.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Result<Vec<&str>, String> {
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    while let Some(next) = text[end..].chars().next() {
        if OPENERS.contains(&next) {
            end +=
                group_length(&text[end..]).ok_or_else(|| format!("a {next} in the options is not closed"))?;
            continue;
        }
        if is_separator(next) {
            pieces.push(text[start..end].trim());
            start = end + next.len_utf8();
        }
        end += next.len_utf8();
    }
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    Ok(pieces)
}

fn unquote(text: &str) -> &str {
    let is_one_group = text.starts_with(OPENERS) && group_length(text) == Some(text.len());
    if is_one_group { &text[1..text.len() - 1] } else { text }
}

fn strip_braces(text: &str) -> &str {
    if text.starts_with('{') { unquote(text) } else { text }
}
