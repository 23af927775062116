//! The statements that read and write a type's or attribute's format.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::Ident;

use super::field::{Field, Shape};
use super::syntax::Element;
use crate::hygiene::quote;

/// Statements that fill the fields' slots from `parser`. The element at `anchor` must be there.
pub fn parser(elements: &[Element], anchor: Option<usize>, fields: &[Field]) -> TokenStream {
    let mut statements = TokenStream::new();
    for (position, element) in elements.iter().enumerate() {
        statements.extend(parse_element(element, anchor == Some(position), fields));
    }
    statements
}

fn parse_element(element: &Element, is_anchor: bool, fields: &[Field]) -> TokenStream {
    let used: Vec<&Field> = element.fields().iter().map(|&at| &fields[at]).collect();
    let names: Vec<_> = used.iter().map(|field| &field.name).collect();
    let slots: Vec<_> = used.iter().map(|field| &field.slot).collect();
    let named_slots = quote!(&mut [#((#names, &mut #slots)),*]);

    match element {
        Element::Literal(text) => quote!(parser.expect(#text)?;),
        Element::Whitespace(_) => quote!(),
        Element::Field(_) if is_anchor => {
            quote!(#(__format::parse_present(parser, #names, &mut #slots, false)?;)*)
        }
        Element::Field(_) => quote!(#(__format::Slot::fill(&mut #slots, parser, false)?;)*),
        Element::Params(_) => quote!(__format::parse_params(parser, #named_slots)?;),
        Element::Struct(_) => quote!(__format::parse_struct(parser, #named_slots)?;),
        Element::Custom(path, _) => parse_custom(path, &slots),
        Element::Group {
            then,
            anchor,
            otherwise,
        } => {
            let is_next = then.iter().find_map(|first| starts_group(first, fields));
            let then = parser(then, Some(*anchor), fields);
            let otherwise = parser(otherwise, None, fields);
            quote!(if #is_next { #then } else { #otherwise })
        }
    }
}

fn parse_custom(directive: &impl ToTokens, slots: &[&Ident]) -> TokenStream {
    let values: Vec<_> = (0..slots.len())
        .map(|at| format_ident!("value{at}"))
        .collect();
    let pattern = match &values[..] {
        [only] => quote!(#only),
        all => quote!((#(#all),*)),
    };
    quote! {
        let #pattern = #directive::parse(parser)?;
        #(#slots.value = ::core::option::Option::Some(#values);)*
    }
}

/// A test of whether `element` is next in the text, if it can start a group.
fn starts_group(element: &Element, fields: &[Field]) -> Option<TokenStream> {
    match element {
        Element::Literal(text) => Some(quote!(parser.is_at(#text))),
        &Element::Field(at) => {
            let slot = &fields[at].slot;
            Some(quote!(__format::Slot::is_next(&#slot, parser)))
        }
        _ => None,
    }
}

/// What the format has just written. As in MLIR, spaces follow from the format alone, not from
/// which groups a value has.
#[derive(Clone, Copy, PartialEq)]
pub enum Last {
    /// A name, keyword or value.
    Word,
    Punctuation,
    /// An opening bracket or an empty literal.
    Opening,
    /// A literal space.
    Space,
}

impl Last {
    /// Moves past the literal `text`, and returns it with any space before it.
    fn literal(&mut self, text: &str) -> String {
        let has_space = match *self {
            Self::Opening | Self::Space => false,
            Self::Punctuation => !matches!(text, ">" | ")" | "}" | "]" | ","),
            Self::Word => !matches!(text, ">" | ")" | "}" | "]" | "," | "<" | "(" | "{" | "["),
        };
        *self = match text {
            "<" | "(" | "{" | "[" => Self::Opening,
            _ if super::names::is_keyword(text) => Self::Word,
            _ => Self::Punctuation,
        };
        if has_space {
            format!(" {text}")
        } else {
            text.to_owned()
        }
    }

    /// Moves past a value, and returns the statement for any space before it.
    fn value(&mut self) -> Option<TokenStream> {
        (std::mem::replace(self, Self::Word) != Self::Opening).then(|| quote!(printer.text(" ");))
    }
}

/// Statements that write `self` to `printer`.
pub fn printer(elements: &[Element], last: &mut Last, fields: &[Field]) -> TokenStream {
    let idents = |element: &Element| {
        element
            .fields()
            .iter()
            .map(|&at| &fields[at].ident)
            .collect::<Vec<_>>()
    };
    let finished = |element: &Element| {
        let used = element.fields().iter();
        used.map(|&at| fields[at].finished()).collect::<Vec<_>>()
    };
    let is_present = |element: &Element| {
        let finished = finished(element);
        quote!(#(__format::Field::is_present(&#finished))||*)
    };

    let statements = elements.iter().map(|element| {
        let names = element.fields().iter().map(|&at| &fields[at].name);
        let idents = idents(element);
        let finished = finished(element);
        let named = quote!(&[#((#names, &#finished)),*]);
        let value = match element {
            Element::Literal(text) => {
                let text = last.literal(text);
                return quote!(printer.text(#text););
            }
            Element::Whitespace(text) => {
                *last = if text.is_empty() { Last::Opening } else { Last::Space };
                return quote!(printer.text(#text););
            }
            Element::Group { then, anchor, otherwise } => {
                let is_present = is_present(&then[*anchor]);
                let then = printer(then, last, fields);
                let otherwise = printer(otherwise, last, fields);
                return quote!(if #is_present { #then } else { #otherwise });
            }
            Element::Field(_) => quote!(__format::Field::write(#(&#finished)*, printer, false);),
            Element::Params(_) => quote!(__format::print_params(printer, #named);),
            Element::Struct(_) => quote!(__format::print_struct(printer, #named);),
            Element::Custom(path, _) => quote!(#path::print(printer, #(&self.#idents),*);),
        };

        let space = last.value();
        if matches!(*element, Element::Field(at) if matches!(fields[at].shape, Shape::Option | Shape::Vec)) {
            let is_present = is_present(element);
            quote!(if #is_present { #space #value })
        } else {
            quote!(#space #value)
        }
    });
    statements.collect()
}
