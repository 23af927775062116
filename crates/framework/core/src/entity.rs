//! What types and attributes share: they nest inside each other, and dialects add their own.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::{Attribute, Parser, Printer, Result, Type};

/// A type or an attribute.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Entity {
    Type(Type),
    Attribute(Attribute),
}

impl Entity {
    pub(crate) fn extent(self) -> Extent {
        match self {
            Self::Type(ty) => ty.extent(),
            Self::Attribute(attribute) => attribute.extent(),
        }
    }

    /// Visits the direct children, in the order in which they are printed.
    pub(crate) fn for_each_child(self, visit: &mut dyn FnMut(Entity)) {
        match self {
            Self::Type(ty) => ty.kind().for_each_child(visit),
            Self::Attribute(attribute) => attribute.kind().for_each_child(visit),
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

/// The static description of a dialect's type (`T` is [`Type`]) or attribute.
#[doc(hidden)]
pub struct EntityInfo<T> {
    /// The full name, such as `poly.poly`.
    pub name: &'static str,
    pub docs: &'static str,
    /// As it was declared.
    pub format: &'static str,
    /// The name and the Rust type of each field.
    pub parameters: &'static [(&'static str, &'static str)],
    /// The spellings of an enum's cases.
    pub cases: &'static [&'static str],
    /// Reads what follows the name.
    pub parse: fn(&mut Parser) -> Result<T>,
}

/// The value of a dialect's type or attribute.
#[doc(hidden)]
pub trait EntityValue: Any + Send + Sync {
    fn name(&self) -> &'static str;
    /// Writes what follows the name.
    fn print(&self, printer: &mut Printer);
    fn for_each_child(&self, visit: &mut dyn FnMut(Entity));
    fn equals(&self, other: &dyn Any) -> bool;
    fn hash_fields(&self, state: &mut dyn Hasher);
}

/// A type or attribute that a dialect declared. Read it with [`Type::get`] or [`Attribute::get`].
pub struct DialectValue(pub(crate) Box<dyn EntityValue>);

impl DialectValue {
    #[doc(hidden)]
    pub fn new(value: impl EntityValue) -> Self {
        Self(Box::new(value))
    }

    /// The full name, such as `poly.poly`.
    pub fn name(&self) -> &'static str {
        self.0.name()
    }

    pub(crate) fn downcast<T: Any>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl PartialEq for DialectValue {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Eq for DialectValue {}

impl Hash for DialectValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name().hash(state);
        self.0.hash_fields(state);
    }
}

impl fmt::Debug for DialectValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A type or attribute (`T` says which) that a dialect can register.
#[doc(hidden)]
pub trait DeclaredEntity<T> {
    fn info() -> &'static EntityInfo<T>;
}
