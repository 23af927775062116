//! Enumerations, and the lists that ops keep as arrays of attributes.

use laminir::prelude::*;
use laminir_arith::AtomicKind;

/// How a reduction combines two values.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "vector.kind")]
pub enum CombiningKind {
    /// As `arith.addi` or `arith.addf`.
    Add,
    /// As `arith.muli` or `arith.mulf`.
    Mul,
    /// As `arith.minui`.
    Minui,
    /// As `arith.minsi`.
    Minsi,
    /// As `arith.minnumf`.
    Minnumf,
    /// As `arith.maxui`.
    Maxui,
    /// As `arith.maxsi`.
    Maxsi,
    /// As `arith.maxnumf`.
    Maxnumf,
    /// As `arith.andi`.
    And,
    /// As `arith.ori`.
    Or,
    /// As `arith.xori`.
    Xor,
    /// As `arith.minimumf`.
    Minimumf,
    /// As `arith.maximumf`.
    Maximumf,
}

impl CombiningKind {
    /// The arithmetic that it stands for in the lanes of `ty`, unless it has none there.
    pub fn on(self, ty: Type) -> Option<AtomicKind> {
        let element = ty.element();
        let kind = match self {
            Self::Add if element.is_float() => AtomicKind::Addf,
            Self::Mul if element.is_float() => AtomicKind::Mulf,
            Self::Add => AtomicKind::Addi,
            Self::Mul => AtomicKind::Muli,
            Self::Minui => AtomicKind::Minu,
            Self::Minsi => AtomicKind::Mins,
            Self::Minnumf => AtomicKind::Minnumf,
            Self::Maxui => AtomicKind::Maxu,
            Self::Maxsi => AtomicKind::Maxs,
            Self::Maxnumf => AtomicKind::Maxnumf,
            Self::And => AtomicKind::Andi,
            Self::Or => AtomicKind::Ori,
            Self::Xor => AtomicKind::Xori,
            Self::Minimumf => AtomicKind::Minimumf,
            Self::Maximumf => AtomicKind::Maximumf,
        };
        kind.accepts(if element == Type::INDEX {
            Type::I64
        } else {
            element
        })
        .then_some(kind)
    }
}

/// What a contraction does along one of its dimensions.
#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "vector.iterator_type")]
pub enum IteratorType {
    /// Each step gives other lanes of the result.
    Parallel,
    /// The steps are combined.
    Reduction,
}
