//! The options of a pass: `name=value`, with spaces between them.

use laminir_core::{Diagnostic, Location, did_you_mean};

/// A type that an option can have.
pub trait OptionValue: Sized {
    /// Reads a value, or says what was expected. An option that is given without `=` has the text
    /// "".
    fn parse(text: &str) -> Result<Self, String>;

    /// The text that reads as this value.
    fn show(&self) -> String;

    /// The value of an option that is given a second time, as `later`.
    fn followed_by(self, later: Self) -> Self {
        later
    }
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

/// `a,b` or `{a,b}`. A list that is given twice has the items of both.
impl<T: OptionValue> OptionValue for Vec<T> {
    fn parse(text: &str) -> Result<Self, String> {
        let items = split(strip_braces(text), |c| c == ',').map_err(unclosed)?;
        let parse =
            |item: &str| T::parse(item).map_err(|expected| format!("a list, each item {expected}"));
        items.into_iter().map(parse).collect()
    }

    fn show(&self) -> String {
        self.iter().map(T::show).collect::<Vec<_>>().join(",")
    }

    fn followed_by(mut self, later: Self) -> Self {
        self.extend(later);
        self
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

/// What is wrong with some options, and at which byte of their text.
pub(crate) struct OptionError {
    pub offset: usize,
    pub message: String,
    /// The same error, if it has a place in a file that an option names.
    pub in_file: Option<Diagnostic>,
}

impl OptionError {
    pub fn at(offset: usize, message: String) -> Self {
        Self {
            offset,
            message,
            in_file: None,
        }
    }

    pub fn in_file(error: Diagnostic) -> Self {
        Self {
            offset: 0,
            message: error.message().to_owned(),
            in_file: (error.location() != Location::UNKNOWN).then_some(error),
        }
    }

    /// Points at the last word of the options `text` that `message` quotes, or else at their start.
    pub fn quoting(text: &str, message: String) -> Self {
        let is_word_part = |next: char| next.is_alphanumeric() || "-_.".contains(next);
        let complaint = message.split("did you mean").next().unwrap_or_default();
        let quoted = complaint.split('\'').skip(1).step_by(2);
        let found = quoted.filter_map(|quoted| {
            text.split(|next| !is_word_part(next))
                .find(|&word| word == quoted)
        });
        let offset = found.last().map_or(0, |word| offset_in(text, word));
        Self::at(offset, message)
    }
}

/// An option as it is written.
struct Given {
    name: String,
    value: String,
    offset: usize,
}

/// Where a pass declares its options. Declaring one also sets it, if it was given.
#[derive(Default)]
pub struct PassOptions {
    given: Vec<Given>,
    declared: Vec<OptionInfo>,
    /// The first is the name of the option.
    error: Option<(&'static str, OptionError)>,
}

impl PassOptions {
    /// Declares the option `name`, whose value is kept in `field`.
    pub fn add<T: OptionValue>(&mut self, name: &'static str, help: &str, field: &mut T) {
        self.declare(
            OptionInfo {
                name,
                help: help.into(),
                default: field.show(),
            },
            field,
            T::parse,
            T::followed_by,
        );
    }

    /// Declares an option whose value is one of `cases`, each with its spelling.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        name: &'static str,
        help: &str,
        field: &mut T,
        cases: &[(&str, T)],
    ) {
        let names = cases
            .iter()
            .map(|case| case.0)
            .collect::<Vec<_>>()
            .join(", ");
        let default = cases
            .iter()
            .find(|case| case.1 == *field)
            .map_or("", |case| case.0)
            .into();
        let parse = |text: &str| {
            let case = cases.iter().find(|case| case.0 == unquote(text));
            case.map(|case| case.1.clone())
                .ok_or_else(|| format!("one of {names}"))
        };
        let info = OptionInfo {
            name,
            help: format!("{help}: {names}"),
            default,
        };
        self.declare(info, field, parse, |_, later| later);
    }

    /// Declares an option that may only say what the pass does anyway, so that a pipeline which
    /// was written for another tool can name it. Any other value is refused.
    pub fn only<T: OptionValue + PartialEq>(&mut self, name: &'static str, help: &str, value: T) {
        let shown = value.show();
        let info = OptionInfo {
            name,
            help: format!("{help}; it must be {shown}"),
            default: shown.clone(),
        };
        let parse = |text: &str| match T::parse(text) {
            Ok(given) if given == value => Ok(()),
            _ => Err(shown.clone()),
        };
        self.declare(info, &mut (), parse, |(), ()| ());
    }

    fn declare<T>(
        &mut self,
        info: OptionInfo,
        field: &mut T,
        parse: impl Fn(&str) -> Result<T, String>,
        combine: fn(T, T) -> T,
    ) {
        let mut values = Vec::new();
        for Given {
            name,
            value,
            offset,
        } in self.given.extract_if(.., |given| given.name == info.name)
        {
            match parse(&value) {
                Ok(value) => values.push(value),
                Err(expected) => {
                    let offset = if value.is_empty() {
                        offset
                    } else {
                        offset + name.len() + 1
                    };
                    let message = format!("the option '{name}' must be {expected}, not '{value}'");
                    self.error = Some((info.name, OptionError::at(offset, message)));
                }
            }
        }
        if let Some(value) = values.into_iter().reduce(combine) {
            *field = value;
        }
        self.declared.push(info);
    }

    pub(crate) fn describe(declare: impl FnOnce(&mut Self)) -> Vec<OptionInfo> {
        let mut options = Self::default();
        declare(&mut options);
        options.declared
    }

    /// `hint` gives the end of an error about the option of that name, if it has one.
    pub(crate) fn read(
        text: &str,
        hint: &dyn Fn(&str) -> Option<String>,
        declare: impl FnOnce(&mut Self),
    ) -> Result<(), OptionError> {
        let words = split(strip_braces(text), char::is_whitespace)
            .map_err(|rest| OptionError::at(offset_in(text, rest), unclosed(rest)))?;
        let mut options = Self::default();
        for word in words {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            options.given.push(Given {
                name: name.into(),
                value: value.into(),
                offset: offset_in(text, word),
            });
        }

        declare(&mut options);
        if let Some(Given { name, offset, .. }) = options.given.first() {
            let declared = options.declared.iter().map(|option| option.name);
            let hint = hint(name).unwrap_or_else(|| did_you_mean(name, declared));
            let message = format!("there is no option '{name}'{hint}");
            return Err(OptionError::at(*offset, message));
        }
        let Some((name, mut error)) = options.error else {
            return Ok(());
        };
        error.message += &hint(name).unwrap_or_default();
        Err(error)
    }
}

/// The length of the quoted text or the group in braces that starts `text`, if that is closed.
pub(crate) fn group_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut quote = None;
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

/// Where `part`, which is a slice of `text`, starts in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The error for a text that starts with one of the [`OPENERS`].
fn unclosed(rest: &str) -> String {
    format!("a {rest:.1} in the options is not closed")
}

/// The length of the group in parentheses that starts `text`, if that is closed.
fn parenthesized_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut end = 0;
    loop {
        let next = text[end..].chars().next()?;
        end += if OPENERS.contains(&next) {
            group_length(&text[end..])?
        } else {
            next.len_utf8()
        };
        match next {
            '(' => depth += 1,
            ')' if depth == 1 => return Some(end),
            ')' => depth -= 1,
            _ => {}
        }
    }
}

/// The pieces between the separators that are outside quotes, braces and parentheses, less the
/// empty ones. The error is the text from a quote or brace that is not closed.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Result<Vec<&str>, &str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut end = 0;
    while let Some(next) = text[end..].chars().next() {
        if OPENERS.contains(&next) {
            end += group_length(&text[end..]).ok_or(&text[end..])?;
            continue;
        }
        if next == '(' {
            end += parenthesized_length(&text[end..]).unwrap_or(1);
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
    if is_one_group {
        &text[1..text.len() - 1]
    } else {
        text
    }
}

fn strip_braces(text: &str) -> &str {
    if text.starts_with('{') {
        unquote(text)
    } else {
        text
    }
}
