//! Custom directives that formats of any dialect can use.

use crate::{Attribute, OpParser, OpPrinter, Property, Result, Value, ValueUse};

/// `custom<IndexList>($values, $integers)`: a list such as `[%a, 4]`, kept as operands and a
/// `Prop<[i64]>`.
pub struct IndexList;

impl IndexList {
    /// See [`OpParser::index_list`].
    pub fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute)> {
        p.index_list("[", "]")
            .map(|(values, integers)| (values, <[i64]>::encode(&integers)))
    }

    /// See [`OpPrinter::index_list`].
    pub fn print(p: &mut OpPrinter, values: &[Value], integers: &[i64]) {
        p.index_list("[", "]", values, integers);
    }
}
