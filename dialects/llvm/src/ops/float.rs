//! Floating-point instructions.

use laminir::prelude::*;

use crate::{FastMath, FloatLike};

/// An instruction on two floats of one type.
#[derive(Op)]
#[op(
    format = "$lhs `,` $rhs attr-dict `:` type($result)",
    traits(Pure, SameType)
)]
#[op(members(
    /// The sum.
    FAdd(name = "llvm.fadd", traits(Commutative), computes = lhs.fadd(rhs)),
    /// The difference.
    FSub(name = "llvm.fsub", computes = lhs.fsub(rhs)),
    /// The product.
    FMul(name = "llvm.fmul", traits(Commutative), computes = lhs.fmul(rhs)),
    /// The quotient.
    FDiv(name = "llvm.fdiv", traits(Expensive), computes = lhs.fdiv(rhs)),
    /// The remainder, which has the sign of the dividend.
    FRem(name = "llvm.frem", traits(Expensive), computes = lhs.frem(rhs)),
))]
pub struct FloatBinaryOp {
    /// The left operand.
    pub lhs: Operand<FloatLike>,
    /// The right operand.
    pub rhs: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

/// The operand with its sign flipped.
#[derive(Op)]
#[op(name = "llvm.fneg", format = "$operand attr-dict `:` type($result)")]
#[op(traits(Pure, Involution, SameType), computes = operand.fneg())]
pub struct FNeg {
    /// The operand.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}
