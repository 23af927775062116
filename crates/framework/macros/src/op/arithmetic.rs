//! `#[op(computes = ...)]`: one expression, compiled for numbers and for symbols.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Result};

use super::declaration::Declaration;
use super::field::{Arity, Role};
use crate::hygiene::quote;

/// The `Arithmetic` of an op that computes `expression`.
pub fn expand(class: &Ident, op: &Declaration, expression: &Expr) -> Result<TokenStream> {
    if let Some(field) = op.values().find(|field| field.arity != Arity::One) {
        return Err(Error::new(
            field.ident.span(),
            "with `computes`, each operand and result is one value",
        ));
    }
    let results: Vec<&Ident> = op.of(Role::Output).map(|field| &field.ident).collect();
    let for_each_result: Vec<&Expr> = match expression {
        Expr::Array(array) => array.elems.iter().collect(),
        only => vec![only],
    };
    if for_each_result.len() != results.len() {
        let count = results.len();
        return Err(Error::new(
            expression.span(),
            format!("this op has {count} results, and needs an expression for each, in `[...]`"),
        ));
    }

    let operands = op.of(Role::Operand).map(|field| &field.ident);
    let positions = 0usize..;
    let operands = operands
        .zip(positions)
        .map(|(name, position)| quote!(let #name = &operands[#position];));
    let properties = op.of(Role::Property).map(|field| &field.ident);
    let last = results.len() - 1;
    let arms = results.iter().enumerate().map(|(position, name)| {
        let expression = for_each_result[position];
        let outcome = quote_spanned!(expression.span()=> ::std::convert::Into::into(#expression));
        let label = if position == last {
            quote!(_)
        } else {
            quote!(#position)
        };
        quote!(#label => { let #name = ty; #outcome })
    });
    Ok(quote! {
        #[inline(always)]
        #[allow(unused_variables)]
        fn __computes<__S: ::laminir::Scalar>(
            op: &#class,
            operands: &[__S],
            result: usize,
            ty: ::laminir::Type,
        ) -> __S::Outcome {
            #[allow(unused_imports)]
            use ::laminir::Conditions as _;
            #(#operands)*
            #(let #properties = ::std::clone::Clone::clone(&op.#properties);)*
            match result { #(#arms)* }
        }

        #[automatically_derived]
        impl ::laminir::Arithmetic for #class {
            #[inline(always)]
            fn compute(
                &self,
                operands: &[::laminir::Number],
                result: usize,
                ty: ::laminir::Type,
            ) -> ::laminir::Computed {
                __computes(self, operands, result, ty)
            }

            fn formula(
                &self,
                operands: &[::laminir::Term],
                result: usize,
                ty: ::laminir::Type,
            ) -> ::core::option::Option<::laminir::Formula> {
                ::core::option::Option::Some(__computes(self, operands, result, ty))
            }
        }
    })
}
