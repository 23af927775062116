//! The `math` dialect: elementary functions and bit counts, on scalars and lane by lane.

extern crate laminir_framework as laminir;

mod ops;

use laminir::prelude::*;
pub use ops::*;

/// Elementary functions and bit counts.
#[derive(Dialect)]
#[dialect(name = "math", requires(laminir_arith::ArithDialect))]
#[dialect(ops(IntFunctionOp, IPowI, ClassifyOp))]
#[dialect(ops(IdempotentOp, ClampF, Fma))]
#[dialect(ops(ElementaryOp, BinaryFunctionOp, SinCos, FPowI))]
pub struct MathDialect;
