//! `custom<D>(...)`: the two closures that call an author's `D::parse` and `D::print`.

use laminir_format::{Argument, Custom};
use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Ident, Path};

use super::declaration::Declaration;
use super::field::{Arity, Field, Role};
use crate::hygiene::quote;

/// The code around the call of `D::parse`.
#[derive(Default)]
struct ParseCall {
    /// Statements before it.
    setup: Vec<TokenStream>,
    /// What it is given, after the parser.
    inputs: Vec<TokenStream>,
    /// The variables for what it returns.
    outputs: Vec<Ident>,
    /// Calls on `fields` that store those.
    stores: Vec<TokenStream>,
}

/// The element for `directive`, whose `D` is `path`.
pub fn expand(class: &Ident, op: &Declaration, path: &Path, directive: &Custom) -> TokenStream {
    let mut call = ParseCall::default();
    for (position, &argument) in directive.arguments.iter().enumerate() {
        call.add(op, argument, format_ident!("parsed{position}"));
    }

    let ParseCall {
        setup,
        inputs,
        outputs,
        stores,
    } = call;
    let printed = directive
        .arguments
        .iter()
        .map(|&argument| printed(op, argument));
    let is_next = if directive.starts_group {
        quote!(::core::option::Option::Some(|p| #path::is_next(p)))
    } else {
        quote!(::core::option::Option::None)
    };
    quote!(Custom {
        is_next: #is_next,
        parse: |p, fields| {
            #(#setup)*
            let (#(#outputs),*) = #path::parse(p, #(#inputs),*)?;
            #(fields.#stores;)*
            ::core::result::Result::Ok(())
        },
        print: |p, op, _unlisted| {
            let body = p.body();
            let op = body.cast::<#class>(op)?;
            #path::print(p, #(#printed),*);
            ::core::option::Option::Some(())
        },
    })
}

impl ParseCall {
    /// `variable` is free to hold what is parsed for `argument`.
    fn add(&mut self, op: &Declaration, argument: Argument, variable: Ident) {
        match argument {
            Argument::Own(part) => {
                self.stores
                    .push(store(&op.fields[part.field], part.is_type, &variable));
                self.outputs.push(variable);
            }
            Argument::Reference(part) => {
                let earlier = reference(&op.fields[part.field], part.is_type);
                self.setup.push(quote!(let #variable = #earlier;));
                self.inputs.push(quote!(#variable));
            }
            Argument::EntryArguments(region) => {
                let index = op.fields[region].index;
                // Before any reference borrows `fields`.
                let take = quote!(let mut #variable = fields.take_arguments(#index););
                self.setup.insert(0, take);
                self.inputs.push(quote!(&mut #variable));
                self.stores.push(quote!(put_arguments(#index, #variable)));
            }
            Argument::Attributes => {
                self.stores.push(quote!(set_attributes(&#variable)));
                self.outputs.push(variable);
            }
        }
    }
}

/// An expression for what the parser has read of `field`, or of its type.
fn reference(field: &Field, is_type: bool) -> TokenStream {
    let index = field.index;
    let items = match field.role {
        _ if is_type => quote!(fields.types(#index)),
        Role::Property => return quote!(fields.property(#index)),
        _ => quote!(fields.operands(#index)),
    };
    let missing = format!("'{}' must be given before this", field.rust_name());
    match field.arity {
        Arity::One => quote!(*#items.first().ok_or_else(|| p.error(#missing))?),
        Arity::Optional => quote!(#items.first().copied()),
        Arity::Many => items,
    }
}

/// The call on `fields` that keeps `parsed` as `field`, or as its type.
fn store(field: &Field, is_type: bool, parsed: &Ident) -> TokenStream {
    let index = field.index;
    let items = match field.arity {
        Arity::One => quote!(&[#parsed]),
        Arity::Optional | Arity::Many => quote!(#parsed.as_slice()),
    };
    match field.role {
        _ if is_type => quote!(set_types(#index, #items)),
        Role::Property => quote!(set_property(#index, #parsed.into())),
        Role::Region => quote!(set_regions(#index, #items)),
        Role::Successor => quote!(set_successors(#index, #items)),
        Role::Operand | Role::Output => quote!(set_operands(#index, #items)),
    }
}

/// What `D::print` is given for `argument`.
fn printed(op: &Declaration, argument: Argument) -> TokenStream {
    let part = match argument {
        Argument::Own(part) | Argument::Reference(part) => part,
        Argument::Attributes => return quote!(p.attr_dict(op.id, _unlisted)),
        Argument::EntryArguments(region) => {
            let ident = &op.fields[region].ident;
            return quote!(body.entry(op.#ident).map_or(&[][..], |entry| body.arguments(entry)));
        }
    };
    let field = &op.fields[part.field];
    let ident = &field.ident;
    match (part.is_type, field.arity) {
        (true, Arity::One) => quote!(body.type_of(op.#ident)),
        (true, Arity::Optional) => quote!(op.#ident.map(|value| body.type_of(value))),
        (true, Arity::Many) => quote!(&body.types_of(&op.#ident)),
        (false, Arity::Many) => quote!(&op.#ident),
        (false, _) => quote!(::std::clone::Clone::clone(&op.#ident)),
    }
}
