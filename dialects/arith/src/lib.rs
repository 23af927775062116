//! The `arith` dialect: integer and floating-point arithmetic, on scalars and lane by lane.

extern crate laminir_framework as laminir;

mod attributes;
mod identities;
mod ops;
pub mod outcomes;
mod patterns;
mod ranges;
mod semantics;

pub use attributes::*;
pub use identities::IDENTITIES;
use laminir::prelude::*;
pub use ops::*;
pub use patterns::CANONICALIZE;

/// Integer and floating-point arithmetic.
#[derive(Dialect)]
#[dialect(
    name = "arith",
    requires(laminir_ub::UbDialect),
    attributes(FastMath, Overflow)
)]
#[dialect(constant = ops::materialize, setup = ranges::attach)]
#[dialect(folds(IDENTITIES), patterns(CANONICALIZE))]
#[dialect(ops(Constant, Select, CmpI, CmpF))]
#[dialect(ops(WrappingOp, ExactOp, DivisionOp, BitwiseOp))]
#[dialect(ops(AddUIExtended, WideProductOp, NegF, FloatBinaryOp))]
#[dialect(ops(ExtendOp, TruncI, IndexCastOp, Bitcast, IntToFloatOp, FloatToIntOp))]
#[dialect(ops(ExtF, TruncF, ScalingExtF, ScalingTruncF))]
pub struct ArithDialect;
