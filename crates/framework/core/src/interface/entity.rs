//! The interfaces that are part of what a type or attribute is. They are asked where there is no
//! context, so they must be listed in `implements(...)`, and cannot be attached.

use std::any::TypeId;

use super::implementation::{EntityReader, Interface, index_of};
use super::table::search;
use crate::{Entity, EntityBase, Type, interface};

/// A type or attribute that is printed once, above the module, and by a short name elsewhere.
#[interface]
pub trait Alias {
    /// The name, without `!` or `#`, or `None` to print it in place. A number is added to tell apart
    /// those that get the same name, and `_` stands for a character that a name cannot have.
    fn alias(&self) -> Option<String>;
}

/// An attribute that denotes a value of some type. That is printed after it, as in `#my.one : i32`.
#[interface]
pub trait Typed {
    /// What [`Attribute::ty`](crate::Attribute::ty) gives.
    fn ty(&self) -> Type;
}

/// A type that a vector can hold. Tensors and memrefs hold any type of a dialect.
#[interface]
pub trait VectorElement {}

/// A named type that may occur inside itself, such as the node of a list.
///
/// The inner occurrence is a *reference*: the same type with its name, but without its body. So the
/// type is a finite tree like any other. [`Type::unfold`] follows a reference.
#[interface]
pub trait Recursive {
    /// This type without its body. That of a reference is the reference itself.
    fn reference(&self) -> Type;
}

/// Whether `I` is one of the interfaces above.
pub(crate) fn must_be_declared<I: Interface + ?Sized>() -> bool {
    let all = [
        TypeId::of::<dyn Alias>(),
        TypeId::of::<dyn VectorElement>(),
        TypeId::of::<dyn Recursive>(),
    ];
    all.contains(&TypeId::of::<I>())
}

impl EntityBase {
    /// Whether its declaration lists the interface `I`.
    #[inline]
    pub(crate) fn declares<I: Interface + ?Sized>(self) -> bool {
        !self.0.interfaces.is_empty() && search(self.0.interfaces, index_of::<I>()).is_some()
    }
}

impl Entity {
    /// This, seen through an interface that its declaration lists.
    pub(crate) fn declared<I: Interface + ?Sized>(self) -> Option<&'static I> {
        let implementation = search(self.base().0.interfaces, index_of::<I>())?;
        implementation.reader::<EntityReader<I>>()?.0(self)
    }
}
