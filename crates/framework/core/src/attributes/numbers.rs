//! Numeric constants, where a splat counts as the number that it repeats.

use super::storage::unpacked_int;
use crate::{Attribute, AttributeKind, DenseElements, Float, Int, Type};

impl Attribute {
    /// `value` as a constant of `ty`: an integer type or `index`, or a static vector or tensor of
    /// one. The value must have the element type's width.
    pub fn int(ty: Type, value: Int) -> Self {
        debug_assert_eq!(ty.element().width(), Some(value.width()));
        if ty.is_shaped() {
            DenseElements::splat(ty, &value).into()
        } else {
            Self::new(AttributeKind::Integer(value, ty))
        }
    }

    /// As [`int`](Self::int), from a machine integer that is sign-extended or truncated to fit.
    pub fn integer(ty: Type, value: i64) -> Self {
        Self::int(
            ty,
            Int::new(ty.element().width().expect("an integer type"), value),
        )
    }

    /// An `index` constant.
    pub fn index(value: i64) -> Self {
        Self::integer(Type::INDEX, value)
    }

    /// `true` or `false`.
    pub fn bool(value: bool) -> Self {
        Self::int(Type::I1, Int::from_bool(value))
    }

    /// `value` as a constant of `ty`: its own float type, or a static vector or tensor of that.
    pub fn float(ty: Type, value: Float) -> Self {
        debug_assert_eq!(ty.element().as_float(), Some(value.format()));
        if ty.is_shaped() {
            DenseElements::splat_float(ty, value).into()
        } else {
            value.into()
        }
    }

    /// The zero of a numeric type, or of a static vector or tensor of one.
    pub fn zero(ty: Type) -> Option<Self> {
        if ty.is_shaped() && (ty.is_memref() || ty.element_count().is_none()) {
            return None;
        }
        Some(match ty.element().as_float() {
            Some(format) => Self::float(ty, Float::zero(format)),
            None => Self::int(ty, Int::zero(ty.element().width()?)),
        })
    }

    /// The value of an integer, or of a splat of one.
    pub fn as_int(self) -> Option<Int> {
        if let Some((value, ty)) = self.integer_at_hand() {
            return Some(unpacked_int(value, ty));
        }
        match &*self.kind() {
            AttributeKind::Integer(value, _) => Some(value.clone()),
            AttributeKind::Dense(dense) if dense.is_splat() => dense.int(0),
            _ => None,
        }
    }

    /// As [`as_int`](Self::as_int), read as signed, if it fits. `true` is -1.
    pub fn as_i64(self) -> Option<i64> {
        self.as_int()?.to_i64()
    }

    /// The value of an `i1`, or of a splat of one.
    pub fn as_bool(self) -> Option<bool> {
        self.as_int()
            .filter(|value| value.width() == 1)
            .map(|value| !value.is_zero())
    }

    /// The value of a float, or of a splat of one.
    pub fn as_float(self) -> Option<Float> {
        match &*self.kind() {
            AttributeKind::Float(value) => Some(*value),
            AttributeKind::Dense(dense) if dense.is_splat() => dense.float(0),
            _ => None,
        }
    }

    /// Whether this is the integer 0, or a splat of it. A float is not: its zero has a sign.
    pub fn is_zero(self) -> bool {
        self.as_int().is_some_and(|value| value.is_zero())
    }

    /// Whether this is the number 1, or a splat of it.
    pub fn is_one(self) -> bool {
        self.as_int().is_some_and(|value| value.is_one())
            || self.as_float().is_some_and(|value| value.is_one())
    }

    /// Whether this is an integer with every bit set, or a splat of one.
    pub fn is_all_ones(self) -> bool {
        self.as_int().is_some_and(|value| value.is_all_ones())
    }
}
