//! The builtin kinds of attributes.

use super::elements::packed_size;
use crate::entity::{DialectValue, Entity, Extent};
use crate::{
    AffineMap, Attribute, DenseArray, DenseElements, DenseStrings, Distinct, EnumValue, Float,
    Ident, Int, IntegerSet, LocationKind, NamedAttribute, OpaqueText, Resource, SparseElements,
    StridedLayout, Type,
};

/// What an [`struct@Attribute`] stands for.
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
    /// The entries of a dictionary. Unlike [`Attribute::as_dictionary`], it leaves no copy behind.
    pub fn entries(&self) -> Option<&[NamedAttribute]> {
        match self {
            Self::Dictionary(entries) => Some(entries),
            _ => None,
        }
    }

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

    pub(super) fn extent(&self) -> Extent {
        let mut extent = match self {
            Self::Dialect(value) => value.1,
            _ => Extent::new(self.is_contextual(), |visit| self.for_each_child(visit)),
        };
        let own_size = (self.own_bytes() / 16).try_into().unwrap_or(u32::MAX);
        extent.size = extent.size.saturating_add(own_size);
        extent
    }

    /// About how much memory it takes, without its children.
    pub(super) fn stored_bytes(&self) -> usize {
        match self {
            // The data comes later in the file.
            Self::DenseResource(_, ty) => packed_size(*ty).unwrap_or(0).min(u32::MAX as usize),
            Self::Array(elements) => size_of_val(&elements[..]),
            _ => self.own_bytes(),
        }
    }

    /// About how long its own text is, without that of its children.
    fn own_bytes(&self) -> usize {
        let length = |name: &Ident| name.as_str().len();
        match self {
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
        }
    }
}
