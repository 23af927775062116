//! Errors about misspelt names.

use proc_macro2::Span;

/// "unknown `what` `name`", with the closest of `known`, or else all of them.
pub fn unknown(span: Span, what: &str, name: &str, known: &[impl AsRef<str>]) -> syn::Error {
    syn::Error::new(span, laminir_format::unknown(what, name, known))
}
