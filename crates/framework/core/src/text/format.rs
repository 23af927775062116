//! A declarative format, as the derive compiles it. Spaces and the order of inference are already
//! decided.

use super::{Fields, OpParser, OpPrinter};
use crate::op::info::TypeRule;
use crate::{Op, Result};

pub struct Format {
    pub elements: &'static [Element],
    /// In order, they give every type that the text leaves out.
    pub steps: &'static [TypeRule],
    /// The properties that the format shows, and `attr-dict` therefore does not: one bit for each
    /// slot.
    pub shown: u64,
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
    Successors(u8),
    Attributes {
        keyword: bool,
    },
    Optional {
        anchor: &'static Element,
        then: &'static [Element],
        otherwise: &'static [Element],
    },
    Custom {
        parse: fn(&mut OpParser, &mut Fields) -> Result,
        print: fn(&mut OpPrinter, Op) -> Option<()>,
    },
}

#[derive(Clone, Copy)]
pub enum Values {
    /// Operand fields are numbered first, then result fields.
    Field(u8),
    AllOperands,
    AllResults,
}
