//! Floating-point arithmetic.

use laminir::prelude::*;

use super::{FloatLike, poison};
use crate::FastMath;

/// The operand with its sign flipped.
#[derive(Op)]
#[op(
    name = "arith.negf",
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
)]
#[op(traits(Pure, Involution, SameType, Elementwise), computes = operand.fneg())]
#[op(fold = |op, f| poison([op.operand], f))]
pub struct NegF {
    /// The operand.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

/// An op on two floats of one type.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")]
#[op(traits(Pure, SameType, Elementwise), fold = |op, f| poison([op.lhs, op.rhs], f))]
#[op(members(
    /// The sum.
    AddF(name = "arith.addf", traits(Commutative), computes = lhs.fadd(rhs)),
    /// The difference.
    SubF(name = "arith.subf", computes = lhs.fsub(rhs)),
    /// The product.
    MulF(name = "arith.mulf", traits(Commutative), computes = lhs.fmul(rhs)),
    /// The quotient.
    DivF(name = "arith.divf", traits(Expensive), computes = lhs.fdiv(rhs)),
    /// The remainder, which has the sign of the dividend.
    RemF(name = "arith.remf", traits(Expensive), computes = lhs.frem(rhs)),
    /// The greater, or NaN if either is.
    MaximumF(name = "arith.maximumf", traits(Commutative, Idempotent), computes = lhs.maximum(rhs)),
    /// The lesser, or NaN if either is.
    MinimumF(name = "arith.minimumf", traits(Commutative, Idempotent), computes = lhs.minimum(rhs)),
    /// The greater, or the other if one is NaN.
    MaxNumF(name = "arith.maxnumf", traits(Commutative, Idempotent), computes = lhs.maxnum(rhs)),
    /// The lesser, or the other if one is NaN.
    MinNumF(name = "arith.minnumf", traits(Commutative, Idempotent), computes = lhs.minnum(rhs)),
))]
pub struct FloatBinaryOp {
    /// The left operand.
    pub lhs: Operand<FloatLike>,
    /// The right operand.
    pub rhs: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}
