//! The derives for a dialect's types, attributes and enumerations.

pub mod enumeration;
mod field;
mod format;
mod names;
pub mod structure;
mod syntax;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;
use syn::{DeriveInput, Error, Result};

/// Runs `expand`, whose error becomes a compile error.
pub fn derive(
    input: proc_macro::TokenStream,
    expand: fn(DeriveInput) -> Result<TokenStream>,
) -> proc_macro::TokenStream {
    syn::parse(input)
        .and_then(expand)
        .unwrap_or_else(Error::into_compile_error)
        .into()
}
