//! Flags, predicates and modes.

use std::cmp::Ordering;

use laminir::prelude::*;

/// A liberty that a floating-point op grants.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "arith.fastmath", flags, all = "fast", separator = ",")]
pub enum FastMath {
    /// It may be reassociated.
    Reassoc,
    /// No operand or result is NaN.
    Nnan,
    /// No operand or result is infinite.
    Ninf,
    /// The sign of a zero does not matter.
    Nsz,
    /// A division may use the reciprocal.
    Arcp,
    /// It may be fused with its neighbours.
    Contract,
    /// A function may be approximated.
    Afn,
}

/// A way to wrap that makes the result of an integer op poison.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "arith.overflow", flags)]
pub enum Overflow {
    /// As a signed number.
    Nsw,
    /// As an unsigned number.
    Nuw,
}

/// How a float that does not fit is rounded.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i32)]
pub enum RoundingMode {
    /// To the nearest, and a tie to even.
    ToNearestEven,
    /// Toward minus infinity.
    Downward,
    /// Toward plus infinity.
    Upward,
    /// Toward zero.
    TowardZero,
    /// To the nearest, and a tie away from zero.
    ToNearestAway,
}

impl From<RoundingMode> for Rounding {
    fn from(mode: RoundingMode) -> Self {
        match mode {
            RoundingMode::ToNearestEven => Self::NearestEven,
            RoundingMode::Downward => Self::Downward,
            RoundingMode::Upward => Self::Upward,
            RoundingMode::TowardZero => Self::TowardZero,
            RoundingMode::ToNearestAway => Self::NearestAway,
        }
    }
}

/// The test of [`CmpI`](crate::CmpI).
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i64)]
pub enum IntPredicate {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// Signed `<`
    Slt,
    /// Signed `<=`
    Sle,
    /// Signed `>`
    Sgt,
    /// Signed `>=`
    Sge,
    /// Unsigned `<`
    Ult,
    /// Unsigned `<=`
    Ule,
    /// Unsigned `>`
    Ugt,
    /// Unsigned `>=`
    Uge,
}

impl IntPredicate {
    /// The test that holds where this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }
}

/// The test of [`CmpF`](crate::CmpF). With a NaN, those that start with `O` fail and those with `U`
/// hold.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i64)]
pub enum FloatPredicate {
    /// Never.
    False,
    /// `==`
    Oeq,
    /// `>`
    Ogt,
    /// `>=`
    Oge,
    /// `<`
    Olt,
    /// `<=`
    Ole,
    /// `<` or `>`
    One,
    /// Neither is NaN.
    Ord,
    /// `==`, or NaN
    Ueq,
    /// `>`, or NaN
    Ugt,
    /// `>=`, or NaN
    Uge,
    /// `<`, or NaN
    Ult,
    /// `<=`, or NaN
    Ule,
    /// `!=`, or NaN
    Une,
    /// Either is NaN.
    Uno,
    /// Always.
    True,
}

impl FloatPredicate {
    /// Whether it holds of two floats that [compare](Float::compare) so.
    #[inline]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        use FloatPredicate::*;
        match order {
            None => matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
            Some(Ordering::Less) => matches!(self, Olt | Ole | One | Ord | Ult | Ule | Une | True),
            Some(Ordering::Equal) => matches!(self, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
            Some(Ordering::Greater) => {
                matches!(self, Ogt | Oge | One | Ord | Ugt | Uge | Une | True)
            }
        }
    }
}

/// How an atomic update, or a parallel reduction, combines two values.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i64)]
pub enum AtomicKind {
    /// As `arith.addf`.
    Addf,
    /// As `arith.addi`.
    Addi,
    /// As `arith.andi`.
    Andi,
    /// The new value wins.
    Assign,
    /// As `arith.maximumf`.
    Maximumf,
    /// As `arith.maxnumf`.
    Maxnumf,
    /// As `arith.maxsi`.
    Maxs,
    /// As `arith.maxui`.
    Maxu,
    /// As `arith.minimumf`.
    Minimumf,
    /// As `arith.minnumf`.
    Minnumf,
    /// As `arith.minsi`.
    Mins,
    /// As `arith.minui`.
    Minu,
    /// As `arith.mulf`.
    Mulf,
    /// As `arith.muli`.
    Muli,
    /// As `arith.ori`.
    Ori,
    /// As `arith.xori`.
    Xori,
}
