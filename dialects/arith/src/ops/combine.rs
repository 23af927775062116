//! The ops and numbers that an [`AtomicKind`] stands for.

use laminir::prelude::*;

use crate::*;

macro_rules! combining_ops {
    ($($kind:ident $op:ident $read:ident $compute:path, $identity:expr;)*) => {
        impl AtomicKind {
            /// The op that combines `old` with `new`. `Assign` has none.
            pub fn op(self, old: Value, new: Value) -> Option<NewOp> {
                match self {
                    $(Self::$kind => Some($op::new(old, new).untyped()),)*
                    Self::Assign => None,
                }
            }

            /// What combining `old` with `new` gives.
            pub fn combine(self, old: &Number, new: &Number) -> Number {
                match self {
                    $(Self::$kind => $compute(old.$read(), new.$read()).into(),)*
                    Self::Assign => new.clone(),
                }
            }

            /// The constant of type `ty` that changes nothing when it is combined, if there is one.
            pub fn identity(self, ty: Type) -> Option<Attribute> {
                match self {
                    $(Self::$kind => combining_ops!(@$read ty $identity),)*
                    Self::Assign => None,
                }
            }
        }
    };
    (@int $ty:ident $identity:expr) => {
        $ty.element().width().filter(|_| !$ty.element().is_float()).map(|width| Attribute::int($ty, $identity(width)))
    };
    (@float $ty:ident $identity:expr) => {
        $ty.element().as_float().and_then($identity).map(|value| Attribute::float($ty, value))
    };
}

combining_ops! {
    Addf AddF float Float::add, |format| Some(Float::zero(format));
    Mulf MulF float Float::mul, |format| Some(Float::one(format));
    Maximumf MaximumF float Float::maximum, |format| Float::infinity(format, true);
    Minimumf MinimumF float Float::minimum, |format| Float::infinity(format, false);
    Maxnumf MaxNumF float Float::maxnum, Float::nan;
    Minnumf MinNumF float Float::minnum, Float::nan;
    Addi AddI int Int::add, Int::zero;
    Muli MulI int Int::mul, Int::one;
    Andi AndI int Int::and, Int::all_ones;
    Ori OrI int Int::or, Int::zero;
    Xori XOrI int Int::xor, Int::zero;
    Maxs MaxSI int Int::smax, Int::signed_min;
    Mins MinSI int Int::smin, Int::signed_max;
    Maxu MaxUI int Int::umax, Int::zero;
    Minu MinUI int Int::umin, Int::all_ones;
}

impl AtomicKind {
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
