//! The parts of a format that text may leave out: optional groups, and the clauses of an `oilist`.

use crate::compile::{Compiler, Context};
use crate::syntax::{Element, Values};
use crate::table::{self, Element as Compiled};
use crate::{Argument, Clause, Error, Field, Result, Role};

impl<'a> Compiler<'a> {
    /// Compiles `(then) : (otherwise)?`, where the element at `anchor` has the `^`.
    pub(crate) fn group(
        &mut self,
        anchor: usize,
        then: &[Element<'a>],
        otherwise: &[Element<'a>],
    ) -> Result<Compiled> {
        let is_space =
            |element: &Element| matches!(element, Element::Literal(text) if text.trim().is_empty());
        let first = then.iter().position(|element| !is_space(element));
        let Some(first) = first.filter(|&first| is_recognizable(&then[first])) else {
            let message =
                "an optional group starts with a literal, a field or a type, to be recognized by";
            return Err(Error::new(message));
        };
        let Some(decider) = self.anchor(&then[anchor])? else {
            let message = "the anchor `^` of an optional group follows a field, or its type";
            return Err(Error::new(message));
        };

        self.optional_depth += 1;
        let then = self.sequence(then, Context::Group { anchor, first })?;
        let otherwise = self.sequence(otherwise, Context::Plain)?;
        self.optional_depth -= 1;
        Ok(Compiled::Optional {
            anchor: Box::new(decider),
            then,
            otherwise,
        })
    }

    /// Compiles an `oilist`.
    pub(crate) fn clauses(&mut self, clauses: &[Vec<Element<'a>>]) -> Result<Compiled> {
        let mut keywords = Vec::new();
        let mut table = Vec::new();
        self.optional_depth += 1;
        for clause in clauses {
            let keyword = match clause.first() {
                Some(Element::Literal(keyword)) if !keyword.trim().is_empty() => keyword,
                _ => return Err(Error::new("a clause of an `oilist` starts with a literal")),
            };
            if keywords.contains(&keyword) {
                return Err(Error::new(format!("two clauses start with `{keyword}`")));
            }
            keywords.push(keyword);

            let anchors = self.clause_anchors(clause)?;
            if anchors.is_empty() {
                return Err(Error::new(format!("the clause `{keyword}` shows no field")));
            }
            // Any clause may be the first that is written.
            self.wants_space = true;
            self.after_punctuation = false;
            let elements = self.sequence(clause, Context::Clause)?;
            table.push(Clause {
                keyword: keyword.clone(),
                anchors,
                elements,
            });
        }
        self.optional_depth -= 1;
        Ok(Compiled::Clauses(table))
    }

    /// An anchor for everything that a clause shows.
    fn clause_anchors(&self, elements: &[Element<'a>]) -> Result<Vec<Compiled>> {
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
                    for field in self.own_fields(arguments) {
                        anchors.push(field_anchor(field)?);
                    }
                }
                _ => anchors.extend(self.anchor(element)?),
            }
        }
        Ok(anchors)
    }

    /// What the printer tests to know whether `element` is present, unless it shows no field.
    fn anchor(&self, element: &Element<'a>) -> Result<Option<Compiled>> {
        match *element {
            Element::Field(field) | Element::Types(Values::Field(field)) => {
                field_anchor(field).map(Some)
            }
            Element::Custom(_, ref arguments) => self
                .own_fields(arguments)
                .next()
                .map(field_anchor)
                .transpose(),
            Element::AllOperands | Element::Types(Values::AllOperands) => {
                Ok(Some(Compiled::Types(table::Values::AllOperands)))
            }
            Element::Types(Values::AllResults) => {
                Ok(Some(Compiled::Types(table::Values::AllResults)))
            }
            Element::AllRegions => Ok(Some(Compiled::AllRegions)),
            Element::AllSuccessors => Ok(Some(Compiled::AllSuccessors)),
            _ => Ok(None),
        }
    }

    /// What a custom directive reads and writes itself.
    fn own_fields(&self, arguments: &[Argument]) -> impl Iterator<Item = &Field> {
        arguments.iter().filter_map(|argument| match argument {
            Argument::Own(part) => Some(&self.op.fields[part.field]),
            _ => None,
        })
    }
}

fn field_anchor(field: &Field) -> Result<Compiled> {
    // A region is absent when it has no block.
    if !field.is_omissible && field.role != Role::Region {
        return Err(Error::new(format!(
            "`${}` is always there, so it cannot decide whether a part is written",
            field.name
        )));
    }
    Ok(Compiler::field(field))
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
