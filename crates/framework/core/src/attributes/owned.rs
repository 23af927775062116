//! Attributes that live longer than the modules that have them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::counted::{self, Entry};
use super::handle::Handle;
use crate::activity::{self, Activity};
use crate::{Attribute, AttributeKind, DenseElements, Float, Type};

/// An [`struct@Attribute`] that is valid for as long as this lives, and can be freed afterwards. It
/// dereferences to that.
pub struct OwnedAttribute {
    attribute: Attribute,
    entry: Option<Arc<Entry>>,
}

impl OwnedAttribute {
    /// What `make` returns. The other attributes that it makes are temporary.
    pub fn new(make: impl FnOnce() -> Attribute) -> Self {
        with_temporary_attributes(|| make().into())
    }

    /// As [`Attribute::integer`].
    pub fn integer(ty: Type, value: i64) -> Self {
        Self::new(|| Attribute::integer(ty, value))
    }

    /// As [`Attribute::index`].
    pub fn index(value: i64) -> Self {
        Self::integer(Type::INDEX, value)
    }

    /// As [`Attribute::float`].
    pub fn float(ty: Type, value: Float) -> Self {
        Self::new(|| Attribute::float(ty, value))
    }

    /// What it stands for, if it is one that can be freed.
    pub(crate) fn counted_kind(&self) -> Option<&AttributeKind> {
        self.entry.as_ref().map(|entry| &entry.kind)
    }

    /// Drops all of `owned`, and then frees what has no other owner.
    pub(crate) fn drop_all(owned: impl Iterator<Item = Self>) {
        activity::working(true, || owned.for_each(drop));
        free_unless_working();
    }
}

/// The end of an activity does it anyway.
fn free_unless_working() {
    if !activity::is_working() {
        counted::free_unused();
    }
}

impl From<Attribute> for OwnedAttribute {
    fn from(attribute: Attribute) -> Self {
        let entry = match attribute.handle() {
            Handle::Counted(number) => Some(counted::acquire(number)),
            _ => None,
        };
        Self { attribute, entry }
    }
}

impl From<DenseElements> for OwnedAttribute {
    fn from(elements: DenseElements) -> Self {
        Self::new(|| elements.into())
    }
}

impl Drop for OwnedAttribute {
    fn drop(&mut self) {
        if let Handle::Counted(number) = self.attribute.handle() {
            counted::release(number);
            free_unless_working();
        }
    }
}

impl Clone for OwnedAttribute {
    fn clone(&self) -> Self {
        self.attribute.into()
    }
}

impl Deref for OwnedAttribute {
    type Target = Attribute;

    fn deref(&self) -> &Attribute {
        &self.attribute
    }
}

impl PartialEq for OwnedAttribute {
    fn eq(&self, other: &Self) -> bool {
        self.attribute == other.attribute
    }
}

impl Eq for OwnedAttribute {}

impl Hash for OwnedAttribute {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.attribute.hash(state);
    }
}

impl fmt::Display for OwnedAttribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.attribute.fmt(f)
    }
}

impl fmt::Debug for OwnedAttribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.attribute.fmt(f)
    }
}

impl Attribute {
    /// Makes it valid until the process ends, as one in a `static` must be.
    pub fn keep(self) -> Self {
        if let Handle::Counted(number) = self.handle() {
            counted::keep(number);
        }
        self
    }
}

/// Runs `work`, such as a front end that builds a module. The attributes that it makes on this
/// thread can be freed afterwards, unless a module or an [`OwnedAttribute`] has them.
///
/// Passes, parsers and all else inside [`Context::run`](crate::Context::run) run like this already.
pub fn with_temporary_attributes<R>(work: impl FnOnce() -> R) -> R {
    if activity::is_working() {
        return work();
    }
    let activity = Activity::start();
    let result = activity::working(true, work);
    drop(activity);
    counted::free_unused();
    crate::source::free_retired();
    result
}

/// Runs `work`, and [keeps](Attribute::keep) each attribute that it makes on this thread. This is
/// for a table that is built once, inside a pass, and outlives it.
pub fn with_kept_attributes<R>(work: impl FnOnce() -> R) -> R {
    activity::working(false, work)
}
