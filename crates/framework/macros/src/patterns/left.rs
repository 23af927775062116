//! The left side of a rule: its data, its variables, and the Rust that binds those with their types.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, Lit, Member, Pat, Path};

use super::{is_case, is_op};
use crate::hygiene::quote;
use crate::spelling::spelling;

pub fn op_path(pattern: &Pat) -> Option<&Path> {
    match pattern {
        Pat::TupleStruct(call) => Some(&call.path).filter(|path| is_op(path)),
        Pat::Struct(fields) => Some(&fields.path),
        Pat::Ident(binding) => op_path(&binding.subpat.as_ref()?.1),
        _ => None,
    }
}

pub struct Variable {
    pub name: Option<Ident>,
    pub origin: Origin,
}

pub enum Origin {
    /// An op of this class.
    Op(Path),
    /// A field, given as an expression for a `__p::Field`.
    Field(TokenStream),
}

/// How to make the item that a field holds when it is a given case of an enumeration.
#[derive(Clone)]
enum Encoder {
    Listed(Path, usize),
    Named(Path, Ident),
    Unknown,
}

#[derive(Default)]
pub struct Left {
    pub variables: Vec<Variable>,
    /// Statements for the Rust part, which has `found` and `rw`.
    pub bindings: Vec<TokenStream>,
    /// Whether a field is matched by a pattern that cannot be data.
    pub has_rust: bool,
    temporaries: usize,
}

impl Left {
    pub fn variable(&self, name: &Ident) -> Option<(usize, &Origin)> {
        let is_it = |variable: &Variable| variable.name.as_ref() == Some(name);
        let number = self.variables.iter().rposition(is_it)?;
        Some((number, &self.variables[number].origin))
    }

    pub fn declare(&mut self, name: Option<&Ident>, origin: Origin) -> usize {
        let name = name.cloned();
        self.variables.push(Variable { name, origin });
        self.variables.len() - 1
    }

    fn temporary(&mut self) -> Ident {
        self.temporaries += 1;
        format_ident!("__part{}", self.temporaries, span = Span::mixed_site())
    }

    /// An expression for the `OpPattern` of `pattern`, which [is an op](op_path).
    pub fn op(&mut self, pattern: &Pat) -> TokenStream {
        let class = op_path(pattern).expect("the caller saw an op");
        let (name, pattern) = match pattern {
            Pat::Ident(binding) if let Some((_, op)) = &binding.subpat => {
                (Some(&binding.ident), &**op)
            }
            _ => (None, pattern),
        };
        let variable = self.declare(name, Origin::Op(class.clone()));
        let view = self.temporary();
        let rw = super::rust::rewriter();
        self.bindings
            .push(quote!(let #view = __p::view::<#class>(found, #variable, #rw)?;));
        if let Some(name) = name {
            self.bindings.push(quote!(let #name = &#view;));
        }

        let mut conditions = Vec::new();
        for (pattern, field, encoder, local) in self.fields(class, pattern, &view) {
            let reason = self.reason(pattern);
            if let Some(data) = self.field(pattern, &field, &encoder, &local) {
                conditions.push(quote!(__p::condition(#field, #data, #reason)));
            }
        }
        quote!(__p::op_pattern::<#class>(#variable, ::std::vec![#(#conditions),*]))
    }

    /// Each field that `pattern` names: its own pattern, its `__p::Field`, its encoder, and a Rust
    /// variable that holds it.
    fn fields<'a>(
        &mut self,
        class: &Path,
        pattern: &'a Pat,
        view: &Ident,
    ) -> Vec<(&'a Pat, TokenStream, Encoder, Ident)> {
        let mut fields = Vec::new();
        match pattern {
            Pat::Struct(named) => {
                for field in &named.fields {
                    let Member::Named(member) = &field.member else {
                        continue;
                    };
                    let local = self.temporary();
                    self.bindings
                        .push(quote!(let #local = ::std::clone::Clone::clone(&#view.#member);));
                    let name = member.unraw().to_string();
                    let place = quote!(__p::Field::named::<#class>(#name));
                    let encoder = Encoder::Named(class.clone(), member.unraw());
                    fields.push((&*field.pat, place, encoder, local));
                }
            }
            Pat::TupleStruct(call) => {
                let mut locals = Vec::new();
                let mut is_after_rest = false;
                for (index, element) in call.elems.iter().enumerate() {
                    if let Pat::Rest(_) = element {
                        is_after_rest = true;
                        locals.push(quote!(..));
                        continue;
                    }
                    let (position, encoder) = if is_after_rest {
                        (index as isize - call.elems.len() as isize, Encoder::Unknown)
                    } else {
                        (index as isize, Encoder::Listed(class.clone(), index))
                    };
                    let local = self.temporary();
                    locals.push(local.to_token_stream());
                    let place = quote!(__p::Field::listed::<#class>(#position));
                    fields.push((element, place, encoder, local));
                }
                self.bindings.push(
                    quote_spanned!(call.span()=> let (#(#locals,)*) = ::laminir::Positional::parts(&*#view);),
                );
            }
            _ => unreachable!("`op_path` accepts no other"),
        }
        fields
    }

    fn reason(&self, pattern: &Pat) -> String {
        let text = spelling(pattern);
        match pattern {
            _ if op_path(pattern).is_some() => format!("an operand is not `{text}`"),
            Pat::Ident(binding) if self.variable(&binding.ident).is_some() => {
                format!("the two `{text}` differ")
            }
            _ => format!("a field is not `{text}`"),
        }
    }

    /// An expression for the `Pattern` of one field, unless data asks nothing of it.
    fn field(
        &mut self,
        pattern: &Pat,
        field: &TokenStream,
        encoder: &Encoder,
        local: &Ident,
    ) -> Option<TokenStream> {
        if let Pat::Wild(_) = pattern {
            return None;
        }
        if op_path(pattern).is_some() {
            let op = self.op(pattern);
            return Some(quote!(__r::Pattern::Produced(#op, ::core::option::Option::None)));
        }
        if let Some(items) = constants(pattern, encoder) {
            return Some(quote!(__r::Pattern::OneOf(::std::vec![#(#items),*])));
        }
        if let Pat::Ident(binding) = pattern
            && !binding.ident.to_string().starts_with(char::is_uppercase)
        {
            let name = &binding.ident;
            match &binding.subpat {
                None => return Some(self.bind(name, field, local)),
                Some((_, inner)) if let Some(items) = constants(inner, encoder) => {
                    let bind = self.bind(name, field, local);
                    let one_of = quote!(__r::Pattern::OneOf(::std::vec![#(#items),*]));
                    return Some(quote!(__r::Pattern::All(::std::vec![#one_of, #bind])));
                }
                Some(_) => {}
            }
        }

        self.has_rust = true;
        let miss = super::rust::miss(self.bindings.len(), &self.reason(pattern));
        self.bindings
            .push(quote!(let (#pattern) = #local else { #miss return ::core::option::Option::Some(false) };));
        None
    }

    fn bind(&mut self, name: &Ident, field: &TokenStream, local: &Ident) -> TokenStream {
        let variable = match self.variable(name) {
            Some((earlier, _)) => {
                // The data compares the two. This makes sure that they have one type.
                self.bindings.push(quote!(let _ = [&#name, &#local];));
                earlier
            }
            None => {
                self.bindings.push(quote!(let #name = #local;));
                self.declare(Some(name), Origin::Field(field.clone()))
            }
        };
        quote!(__r::Pattern::Bind(__r::Variable(#variable)))
    }
}

/// Expressions for the items that `pattern` allows, if it is literals and cases of an enumeration.
fn constants(pattern: &Pat, encoder: &Encoder) -> Option<Vec<TokenStream>> {
    let item = match pattern {
        Pat::Paren(inner) => return constants(&inner.pat, encoder),
        Pat::Or(choices) => {
            let lists = choices.cases.iter().map(|case| constants(case, encoder));
            return lists
                .collect::<Option<Vec<_>>>()
                .map(|lists| lists.concat());
        }
        Pat::Lit(literal) => number(&literal.lit)?,
        Pat::Ident(name) if name.ident == "None" => quote!(__r::Item::Absent),
        Pat::Ident(name) if name.subpat.is_none() && is_case(&name.ident) => encode(encoder, name)?,
        Pat::Path(path) if is_case(&path.path.segments.last()?.ident) => encode(encoder, path)?,
        _ => return None,
    };
    Some(vec![item])
}

/// An expression for the item of a number or truth value.
pub fn number(literal: &Lit) -> Option<TokenStream> {
    match literal {
        Lit::Int(value) => {
            let value: i64 = value.base10_parse().ok()?;
            Some(quote!(__r::Item::Integer(#value)))
        }
        Lit::Float(value) => {
            let bits = value.base10_parse::<f64>().ok()?.to_bits();
            Some(quote!(__r::Item::Float(f64::from_bits(#bits))))
        }
        Lit::Bool(value) => Some(quote!(__r::Item::Truth(#value))),
        _ => None,
    }
}

fn encode(encoder: &Encoder, case: &impl ToTokens) -> Option<TokenStream> {
    match encoder {
        Encoder::Listed(class, position) => Some(encode_listed(class, *position, case)),
        Encoder::Named(class, field) => {
            let key = Ident::new(&field.to_string().to_uppercase(), field.span());
            Some(quote!(__p::encode(#class::#key, #case)))
        }
        Encoder::Unknown => None,
    }
}

/// An expression for the item that the property at `position` in `Op(...)` holds for `value`.
pub fn encode_listed(class: &Path, position: usize, value: &impl ToTokens) -> TokenStream {
    let mut position = syn::Index::from(position);
    position.span = value.span();
    quote!(__r::Item::Attribute((<#class as ::laminir::Positional>::ENCODERS.#position)(#value)))
}
