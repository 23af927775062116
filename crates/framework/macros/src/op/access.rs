//! The code that reads an op into its struct, builds one, and names its fields.

use proc_macro2::{Span, TokenStream};
use syn::{DeriveInput, Ident};

use super::declaration::Declaration;
use super::field::{Arity, Field, Role};
use super::rules::{Inference, Rule};
use crate::hygiene::quote;

/// Whether it takes a look at the op to tell where the fields of `role` start. It does not if each
/// holds one value, but for a list at the end.
fn is_segmented(op: &Declaration, role: Role) -> bool {
    let arities: Vec<Arity> = op.of(role).map(|field| field.arity).collect();
    let leading = arities.strip_suffix(&[Arity::Many]).unwrap_or(&arities);
    leading.iter().any(|&arity| arity != Arity::One)
}

/// The variables of `decode` that hold all the operands or results, and their segments. Each has the
/// name of the method of `Body` that gives it.
fn list_variables(role: Role) -> (TokenStream, TokenStream) {
    match role {
        Role::Operand => (quote!(operands), quote!(operand_segments)),
        _ => (quote!(results), quote!(result_segments)),
    }
}

/// The statements that bind the [`list_variables`] which the fields of `role` need.
fn bind_list(op: &Declaration, role: Role) -> TokenStream {
    let (all, segments) = list_variables(role);
    let mut statements = TokenStream::new();
    if op.of(role).next().is_some() {
        statements.extend(quote!(let #all = body.#all(op);));
    }
    if is_segmented(op, role) {
        statements.extend(quote!(let #segments = body.#segments(op)?;));
    }
    statements
}

fn read_values(op: &Declaration, field: &Field) -> TokenStream {
    let (all, segments) = list_variables(field.role);
    let mut index = usize::from(field.index);
    if field.role == Role::Output {
        index -= op.of(Role::Operand).count();
    }
    match field.arity {
        Arity::One if !is_segmented(op, field.role) => quote!(*#all.get(#index)?),
        Arity::Many if !is_segmented(op, field.role) => quote!(#all.get(#index..)?.to_vec()),
        Arity::One => quote!(#all[#segments.range(#index).start]),
        Arity::Optional => quote!(#all[#segments.range(#index)].first().copied()),
        Arity::Many => quote!(#all[#segments.range(#index)].to_vec()),
    }
}

fn read_property(field: &Field) -> TokenStream {
    let class = &field.class;
    let index = usize::from(field.index);
    let stored = quote!(body.properties(op)[#index]);
    let decode = quote!(<#class as ::laminir::Property>::decode);
    if field.is_flag {
        quote!(#stored.is_some())
    } else if field.arity == Arity::Optional {
        quote!(match #stored { ::core::option::Option::Some(value) => ::core::option::Option::Some(#decode(value)?), ::core::option::Option::None => ::core::option::Option::None })
    } else {
        let info = quote!(<Self as ::laminir::OpFamily>::KINDS[0].0);
        quote!(#decode(#info.properties[#index].read(#stored)?)?)
    }
}

/// An expression for `field` in `decode`, which gives up if the op is malformed.
fn read(op: &Declaration, field: &Field) -> TokenStream {
    let index = usize::from(field.index);
    match (field.role, field.arity) {
        (Role::Operand | Role::Output, _) => read_values(op, field),
        (Role::Property, _) => read_property(field),
        (Role::Region, Arity::One) => quote!(body.declared_region(op, #index)?),
        (Role::Region, _) => quote!(body.regions(op).get(#index..)?.to_vec()),
        (Role::Successor, Arity::One) => quote!(*body.successors(op).get(#index)?),
        (Role::Successor, _) => quote!(body.successors(op).get(#index..)?.to_vec()),
    }
}

/// `OpFamily::decode`.
pub fn decode(op: &Declaration) -> TokenStream {
    let operands = bind_list(op, Role::Operand);
    let results = bind_list(op, Role::Output);
    let fields = op.fields.iter().map(|field| {
        let ident = &field.ident;
        let value = read(op, field);
        quote!(#ident: #value)
    });
    let idents = op.fields.iter().map(|field| &field.ident);
    quote! {
        #[inline]
        fn decode(body: &::laminir::Body, op: ::laminir::Op) -> ::core::option::Option<Self> {
            #operands
            #results
            let fields = Self { #(#fields),* };
            let _every_field_counts_as_read = (body, op, #(&fields.#idents),*);
            ::core::option::Option::Some(fields)
        }
    }
}

/// A parameter of `new`, and its items as a slice.
fn list_parameter(field: &Field, item: TokenStream) -> (TokenStream, TokenStream) {
    let ident = &field.ident;
    match field.arity {
        Arity::One => (quote!(#ident: #item), quote!(&[#ident])),
        Arity::Optional => (
            quote!(#ident: ::core::option::Option<#item>),
            quote!(#ident.as_slice()),
        ),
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
fn parameters<'a>(op: &'a Declaration, inferred: &[Rule]) -> Vec<&'a Field> {
    let is_explicit = |field: &&Field| {
        op.infer.is_none() && inferred.iter().all(|rule| rule.target.index != field.index)
    };
    op.fields
        .iter()
        .filter(is_positional)
        .chain(op.of(Role::Output).filter(is_explicit))
        .collect()
}

/// `new`. Of the builders for all of an op's inferences, the bounds of only one hold.
pub fn builder(input: &DeriveInput, op: &Declaration, inference: &Inference) -> TokenStream {
    let DeriveInput {
        ident: class, vis, ..
    } = input;
    let fields = parameters(op, &inference.rules);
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
                quote!(::core::option::Option::None)
            } else {
                quote!(::core::option::Option::Some(<#class as ::laminir::Property>::encode(#ident)))
            }
        });
    let bounds = (inference.facts().zip(&inference.assumed)).map(
        |(fact, (_, assumed))| quote!(for<'__a> #class: __p::Assumes<'__a, { #fact }, #assumed>),
    );
    let conditions = inference.assumed.iter().map(|(constraint, is_exact)| {
        let how_many = if *is_exact {
            "one type"
        } else {
            "several types"
        };
        format!(
            "\n\nThis form exists only if `{}` admits {how_many}.",
            quote!(#constraint)
        )
    });
    quote! {
        impl #class where #(#bounds),* {
            /// Describes a new op. It takes the operands, successors and required properties in the
            /// order of the fields, and then the type of each result that does not follow from
            /// them.
            #(#[doc = #conditions])*
            #[allow(clippy::too_many_arguments)]
            #vis fn new(#(#parameters),*) -> ::laminir::NewOp<Self> {
                let __kind = <Self as ::laminir::OpClass>::kind();
                ::laminir::NewOp::declared(__kind, &[#(#operands),*], &[#(#types),*], &[#(#properties),*], &[#(#successors),*])
            }
        }
    }
}

/// The keys of the fields, and what rules need to know of them.
pub fn keys_and_parts(class: &Ident, op: &Declaration, inferences: &[Inference]) -> TokenStream {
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
    let parameters = Inference::choose(inferences, |inference| {
        let places = parameters(op, &inference.rules).into_iter().map(place);
        quote!(&[#(#places),*])
    });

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
            const PARAMETERS: &'static [::laminir::FieldPlace] = #parameters;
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
        (Role::Operand, Arity::Optional) => (
            quote!(OperandKey),
            quote!(::core::option::Option<::laminir::Value>),
        ),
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
