//! MLIR's text: read straight into IR, and written back byte for byte as upstream writes it.

mod builtin;
mod directives;
mod holes;
mod parser;
mod printer;
mod read;
mod strays;
mod write;

#[doc(hidden)]
pub use builtin::{FragmentReader, FragmentWriter};
pub use builtin::{Loan, parse_attribute, parse_type};
pub use directives::{
    CarriedValues, IndexList, InductionVariable, InductionVariables, ResultTypes, TypeList,
};
pub use parser::{MAX_NESTING, Parser};
pub use printer::Printer;
pub use read::{Argument, Fields, OpParser, ParseOptions, ValueUse};
pub use write::{OpPrinter, PrintLimits, PrintOptions, RegionStyle, ResultNamer};

use crate::{NewOp, OpClass, Result, View};

/// The custom form of an op that a declarative format cannot describe. Opt in with `#[op(syntax)]`.
pub trait Syntax: OpClass {
    /// Reads what follows the op's name.
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>>;

    /// Writes what follows the op's name, starting with a space. The op has been verified.
    fn print(op: &View<Self>, p: &mut OpPrinter);

    /// Whether the custom form says all of `op`. If not, the generic form is written.
    fn has_custom_form(_op: &View<Self>, _body: &crate::Body) -> bool {
        true
    }
}
