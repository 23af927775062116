//! Comparisons.

use laminir::prelude::*;

use super::{FloatLike, IntLike, bool_like, poison};
use crate::{FastMath, FloatPredicate, IntPredicate};

/// Compares two integers.
#[derive(Op)]
#[op(
    name = "arith.cmpi",
    format = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"
)]
#[op(traits(Pure, SameOperandType, Elementwise), computes = predicate.test(lhs, rhs))]
#[op(fold = |op, f| poison([op.lhs, op.rhs], f))]
pub struct CmpI {
    /// The test.
    pub predicate: Prop<IntPredicate>,
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// Whether the test holds.
    #[op(ty = bool_like(lhs))]
    pub result: Output<Like<I1>>,
}

impl IntPredicate {
    /// Whether it holds of the two.
    pub fn holds(self, lhs: &Int, rhs: &Int) -> bool {
        let outcome: Number = self.test(&lhs.clone().into(), &rhs.clone().into());
        outcome.int().is_one()
    }

    /// Whether it holds of the two, as an `i1`.
    #[inline(always)]
    pub fn test<S: Scalar>(self, lhs: &S, rhs: &S) -> S {
        match self {
            Self::Eq => lhs.equals(rhs),
            Self::Ne => lhs.equals(rhs).not(),
            Self::Slt => lhs.slt(rhs),
            Self::Sle => rhs.slt(lhs).not(),
            Self::Sgt => rhs.slt(lhs),
            Self::Sge => lhs.slt(rhs).not(),
            Self::Ult => lhs.ult(rhs),
            Self::Ule => rhs.ult(lhs).not(),
            Self::Ugt => rhs.ult(lhs),
            Self::Uge => lhs.ult(rhs).not(),
        }
    }
}

/// Compares two floats.
#[derive(Op)]
#[op(
    name = "arith.cmpf",
    format = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)"
)]
#[op(traits(Pure, SameOperandType, Elementwise), computes = predicate.test(lhs, rhs))]
pub struct CmpF {
    /// The test.
    pub predicate: Prop<FloatPredicate>,
    /// The left operand.
    pub lhs: Operand<FloatLike>,
    /// The right operand.
    pub rhs: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// Whether the test holds.
    #[op(ty = bool_like(lhs))]
    pub result: Output<Like<I1>>,
}

impl FloatPredicate {
    /// Whether it holds of the two, as an `i1`.
    #[inline(always)]
    pub fn test<S: Scalar>(self, lhs: &S, rhs: &S) -> S {
        let equal = || lhs.fequals(rhs);
        let less = || lhs.flt(rhs);
        let greater = || rhs.flt(lhs);
        let unordered = || lhs.is_nan().or(&rhs.is_nan());
        match self {
            Self::False => S::truth(false),
            Self::Oeq => equal(),
            Self::Ogt => greater(),
            Self::Oge => greater().or(&equal()),
            Self::Olt => less(),
            Self::Ole => less().or(&equal()),
            Self::One => less().or(&greater()),
            Self::Ord => unordered().not(),
            Self::Ueq => less().or(&greater()).not(),
            Self::Ugt => less().or(&equal()).not(),
            Self::Uge => less().not(),
            Self::Ult => greater().or(&equal()).not(),
            Self::Ule => greater().not(),
            Self::Une => equal().not(),
            Self::Uno => unordered(),
            Self::True => S::truth(true),
        }
    }
}
