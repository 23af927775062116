//! The `complex` dialect: arithmetic on complex numbers.
//!
//! Each function is defined once, as a formula on the real and imaginary parts. The lowering writes that
//! formula and the interpreter runs it, so the two give the same bits.

extern crate laminir_framework as laminir;

mod attributes;
mod formulas;
mod lower;
mod ops;
mod patterns;
mod real;
mod semantics;

pub use attributes::ComplexNumber;
use laminir::prelude::*;
pub use lower::{ConvertToStandard, TO_STANDARD};
pub use ops::*;
pub use patterns::{CANONICALIZE, IDENTITIES};

/// Arithmetic on complex numbers.
#[derive(Dialect)]
#[dialect(name = "complex", attributes(ComplexNumber))]
#[dialect(requires(laminir_arith::ArithDialect, laminir_math::MathDialect))]
#[dialect(ops(Constant, Create, PartOp, Bitcast))]
#[dialect(ops(BinaryOp, UnaryOp, MeasureOp, CompareOp, PowI))]
#[dialect(constant = ops::materialize, folds(IDENTITIES), patterns(CANONICALIZE))]
#[dialect(passes(ConvertToStandard))]
pub struct ComplexDialect;
