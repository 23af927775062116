//! Tests of what kind of number a float is.

use laminir::prelude::*;
use laminir_arith::{FastMath, FloatLike, bool_like};

/// A test of what kind of number a float is.
#[derive(Op)]
#[op(
    format = "$operand attr-dict `:` type($operand)",
    traits(Pure, Elementwise)
)]
#[op(members(
    /// Whether a float is neither infinite nor NaN.
    IsFinite(name = "math.isfinite", computes = operand.is_infinite().or(&operand.is_nan()).not()),
    /// Whether a float is infinite.
    IsInf(name = "math.isinf", computes = operand.is_infinite()),
    /// Whether a float is NaN.
    IsNaN(name = "math.isnan", computes = operand.is_nan()),
    /// Whether a float is finite, and neither zero nor subnormal.
    IsNormal(name = "math.isnormal", computes = operand.is_normal()),
))]
pub struct ClassifyOp {
    /// What is tested.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The answer.
    #[op(ty = bool_like(operand))]
    pub result: Output<Like<I1>>,
}
