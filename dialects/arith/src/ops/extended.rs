//! Integer ops that also give what does not fit.

use laminir::prelude::*;

use super::{IntLike, bool_like, poison};

/// The sum, and whether it wrapped as an unsigned number.
#[derive(Op)]
#[op(
    name = "arith.addui_extended",
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"
)]
#[op(traits(Pure, Commutative, Elementwise, SameOperandType), computes = [lhs.add(rhs), lhs.uadd_overflows(rhs)])]
#[op(fold = |op, f| poison([op.rhs], f).map(|poison| [poison; 2]))]
pub struct AddUIExtended {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The wrapped sum.
    #[op(name = "sum", ty = lhs)]
    pub sum: Output<IntLike>,
    /// The carry.
    #[op(name = "overflow", ty = bool_like(lhs))]
    pub overflow: Output<Like<I1>>,
}

/// A product at twice the width, in two halves.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($lhs)")]
#[op(traits(Pure, Commutative, Elementwise, SameType))]
#[op(members(
    /// The signed product, at twice the width.
    MulSIExtended(name = "arith.mulsi_extended", computes = [lhs.mul(rhs), lhs.smul_high(rhs)]),
    /// The unsigned product, at twice the width.
    MulUIExtended(name = "arith.mului_extended", computes = [lhs.mul(rhs), lhs.umul_high(rhs)]),
))]
pub struct WideProductOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The low half.
    #[op(name = "low")]
    pub low: Output<IntLike>,
    /// The high half.
    #[op(name = "high")]
    pub high: Output<IntLike>,
}
