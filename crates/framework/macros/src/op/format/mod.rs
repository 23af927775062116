//! Checking a format against its op, and compiling it to a table.

mod custom;
mod optional;
mod syntax;

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::{Error, Ident, LitStr, Result};

use self::syntax::{Element, Values};
use super::declaration::Declaration;
use super::field::{Arity, Field, Role};
use super::rules::{self, Rule};
use crate::hygiene::quote;

/// The `Format` expression, and its steps of inference.
pub fn compile<'a>(
    class: &Ident,
    op: &'a Declaration,
    format: &LitStr,
    rules: &[Rule<'a>],
) -> Result<TokenStream> {
    let mut compiler = Compiler {
        class,
        op,
        span: format.span(),
        shown: Vec::new(),
        typed: Vec::new(),
        declared_arguments: Vec::new(),
        dictionaries: 0,
        has_prop_dict: false,
        optional_depth: 0,
        wants_space: true,
        after_punctuation: false,
    };
    let elements = compiler.sequence(&syntax::parse(op, format)?, Context::Plain)?;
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
    let has_prop_dict = compiler.has_prop_dict;
    Ok(
        quote!({ #(#exact)* __p::Format { elements: #elements, steps: &[#(#steps),*], shown: #shown, has_prop_dict: #has_prop_dict } }),
    )
}

/// What a sequence of elements is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Plain,
    /// An optional group, with the positions of its anchor and of the element that it is recognized
    /// by.
    Group {
        anchor: usize,
        first: usize,
    },
    Clause,
}

struct Compiler<'a> {
    class: &'a Ident,
    op: &'a Declaration,
    span: Span,
    shown: Vec<&'a Ident>,
    /// The value fields whose types are written.
    typed: Vec<u8>,
    /// The regions whose arguments a custom directive names.
    declared_arguments: Vec<u8>,
    /// How often `attr-dict` comes. One that is optional counts as too many.
    dictionaries: usize,
    has_prop_dict: bool,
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

    fn sequence(&mut self, elements: &[Element<'a>], context: Context) -> Result<TokenStream> {
        let mut table = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            match element {
                Element::Literal(text) => table.extend(self.literal(text)),
                Element::Field(field) if field.is_flag => {
                    table.push(self.flag(field, position, context)?);
                }
                Element::Attributes { keyword } => {
                    self.count_dictionary();
                    self.after_punctuation = false;
                    table.push(quote!(Attributes { keyword: #keyword }));
                }
                Element::Optional {
                    anchor,
                    then,
                    otherwise,
                } => table.push(self.group(*anchor, then, otherwise)?),
                Element::Clauses(clauses) => table.push(self.clauses(clauses)?),
                _ => {
                    if self.wants_space || !self.after_punctuation {
                        table.push(quote!(Space));
                    }
                    self.wants_space = true;
                    self.after_punctuation = false;
                    let starts_group =
                        matches!(context, Context::Group { first, .. } if first == position);
                    table.push(self.variable(element, starts_group)?);
                }
            }
        }
        Ok(quote!(&[#(__p::Element::#table),*]))
    }

    fn count_dictionary(&mut self) {
        self.dictionaries += 1 + self.optional_depth;
    }

    /// A flag has no text: it is set where the keyword before it is written.
    fn flag(&mut self, field: &'a Field, position: usize, context: Context) -> Result<TokenStream> {
        let follows_keyword = match context {
            Context::Plain => false,
            Context::Group { anchor, first } => position == anchor && position > first,
            Context::Clause => true,
        };
        if !follows_keyword {
            let name = field.rust_name();
            return Err(self.error(format!(
                "a flag is the anchor of a group with a keyword: (`{name}` ${name}^)?"
            )));
        }
        self.show(field)?;
        let index = field.index;
        Ok(quote!(Flag(#index)))
    }

    /// Spaces go where MLIR's formats put them.
    fn literal(&mut self, text: &str) -> Option<TokenStream> {
        match text {
            "\n" => return Some(quote!(Newline)),
            "" | " " => {
                self.wants_space = false;
                self.after_punctuation = text.is_empty();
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

    fn field(field: &Field) -> TokenStream {
        let index = field.index;
        match field.role {
            Role::Operand | Role::Output => quote!(Operands(__p::Values::Field(#index))),
            Role::Property => quote!(Property(#index)),
            Role::Region => quote!(Regions(#index)),
            Role::Successor => quote!(Successors(#index)),
        }
    }

    /// Compiles an element that is written after a space.
    fn variable(&mut self, element: &Element<'a>, starts_group: bool) -> Result<TokenStream> {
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
                let index = field.index;
                if field.role == Role::Region && self.declared_arguments.contains(&index) {
                    quote!(UnlabelledRegion(#index))
                } else {
                    Self::field(field)
                }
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
            Element::Custom(path, arguments) => self.custom(path, arguments, starts_group)?,
            Element::Properties => {
                if self.has_prop_dict || self.optional_depth > 0 {
                    let message = "a format has at most one `prop-dict`, and it is not optional";
                    return Err(self.error(message.into()));
                }
                self.has_prop_dict = true;
                quote!(Properties)
            }
            Element::AllOperands => {
                self.show_all(Role::Operand)?;
                quote!(Operands(__p::Values::AllOperands))
            }
            Element::AllRegions => {
                if !self.declared_arguments.is_empty() {
                    let message = "after `arguments(...)`, a format names its regions one by one";
                    return Err(self.error(message.into()));
                }
                self.show_all(Role::Region)?;
                quote!(AllRegions)
            }
            Element::AllSuccessors => {
                self.show_all(Role::Successor)?;
                quote!(AllSuccessors)
            }
            Element::Literal(_)
            | Element::Attributes { .. }
            | Element::Optional { .. }
            | Element::Clauses(_) => unreachable!("`sequence` compiles these itself"),
        })
    }

    fn show_all(&mut self, role: Role) -> Result<()> {
        self.op.of(role).try_for_each(|field| self.show(field))
    }
}
