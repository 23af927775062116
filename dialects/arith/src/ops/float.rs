//! Floating-point arithmetic. Every identity here holds for NaN and for both zeros, unless flags
//! waive them.

use laminir::prelude::*;

use super::{FloatLike, poison};
use crate::FastMath;

/// The operand with its sign flipped.
#[derive(Op)]
#[op(
    name = "arith.negf",
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
)]
#[op(traits(Pure, Involution, SameType, Elementwise), implements(Arithmetic), fold = |op, f| poison([op.operand; 2], f))]
pub struct NegF {
    /// The operand.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

impl Arithmetic for NegF {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        operands[0].float().neg().into()
    }
}

/// `unit` tells the right operands for which the op gives its left one.
macro_rules! float_ops {
    ($($(#[$meta:meta])* $name:ident $compute:path, unit = |$rhs:pat_param| $is_unit:expr;)*) => {$(
        #[derive(Op)]
        $(#[$meta])*
        #[op(format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")]
        #[op(traits(Pure, SameType, Elementwise), implements(Arithmetic))]
        #[op(fold = |op, f| poison([op.lhs, op.rhs], f).or_else(|| {
            f.constant(op.rhs)?.as_float().filter(|&$rhs| $is_unit).map(|_| op.lhs.into())
        }))]
        pub struct $name {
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

        impl Arithmetic for $name {
            #[inline(always)]
            fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
                $compute(operands[0].float(), operands[1].float()).into()
            }
        }
    )*};
}

float_ops! {
    /// The sum.
    #[op(name = "arith.addf", traits(Commutative))]
    AddF Float::add, unit = |x| x.is_zero() && x.is_negative();
    /// The difference.
    #[op(name = "arith.subf")]
    SubF Float::sub, unit = |x| x.is_zero() && !x.is_negative();
    /// The product.
    #[op(name = "arith.mulf", traits(Commutative))]
    MulF Float::mul, unit = |x| x.is_one();
    /// The quotient.
    #[op(name = "arith.divf", traits(Expensive))]
    DivF Float::div, unit = |x| x.is_one();
    /// The remainder, which has the sign of the dividend.
    #[op(name = "arith.remf", traits(Expensive))]
    RemF Float::rem, unit = |_| false;
    /// The greater, or NaN if either is.
    #[op(name = "arith.maximumf", traits(Commutative, Idempotent))]
    MaximumF Float::maximum, unit = |x| x.is_infinite() && x.is_negative();
    /// The lesser, or NaN if either is.
    #[op(name = "arith.minimumf", traits(Commutative, Idempotent))]
    MinimumF Float::minimum, unit = |x| x.is_infinite() && !x.is_negative();
    /// The greater, or the other if one is NaN.
    #[op(name = "arith.maxnumf", traits(Commutative, Idempotent))]
    MaxNumF Float::maxnum, unit = |x| x.is_nan();
    /// The lesser, or the other if one is NaN.
    #[op(name = "arith.minnumf", traits(Commutative, Idempotent))]
    MinNumF Float::minnum, unit = |x| x.is_nan();
}
