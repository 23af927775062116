//! Keeps the variables of generated code apart from the author's names.

/// As `quote::quote!`, but the variables that it binds cannot capture an interpolated name, so an
/// author's hook may be called `f` or `op`.
macro_rules! quote {
    ($($tokens:tt)*) => {
        ::quote::quote_spanned!(::proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

pub(crate) use quote;
