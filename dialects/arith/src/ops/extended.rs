//! Integer ops that also give what does not fit.

use laminir::prelude::*;

use super::{IntLike, bool_like, integer_like};

/// The sum, and whether it wrapped as an unsigned number.
#[derive(Op)]
#[op(
    name = "arith.addui_extended",
    format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"
)]
#[op(traits(Pure, Commutative, Elementwise, SameOperandType), implements(Arithmetic), fold = fold_add)]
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

impl Arithmetic for AddUIExtended {
    fn compute(&self, operands: &[Number], result: usize, _: Type) -> Computed {
        let (sum, carry) = operands[0].int().uadd_overflow(operands[1].int());
        if result == 0 {
            sum.into()
        } else {
            carry.into()
        }
    }
}

fn fold_add(op: &View<AddUIExtended>, f: &Folder) -> Option<[Fold; 2]> {
    let rhs = f.constant(op.rhs)?;
    if laminir_ub::is_poison(rhs) {
        return Some([rhs.into(); 2]);
    }
    rhs.is_zero()
        .then_some([op.lhs.into(), integer_like(op.overflow, 0, f)?.into()])
}

macro_rules! wide_products {
    ($($(#[$meta:meta])* $name:ident $high:path;)*) => {$(
        #[derive(Op)]
        $(#[$meta])*
        #[op(format = "$lhs `,` $rhs attr-dict `:` type($lhs)")]
        #[op(traits(Pure, Commutative, Elementwise, SameType), implements(Arithmetic))]
        pub struct $name {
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

        impl Arithmetic for $name {
            fn compute(&self, operands: &[Number], result: usize, _: Type) -> Computed {
                [Int::mul, $high][result](operands[0].int(), operands[1].int()).into()
            }
        }
    )*};
}

wide_products! {
    /// The signed product, at twice the width.
    #[op(name = "arith.mulsi_extended", fold = |op, f| f.constant(op.rhs)?.is_zero().then_some([op.rhs; 2]))]
    MulSIExtended Int::smul_high;
    /// The unsigned product, at twice the width.
    #[op(name = "arith.mului_extended", fold = fold_unsigned_product)]
    MulUIExtended Int::umul_high;
}

fn fold_unsigned_product(op: &View<MulUIExtended>, f: &Folder) -> Option<[Fold; 2]> {
    let factor = f.constant(op.rhs)?;
    let low = factor
        .is_zero()
        .then_some(op.rhs)
        .or(factor.is_one().then_some(op.lhs))?;
    Some([low.into(), integer_like(op.high, 0, f)?.into()])
}
