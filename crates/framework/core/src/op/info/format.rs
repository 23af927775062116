//! A declarative format, as the derive compiles it. Spaces and the order of inference are already
//! decided.

use super::TypeRule;
use crate::{Fields, Op, OpParser, OpPrinter, Result};

pub struct Format {
    pub elements: &'static [Element],
    /// In order, they give every type that the text leaves out.
    pub steps: &'static [TypeRule],
    /// The properties that the format shows, and `attr-dict` therefore does not: one bit for each
    /// slot.
    pub shown: u64,
    /// Whether the other properties are in a `prop-dict`, and so not in `attr-dict` either.
    pub has_prop_dict: bool,
}

pub enum Element {
    /// Reads the first text, and writes the second, which may have a space before it.
    Token(&'static str, &'static str),
    Space,
    Newline,
    Operands(Values),
    Types(Values),
    FunctionType(Values, Values),
    Property(u8),
    /// A flag that is set by its group being there.
    Flag(u8),
    Regions(u8),
    /// A region whose arguments a custom directive has named.
    UnlabelledRegion(u8),
    AllRegions,
    Successors(u8),
    AllSuccessors,
    Properties,
    Attributes {
        keyword: bool,
    },
    Optional {
        anchor: &'static Element,
        then: &'static [Element],
        otherwise: &'static [Element],
    },
    /// An `oilist`.
    Clauses(&'static [Clause]),
    Custom {
        /// Given only where the directive starts an optional group.
        is_next: Option<fn(&OpParser) -> bool>,
        parse: fn(&mut OpParser, &mut Fields) -> Result,
        /// The mask has a bit for each property that `attr-dict` leaves out.
        print: fn(&mut OpPrinter, Op, u64) -> Option<()>,
    },
}

/// A part of an `oilist`.
pub struct Clause {
    pub keyword: &'static str,
    /// The clause is written if any of these is present.
    pub anchors: &'static [Element],
    /// All of it, from the keyword on.
    pub elements: &'static [Element],
}

#[derive(Clone, Copy)]
pub enum Values {
    /// Operand fields are numbered first, then result fields.
    Field(u8),
    AllOperands,
    AllResults,
}
