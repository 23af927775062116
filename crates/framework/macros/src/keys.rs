//! Reading `#[op(key = value, list(a, b), flag)]`.

use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Lit, Meta, Result, Token};

use crate::suggest::unknown;

/// Calls `read` for each key in the attributes called `attribute`, after checking that it is one of
/// `known`.
pub fn for_each_key(
    attributes: &[Attribute],
    attribute: &str,
    known: &[&str],
    mut read: impl FnMut(&str, ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    attributes
        .iter()
        .filter(|found| found.path().is_ident(attribute))
        .try_for_each(|found| {
            found.parse_nested_meta(|meta| {
                let key = meta.path.require_ident()?.to_string();
                if known.contains(&key.as_str()) {
                    read(&key, meta)
                } else {
                    Err(unknown(meta.path.span(), "key", &key, known))
                }
            })
        })
}

/// Reads `= value` into a slot that must still be empty.
pub fn set<T: Parse>(slot: &mut Option<T>, meta: &ParseNestedMeta) -> Result<()> {
    match slot.replace(meta.value()?.parse()?) {
        Some(_) => Err(Error::new(meta.path.span(), "this key is given twice")),
        None => Ok(()),
    }
}

/// Reads `(a, b)` onto the end of `list`.
pub fn extend<T: Parse>(list: &mut Vec<T>, meta: &ParseNestedMeta) -> Result<()> {
    let content;
    syn::parenthesized!(content in meta.input);
    list.extend(Punctuated::<T, Token![,]>::parse_terminated(&content)?);
    Ok(())
}

/// The documentation comment, as an expression for one string.
pub fn docs(attributes: &[Attribute]) -> proc_macro2::TokenStream {
    let lines = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(match &doc.value {
                Expr::Lit(ExprLit {
                    lit: Lit::Str(line),
                    ..
                }) => {
                    let line = line.value();
                    quote::ToTokens::to_token_stream(line.strip_prefix(' ').unwrap_or(&line))
                }
                computed => quote::ToTokens::to_token_stream(computed),
            }),
            _ => None,
        });
    quote::quote!(concat!(#(#lines, "\n"),*))
}
