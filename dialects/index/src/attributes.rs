//! The tests of `index.cmp`.

use laminir::prelude::*;
use laminir_arith::IntPredicate;

/// How two indices are compared.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "index.cmp_predicate", spaced)]
pub enum Predicate {
    /// Equal.
    Eq,
    /// Not equal.
    Ne,
    /// Less, as signed numbers.
    Slt,
    /// Less or equal, as signed numbers.
    Sle,
    /// Greater, as signed numbers.
    Sgt,
    /// Greater or equal, as signed numbers.
    Sge,
    /// Less, as unsigned numbers.
    Ult,
    /// Less or equal, as unsigned numbers.
    Ule,
    /// Greater, as unsigned numbers.
    Ugt,
    /// Greater or equal, as unsigned numbers.
    Uge,
}

impl Predicate {
    /// The same test in `arith.cmpi`.
    pub fn in_arith(self) -> IntPredicate {
        match self {
            Self::Eq => IntPredicate::Eq,
            Self::Ne => IntPredicate::Ne,
            Self::Slt => IntPredicate::Slt,
            Self::Sle => IntPredicate::Sle,
            Self::Sgt => IntPredicate::Sgt,
            Self::Sge => IntPredicate::Sge,
            Self::Ult => IntPredicate::Ult,
            Self::Ule => IntPredicate::Ule,
            Self::Ugt => IntPredicate::Ugt,
            Self::Uge => IntPredicate::Uge,
        }
    }
}
