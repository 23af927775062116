//! The names of types and attributes.

use syn::{Error, LitStr, Result};

/// Whether MLIR's text reads `word` as one keyword.
pub fn is_keyword(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word
            .chars()
            .all(|next| next.is_ascii_alphanumeric() || "_$.".contains(next))
}

/// Checks that `name` has the form `dialect.name`.
pub fn check_full_name(name: &LitStr) -> Result<()> {
    match name.value().split_once('.') {
        Some((dialect, rest)) if is_keyword(dialect) && is_keyword(rest) => Ok(()),
        _ => Err(Error::new(
            name.span(),
            "a name has the form `dialect.name`",
        )),
    }
}
