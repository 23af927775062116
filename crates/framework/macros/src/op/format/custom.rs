//! `custom<D>(...)`: the two closures that call an author's `D::parse` and `D::print`.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Ident, Result};

use super::Compiler;
use super::syntax::{Argument, Part, Values};
use crate::hygiene::quote;
use crate::op::field::{Arity, Field, Role};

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

impl<'a> Compiler<'a> {
    pub(super) fn custom(
        &mut self,
        path: &syn::Path,
        arguments: &[Argument<'a>],
        starts_group: bool,
    ) -> Result<TokenStream> {
        // First, since the same directive may go on to read the region.
        for argument in arguments {
            if let Argument::EntryArguments(region) = argument {
                self.declare_arguments(region)?;
            }
        }
        let mut call = ParseCall::default();
        for (position, &argument) in arguments.iter().enumerate() {
            self.add_argument(&mut call, argument, format_ident!("parsed{position}"))?;
        }

        let ParseCall {
            setup,
            inputs,
            outputs,
            stores,
        } = call;
        let class = self.class;
        let printed = arguments.iter().map(|&argument| printed(argument));
        let is_next = if starts_group {
            quote!(::core::option::Option::Some(|p| #path::is_next(p)))
        } else {
            quote!(::core::option::Option::None)
        };
        Ok(quote!(Custom {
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
        }))
    }

    fn declare_arguments(&mut self, region: &Field) -> Result<()> {
        if self.is_shown(region) {
            let name = region.rust_name();
            return Err(self.error(format!("`arguments(${name})` must come before `${name}`")));
        }
        self.declared_arguments.push(region.index);
        Ok(())
    }

    /// `variable` is free to hold what is parsed for `argument`.
    fn add_argument(
        &mut self,
        call: &mut ParseCall,
        argument: Argument<'a>,
        variable: Ident,
    ) -> Result<()> {
        match argument {
            Argument::Own(part) => {
                if part.is_type {
                    self.types(Values::Field(part.field))?;
                } else {
                    self.show(part.field)?;
                }
                call.stores.push(store(part, &variable));
                call.outputs.push(variable);
            }
            Argument::Reference(part) => {
                let earlier = self.reference(part)?;
                call.setup.push(quote!(let #variable = #earlier;));
                call.inputs.push(quote!(#variable));
            }
            Argument::EntryArguments(Field { index, .. }) => {
                // Before any reference borrows `fields`.
                let take = quote!(let mut #variable = fields.take_arguments(#index););
                call.setup.insert(0, take);
                call.inputs.push(quote!(&mut #variable));
                call.stores.push(quote!(put_arguments(#index, #variable)));
            }
            Argument::Attributes => {
                self.count_dictionary();
                call.stores.push(quote!(set_attributes(&#variable)));
                call.outputs.push(variable);
            }
        }
        Ok(())
    }

    /// An expression for what the parser has read of `part`.
    fn reference(&self, Part { field, is_type }: Part) -> Result<TokenStream> {
        let index = field.index;
        let items = match field.role {
            _ if is_type && self.typed.contains(&index) => quote!(fields.types(#index)),
            Role::Operand if !is_type && self.is_shown(field) => quote!(fields.operands(#index)),
            Role::Property if self.is_shown(field) => return Ok(quote!(fields.property(#index))),
            _ => {
                let message = "`ref` takes an operand, a type or a property that the format has already given";
                return Err(self.error(message.into()));
            }
        };
        let missing = format!("'{}' must be given before this", field.rust_name());
        Ok(match field.arity {
            Arity::One => quote!(*#items.first().ok_or_else(|| p.error(#missing))?),
            Arity::Optional => quote!(#items.first().copied()),
            Arity::Many => items,
        })
    }
}

/// The call on `fields` that keeps `parsed` as `part`.
fn store(Part { field, is_type }: Part, parsed: &Ident) -> TokenStream {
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
fn printed(argument: Argument) -> TokenStream {
    let Part { field, is_type } = match argument {
        Argument::Own(part) | Argument::Reference(part) => part,
        Argument::Attributes => return quote!(p.attr_dict(op.id, _unlisted)),
        Argument::EntryArguments(Field { ident, .. }) => {
            return quote!(body.entry(op.#ident).map_or(&[][..], |entry| body.arguments(entry)));
        }
    };
    let ident = &field.ident;
    match (is_type, field.arity) {
        (true, Arity::One) => quote!(body.type_of(op.#ident)),
        (true, Arity::Optional) => quote!(op.#ident.map(|value| body.type_of(value))),
        (true, Arity::Many) => quote!(&body.types_of(&op.#ident)),
        (false, Arity::Many) => quote!(&op.#ident),
        (false, _) => quote!(::std::clone::Clone::clone(&op.#ident)),
    }
}
