//! The ops and numbers that an [`AtomicKind`] stands for.

use laminir::prelude::*;

use crate::*;

impl AtomicKind {
    /// The op that combines `old` with `new`. `Assign` has none.
    pub fn op(self, old: Value, new: Value) -> Option<NewOp> {
        Some(match self {
            Self::Addf => AddF::new(old, new).untyped(),
            Self::Mulf => MulF::new(old, new).untyped(),
            Self::Maximumf => MaximumF::new(old, new).untyped(),
            Self::Minimumf => MinimumF::new(old, new).untyped(),
            Self::Maxnumf => MaxNumF::new(old, new).untyped(),
            Self::Minnumf => MinNumF::new(old, new).untyped(),
            Self::Addi => AddI::new(old, new).untyped(),
            Self::Muli => MulI::new(old, new).untyped(),
            Self::Andi => AndI::new(old, new).untyped(),
            Self::Ori => OrI::new(old, new).untyped(),
            Self::Xori => XOrI::new(old, new).untyped(),
            Self::Maxs => MaxSI::new(old, new).untyped(),
            Self::Mins => MinSI::new(old, new).untyped(),
            Self::Maxu => MaxUI::new(old, new).untyped(),
            Self::Minu => MinUI::new(old, new).untyped(),
            Self::Assign => return None,
        })
    }

    /// What combining `old` with `new` gives.
    pub fn combine(self, old: &Number, new: &Number) -> Number {
        match self {
            Self::Addf => old.fadd(new),
            Self::Mulf => old.fmul(new),
            Self::Maximumf => old.maximum(new),
            Self::Minimumf => old.minimum(new),
            Self::Maxnumf => old.maxnum(new),
            Self::Minnumf => old.minnum(new),
            Self::Addi => old.add(new),
            Self::Muli => old.mul(new),
            Self::Andi => old.and(new),
            Self::Ori => old.or(new),
            Self::Xori => old.xor(new),
            Self::Maxs => old.smax(new),
            Self::Mins => old.smin(new),
            Self::Maxu => old.umax(new),
            Self::Minu => old.umin(new),
            Self::Assign => new.clone(),
        }
    }

    /// The constant of type `ty` that changes nothing when it is combined, if there is one.
    pub fn identity(self, ty: Type) -> Option<Attribute> {
        match ty.element().as_float() {
            Some(format) => Some(Attribute::float(ty, self.float_identity(format)?)),
            None => Some(Attribute::int(
                ty,
                self.integer_identity(ty.element().width()?)?,
            )),
        }
    }

    fn float_identity(self, format: FloatFormat) -> Option<Float> {
        match self {
            Self::Addf => Some(Float::zero(format)),
            Self::Mulf => Some(Float::one(format)),
            Self::Maximumf => Float::infinity(format, true),
            Self::Minimumf => Float::infinity(format, false),
            Self::Maxnumf | Self::Minnumf => Float::nan(format),
            _ => None,
        }
    }

    fn integer_identity(self, width: u32) -> Option<Int> {
        match self {
            Self::Addi | Self::Ori | Self::Xori | Self::Maxu => Some(Int::zero(width)),
            Self::Muli => Some(Int::one(width)),
            Self::Andi | Self::Minu => Some(Int::all_ones(width)),
            Self::Maxs => Some(Int::signed_min(width)),
            Self::Mins => Some(Int::signed_max(width)),
            _ => None,
        }
    }

    /// Whether it can combine values of the scalar type `ty`.
    pub fn accepts(self, ty: Type) -> bool {
        match self {
            Self::Assign => true,
            Self::Addf
            | Self::Mulf
            | Self::Maximumf
            | Self::Minimumf
            | Self::Maxnumf
            | Self::Minnumf => ty.is_float(),
            _ => ty.is_integer(),
        }
    }
}
