//! One field of a type or attribute.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::Ident;
use syn::ext::IdentExt;

use crate::hygiene::quote;

/// A field of the struct.
pub struct Field {
    pub ident: Ident,
    /// What a format calls it.
    pub name: String,
    /// The variable that holds it while it is read.
    pub slot: Ident,
    /// The static that holds the functions of its type.
    pub table: Ident,
    pub shape: Shape,
    pub ty: syn::Type,
}

/// Whether and how a field can be absent, judged by the name of its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Required,
    Option,
    Vec,
    Flags,
}

impl Field {
    pub fn new(position: usize, ident: &Ident, ty: &syn::Type) -> Self {
        let last = if let syn::Type::Path(path) = ty {
            path.path.segments.last()
        } else {
            None
        };
        let shape = match last.map(|segment| segment.ident.to_string()).as_deref() {
            Some("Option") => Shape::Option,
            Some("Vec") => Shape::Vec,
            Some("Flags") => Shape::Flags,
            _ => Shape::Required,
        };
        let name = ident.unraw().to_string();
        Self {
            ident: ident.clone(),
            slot: format_ident!("slot_{name}"),
            table: format_ident!("__FIELD_{position}"),
            name,
            shape,
            ty: ty.clone(),
        }
    }

    /// The field of `self`, as an `entity_format::Field`.
    pub fn finished(&self) -> TokenStream {
        let Self { table, ident, .. } = self;
        quote!(#table.field(&self.#ident))
    }
}
