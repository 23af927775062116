//! The custom directives that several ops use: maps and sets, with the values that they apply to.

use laminir::prelude::*;

/// `#map(%dim, ...)[%symbol, ...]`
pub(super) struct AppliedMap;

impl AppliedMap {
    pub fn parse(p: &mut OpParser) -> Result<(Attribute, Vec<ValueUse>)> {
        let (attribute, map) = parse_property::<AffineMap>(p)?;
        Ok((
            attribute,
            parse_inputs(p, map.num_dims(), map.num_symbols())?,
        ))
    }

    pub fn print(p: &mut OpPrinter, map: &AffineMap, operands: &[Value]) {
        p.attribute(AffineMap::encode(map));
        print_inputs(p, operands, map.num_dims());
    }
}

/// `#set(%dim, ...)[%symbol, ...]`
pub(super) struct AppliedSet;

impl AppliedSet {
    pub fn parse(p: &mut OpParser) -> Result<(Attribute, Vec<ValueUse>)> {
        let (attribute, set) = parse_property::<IntegerSet>(p)?;
        Ok((
            attribute,
            parse_inputs(p, set.num_dims(), set.num_symbols())?,
        ))
    }

    pub fn print(p: &mut OpPrinter, set: &IntegerSet, operands: &[Value]) {
        p.attribute(IntegerSet::encode(set));
        print_inputs(p, operands, set.num_dims());
    }
}

/// `[%i + 1, symbol(%n)]`
pub(super) struct Subscripts;

impl Subscripts {
    pub fn parse(p: &mut OpParser) -> Result<(Attribute, Vec<ValueUse>)> {
        let (map, operands) = p.affine_list("[", "]")?;
        Ok((map.into(), operands))
    }

    pub fn print(p: &mut OpPrinter, map: &AffineMap, operands: &[Value]) {
        p.text("[");
        p.affine_items(map, operands);
        p.text("]");
    }
}

/// Takes an attribute of class `P`, and returns it with its value.
fn parse_property<P: Property>(p: &mut OpParser) -> Result<(Attribute, Prop<P>)> {
    let location = p.location();
    let attribute = p.attribute()?;
    match P::decode(attribute) {
        Some(value) => Ok((attribute, value)),
        None => Err(Diagnostic::error(
            location,
            format_args!("expected {}", P::describe()),
        )),
    }
}

/// Takes `(%dim, ...)[%symbol, ...]`, for a map or set with so many of each.
fn parse_inputs(p: &mut OpParser, dims: u32, symbols: u32) -> Result<Vec<ValueUse>> {
    let location = p.location();
    let mut operands = p.list("(", ")", |p| p.value())?;
    let given_dims = operands.len();
    if p.is_at("[") {
        operands.extend(p.list("[", "]", |p| p.value())?);
    }
    let given_symbols = operands.len() - given_dims;
    if given_dims == dims as usize && given_symbols == symbols as usize {
        return Ok(operands);
    }
    let message = format_args!(
        "expected {dims} dimensions and {symbols} symbols, but found {given_dims} and {given_symbols}"
    );
    Err(Diagnostic::error(location, message))
}

fn print_inputs(p: &mut OpPrinter, operands: &[Value], dims: u32) {
    let (dims, symbols) = operands.split_at(dims as usize);
    p.value_list("(", ")", dims);
    if !symbols.is_empty() {
        p.value_list("[", "]", symbols);
    }
}
