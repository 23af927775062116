//! Families: one struct that declares the shape of several ops, in `#[op(members(...))]`.
//!
//! Each member gets a struct of its own with the family's fields, and is then derived as any op.
//! The family's struct becomes a view of all its members.

use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Ident, Result};

use super::access;
use super::declaration::{Declaration, KEYS, Member};
use crate::hygiene::quote;
use crate::suggest::unknown;

impl Member {
    /// The family's declaration, with this member's keys added.
    fn declaration(&self, family_class: &Ident, family: &Declaration) -> Result<Declaration> {
        let mut op = family.clone();
        op.family = Some((family_class.clone(), std::mem::take(&mut op.hooks)));
        let read_key = syn::meta::parser(|meta| {
            let key = meta.path.require_ident()?.to_string();
            if !KEYS.contains(&key.as_str()) {
                return Err(unknown(meta.path.span(), "key", &key, &KEYS));
            }
            op.read_key(&key, &meta)
        });
        read_key.parse2(self.keys.clone())?;
        Ok(op)
    }

    /// The struct that its author would have written for this member alone.
    fn structure(&self, family: &DeriveInput) -> DeriveInput {
        let mut structure = family.clone();
        structure.ident = self.class.clone();
        structure.attrs = self.attributes.clone();
        if let Data::Struct(data) = &mut structure.data {
            for field in &mut data.fields {
                field.attrs.retain(|found| !found.path().is_ident("op"));
            }
        }
        structure
    }
}

pub fn expand(
    input: &DeriveInput,
    family: &Declaration,
    members: &[Member],
) -> Result<TokenStream> {
    if let Some(name) = &family.name {
        return Err(Error::new(
            name.span(),
            "a family has no name; each of its members has one",
        ));
    }
    let family_class = &input.ident;
    let fields: Vec<_> = family.fields.iter().map(|field| &field.ident).collect();

    let mut expanded = TokenStream::new();
    for member in members {
        let class = &member.class;
        let structure = member.structure(input);
        let derived = super::expand_op(&structure, &member.declaration(family_class, family)?)?;
        expanded.extend(quote! {
            #structure
            #derived

            #[automatically_derived]
            impl ::std::convert::From<&#class> for #family_class {
                #[inline]
                fn from(member: &#class) -> Self {
                    let _ = member;
                    Self { #(#fields: ::std::clone::Clone::clone(&member.#fields)),* }
                }
            }
        });
    }

    let classes: Vec<_> = members.iter().map(|member| &member.class).collect();
    let decode = access::decode(family);
    let hooks = super::hooks(family_class, family);
    let keys = access::keys_and_parts(family_class, family, &[]);
    expanded.extend(quote! {
        const _: () = {
            use ::laminir::__private as __p;

            #[automatically_derived]
            impl ::laminir::OpFamily for #family_class {
                const KINDS: &'static [::laminir::OpKind] =
                    &[#(<#classes as ::laminir::OpFamily>::KINDS[0]),*];

                #[inline]
                fn includes(kind: ::laminir::OpKind) -> bool {
                    #(kind == <#classes as ::laminir::OpClass>::kind())||*
                }

                #decode
            }

            impl #family_class {
                #[allow(dead_code, clippy::declare_interior_mutable_const)]
                const __HOOKS: __p::OpInfo = __p::OpInfo { #hooks ..__p::OpInfo::named("") };
            }

            #keys
        };
    });
    Ok(expanded)
}
