//! The types of constraints, and the attributes that say how many values a field has.

use laminir::*;

/// A constraint on a type or an attribute.
#[derive(Type)]
#[ty(name = "irdl.attribute")]
pub struct ConstraintHandle;

/// A constraint on a region.
#[derive(Type)]
#[ty(name = "irdl.region")]
pub struct RegionHandle;

/// How many values an operand or result of a definition stands for.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i32)]
pub enum Count {
    /// Exactly one.
    Single,
    /// At most one.
    Optional,
    /// Any number.
    Variadic,
}

/// How many values one operand or result stands for.
#[derive(Attribute)]
#[attr(name = "irdl.variadicity", format = "$count")]
pub struct Variadicity {
    /// `single`, `optional` or `variadic`.
    pub count: Count,
}

/// How many values each operand or result of a list stands for.
#[derive(Attribute)]
#[attr(
    name = "irdl.variadicity_array",
    format = "`[` custom<Counts>($counts) `]`"
)]
pub struct Variadicities {
    /// One for each name of the list.
    pub counts: Vec<Count>,
}

/// MLIR writes a space before each of them, even the first.
struct Counts;

impl Counts {
    fn parse(parser: &mut Parser) -> Result<Vec<Count>> {
        if parser.is_at("]") {
            return Ok(Vec::new());
        }
        parser.separated(<Count as Parameter>::parse)
    }

    fn print(printer: &mut Printer, counts: &[Count]) {
        printer.separated(counts, |printer, count| write!(printer, " {count}"));
    }
}
