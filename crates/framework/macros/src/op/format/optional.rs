//! The parts of a format that text may leave out: optional groups, and the clauses of an `oilist`.

use proc_macro2::TokenStream;
use syn::Result;

use super::syntax::{Argument, Element, Part, Values};
use super::{Compiler, Context};
use crate::hygiene::quote;
use crate::op::field::Role;

impl<'a> Compiler<'a> {
    /// Compiles `(then) : (otherwise)?`, where the element at `anchor` has the `^`.
    pub(super) fn group(
        &mut self,
        anchor: usize,
        then: &[Element<'a>],
        otherwise: &[Element<'a>],
    ) -> Result<TokenStream> {
        let is_space =
            |element: &Element| matches!(element, Element::Literal(text) if text.trim().is_empty());
        let first = then.iter().position(|element| !is_space(element));
        let Some(first) = first.filter(|&first| is_recognizable(&then[first])) else {
            let message =
                "an optional group starts with a literal, a field or a type, to be recognized by";
            return Err(self.error(message.into()));
        };
        let Some(decider) = self.anchor(&then[anchor])? else {
            let message = "the anchor `^` of an optional group follows a field, or its type";
            return Err(self.error(message.into()));
        };

        self.optional_depth += 1;
        let then = self.sequence(then, Context::Group { anchor, first })?;
        let otherwise = self.sequence(otherwise, Context::Plain)?;
        self.optional_depth -= 1;
        Ok(quote!(Optional { anchor: &__p::Element::#decider, then: #then, otherwise: #otherwise }))
    }

    /// Compiles an `oilist`.
    pub(super) fn clauses(&mut self, clauses: &[Vec<Element<'a>>]) -> Result<TokenStream> {
        let mut keywords = Vec::new();
        let mut table = Vec::new();
        self.optional_depth += 1;
        for clause in clauses {
            let keyword = match clause.first() {
                Some(Element::Literal(keyword)) if !keyword.trim().is_empty() => keyword,
                _ => return Err(self.error("a clause of an `oilist` starts with a literal".into())),
            };
            if keywords.contains(&keyword) {
                return Err(self.error(format!("two clauses start with `{keyword}`")));
            }
            keywords.push(keyword);

            let anchors = self.clause_anchors(clause)?;
            if anchors.is_empty() {
                return Err(self.error(format!("the clause `{keyword}` shows no field")));
            }
            // Any clause may be the first that is written.
            self.wants_space = true;
            self.after_punctuation = false;
            let elements = self.sequence(clause, Context::Clause)?;
            table.push(quote!(__p::Clause {
                keyword: #keyword,
                anchors: &[#(__p::Element::#anchors),*],
                elements: #elements,
            }));
        }
        self.optional_depth -= 1;
        Ok(quote!(Clauses(&[#(#table),*])))
    }

    /// An anchor for everything that a clause shows.
    fn clause_anchors(&self, elements: &[Element<'a>]) -> Result<Vec<TokenStream>> {
        let mut anchors = Vec::new();
        for element in elements {
            match element {
                Element::Optional {
                    then, otherwise, ..
                } => {
                    anchors.extend(self.clause_anchors(then)?);
                    anchors.extend(self.clause_anchors(otherwise)?);
                }
                Element::Clauses(clauses) => {
                    for clause in clauses {
                        anchors.extend(self.clause_anchors(clause)?);
                    }
                }
                Element::Custom(_, arguments) => {
                    for part in own_parts(arguments) {
                        anchors.push(self.part_anchor(part)?);
                    }
                }
                _ => anchors.extend(self.anchor(element)?),
            }
        }
        Ok(anchors)
    }

    /// What the printer tests to know whether `element` is present, unless it shows no field.
    fn anchor(&self, element: &Element<'a>) -> Result<Option<TokenStream>> {
        let of_field = |field, is_type| self.part_anchor(Part { field, is_type }).map(Some);
        match *element {
            Element::Field(field) => of_field(field, false),
            Element::Types(Values::Field(field)) => of_field(field, true),
            Element::Custom(_, ref arguments) => {
                let first = own_parts(arguments).next();
                first.map(|part| self.part_anchor(part)).transpose()
            }
            Element::AllOperands | Element::Types(Values::AllOperands) => {
                Ok(Some(quote!(Types(__p::Values::AllOperands))))
            }
            Element::Types(Values::AllResults) => Ok(Some(quote!(Types(__p::Values::AllResults)))),
            Element::AllRegions => Ok(Some(quote!(AllRegions))),
            Element::AllSuccessors => Ok(Some(quote!(AllSuccessors))),
            _ => Ok(None),
        }
    }

    fn part_anchor(&self, Part { field, .. }: Part) -> Result<TokenStream> {
        // A region is absent when it has no block.
        if !field.is_omissible() && field.role != Role::Region {
            return Err(self.error(format!(
                "`${}` is always there, so it cannot decide whether a part is written",
                field.rust_name()
            )));
        }
        Ok(Self::field(field))
    }
}

/// Whether the parser can tell from the next token that `element` comes.
fn is_recognizable(element: &Element) -> bool {
    matches!(
        element,
        Element::Literal(_)
            | Element::Field(_)
            | Element::Types(_)
            | Element::AllOperands
            | Element::AllRegions
            | Element::AllSuccessors
            | Element::Custom(..)
    )
}

/// What a custom directive reads and writes itself.
fn own_parts<'a>(arguments: &[Argument<'a>]) -> impl Iterator<Item = Part<'a>> {
    arguments.iter().filter_map(|argument| match *argument {
        Argument::Own(part) => Some(part),
        _ => None,
    })
}
