//! An op's format, as the expression for its table.

use laminir_format::{Clause, Element, Format, Outline, Values};
use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::{Error, Ident, LitStr, Result};

use super::custom;
use super::declaration::Declaration;
use super::rules::Rule;
use crate::hygiene::quote;

/// The `Format` expression, with its steps of inference.
pub fn compile(
    class: &Ident,
    op: &Declaration,
    outline: &Outline,
    format: &LitStr,
) -> Result<TokenStream> {
    let located = |error: laminir_format::Error| {
        let span = error.field.map(|field| op.fields[field].ident.span());
        Error::new(span.unwrap_or(format.span()), error.message)
    };
    let Format {
        elements,
        steps,
        shown,
        has_prop_dict,
    } = laminir_format::compile(outline, &format.value()).map_err(located)?;

    let elements = Emitter { class, op, format }.list(&elements)?;
    let steps: Vec<Rule> = steps.into_iter().map(|it| Rule::new(op, it)).collect();
    let exact = steps.iter().filter(|step| step.source.is_none()).map(|Rule { target, .. }| {
        let message = format!("the format needs `type(${})`: nothing else says what that type is", target.rust_name());
        let class = &target.class;
        quote_spanned!(target.ident.span()=> const _: () = assert!(<#class as ::laminir::TypeConstraint>::IS_EXACT, #message);)
    });
    Ok(
        quote!({ #(#exact)* __p::Format { elements: #elements, steps: &[#(#steps),*], shown: #shown, has_prop_dict: #has_prop_dict } }),
    )
}

struct Emitter<'a> {
    class: &'a Ident,
    op: &'a Declaration,
    format: &'a LitStr,
}

impl Emitter<'_> {
    fn list(&self, elements: &[Element]) -> Result<TokenStream> {
        let elements = elements.iter().map(|element| self.element(element));
        let elements = elements.collect::<Result<Vec<_>>>()?;
        Ok(quote!(&[#(__p::Element::#elements),*]))
    }

    fn element(&self, element: &Element) -> Result<TokenStream> {
        Ok(match element {
            Element::Token(read, written) => quote!(Token(#read, #written)),
            Element::Space => quote!(Space),
            Element::Newline => quote!(Newline),
            Element::Operands(which) => {
                let which = values(*which);
                quote!(Operands(#which))
            }
            Element::Types(which) => {
                let which = values(*which);
                quote!(Types(#which))
            }
            Element::FunctionType(inputs, results) => {
                let inputs = values(*inputs);
                let results = values(*results);
                quote!(FunctionType(#inputs, #results))
            }
            Element::Property(index) => quote!(Property(#index)),
            Element::Flag(index) => quote!(Flag(#index)),
            Element::Regions(index) => quote!(Regions(#index)),
            Element::UnlabelledRegion(index) => quote!(UnlabelledRegion(#index)),
            Element::AllRegions => quote!(AllRegions),
            Element::Successors(index) => quote!(Successors(#index)),
            Element::AllSuccessors => quote!(AllSuccessors),
            Element::Properties => quote!(Properties),
            Element::Attributes { keyword } => quote!(Attributes { keyword: #keyword }),
            Element::Optional {
                anchor,
                then,
                otherwise,
            } => {
                let anchor = self.element(anchor)?;
                let then = self.list(then)?;
                let otherwise = self.list(otherwise)?;
                quote!(Optional { anchor: &__p::Element::#anchor, then: #then, otherwise: #otherwise })
            }
            Element::Clauses(clauses) => {
                let clauses = clauses.iter().map(|clause| self.clause(clause));
                let clauses = clauses.collect::<Result<Vec<_>>>()?;
                quote!(Clauses(&[#(#clauses),*]))
            }
            Element::Custom(directive) => {
                let path = LitStr::new(&directive.path, self.format.span()).parse()?;
                custom::expand(self.class, self.op, &path, directive)
            }
        })
    }

    fn clause(&self, clause: &Clause) -> Result<TokenStream> {
        let keyword = &clause.keyword;
        let anchors = self.list(&clause.anchors)?;
        let elements = self.list(&clause.elements)?;
        Ok(quote!(__p::Clause { keyword: #keyword, anchors: #anchors, elements: #elements }))
    }
}

fn values(values: Values) -> TokenStream {
    match values {
        Values::Field(index) => quote!(__p::Values::Field(#index)),
        Values::AllOperands => quote!(__p::Values::AllOperands),
        Values::AllResults => quote!(__p::Values::AllResults),
    }
}
