//! What types and attributes share: each is a base and its parameters, they nest inside each other,
//! and dialects add their own.

mod base;
mod builtin;
mod children;
#[doc(hidden)]
pub(crate) mod format;
mod loaded;
mod parameter;
mod recursive;
mod resource;
mod value;

use std::fmt;

pub use base::{DeclaredEntity, EntityBase, EntityInfo, Origin, ParameterField, Sort};
pub use loaded::LoadedFormat;
pub use parameter::{Children, Parameter};
pub use resource::ResourceOf;
pub use value::{DialectValue, EntityValue};

use crate::{Attribute, AttributeKind, Type};

/// A type or an attribute.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Entity {
    /// A type.
    Type(Type),
    /// An attribute.
    Attribute(Attribute),
}

impl Entity {
    /// The type that this is, or that this attribute holds.
    pub fn as_type(self) -> Option<Type> {
        match self {
            Self::Type(ty) => Some(ty),
            Self::Attribute(attribute) => attribute.as_type(),
        }
    }

    /// The attribute that this is, or that holds this type.
    pub fn to_attribute(self) -> Attribute {
        match self {
            Self::Type(ty) => ty.into(),
            Self::Attribute(attribute) => attribute,
        }
    }

    /// The same, with a type taken out of the attribute that holds it.
    pub fn unwrapped(self) -> Self {
        self.as_type().map_or(self, Self::Type)
    }

    /// The family that it belongs to.
    pub fn base(self) -> EntityBase {
        match self {
            Self::Type(ty) => ty.base(),
            Self::Attribute(attribute) => attribute.base(),
        }
    }

    /// What tells it from the others of its [base](Self::base).
    pub fn parameters(self) -> Vec<Attribute> {
        match self {
            Self::Type(ty) => ty.parameters(),
            Self::Attribute(attribute) => attribute.parameters(),
        }
    }

    /// See [`Attribute::keep`]. Types are never freed.
    pub(crate) fn keep(self) {
        if let Self::Attribute(attribute) = self {
            attribute.keep();
        }
    }

    pub(crate) fn extent(self) -> Extent {
        match self {
            Self::Type(ty) => ty.extent(),
            Self::Attribute(attribute) => attribute.extent(),
        }
    }

    /// How many levels it has. Recursing through more than [`MAX_NESTING`](crate::MAX_NESTING) may
    /// overflow the stack.
    pub fn depth(self) -> usize {
        self.extent().depth.into()
    }

    /// See [`EntityValue::shared_size`].
    pub(crate) fn shared_size(self) -> Option<u32> {
        match self {
            Self::Attribute(it) if let Some(AttributeKind::Dialect(value)) = it.interned_kind() => {
                value.0.shared_size()
            }
            _ => None,
        }
    }

    /// Visits the direct children, in the order in which they are printed.
    pub fn for_each_child(self, visit: &mut dyn FnMut(Entity)) {
        match self {
            Self::Type(ty) => ty.kind().for_each_child(visit),
            Self::Attribute(attribute) => attribute.for_each_child(visit),
        }
    }
}

impl From<Type> for Entity {
    fn from(ty: Type) -> Self {
        Self::Type(ty)
    }
}

impl From<Attribute> for Entity {
    fn from(attribute: Attribute) -> Self {
        Self::Attribute(attribute)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(ty) => ty.fmt(f),
            Self::Attribute(attribute) => attribute.fmt(f),
        }
    }
}

/// Facts about the whole tree below an entity, computed once when it is interned.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Nodes when every alias is expanded.
    pub size: u32,
    pub depth: u16,
    /// Whether its text depends on the rest of the module: through an alias, a resource or the
    /// number of a distinct attribute.
    pub is_contextual: bool,
}

impl Extent {
    pub fn new(is_contextual: bool, for_each_child: impl FnOnce(&mut dyn FnMut(Entity))) -> Self {
        let mut extent = Self {
            size: 1,
            depth: 1,
            is_contextual,
        };
        for_each_child(&mut |child| {
            let child = child.extent();
            extent.size = extent.size.saturating_add(child.size);
            extent.depth = extent.depth.max(child.depth.saturating_add(1));
            extent.is_contextual |= child.is_contextual;
        });
        extent
    }
}
