//! Writing an op by its declarative format.

use super::{OpPrinter, RegionStyle};
use crate::op::info::{Arity, Element, Format, OpInfo, Segments, Values};
use crate::{Body, Op, Value};

struct Parts<'a> {
    op: Op,
    info: &'static OpInfo,
    format: &'a Format,
    operands: (&'a [Value], Segments),
    results: (&'a [Value], Segments),
}

/// The items of one field, where only the last field can be variadic.
fn items<T>(all: &[T], field: u8, arity: Arity) -> Option<&[T]> {
    let field = usize::from(field);
    if arity == Arity::One {
        all.get(field..=field)
    } else {
        all.get(field..)
    }
}

impl<'a> Parts<'a> {
    #[inline]
    fn values(&self, values: Values) -> &'a [Value] {
        match values {
            Values::AllOperands => self.operands.0,
            Values::AllResults => self.results.0,
            Values::Field(field) => {
                match usize::from(field).checked_sub(self.info.operands.len()) {
                    None => &self.operands.0[self.operands.1.range(field.into())],
                    Some(field) => &self.results.0[self.results.1.range(field)],
                }
            }
        }
    }

    /// One bit for each property that `attr-dict` leaves out.
    fn unlisted(&self) -> u64 {
        if self.format.has_prop_dict {
            u64::MAX
        } else {
            self.format.shown
        }
    }

    #[inline]
    fn is_present(&self, body: &Body, anchor: &Element) -> bool {
        match *anchor {
            Element::Operands(values) | Element::Types(values) => !self.values(values).is_empty(),
            Element::Property(slot) | Element::Flag(slot) => {
                let slot = usize::from(slot);
                body.properties(self.op)[slot]
                    .is_some_and(|value| !self.info.properties[slot].is_default(value))
            }
            Element::Regions(field) => body
                .regions(self.op)
                .get(usize::from(field))
                .is_some_and(|&region| body.entry(region).is_some()),
            Element::Successors(field) => body.successors(self.op).len() > usize::from(field),
            Element::AllRegions => {
                let mut regions = body.regions(self.op).iter();
                regions.any(|&region| body.entry(region).is_some())
            }
            Element::AllSuccessors => !body.successors(self.op).is_empty(),
            _ => true,
        }
    }
}

impl OpPrinter<'_> {
    pub(super) fn formatted_op(&mut self, op: Op, format: &Format) -> Option<()> {
        let body = self.body;
        let parts = Parts {
            op,
            info: body.kind(op).0,
            format,
            operands: (body.operands(op), body.operand_segments(op)?),
            results: (body.results(op), body.result_segments(op)?),
        };
        self.elements(format.elements, &parts)
    }

    fn elements(&mut self, elements: &[Element], parts: &Parts) -> Option<()> {
        let body = self.body;
        let op = parts.op;
        let info = parts.info;
        for element in elements {
            match *element {
                Element::Token(_, text) => self.text(text),
                Element::Space => self.out.push(' '),
                Element::Newline => self.newline(),
                Element::Operands(values) => self.values(parts.values(values)),
                Element::Types(values) => self.types_of(parts.values(values)),
                Element::FunctionType(inputs, results) => {
                    self.function_type(
                        &body.types_of(parts.values(inputs)),
                        &body.types_of(parts.values(results)),
                    );
                }
                Element::Property(slot) => {
                    let slot = usize::from(slot);
                    (info.properties[slot].print)(
                        self,
                        info.properties[slot].read(body.properties(op)[slot])?,
                    );
                }
                Element::Flag(_) => {}
                Element::Regions(field) => {
                    let regions = items(
                        body.regions(op),
                        field,
                        info.regions[usize::from(field)].arity,
                    )?;
                    self.separated(regions, |p, &region| {
                        p.region(region, RegionStyle::Labelled)
                    });
                }
                Element::UnlabelledRegion(field) => {
                    let region = *body.regions(op).get(usize::from(field))?;
                    self.region(region, RegionStyle::Unlabelled);
                }
                Element::AllRegions => self.separated(body.regions(op), |p, &region| {
                    p.region(region, RegionStyle::Labelled)
                }),
                Element::AllSuccessors => {
                    self.separated(body.successors(op).iter().copied(), Self::successor);
                }
                Element::Properties => self.property_dictionary(op, parts.format.shown),
                Element::Successors(field) => {
                    let blocks = items(
                        body.successors(op),
                        field,
                        info.successors[usize::from(field)].1,
                    )?;
                    self.separated(blocks.iter().copied(), Self::successor);
                }
                Element::Attributes { keyword } => {
                    let prefix = if keyword { " attributes " } else { " " };
                    self.attribute_dictionary(op, prefix, |slot| parts.unlisted() >> slot & 1 == 1);
                }
                Element::Optional {
                    anchor,
                    then,
                    otherwise,
                } => {
                    self.elements(
                        if parts.is_present(body, anchor) {
                            then
                        } else {
                            otherwise
                        },
                        parts,
                    )?;
                }
                Element::Clauses(clauses) => {
                    for clause in clauses {
                        let mut anchors = clause.anchors.iter();
                        if anchors.any(|anchor| parts.is_present(body, anchor)) {
                            self.elements(clause.elements, parts)?;
                        }
                    }
                }
                Element::Custom { print, .. } => print(self, op, parts.unlisted())?,
            }
        }
        Some(())
    }
}
