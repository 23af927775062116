//! Cuts the source into words, numbers and punctuation.

use laminir::{Diagnostic, Location, Result, Source};

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// Empty at the end of the source.
    pub text: &'a str,
    pub location: Location,
}

const BYTE_ORDER_MARK: char = '\u{feff}';

/// All the tokens of `source`, and then one for its end.
pub fn tokens(source: &Source) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = source.text().trim_start_matches(BYTE_ORDER_MARK);
    loop {
        rest = rest.trim_start();
        let location = source.location(source.text().len() - rest.len());
        let run_of = |is_part: fn(char) -> bool| rest.find(|next| !is_part(next)).unwrap_or(rest.len());
        let length = match rest.chars().next() {
            None => 0,
            Some('#') => {
                rest = &rest[run_of(|next| next != '\n')..];
                continue;
            }
            Some('0'..='9') => run_of(|next| next.is_ascii_digit() || next == '.'),
            Some(first) if first.is_alphabetic() => run_of(|next| next.is_alphanumeric() || next == '_'),
            Some(first) if "(){}[]<>,;=+*.".contains(first) => 1,
            Some(other) => return Err(Diagnostic::error(location, format!("{other:?} is not part of Toy"))),
        };
        tokens.push(Token { text: &rest[..length], location });
        if length == 0 {
            return Ok(tokens);
        }
        rest = &rest[length..];
    }
}
