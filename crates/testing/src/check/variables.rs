//! What patterns have remembered so far.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::number_format::Format;

pub(super) enum Value {
    Text(Vec<u8>),
    Number(i128, Format),
}

/// What each variable last matched.
#[derive(Default)]
pub(super) struct Variables(HashMap<String, Value>);

impl Variables {
    /// A variable keeps its kind and its format.
    pub(super) fn define(&mut self, name: &str, value: Value) -> Result<()> {
        let format = |value: &Value| {
            if let Value::Number(_, format) = value {
                Some(*format)
            } else {
                None
            }
        };
        if self
            .0
            .get(name)
            .is_some_and(|old| format(old) != format(&value))
        {
            bail!("{name} is already a variable of another kind or format");
        }
        self.0.insert(name.to_owned(), value);
        Ok(())
    }

    pub(super) fn text(&self, name: &str) -> Result<&[u8]> {
        match self.0.get(name) {
            Some(Value::Text(text)) => Ok(text),
            Some(Value::Number(..)) => bail!("{name} is a number, so write [[#{name}]]"),
            None => bail!("{name} is not defined"),
        }
    }

    pub(super) fn number(&self, name: &str) -> Result<(i128, Format)> {
        match self.0.get(name) {
            Some(&Value::Number(value, format)) => Ok((value, format)),
            Some(Value::Text(_)) => bail!("{name} is text, so write [[{name}]]"),
            None => bail!("{name} is not defined"),
        }
    }

    /// The value for a report.
    pub(super) fn show(&self, name: &str) -> Option<String> {
        match self.0.get(name)? {
            Value::Text(text) => Some(String::from_utf8_lossy(text).into_owned()),
            Value::Number(value, format) => format.write(*value).ok(),
        }
    }
}

/// The name of a variable that `text` starts with, and the rest.
pub(super) fn split_name(text: &str) -> Option<(&str, &str)> {
    let bare = text.strip_prefix('$').unwrap_or(text);
    let rest = bare.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || next == '_');
    let is_name = bare.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    is_name.then(|| text.split_at(text.len() - rest.len()))
}
