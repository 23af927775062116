//! The code that reads an op into its struct, builds one, and names its fields.

use proc_macro2::{Span, TokenStream};
use syn::{DeriveInput, Ident};

use super::declaration::{Arity, Declaration, Field, Role};
use super::rules::Rule;
use crate::hygiene::quote;

pub fn decode(op: &Declaration) -> TokenStream {
    let operand_count = op.of(Role::Operand).count();
    let list = |role, name: TokenStream, segments: TokenStream| {
        let segments = op
            .of(role)
            .any(|field| field.arity != Arity::One)
            .then(|| quote!(let #segments = body.#segments(op)?;));
        op.of(role)
            .next()
            .map(|_| quote!(let #name = body.#name(op); #segments))
    };
    let operands = list(Role::Operand, quote!(operands), quote!(operand_segments));
    let results = list(Role::Output, quote!(results), quote!(result_segments));
    let fields = op.fields.iter().map(|field @ Field { ident, class, .. }| {
        let index = usize::from(field.index)
            - if field.role == Role::Output {
                operand_count
            } else {
                0
            };
        let (all, segments) = match field.role {
            Role::Operand => (quote!(operands), quote!(operand_segments)),
            Role::Output => (quote!(results), quote!(result_segments)),
            Role::Region => (quote!(body.regions(op)), quote!()),
            Role::Successor => (quote!(body.successors(op)), quote!()),
            Role::Property => (
                quote!(body.properties(op)[#index]),
                quote!(<#class as ::laminir::Property>::decode),
            ),
        };
        let is_segmented =
            field.is_value() && op.of(field.role).any(|field| field.arity != Arity::One);
        let value = match (field.role, field.arity) {
            (Role::Property, _) if field.is_flag => quote!(#all.is_some()),
            (Role::Property, Arity::Optional) => {
                quote!(match #all { Some(value) => Some(#segments(value)?), None => None })
            }
            (Role::Property, _) => quote!(#segments(<Self as ::laminir::OpFamily>::KINDS[0]().0.properties[#index].read(#all)?)?),
            (Role::Region, Arity::One) => quote!(body.declared_region(op, #index)?),
            (_, Arity::One) if is_segmented => quote!(#all[#segments.range(#index).start]),
            (_, Arity::One) => quote!(*#all.get(#index)?),
            (_, Arity::Optional) => quote!(#all[#segments.range(#index)].first().copied()),
            (_, Arity::Many) if is_segmented => quote!(#all[#segments.range(#index)].to_vec()),
            (_, Arity::Many) => quote!(#all.get(#index..)?.to_vec()),
        };
        quote!(#ident: #value)
    });
    let idents = op.fields.iter().map(|field| &field.ident);
    quote! {
        #[inline]
        fn decode(body: &::laminir::Body, op: ::laminir::Op) -> Option<Self> {
            #operands
            #results
            let fields = Self { #(#fields),* };
            let _every_field_counts_as_read = (body, op, #(&fields.#idents),*);
            Some(fields)
        }
    }
}

/// A parameter of `new`, and its items as a slice.
fn list_parameter(field: &Field, item: TokenStream) -> (TokenStream, TokenStream) {
    let ident = &field.ident;
    match field.arity {
        Arity::One => (quote!(#ident: #item), quote!(&[#ident])),
        Arity::Optional => (quote!(#ident: Option<#item>), quote!(#ident.as_slice())),
        Arity::Many => (quote!(#ident: &[#item]), quote!(#ident)),
    }
}

/// Whether a rule lists the field in `Op(...)`.
fn is_positional(field: &&Field) -> bool {
    match field.role {
        Role::Operand | Role::Successor => true,
        Role::Property => !field.is_omissible(),
        Role::Output | Role::Region => false,
    }
}

/// The fields that `new` takes, in order.
pub fn parameters<'a>(op: &'a Declaration, inferred: &[Rule]) -> Vec<&'a Field> {
    let is_explicit = |field: &&Field| {
        op.infer.is_none() && inferred.iter().all(|rule| rule.target.index != field.index)
    };
    op.fields
        .iter()
        .filter(is_positional)
        .chain(op.of(Role::Output).filter(is_explicit))
        .collect()
}

pub fn builder(input: &DeriveInput, op: &Declaration, inferred: &[Rule]) -> TokenStream {
    let DeriveInput {
        ident: class, vis, ..
    } = input;
    let fields = parameters(op, inferred);
    let mut parameters = Vec::new();
    let mut lists = <[Vec<TokenStream>; 5]>::default();
    for field in fields {
        let Field { ident, class, .. } = field;
        let (parameter, items) = match field.role {
            Role::Operand => list_parameter(field, quote!(::laminir::Value)),
            Role::Successor => list_parameter(field, quote!(::laminir::Block)),
            Role::Output => list_parameter(field, quote!(::laminir::Type)),
            _ => (
                quote!(#ident: <#class as ::laminir::Property>::Value<'_>),
                quote!(),
            ),
        };
        parameters.push(parameter);
        lists[field.role as usize].push(items);
    }
    let [operands, types, _, _, successors] = lists;
    let properties = op
        .of(Role::Property)
        .map(|field @ Field { ident, class, .. }| {
            if field.is_omissible() {
                quote!(None)
            } else {
                quote!(Some(<#class as ::laminir::Property>::encode(#ident)))
            }
        });
    quote! {
        impl #class {
            /// Describes a new op. It takes the operands, successors and required properties in the
            /// order of the fields, and then the type of each result that does not follow from
            /// them.
            #[allow(clippy::too_many_arguments)]
            #vis fn new(#(#parameters),*) -> ::laminir::NewOp<Self> {
                let __kind = <Self as ::laminir::OpClass>::kind();
                ::laminir::NewOp::declared(__kind, &[#(#operands),*], &[#(#types),*], &[#(#properties),*], &[#(#successors),*])
            }

            }
    }
}

/// The keys of the fields, and what rules need to know of them. `parameters` are those of `new`.
pub fn keys_and_parts(class: &Ident, op: &Declaration, parameters: &[&Field]) -> TokenStream {
    let keys = op.fields.iter().filter_map(key);
    let operand_count = op.of(Role::Operand).count() as u8;
    let place = |field: &Field| {
        let index = field.index;
        match field.role {
            Role::Operand => quote!(::laminir::FieldPlace::Operand(#index)),
            Role::Output => {
                let index = index - operand_count;
                quote!(::laminir::FieldPlace::Result(#index))
            }
            Role::Property => quote!(::laminir::FieldPlace::Property(#index)),
            Role::Region => quote!(::laminir::FieldPlace::Region(#index)),
            Role::Successor => quote!(::laminir::FieldPlace::Successor(#index)),
        }
    };
    let names = op.fields.iter().map(Field::rust_name);
    let places = op.fields.iter().map(place);
    let parameters = parameters.iter().copied().map(place);

    let parts: Vec<_> = op.fields.iter().filter(is_positional).collect();
    let part_places = parts.iter().copied().map(place);
    let part_idents = parts.iter().map(|field| &field.ident);
    let part_types = parts.iter().map(|field| &field.declared_type);
    let (encoder_types, encoders): (Vec<_>, Vec<_>) = parts.iter().copied().map(encoder).unzip();
    let commute = match op.of(Role::Operand).collect::<Vec<_>>()[..] {
        [first, second] if first.arity == Arity::One && second.arity == Arity::One => {
            let first = &first.ident;
            let second = &second.ident;
            Some(quote! {
                #[inline]
                fn commute(&mut self) {
                    ::std::mem::swap(&mut self.#first, &mut self.#second)
                }
            })
        }
        _ => None,
    };
    quote! {
        impl #class {
            #(#keys)*
        }

        #[automatically_derived]
        impl ::laminir::Positional for #class {
            type Parts = (#(#part_types,)*);
            type Encoders = (#(#encoder_types,)*);

            const FIELDS: &'static [(&'static str, ::laminir::FieldPlace)] = &[#((#names, #places)),*];
            const PARTS: &'static [::laminir::FieldPlace] = &[#(#part_places),*];
            const PARAMETERS: &'static [::laminir::FieldPlace] = &[#(#parameters),*];
            const ENCODERS: Self::Encoders = (#(#encoders,)*);

            #commute

            #[inline]
            #[allow(clippy::unused_unit)]
            fn parts(&self) -> Self::Parts {
                (#(::std::clone::Clone::clone(&self.#part_idents),)*)
            }
        }
    }
}

/// The type of the function that makes an attribute of a positional field, and that function.
fn encoder(field: &Field) -> (TokenStream, TokenStream) {
    let Field {
        class,
        declared_type,
        ..
    } = field;
    if field.role != Role::Property {
        return (quote!(()), quote!(()));
    }
    (
        quote!(fn(#declared_type) -> ::laminir::Attribute),
        quote!(<#class as ::laminir::Property>::encode),
    )
}

fn key(field: &Field) -> Option<TokenStream> {
    let Field { class, vis, .. } = field;
    let index = usize::from(field.index);
    let (key, argument) = match (field.role, field.arity) {
        (Role::Operand, Arity::One) => (quote!(OperandKey), quote!(::laminir::Value)),
        (Role::Operand, Arity::Optional) => (quote!(OperandKey), quote!(Option<::laminir::Value>)),
        (Role::Operand, Arity::Many) => (quote!(OperandKey), quote!([::laminir::Value])),
        (Role::Property, _) if field.is_flag => (quote!(FlagKey), quote!()),
        (Role::Property, Arity::One) => (quote!(PropertyKey), quote!(#class)),
        (Role::Property, _) => (quote!(OptionalKey), quote!(#class)),
        _ => return None,
    };
    let doc = format!("The key for setting `{}`.", field.rust_name());
    let name = Ident::new(&field.rust_name().to_uppercase(), Span::call_site());
    Some(quote! {
        #[doc = #doc]
        #vis const #name: ::laminir::#key<Self, #argument> = ::laminir::#key(#index, ::std::marker::PhantomData);
    })
}
