//! How the type of one field follows from another.

use super::OpInfo;
use crate::{Attribute, Type};

/// "The type of field `target` is `transform` of the type of `source`."
pub struct TypeRule {
    pub target: u8,
    pub source: TypeSource,
    pub transform: Option<fn(Type) -> Types>,
}

#[derive(Clone, Copy)]
pub enum TypeSource {
    /// The first value of a field.
    Field(u8),
    Property(u8),
    /// The one type that the target's constraint admits, once the other fields bind its variables.
    Exact,
}

/// Holds if the two constants are equal, so that a bound can choose between the builders of an op.
/// The lifetime is there because a bound without one is an error where it does not hold.
pub trait Assumes<'a, const FACT: bool, const ASSUMED: bool> {}

impl<T> Assumes<'_, true, true> for T {}
impl<T> Assumes<'_, false, false> for T {}

/// What a [`TypeRule`] demands of a field.
pub enum Types {
    Each(Type),
    List(Vec<Type>),
    /// The source's type is not one that the rule works on.
    Unknown,
}

impl From<Type> for Types {
    fn from(ty: Type) -> Self {
        Self::Each(ty)
    }
}

impl From<Vec<Type>> for Types {
    fn from(types: Vec<Type>) -> Self {
        Self::List(types)
    }
}

impl<T: Into<Types>> From<Option<T>> for Types {
    fn from(types: Option<T>) -> Self {
        types.map_or(Self::Unknown, Into::into)
    }
}

impl TypeRule {
    #[inline]
    pub(crate) fn apply(
        &self,
        info: &OpInfo,
        properties: &[Option<Attribute>],
        first_type_of: impl Fn(u8) -> Option<Type>,
    ) -> Types {
        let source = match self.source {
            TypeSource::Field(field) => first_type_of(field),
            TypeSource::Property(slot) => properties[usize::from(slot)].and_then(Attribute::ty),
            TypeSource::Exact => info.only_type(self.target, properties, first_type_of),
        };
        match (source, self.transform) {
            (Some(ty), Some(transform)) => transform(ty),
            (source, _) => source.into(),
        }
    }
}
