//! The values of the types and attributes that dialects add.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Children, Entity, EntityBase, Extent};
use crate::{Alias, Attribute, Printer};

/// The value of a dialect's type or attribute.
#[doc(hidden)]
pub trait EntityValue: Any + Send + Sync {
    fn base(&self) -> EntityBase;
    fn parameters(&self) -> Vec<Attribute>;
    /// Writes what follows the name.
    fn print(&self, printer: &mut Printer);
    /// The parameters once `children` has mapped what is in them, unless one cannot hold the result.
    fn mapped_parameters(&self, children: &mut Children) -> Option<Vec<Attribute>>;
    fn for_each_child(&self, visit: &mut dyn FnMut(Entity));
    fn equals(&self, other: &dyn Any) -> bool;
    fn hash_fields(&self, state: &mut dyn Hasher);

    /// For a node of a graph that is always written by its alias, such as debug information: its parts
    /// when it is spelt out as a tree, which can be exponentially many. It counts as one part, and
    /// nothing in it is converted or searched for symbols.
    fn shared_size(&self) -> Option<u32> {
        None
    }
}

/// A type or attribute that a dialect declared. Read it with [`Type::get`](crate::Type::get) or
/// [`Attribute::get`], or by its parameters.
pub struct DialectValue(
    pub(crate) Box<dyn EntityValue>,
    /// Found before the value is interned, since visiting its children may intern others.
    pub(crate) Extent,
);

impl DialectValue {
    #[doc(hidden)]
    pub fn new(value: impl EntityValue) -> Self {
        let mut extent = Extent::new(value.base().declares::<dyn Alias>(), |visit| {
            value.for_each_child(visit)
        });
        if value.shared_size().is_some() {
            extent.size = 1;
        }
        Self(Box::new(value), extent)
    }

    /// The full name, such as `poly.poly`.
    pub fn name(&self) -> &'static str {
        self.0.base().name()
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
        self.name().hash(state);
        self.0.hash_fields(state);
    }
}

impl fmt::Debug for DialectValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A value of a dialect that was loaded at run time, and so has no struct.
#[derive(PartialEq)]
pub(super) struct LoadedValue {
    pub base: EntityBase,
    pub parameters: Vec<Attribute>,
}

impl EntityValue for LoadedValue {
    fn base(&self) -> EntityBase {
        self.base
    }

    fn parameters(&self) -> Vec<Attribute> {
        self.parameters.clone()
    }

    fn print(&self, printer: &mut Printer) {
        if let Some(format) = self.base.loaded_format() {
            format.print(printer, &self.parameters);
        } else if !self.parameters.is_empty() {
            let parameters = self.parameters.iter().copied();
            printer.list("<", ">", parameters, Printer::attribute);
        }
    }

    fn mapped_parameters(&self, children: &mut Children) -> Option<Vec<Attribute>> {
        let parameters = self.parameters.iter();
        Some(parameters.map(|&it| children.attribute(it)).collect())
    }

    fn for_each_child(&self, visit: &mut dyn FnMut(Entity)) {
        for &parameter in &self.parameters {
            visit(parameter.into());
        }
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_fields(&self, mut state: &mut dyn Hasher) {
        self.parameters.hash(&mut state);
    }
}
