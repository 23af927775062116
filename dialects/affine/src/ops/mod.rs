//! The ops, by family, and the checks that they share.

mod apply;
mod dma;
mod index;
mod loops;
mod memory;
mod parallel;
mod syntax;

pub use apply::{Apply, MapOp, Max, Min};
pub use dma::{DmaStart, DmaWait};
pub(crate) use index::Radix;
pub use index::{DelinearizeIndex, Disjoint, LinearizeIndex};
use laminir::prelude::*;
use laminir::{AffineExprKind, AffineOp};
pub use loops::{For, If, Yield};
pub use memory::{Access, Load, Prefetch, Store, VectorLoad, VectorStore};
pub use parallel::{Groups, Parallel, can_reduce};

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
