//! Ops on two integers of one type.

use laminir::KeepsSymbols;
use laminir::prelude::*;

use super::{IntLike, poison};
use crate::Overflow;
use crate::outcomes::*;

/// An op that wraps around, unless its flags make that poison.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)")]
#[op(traits(Pure, SameType, Elementwise), fold = |op, f| poison([op.lhs, op.rhs], f))]
#[op(members(
    /// The sum.
    AddI(
        name = "arith.addi",
        traits(Commutative),
        computes = wrap(lhs.add(rhs), overflow, || lhs.sadd_overflows(rhs), || lhs.uadd_overflows(rhs)),
    ),
    /// The difference.
    SubI(
        name = "arith.subi",
        computes = wrap(lhs.sub(rhs), overflow, || lhs.ssub_overflows(rhs), || lhs.ult(rhs)),
    ),
    /// The low half of the product.
    MulI(
        name = "arith.muli",
        traits(Commutative),
        names = name_product,
        computes = wrap(lhs.mul(rhs), overflow, || lhs.smul_overflows(rhs), || lhs.umul_overflows(rhs)),
    ),
    /// A shift to the left. An amount of the width or more gives poison.
    ShLI(name = "arith.shli", computes = shift_left(lhs, rhs, overflow)),
))]
pub struct WrappingOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The ways to wrap that give poison.
    #[op(name = "overflowFlags", default)]
    pub overflow: Prop<Flags<Overflow>>,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// A division or shift that may promise to lose no bit.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($result)")]
#[op(traits(SameType, Elementwise), fold = |op, f| poison([op.lhs, op.rhs], f))]
#[op(members(
    /// The signed quotient, rounded toward zero.
    DivSI(
        name = "arith.divsi",
        traits(NoEffects, Expensive),
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(without_remainder(lhs.sdiv(rhs), exact, || lhs.srem(rhs)), lhs, rhs),
    ),
    /// The unsigned quotient, rounded down.
    DivUI(
        name = "arith.divui",
        traits(NoEffects, Expensive),
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(without_remainder(lhs.udiv(rhs), exact, || lhs.urem(rhs)), rhs),
    ),
    /// A shift to the right that copies the sign. An amount of the width or more gives poison.
    ShRSI(name = "arith.shrsi", traits(Pure), computes = shift_right(lhs.ashr(rhs), lhs, rhs, exact)),
    /// A shift to the right that brings in zeros. An amount of the width or more gives poison.
    ShRUI(name = "arith.shrui", traits(Pure), computes = shift_right(lhs.lshr(rhs), lhs, rhs, exact)),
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

/// A remainder, or a division that rounds up or down.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($result)")]
#[op(traits(NoEffects, Expensive, SameType, Elementwise))]
#[op(fold = |op, f| poison([op.lhs, op.rhs], f))]
#[op(members(
    /// The signed quotient, rounded up.
    CeilDivSI(
        name = "arith.ceildivsi",
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.ceil_sdiv(rhs).outcome(), lhs, rhs),
    ),
    /// The unsigned quotient, rounded up.
    CeilDivUI(
        name = "arith.ceildivui",
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(lhs.ceil_udiv(rhs).outcome(), rhs),
    ),
    /// The signed quotient, rounded down.
    FloorDivSI(
        name = "arith.floordivsi",
        traits(KeepsSymbols),
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.floor_sdiv(rhs).outcome(), lhs, rhs),
    ),
    /// The remainder of `arith.divsi`, which has the sign of the dividend.
    RemSI(
        name = "arith.remsi",
        traits(KeepsSymbols),
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.srem(rhs).outcome(), lhs, rhs),
    ),
    /// The remainder of `arith.divui`.
    RemUI(
        name = "arith.remui",
        traits(KeepsSymbols),
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(lhs.urem(rhs).outcome(), rhs),
    ),
))]
pub struct DivisionOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// An op that takes each bit from its operands: a logical one, a minimum or a maximum.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($result)")]
#[op(traits(Pure, Commutative, SameType, Elementwise))]
#[op(fold = |op, f| poison([op.lhs, op.rhs], f))]
#[op(members(
    /// The bits that are set in both.
    AndI(name = "arith.andi", traits(Idempotent), computes = lhs.and(rhs)),
    /// The bits that are set in either.
    OrI(name = "arith.ori", traits(Idempotent), computes = lhs.or(rhs)),
    /// The bits that are set in just one.
    XOrI(name = "arith.xori", computes = lhs.xor(rhs)),
    /// The signed maximum.
    MaxSI(name = "arith.maxsi", traits(Idempotent), computes = lhs.smax(rhs)),
    /// The unsigned maximum.
    MaxUI(name = "arith.maxui", traits(Idempotent), computes = lhs.umax(rhs)),
    /// The signed minimum.
    MinSI(name = "arith.minsi", traits(Idempotent), computes = lhs.smin(rhs)),
    /// The unsigned minimum.
    MinUI(name = "arith.minui", traits(Idempotent), computes = lhs.umin(rhs)),
))]
pub struct BitwiseOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// A constant multiple of the hardware's vector scale is called `%c4_vscale`.
fn name_product(op: &View<MulI>, namer: &mut ResultNamer) {
    let body = namer.body();
    let is_scale = |value| {
        body.defining_op(value)
            .is_some_and(|op| body.kind(op).name() == "vector.vscale")
    };
    for (scale, factor) in [(op.lhs, op.rhs), (op.rhs, op.lhs)] {
        if let Some(factor) = is_scale(scale).then(|| body.constant_int(factor)).flatten() {
            return namer.name(op.result, format_args!("c{factor}_vscale"));
        }
    }
}
