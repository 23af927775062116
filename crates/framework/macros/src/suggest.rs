//! Errors about misspelt names.

use proc_macro2::Span;

/// "unknown `what` `name`", with the closest of `known`, or else all of them.
pub fn unknown(span: Span, what: &str, name: &str, known: &[impl AsRef<str>]) -> syn::Error {
    let known = || known.iter().map(AsRef::as_ref);
    let distance = |other: &str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
    let hint = match known().min_by_key(|other| distance(other)) {
        Some(closest) if distance(closest) <= name.len().div_ceil(3) => {
            format!("; did you mean `{closest}`?")
        }
        Some(_) => format!(
            "; expected one of `{}`",
            known().collect::<Vec<_>>().join("`, `")
        ),
        None => String::new(),
    };
    syn::Error::new(span, format!("unknown {what} `{name}`{hint}"))
}
