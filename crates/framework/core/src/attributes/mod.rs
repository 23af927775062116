//! Attributes: uniqued constants, and the builtin kinds behind them.

mod counted;
mod dense;
mod elements;
mod enums;
mod flags;
mod handle;
mod identity;
mod kind;
mod numbers;
mod owned;
mod recent;
mod storage;
mod symbol_path;

use std::any::Any;
use std::fmt;
use std::num::NonZeroU32;

pub use dense::{DenseArray, DenseElements, DenseStrings, SparseElements};
pub use enums::*;
pub use flags::*;
use handle::Handle;
pub use identity::{Distinct, Resource};
pub use kind::AttributeKind;
pub use owned::{OwnedAttribute, with_kept_attributes, with_temporary_attributes};
pub use storage::KindRef;
pub use symbol_path::SymbolPath;

use crate::{AffineMap, Float, Ident, IntegerSet, LocationKind, Printer, StridedLayout, Type};

/// A constant known at compile time. Equal attributes have equal handles.
///
/// One that a module has is valid while that module lives. One that a pass or a parser makes is
/// valid until that ends. One that other code makes is valid for good, unless it is made in
/// [`with_temporary_attributes`]. To hold on to one, use [`OwnedAttribute`] or [`keep`](Self::keep).
/// Using one that has been freed panics.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attribute(pub(crate) NonZeroU32);

/// An entry of a dictionary.
pub type NamedAttribute = (Ident, Attribute);

impl Attribute {
    /// `unit`.
    pub fn unit() -> Self {
        Self::new(AttributeKind::Unit)
    }

    /// An untyped string.
    pub fn string(text: impl Into<Vec<u8>>) -> Self {
        Self::new(AttributeKind::String(text.into(), None))
    }

    /// `[elements]`.
    pub fn array(elements: impl IntoIterator<Item = Attribute>) -> Self {
        Self::new(AttributeKind::Array(elements.into_iter().collect()))
    }

    /// `{entries}`, whose names must differ.
    pub fn dictionary(entries: impl IntoIterator<Item = NamedAttribute>) -> Self {
        Self::new(AttributeKind::Dictionary(entries.into_iter().collect()))
    }

    /// `@name`.
    pub fn symbol(name: impl Into<Ident>) -> Self {
        Handle::Symbol(name.into()).into()
    }

    /// Its size when written out: one for each type and attribute in it, and for about 16 bytes of
    /// their data.
    pub fn parts(self) -> usize {
        self.extent().size as usize
    }

    /// The fields of an attribute that a dialect declared as `T`.
    pub fn get<T: Any>(self) -> Option<&'static T> {
        if let AttributeKind::Dialect(value) = self.interned_kind()? {
            value.downcast()
        } else {
            None
        }
    }

    /// The type of the value that the attribute denotes, if it has one.
    #[inline]
    pub fn ty(self) -> Option<Type> {
        match self.integer_at_hand() {
            Some((_, ty)) => Some(ty),
            None => self.stored_type(),
        }
    }

    fn stored_type(self) -> Option<Type> {
        match &*self.kind() {
            AttributeKind::Integer(_, ty) => Some(*ty),
            AttributeKind::Float(value) => Some(Type::float(value.format())),
            AttributeKind::String(_, ty) | AttributeKind::Opaque(_, _, ty) => *ty,
            AttributeKind::Dense(dense) => Some(dense.ty()),
            AttributeKind::DenseStrings(dense) => Some(dense.ty()),
            AttributeKind::Sparse(sparse) => Some(sparse.ty()),
            AttributeKind::DenseResource(_, ty) => Some(*ty),
            AttributeKind::Dialect(_) => crate::Entity::from(self)
                .declared::<dyn crate::Typed>()
                .map(crate::Typed::ty),
            _ => None,
        }
    }

    /// The bytes of a string. Those are never freed, so read a long one through [`kind`](Self::kind).
    pub fn as_bytes(self) -> Option<&'static [u8]> {
        if let Some(name) = self.as_name() {
            return Some(name.as_str().as_bytes());
        }
        let copy = |kind: &AttributeKind| match kind {
            AttributeKind::String(bytes, ty) => Some(AttributeKind::String(bytes.clone(), *ty)),
            _ => None,
        };
        match self.lasting_kind(copy)? {
            AttributeKind::String(bytes, _) => Some(bytes),
            _ => None,
        }
    }

    /// As [`as_bytes`](Self::as_bytes), for a string that is UTF-8.
    pub fn as_str(self) -> Option<&'static str> {
        match self.as_name() {
            Some(name) => Some(name.as_str()),
            None => str::from_utf8(self.as_bytes()?).ok(),
        }
    }

    /// The type that a type attribute holds.
    pub fn as_type(self) -> Option<Type> {
        match self.interned_kind()? {
            AttributeKind::Type(ty) => Some(*ty),
            _ => None,
        }
    }

    /// The names of a symbol reference, outermost first.
    pub fn as_symbol_ref(self) -> Option<&'static [Ident]> {
        if let Handle::Symbol(name) = self.handle() {
            return Some(name.as_path());
        }
        match self.interned_kind()? {
            AttributeKind::SymbolRef(names) => Some(names),
            _ => None,
        }
    }

    /// The elements of a `dense<...>` of numbers. They are shared, not copied.
    pub fn as_dense(self) -> Option<DenseElements> {
        crate::require(self.is_counted())?;
        match &*self.kind() {
            AttributeKind::Dense(dense) => Some(dense.clone()),
            _ => None,
        }
    }

    /// The place that a `loc(...)` names.
    pub fn as_location(self) -> Option<LocationKind> {
        match &*self.kind() {
            AttributeKind::Location(location) => Some(location.clone()),
            _ => None,
        }
    }

    /// Whether it is a `loc(...)`.
    pub fn is_location(self) -> bool {
        matches!(*self.kind(), AttributeKind::Location(_))
    }
}

macro_rules! borrowed_kinds {
    ($($(#[$doc:meta])* $accessor:ident: $variant:ident -> $payload:ty;)*) => {
        impl Attribute {$(
            $(#[$doc])*
            #[inline]
            pub fn $accessor(self) -> Option<&'static $payload> {
                let copy = |kind: &AttributeKind| match kind {
                    AttributeKind::$variant(payload) => Some(AttributeKind::$variant(payload.clone())),
                    _ => None,
                };
                match self.lasting_kind(copy)? {
                    AttributeKind::$variant(payload) => Some(payload),
                    _ => None,
                }
            }
        )*}
    };
}

borrowed_kinds! {
    /// The elements of an array.
    as_array: Array -> [Attribute];
    /// The entries of a dictionary, sorted by name.
    as_dictionary: Dictionary -> [NamedAttribute];
    /// The map of an `affine_map`.
    as_affine_map: AffineMap -> AffineMap;
    /// The set of an `affine_set`.
    as_integer_set: IntegerSet -> IntegerSet;
    /// The strides and offset of a `strided` layout.
    as_strided: Strided -> StridedLayout;
    /// The elements of an `array<...>`.
    as_dense_array: DenseArray -> DenseArray;
}

macro_rules! from_payload {
    ($($variant:ident($payload:ty))*) => {$(
        impl From<$payload> for Attribute {
            fn from(payload: $payload) -> Self {
                Self::new(AttributeKind::$variant(payload))
            }
        }
    )*};
}

from_payload! {
    Float(Float) Type(Type) AffineMap(AffineMap) IntegerSet(IntegerSet) Strided(StridedLayout)
    DenseArray(DenseArray) Dense(DenseElements) DenseStrings(DenseStrings) Sparse(SparseElements)
    Location(LocationKind)
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Printer::standalone(|printer| printer.attribute(*self)))
    }
}

impl fmt::Debug for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
