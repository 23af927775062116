//! Attributes: interned constants, and the builtin kinds behind them.

mod dense;
mod elements;
mod enums;
mod flags;
mod identity;
mod numbers;
mod symbol_path;

use std::any::Any;
use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

pub use dense::{DenseArray, DenseElements, DenseStrings, SparseElements};
pub use enums::*;
pub use flags::*;
pub use identity::{Distinct, Resource};
pub use symbol_path::SymbolPath;

use crate::entity::{DialectValue, Entity, Extent};
use crate::intern::Interner;
use crate::{
    AffineMap, Float, Ident, Int, IntegerSet, LocationKind, OpaqueText, Printer, StridedLayout,
    Type,
};

static ATTRIBUTES: LazyLock<Interner<(AttributeKind, Extent)>> = LazyLock::new(Interner::new);

/// A constant known at compile time. Equal attributes have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attribute(pub(crate) NonZeroU32);

/// An entry of a dictionary.
pub type NamedAttribute = (Ident, Attribute);

/// What an [`Attribute`] stands for.
#[derive(PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum AttributeKind {
    /// `unit`.
    Unit,
    /// `42 : i32` or `true`. The value has the type's width.
    Integer(Int, Type),
    /// `1.5 : f32`.
    Float(Float),
    /// `"text"`, which need not be UTF-8, with an optional type.
    String(Vec<u8>, Option<Type>),
    /// A type.
    Type(Type),
    /// `[1, "two"]`.
    Array(Vec<Attribute>),
    /// `{a = 1, b}`. Interning sorts it by name; names must differ.
    Dictionary(Vec<NamedAttribute>),
    /// `@outer::@inner`: at least one name.
    SymbolRef(Vec<Ident>),
    /// `affine_map<(d0) -> (d0 + 1)>`.
    AffineMap(AffineMap),
    /// `affine_set<(d0) : (d0 >= 0)>`.
    IntegerSet(IntegerSet),
    /// `strided<[4, 1]>`.
    Strided(StridedLayout),
    /// `array<i32: 1, 2>`.
    DenseArray(DenseArray),
    /// `dense<[1, 2]> : vector<2xi32>`.
    Dense(DenseElements),
    /// `dense<["a", "b"]> : tensor<2x!my.string>`.
    DenseStrings(DenseStrings),
    /// `sparse<[[0, 1]], [5]> : tensor<2x2xi32>`.
    Sparse(SparseElements),
    /// `dense_resource<name> : tensor<2xi32>`.
    DenseResource(Resource, Type),
    /// `distinct[0]<42>`.
    Distinct(Distinct),
    /// `loc("file":1:2)`.
    Location(LocationKind),
    /// An attribute of an unregistered dialect: that dialect, the text that it would read, and a
    /// type.
    Opaque(Ident, OpaqueText, Option<Type>),
    /// A case of a dialect's enumeration, or a set of its flags.
    Enum(EnumValue),
    /// An attribute that a registered dialect declared.
    Dialect(DialectValue),
}

impl AttributeKind {
    pub(crate) fn for_each_child(&self, visit: &mut dyn FnMut(Entity)) {
        match self {
            Self::Integer(_, ty) | Self::Type(ty) => visit((*ty).into()),
            Self::String(_, Some(ty)) => visit((*ty).into()),
            Self::Opaque(_, text, ty) => {
                text.for_each_child(visit);
                ty.iter().for_each(|&ty| visit(ty.into()));
            }
            Self::Array(elements) => elements.iter().for_each(|&element| visit(element.into())),
            Self::Dictionary(entries) => entries.iter().for_each(|&(_, value)| visit(value.into())),
            Self::Dense(dense) => visit(dense.ty().into()),
            Self::DenseStrings(dense) => visit(dense.ty().into()),
            Self::Sparse(sparse) => visit(sparse.ty().into()),
            Self::DenseResource(_, ty) => visit((*ty).into()),
            Self::Distinct(distinct) => visit(distinct.referenced().into()),
            Self::Location(location) => location.for_each_child(visit),
            Self::Dialect(value) => value.0.for_each_child(visit),
            _ => {}
        }
    }

    fn is_contextual(&self) -> bool {
        matches!(
            self,
            Self::AffineMap(_)
                | Self::IntegerSet(_)
                | Self::Location(_)
                | Self::Distinct(_)
                | Self::DenseResource(..)
        )
    }

    /// How many nodes its own text is worth, without that of its children: about one for 16 bytes.
    fn own_size(&self) -> usize {
        let length = |name: &Ident| name.as_str().len();
        let bytes = match self {
            Self::Integer(value, _) => value.signed_bits().min(1 << 20) as usize / 8,
            Self::String(bytes, _) => bytes.len(),
            Self::Opaque(dialect, opaque, _) => length(dialect) + opaque.text.len(),
            Self::Dictionary(entries) => entries.iter().map(|(name, _)| length(name)).sum(),
            Self::SymbolRef(names) => names.iter().map(|name| length(name) + 3).sum(),
            Self::AffineMap(map) => {
                map.results().iter().map(|expr| expr.size()).sum::<usize>()
                    + map.num_inputs() as usize
            }
            Self::IntegerSet(set) => {
                set.constraints()
                    .iter()
                    .map(|constraint| constraint.expr.size())
                    .sum::<usize>()
                    + set.num_inputs() as usize
            }
            Self::Strided(layout) => 3 * layout.strides.len(),
            Self::DenseArray(array) => array.stored_bytes(),
            Self::Dense(dense) => dense.bytes().len(),
            Self::DenseStrings(dense) => dense.stored().iter().map(|string| string.len() + 4).sum(),
            Self::Sparse(sparse) => {
                sparse.indices().bytes().len() + 16 * sparse.values().extent().size as usize
            }
            Self::DenseResource(resource, _) => length(&resource.name()),
            Self::Location(LocationKind::File { file: name, .. } | LocationKind::Name(name, _)) => {
                length(name)
            }
            _ => 0,
        };
        bytes / 16
    }
}

impl Attribute {
    /// The one handle of `kind`.
    pub fn new(mut kind: AttributeKind) -> Self {
        if let AttributeKind::Dictionary(entries) = &mut kind {
            entries.sort_by_key(|(name, _)| name.as_str());
        }
        let create = |kind: AttributeKind| {
            let mut extent = match &kind {
                AttributeKind::Dialect(value) => value.1,
                _ => Extent::new(kind.is_contextual(), |visit| kind.for_each_child(visit)),
            };
            extent.size = extent
                .size
                .saturating_add(kind.own_size().try_into().unwrap_or(u32::MAX));
            (kind, extent)
        };
        Self(ATTRIBUTES.intern(kind, |(stored, _), kind| stored == kind, create))
    }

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
        Self::new(AttributeKind::SymbolRef(vec![name.into()]))
    }

    /// What the handle stands for.
    #[inline]
    pub fn kind(self) -> &'static AttributeKind {
        &ATTRIBUTES.get(self.0).0
    }

    #[inline]
    pub(crate) fn extent(self) -> Extent {
        ATTRIBUTES.get(self.0).1
    }

    /// Its size when written out: one for each type and attribute in it, and for about 16 bytes of
    /// their data.
    pub fn parts(self) -> usize {
        self.extent().size as usize
    }

    /// The fields of an attribute that a dialect declared as `T`.
    pub fn get<T: Any>(self) -> Option<&'static T> {
        if let AttributeKind::Dialect(value) = self.kind() {
            value.downcast()
        } else {
            None
        }
    }

    /// The type of the value that the attribute denotes, if it has one.
    pub fn ty(self) -> Option<Type> {
        match self.kind() {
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

    /// The bytes of a string.
    pub fn as_bytes(self) -> Option<&'static [u8]> {
        if let AttributeKind::String(bytes, _) = self.kind() {
            Some(bytes)
        } else {
            None
        }
    }

    /// The text of a string that is UTF-8.
    pub fn as_str(self) -> Option<&'static str> {
        str::from_utf8(self.as_bytes()?).ok()
    }

    /// The type that a type attribute holds.
    pub fn as_type(self) -> Option<Type> {
        if let AttributeKind::Type(ty) = self.kind() {
            Some(*ty)
        } else {
            None
        }
    }
}

macro_rules! borrowed_kinds {
    ($($(#[$doc:meta])* $accessor:ident: $variant:ident -> $payload:ty;)*) => {
        impl Attribute {$(
            $(#[$doc])*
            pub fn $accessor(self) -> Option<&'static $payload> {
                if let AttributeKind::$variant(payload) = self.kind() { Some(payload) } else { None }
            }
        )*}
    };
}

borrowed_kinds! {
    /// The elements of an array.
    as_array: Array -> [Attribute];
    /// The entries of a dictionary, sorted by name.
    as_dictionary: Dictionary -> [NamedAttribute];
    /// The names of a symbol reference, outermost first.
    as_symbol_ref: SymbolRef -> [Ident];
    /// The map of an `affine_map`.
    as_affine_map: AffineMap -> AffineMap;
    /// The set of an `affine_set`.
    as_integer_set: IntegerSet -> IntegerSet;
    /// The strides and offset of a `strided` layout.
    as_strided: Strided -> StridedLayout;
    /// The elements of an `array<...>`.
    as_dense_array: DenseArray -> DenseArray;
    /// The elements of a `dense<...>` of numbers.
    as_dense: Dense -> DenseElements;
    /// The place that a `loc(...)` names.
    as_location: Location -> LocationKind;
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
