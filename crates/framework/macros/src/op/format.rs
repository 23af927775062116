//! Checking a format against its op, and compiling it to a table.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::{Error, Ident, LitStr, Result};

use super::declaration::{Arity, Declaration, Field, Role};
use super::format_syntax::{self, Argument, Element, Values};
use super::rules::{self, Rule};
use crate::hygiene::quote;

/// The `Format` expression, and its steps of inference.
pub fn compile<'a>(
    class: &Ident,
    op: &'a Declaration,
    format: &LitStr,
    rules: &[Rule<'a>],
) -> Result<(TokenStream, Vec<Rule<'a>>)> {
    let mut compiler = Compiler {
        class,
        op,
        span: format.span(),
        shown: Vec::new(),
        typed: Vec::new(),
        dictionaries: 0,
        optional_depth: 0,
        wants_space: true,
        after_punctuation: false,
    };
    let elements = compiler.sequence(&format_syntax::parse(op, format)?, None)?;
    if compiler.dictionaries != 1 {
        return Err(compiler
            .error("a format needs exactly one `attr-dict`, so that no attribute is lost".into()));
    }
    let must_show = |field: &&Field| !matches!(field.role, Role::Output | Role::Property);
    if let Some(field) = op
        .fields
        .iter()
        .filter(must_show)
        .find(|field| !compiler.is_shown(field))
    {
        return Err(Error::new(
            field.ident.span(),
            format!("the format does not mention `${}`", field.rust_name()),
        ));
    }
    let steps = rules::steps(op, rules, &compiler.typed)?;
    let exact = steps.iter().filter(|step| step.source.is_none()).map(|Rule { target, .. }| {
        let message = format!("the format needs `type(${})`: nothing else says what that type is", target.rust_name());
        let class = &target.class;
        quote_spanned!(target.ident.span()=> const _: () = assert!(<#class as ::laminir::TypeConstraint>::IS_EXACT, #message);)
    });
    let shown: u64 = op
        .of(Role::Property)
        .filter(|field| compiler.is_shown(field))
        .map(|field| 1 << field.index)
        .sum();
    Ok((
        quote!({ #(#exact)* __p::Format { elements: #elements, steps: &[#(#steps),*], shown: #shown } }),
        steps,
    ))
}

struct Compiler<'a> {
    class: &'a Ident,
    op: &'a Declaration,
    span: Span,
    shown: Vec<&'a Ident>,
    /// The value fields whose types are written.
    typed: Vec<u8>,
    dictionaries: usize,
    optional_depth: usize,
    wants_space: bool,
    after_punctuation: bool,
}

impl<'a> Compiler<'a> {
    fn error(&self, message: String) -> Error {
        Error::new(self.span, message)
    }

    fn is_shown(&self, field: &Field) -> bool {
        self.shown.contains(&&field.ident)
    }

    fn show(&mut self, field: &'a Field) -> Result<()> {
        let name = field.rust_name();
        if field.role == Role::Output {
            return Err(self.error(format!(
                "a format can mention only the type of a result: `type(${name})`"
            )));
        }
        if self.is_shown(field) {
            return Err(self.error(format!("the format mentions `${name}` twice")));
        }
        self.shown.push(&field.ident);
        Ok(())
    }

    fn types(&mut self, values: Values<'a>) -> Result<TokenStream> {
        let (fields, tokens): (Vec<&Field>, _) = match values {
            Values::Field(field @ Field { index, .. }) => (vec![field], quote!(Field(#index))),
            Values::AllOperands => (self.op.of(Role::Operand).collect(), quote!(AllOperands)),
            Values::AllResults => (self.op.of(Role::Output).collect(), quote!(AllResults)),
        };
        for field in fields {
            if self.typed.contains(&field.index) {
                return Err(self.error(format!(
                    "the format gives the type of `${}` twice",
                    field.rust_name()
                )));
            }
            self.typed.push(field.index);
        }
        Ok(quote!(__p::Values::#tokens))
    }

    fn sequence(&mut self, elements: &[Element<'a>], anchor: Option<usize>) -> Result<TokenStream> {
        let mut table = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            match element {
                Element::Literal(text) => table.extend(self.literal(text)),
                Element::Field(
                    field @ Field {
                        is_flag: true,
                        index,
                        ..
                    },
                ) => {
                    if anchor != Some(position) || position == 0 {
                        let name = field.rust_name();
                        return Err(self.error(format!(
                            "a flag is the anchor of a group with a keyword: (`{name}` ${name}^)?"
                        )));
                    }
                    self.show(field)?;
                    table.push(quote!(Flag(#index)));
                }
                Element::Attributes { keyword } => {
                    self.dictionaries += 1 + self.optional_depth;
                    self.after_punctuation = false;
                    table.push(quote!(Attributes { keyword: #keyword }));
                }
                Element::Optional {
                    anchor,
                    then,
                    otherwise,
                } => table.push(self.group(*anchor, then, otherwise)?),
                _ => {
                    if self.wants_space || !self.after_punctuation {
                        table.push(quote!(Space));
                    }
                    (self.wants_space, self.after_punctuation) = (true, false);
                    table.push(self.variable(element)?);
                }
            }
        }
        Ok(quote!(&[#(__p::Element::#table),*]))
    }

    /// Spaces go where MLIR's formats put them.
    fn literal(&mut self, text: &str) -> Option<TokenStream> {
        match text {
            "\n" => return Some(quote!(Newline)),
            "" | " " => {
                (self.wants_space, self.after_punctuation) = (false, text.is_empty());
                return (text == " ").then(|| quote!(Space));
            }
            _ => {}
        }
        let hugging = if self.after_punctuation {
            ">)}],"
        } else {
            "<>(){}[],"
        };
        let has_space = self.wants_space && !(text.len() == 1 && hugging.contains(text));
        self.wants_space = !(text.len() == 1 && "<({[".contains(text));
        self.after_punctuation =
            !text.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let printed = if has_space {
            format!(" {text}")
        } else {
            text.to_owned()
        };
        Some(quote!(Token(#text, #printed)))
    }

    fn group(
        &mut self,
        anchor: usize,
        then: &[Element<'a>],
        otherwise: &[Element<'a>],
    ) -> Result<TokenStream> {
        let first = then
            .iter()
            .find(|element| !matches!(element, Element::Literal(text) if text.trim().is_empty()));
        if !matches!(
            first,
            Some(
                Element::Literal(_) | Element::Field(_) | Element::Types(_) | Element::AllOperands
            )
        ) {
            return Err(self.error(
                "an optional group starts with a literal, a field or a type, to be recognized by"
                    .into(),
            ));
        }
        let (field, is_type) = match &then[anchor] {
            Element::Field(field) => (Some(*field), false),
            Element::Types(Values::Field(field)) => (Some(*field), true),
            Element::Custom(_, arguments) => arguments
                .first()
                .map_or((None, false), |first| (Some(first.field), first.is_type)),
            _ => (None, false),
        };
        let decider = match (field, &then[anchor]) {
            (Some(field), _) if !field.is_omissible() && field.role != Role::Region => {
                return Err(self.error(format!(
                    "`${}` is always there, so it cannot anchor an optional group",
                    field.rust_name()
                )));
            }
            (Some(field @ Field { index, .. }), _) if is_type || field.is_value() => {
                quote!(Types(__p::Values::Field(#index)))
            }
            (Some(field), _) => Self::field(field),
            (None, Element::AllOperands | Element::Types(Values::AllOperands)) => {
                quote!(Types(__p::Values::AllOperands))
            }
            (None, Element::Types(Values::AllResults)) => quote!(Types(__p::Values::AllResults)),
            _ => {
                return Err(self.error(
                    "the anchor `^` of an optional group follows a field, or its type".into(),
                ));
            }
        };
        self.optional_depth += 1;
        let then = self.sequence(then, Some(anchor))?;
        let otherwise = self.sequence(otherwise, None)?;
        self.optional_depth -= 1;
        Ok(quote!(Optional { anchor: &__p::Element::#decider, then: #then, otherwise: #otherwise }))
    }

    fn field(field: &Field) -> TokenStream {
        let index = field.index;
        match field.role {
            Role::Operand | Role::Output => quote!(Operands(__p::Values::Field(#index))),
            Role::Property => quote!(Property(#index)),
            Role::Region => quote!(Regions(#index)),
            Role::Successor => quote!(Successors(#index)),
        }
    }

    fn variable(&mut self, element: &Element<'a>) -> Result<TokenStream> {
        Ok(match element {
            Element::Field(field) => {
                if field.role == Role::Property
                    && field.arity == Arity::Optional
                    && self.optional_depth == 0
                {
                    let name = field.rust_name();
                    return Err(self.error(format!(
                        "`${name}` may be absent, so it needs an optional group: (${name}^)?"
                    )));
                }
                self.show(field)?;
                Self::field(field)
            }
            Element::Types(values) => {
                let values = self.types(*values)?;
                quote!(Types(#values))
            }
            Element::FunctionType(inputs, results) => {
                let inputs = self.types(*inputs)?;
                let results = self.types(*results)?;
                quote!(FunctionType(#inputs, #results))
            }
            Element::Custom(path, arguments) => self.custom(path, arguments)?,
            _ => {
                self.op
                    .of(Role::Operand)
                    .try_for_each(|field| self.show(field))?;
                quote!(Operands(__p::Values::AllOperands))
            }
        })
    }

    fn custom(&mut self, path: &syn::Path, arguments: &[Argument<'a>]) -> Result<TokenStream> {
        let mut references = Vec::new();
        let mut bindings = Vec::new();
        let mut stores = Vec::new();
        let mut printed = Vec::new();
        for (
            position,
            &Argument {
                field,
                is_type,
                is_reference,
            },
        ) in arguments.iter().enumerate()
        {
            let Field { ident, index, .. } = field;
            let binding = format_ident!("parsed{position}");
            printed.push(match (is_type, field.arity) {
                (true, Arity::One) => quote!(body.type_of(op.#ident)),
                (true, Arity::Optional) => quote!(op.#ident.map(|value| body.type_of(value))),
                (true, Arity::Many) => quote!(&body.types_of(&op.#ident)),
                (false, Arity::Many) => quote!(&op.#ident),
                (false, _) => quote!(::std::clone::Clone::clone(&op.#ident)),
            });
            if is_reference {
                references.push(match (is_type, field.role, field.arity) {
                    (true, _, Arity::One) if self.typed.contains(index) => {
                        quote!(fields.types(#index)[0])
                    }
                    (true, ..) if self.typed.contains(index) => quote!(fields.types(#index)),
                    (false, Role::Property, _) if self.is_shown(field) => {
                        quote!(fields.property(#index))
                    }
                    _ => {
                        return Err(self.error(
                            "`ref` takes a type or a property that the format has already given"
                                .into(),
                        ));
                    }
                });
                continue;
            }
            let items = if field.arity == Arity::One {
                quote!(&[#binding])
            } else {
                quote!(#binding.as_slice())
            };
            stores.push(match field.role {
                _ if is_type => quote!(set_types(#index, #items)),
                Role::Property => quote!(set_property(#index, #binding.into())),
                Role::Region => quote!(set_regions(#index, #items)),
                Role::Successor => quote!(set_successors(#index, #items)),
                Role::Operand | Role::Output => quote!(set_operands(#index, #items)),
            });
            if is_type {
                self.types(Values::Field(field)).map(drop)
            } else {
                self.show(field)
            }?;
            bindings.push(binding);
        }
        let class = self.class;
        Ok(quote!(Custom {
            parse: |p, fields| {
                let (#(#bindings),*) = #path::parse(p, #(#references),*)?;
                #(fields.#stores;)*
                Ok(())
            },
            print: |p, op| {
                let body = p.body();
                let op = body.cast::<#class>(op)?;
                #path::print(p, #(#printed),*);
                Some(())
            },
        }))
    }
}
