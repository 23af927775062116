//! Instructions on two integers of one type.

use laminir::prelude::*;
use laminir_arith::outcomes::*;

use crate::{IntLike, OverflowFlags};

/// An instruction that wraps around, unless its flags make that poison.
#[derive(Op)]
#[op(
    format = "$lhs `,` $rhs ($overflow^)? attr-dict `:` type($result)",
    traits(Pure, SameType)
)]
#[op(members(
    /// The sum.
    Add(
        name = "llvm.add",
        traits(Commutative),
        computes = wrap(lhs.add(rhs), overflow, || lhs.sadd_overflows(rhs), || lhs.uadd_overflows(rhs)),
    ),
    /// The difference.
    Sub(name = "llvm.sub", computes = wrap(lhs.sub(rhs), overflow, || lhs.ssub_overflows(rhs), || lhs.ult(rhs))),
    /// The low half of the product.
    Mul(
        name = "llvm.mul",
        traits(Commutative),
        computes = wrap(lhs.mul(rhs), overflow, || lhs.smul_overflows(rhs), || lhs.umul_overflows(rhs)),
    ),
    /// A shift to the left. An amount of the width or more gives poison.
    Shl(name = "llvm.shl", computes = shift_left(lhs, rhs, overflow)),
))]
pub struct WrappingOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The ways to wrap that give poison.
    #[op(name = "overflowFlags", default, bytecode = Number)]
    pub overflow: Prop<OverflowFlags>,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// A division or shift that may promise to lose no bit.
#[derive(Op)]
#[op(
    format = "(`exact` $exact^)? $lhs `,` $rhs attr-dict `:` type($result)",
    traits(SameType)
)]
#[op(members(
    /// The signed quotient, rounded toward zero.
    SDiv(
        name = "llvm.sdiv",
        traits(NoEffects, Expensive),
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(without_remainder(lhs.sdiv(rhs), exact, || lhs.srem(rhs)), lhs, rhs),
    ),
    /// The unsigned quotient, rounded down.
    UDiv(
        name = "llvm.udiv",
        traits(NoEffects, Expensive),
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(without_remainder(lhs.udiv(rhs), exact, || lhs.urem(rhs)), rhs),
    ),
    /// A shift to the right that copies the sign. An amount of the width or more gives poison.
    AShr(name = "llvm.ashr", traits(Pure), computes = shift_right(lhs.ashr(rhs), lhs, rhs, exact)),
    /// A shift to the right that brings in zeros. An amount of the width or more gives poison.
    LShr(name = "llvm.lshr", traits(Pure), computes = shift_right(lhs.lshr(rhs), lhs, rhs, exact)),
))]
pub struct ExactOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// Whether a remainder gives poison.
    #[op(name = "isExact")]
    pub exact: Flag,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// A remainder. It is undefined wherever the division is.
#[derive(Op)]
#[op(
    format = "$lhs `,` $rhs attr-dict `:` type($result)",
    traits(NoEffects, Expensive, SameType)
)]
#[op(members(
    /// The remainder of `llvm.sdiv`, which has the sign of the dividend.
    SRem(
        name = "llvm.srem",
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.srem(rhs).outcome(), lhs, rhs),
    ),
    /// The remainder of `llvm.udiv`.
    URem(
        name = "llvm.urem",
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(lhs.urem(rhs).outcome(), rhs),
    ),
))]
pub struct RemainderOp {
    /// The dividend.
    pub lhs: Operand<IntLike>,
    /// The divisor.
    pub rhs: Operand<IntLike>,
    /// The remainder.
    pub result: Output<IntLike>,
}

/// A logical instruction without flags.
#[derive(Op)]
#[op(
    format = "$lhs `,` $rhs attr-dict `:` type($result)",
    traits(Pure, Commutative, SameType)
)]
#[op(members(
    /// The bits that are set in both.
    And(name = "llvm.and", traits(Idempotent), computes = lhs.and(rhs)),
    /// The bits that are set in just one.
    XOr(name = "llvm.xor", computes = lhs.xor(rhs)),
))]
pub struct BitwiseOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// The bits that are set in either.
#[derive(Op)]
#[op(name = "llvm.or", traits(Pure, Commutative, Idempotent, SameType))]
#[op(format = "(`disjoint` $disjoint^)? $lhs `,` $rhs attr-dict `:` type($result)")]
#[op(computes = promised(lhs.or(rhs), disjoint, || lhs.and(rhs).is_zero()))]
pub struct Or {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// Whether a bit that is set in both gives poison.
    #[op(name = "isDisjoint")]
    pub disjoint: Flag,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// `value`, which is poison if a flag `is_set` and what it promises does not hold.
#[inline(always)]
pub(crate) fn promised<S: Scalar>(value: S, is_set: bool, holds: impl FnOnce() -> S) -> S::Outcome {
    if is_set {
        value.outcome().flagged_if(&holds().not())
    } else {
        value.outcome()
    }
}
