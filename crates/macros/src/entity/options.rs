//! Reads `#[ty(...)]`, `#[attr(...)]` and doc comments.

use proc_macro2::Span;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, Expr, ExprLit, Lit, LitStr, Result};

/// The error that `name` is no known `what`, with the closest of `known` or else all of them.
pub fn unknown(span: Span, what: &str, name: &str, known: &[&str]) -> Error {
    let closest = known.iter().map(|known| (strsim::osa_distance(name, known), known)).min();
    let hint = match closest {
        Some((distance, known)) if distance <= name.len().div_ceil(3) => format!("; did you mean `{known}`?"),
        Some(_) => format!("; expected one of `{}`", known.join("`, `")),
        None => String::new(),
    };
    Error::new(span, format!("unknown {what} `{name}`{hint}"))
}

/// Calls `read` for each key in every `#[helper(...)]`. Each must be one of `keys`, and come once.
pub fn for_each_key(
    attributes: &[Attribute],
    helper: &str,
    keys: &[&str],
    mut read: impl FnMut(&str, &ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    let mut seen = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(helper)) {
        attribute.parse_nested_meta(|meta| {
            let ident = meta.path.require_ident()?;
            let key = ident.to_string();
            if !keys.contains(&key.as_str()) {
                return Err(unknown(ident.span(), "key", &key, keys));
            }
            if seen.contains(&key) {
                return Err(meta.error(format_args!("`{key}` is given twice")));
            }
            read(&key, &meta)?;
            seen.push(key);
            Ok(())
        })?;
    }
    Ok(())
}

/// Whether MLIR's text reads `word` as one keyword.
pub fn is_keyword(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && word.chars().all(|next| next.is_ascii_alphanumeric() || "_$.".contains(next))
}

/// Reads `= "dialect.name"`.
pub fn full_name(meta: &ParseNestedMeta) -> Result<LitStr> {
    let name: LitStr = meta.value()?.parse()?;
    match name.value().split_once('.') {
        Some((dialect, rest)) if is_keyword(dialect) && is_keyword(rest) => Ok(name),
        _ => Err(Error::new(name.span(), "a name has the form `dialect.name`")),
    }
}

/// The text of the doc comments.
pub fn docs(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(|doc| {
        let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &doc.meta.require_name_value().ok()?.value
        else {
            return None;
        };
        let line = line.value();
        Some(line.strip_prefix(' ').unwrap_or(&line).to_owned())
    });
    lines.collect::<Vec<_>>().join("\n")
}
