//! MLIR's text: read straight into IR, and written back byte for byte as upstream writes it.

mod builtin;
mod parser;
mod printer;

pub use builtin::{parse_attribute, parse_type};
pub use parser::{MAX_NESTING, Parser};
pub use printer::Printer;
