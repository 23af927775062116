//! `#[interface]`, and what the derives emit for a struct that has interfaces.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, ItemTrait, Path, Result};

use crate::hygiene::quote;
use crate::keys::{for_each_key, set};

pub fn expand(arguments: TokenStream, item: ItemTrait) -> Result<TokenStream> {
    if !item.generics.params.is_empty() {
        return Err(Error::new_spanned(
            &item.generics,
            "an interface has no generic parameters",
        ));
    }
    let mut verify = None::<Expr>;
    for_each_key(
        &[syn::parse_quote!(#[interface(#arguments)])],
        "interface",
        &["verify"],
        |_, meta| set(&mut verify, &meta),
    )?;

    let interface = &item.ident;
    let name = interface.to_string();
    let verify = verify.map_or(
        quote!(::core::option::Option::None),
        |verify| quote!(::core::option::Option::Some(#verify)),
    );
    Ok(quote! {
        #item

        impl ::laminir::Interface for dyn #interface {
            const NAME: &'static str = #name;
            const VERIFY: ::core::option::Option<fn(&Self, &::laminir::Verifier) -> ::laminir::Result> = #verify;

            const INDEX: &'static ::laminir::__private::LazyIndex = {
                static __INDEX: ::laminir::__private::LazyIndex = ::laminir::__private::LazyIndex::undrawn();
                &__INDEX
            };
        }

        impl<__T: #interface + 'static> ::laminir::__private::ImplementedBy<__T> for dyn #interface {
            fn borrowed(value: &__T) -> &Self {
                value
            }

            fn boxed(value: __T) -> ::std::boxed::Box<Self> {
                ::std::boxed::Box::new(value)
            }
        }
    })
}

/// What kind of struct implements an interface.
#[derive(Clone, Copy)]
pub enum Holder {
    Op,
    Entity,
    Dialect,
}

impl Holder {
    fn constructor(self) -> Ident {
        match self {
            Self::Op => quote::format_ident!("of_op"),
            Self::Entity => quote::format_ident!("of_entity"),
            Self::Dialect => quote::format_ident!("of_dialect"),
        }
    }

    /// The `Implementation` of `interface` by `class`. If there is none, the error is on `interface`.
    pub fn implementation(self, class: &Ident, interface: &Path) -> TokenStream {
        let constructor = self.constructor();
        quote_spanned! {interface.span()=>
            ::laminir::__private::Implementation::#constructor::<#class, dyn #interface>()
        }
    }

    /// Lets interfaces be attached to `class`, which declares the `Owner` that `owner` evaluates to.
    pub fn implementor(self, class: &Ident, owner: TokenStream) -> TokenStream {
        let constructor = self.constructor();
        quote! {
            #[automatically_derived]
            impl ::laminir::Implementor for #class {
                fn owners() -> ::std::vec::Vec<::laminir::__private::Owner> {
                    ::std::vec![::laminir::__private::Owner::#owner]
                }

                fn implementation<__I: ::laminir::__private::ImplementedBy<Self> + ?::std::marker::Sized>()
                    -> &'static ::laminir::__private::Implementation
                {
                    const { &::laminir::__private::Implementation::#constructor::<Self, __I>() }
                }
            }
        }
    }
}
