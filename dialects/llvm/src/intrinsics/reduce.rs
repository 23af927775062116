//! Combining all lanes of a vector into one.

use laminir::prelude::*;

use crate::{FastMath, FloatVector, IntVector, LlvmFloat, lane_type};

/// A reduction of integers.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// The wrapping sum of the lanes.
    ReduceAdd(name = "llvm.intr.vector.reduce.add"),
    /// The wrapping product of the lanes.
    ReduceMul(name = "llvm.intr.vector.reduce.mul"),
    /// The bits that are set in all lanes.
    ReduceAnd(name = "llvm.intr.vector.reduce.and"),
    /// The bits that are set in any lane.
    ReduceOr(name = "llvm.intr.vector.reduce.or"),
    /// The bits that are set in an odd number of lanes.
    ReduceXor(name = "llvm.intr.vector.reduce.xor"),
    /// The greatest lane, signed.
    ReduceSMax(name = "llvm.intr.vector.reduce.smax"),
    /// The least lane, signed.
    ReduceSMin(name = "llvm.intr.vector.reduce.smin"),
    /// The greatest lane, unsigned.
    ReduceUMax(name = "llvm.intr.vector.reduce.umax"),
    /// The least lane, unsigned.
    ReduceUMin(name = "llvm.intr.vector.reduce.umin"),
))]
pub struct IntReduceOp {
    /// The vector.
    pub vector: Operand<IntVector>,
    /// The outcome.
    #[op(ty = lane_type(vector))]
    pub result: Output<Signless>,
}

/// A reduction of floats in which the order does not matter.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure)
)]
#[op(members(
    /// The greatest lane that is not NaN.
    ReduceFMax(name = "llvm.intr.vector.reduce.fmax"),
    /// The least lane that is not NaN.
    ReduceFMin(name = "llvm.intr.vector.reduce.fmin"),
    /// The greatest lane, or NaN if any is.
    ReduceFMaximum(name = "llvm.intr.vector.reduce.fmaximum"),
    /// The least lane, or NaN if any is.
    ReduceFMinimum(name = "llvm.intr.vector.reduce.fminimum"),
))]
pub struct FloatReduceOp {
    /// The vector.
    pub vector: Operand<FloatVector>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    #[op(ty = lane_type(vector))]
    pub result: Output<LlvmFloat>,
}

/// A reduction of floats from lane 0 up, unless it may `reassoc`.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// The sum of a value and the lanes.
    ReduceFAdd(name = "llvm.intr.vector.reduce.fadd"),
    /// The product of a value and the lanes.
    ReduceFMul(name = "llvm.intr.vector.reduce.fmul"),
))]
pub struct OrderedReduceOp {
    /// What it starts with.
    #[op(ty = lane_type(vector))]
    pub start: Operand<LlvmFloat>,
    /// The vector.
    pub vector: Operand<FloatVector>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    #[op(ty = lane_type(vector))]
    pub result: Output<LlvmFloat>,
}
