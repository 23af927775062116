//! The ops, by family, and the pieces of syntax that they share.

mod apply;
mod dma;
mod index;
mod loops;
mod memory;
mod parallel;

pub use apply::{Apply, Max, Min};
pub use dma::{DmaStart, DmaWait};
pub(crate) use index::Radix;
pub use index::{DelinearizeIndex, Disjoint, LinearizeIndex};
use laminir::prelude::*;
pub use loops::{For, If, Yield};
pub use memory::{Access, Load, Prefetch, Store, VectorLoad, VectorStore};
pub use parallel::{Groups, Parallel, Reductions, Steps, can_reduce};

/// Takes `(%dim, ...)[%symbol, ...]`, for a map or set with so many of each.
fn parse_inputs(p: &mut OpParser, dims: u32, symbols: u32) -> Result<Vec<Value>> {
    let location = p.location();
    let mut operands = p.operand_list("(", ")", Type::INDEX)?;
    let given_dims = operands.len();
    if p.is_at("[") {
        operands.extend(p.operand_list("[", "]", Type::INDEX)?);
    }
    let given_symbols = operands.len() - given_dims;
    if (given_dims, given_symbols) == (dims as usize, symbols as usize) {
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

/// Takes an attribute of class `P`.
fn parse_property<P: Property>(p: &mut OpParser) -> Result<Prop<P>> {
    let location = p.location();
    P::decode(p.attribute()?)
        .ok_or_else(|| Diagnostic::error(location, format_args!("expected {}", P::describe())))
}

/// Takes `#map(%dim, ...)[%symbol, ...]`.
fn parse_applied_map(p: &mut OpParser) -> Result<(&'static AffineMap, Vec<Value>)> {
    let map = parse_property::<AffineMap>(p)?;
    Ok((map, parse_inputs(p, map.num_dims(), map.num_symbols())?))
}

fn print_applied_map(p: &mut OpPrinter, map: &AffineMap, operands: &[Value]) {
    p.attribute(AffineMap::encode(map));
    print_inputs(p, operands, map.num_dims());
}

fn verify_input_count(v: &Verifier, what: &str, inputs: u32, operands: &[Value]) -> Result {
    let count = operands.len();
    ensure!(
        v,
        count == inputs as usize,
        "needs {inputs} operands for its {what}, but has {count}"
    );
    Ok(())
}

/// Whether `expr` has a value at every point: whether it divides only by positive constants.
pub fn is_total(expr: &AffineExpr) -> bool {
    divisors(expr)
        .iter()
        .all(|divisor| divisor.as_constant().is_some_and(|divisor| divisor > 0))
}

/// The right operands of the divisions and remainders in `expr`.
pub(crate) fn divisors(expr: &AffineExpr) -> Vec<&AffineExpr> {
    let mut divisors = Vec::new();
    expr.walk(|part| {
        if let AffineExprKind::Binary(
            AffineOp::Mod | AffineOp::FloorDiv | AffineOp::CeilDiv,
            _,
            by,
        ) = part.kind()
        {
            divisors.push(by);
        }
    });
    divisors
}
