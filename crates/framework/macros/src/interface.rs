//! `#[interface]`.

use proc_macro2::TokenStream;
use syn::{Error, Expr, ItemTrait, Result};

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
    let name = &item.ident;
    let verify = verify.map_or(quote!(None), |verify| quote!(Some(#verify)));
    Ok(quote! {
        #item

        impl ::laminir::Interface for dyn #name {
            const VERIFY: Option<fn(&Self, &::laminir::Verifier) -> ::laminir::Result> = #verify;
        }

        impl<T: #name + 'static> ::laminir::__private::ImplementedBy<T> for dyn #name {
            fn boxed(fields: T) -> ::std::boxed::Box<Self> {
                ::std::boxed::Box::new(fields)
            }
        }
    })
}
