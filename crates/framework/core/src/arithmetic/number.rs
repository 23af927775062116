//! Numbers, and what arithmetic on them yields.

use crate::{Attribute, AttributeKind, DenseElements, Float, Int};

/// A scalar, or one lane of a vector.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Number {
    /// An integer or an `index`.
    Int(Int),
    /// A floating-point number.
    Float(Float),
}

impl Number {
    /// The integer. Panics on a float, which the op's type constraints rule out.
    #[inline]
    pub fn int(&self) -> &Int {
        match self {
            Self::Int(value) => value,
            Self::Float(_) => panic!("a float is used as an integer"),
        }
    }

    /// The float. Panics on an integer, which the op's type constraints rule out.
    #[inline]
    pub fn float(&self) -> Float {
        match self {
            Self::Float(value) => *value,
            Self::Int(_) => panic!("an integer is used as a float"),
        }
    }

    /// Whether a condition is true.
    #[inline]
    pub fn holds(&self) -> bool {
        !self.int().is_zero()
    }

    /// Its bits, padded with zeros, if its type has at most 64.
    #[inline]
    pub fn to_bits(&self) -> Option<u64> {
        match self {
            Self::Int(value) => (value.width() <= 64).then(|| value.low_u64()),
            Self::Float(value) => (value.format().width() <= 64).then(|| value.to_bits() as u64),
        }
    }

    /// Lane `index` of a dense constant, or a scalar constant whatever the index.
    pub fn of_constant(constant: Attribute, index: usize) -> Option<Self> {
        if constant.integer_at_hand().is_some() {
            return constant.as_int().map(Self::Int);
        }
        match &*constant.kind() {
            AttributeKind::Integer(value, _) => Some(Self::Int(value.clone())),
            AttributeKind::Float(value) => Some(Self::Float(*value)),
            AttributeKind::Dense(dense) => Self::of_element(dense, index),
            _ => None,
        }
    }

    /// Element `index`, unless it is a complex number.
    pub fn of_element(dense: &DenseElements, index: usize) -> Option<Self> {
        dense
            .int(index)
            .map(Self::Int)
            .or_else(|| dense.float(index).map(Self::Float))
    }
}

impl From<Int> for Number {
    #[inline]
    fn from(value: Int) -> Self {
        Self::Int(value)
    }
}

impl From<Float> for Number {
    #[inline]
    fn from(value: Float) -> Self {
        Self::Float(value)
    }
}

/// What [`Arithmetic`](crate::Arithmetic) yields. An `Int`, `Float` or `bool` converts to it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Computed {
    /// An ordinary result.
    Number(Number),
    /// Poison. The folder may use the number in its place, if there is one.
    Poison(Option<Number>),
    /// The op has undefined behaviour, for this reason: "divides by zero".
    Undefined(&'static str),
    /// The result is defined, but there is no way to compute it in this type.
    Unsupported,
}

impl From<Number> for Computed {
    #[inline]
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<Int> for Computed {
    #[inline]
    fn from(value: Int) -> Self {
        Self::Number(Number::Int(value))
    }
}

impl From<Float> for Computed {
    #[inline]
    fn from(value: Float) -> Self {
        Self::Number(Number::Float(value))
    }
}

impl From<bool> for Computed {
    #[inline]
    fn from(value: bool) -> Self {
        Int::from_bool(value).into()
    }
}

/// `None` is poison.
impl From<Option<Int>> for Computed {
    #[inline]
    fn from(value: Option<Int>) -> Self {
        value.map_or(Self::Poison(None), Self::from)
    }
}
