//! Attributes that are equal only to themselves: distinct attributes, and handles of resources.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::{Attribute, AttributeKind, Blob, Ident};

/// `distinct[0]<42>`. The number is given when it is printed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Distinct {
    /// Depends on thread timing, so it is never shown.
    identity: u64,
    referenced: Attribute,
}

impl Distinct {
    /// The attribute in the angle brackets; `unit` if they are empty.
    pub fn referenced(&self) -> Attribute {
        self.referenced
    }

    /// The same identity around another attribute.
    pub(crate) fn referring_to(self, referenced: Attribute) -> Self {
        Self { referenced, ..self }
    }

    pub(crate) fn is_bare(&self) -> bool {
        matches!(&*self.referenced.kind(), AttributeKind::Unit)
    }
}

impl Attribute {
    /// A new attribute that refers to `referenced` and differs from every other.
    pub fn distinct(referenced: Attribute) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self::new(AttributeKind::Distinct(Distinct {
            identity: NEXT.fetch_add(1, Ordering::Relaxed),
            referenced,
        }))
    }
}

/// The data that a `dense_resource<name>` refers to. Files do not share resources, whatever their
/// names.
#[derive(Clone)]
pub struct Resource(Arc<Slot>);

struct Slot {
    dialect: Ident,
    name: Ident,
    /// The alignment and the bytes. They come at the end of a file, after their uses.
    blob: OnceLock<(u32, Blob)>,
}

impl Resource {
    pub(crate) fn declare(dialect: Ident, name: Ident) -> Self {
        Self(Arc::new(Slot {
            dialect,
            name,
            blob: OnceLock::new(),
        }))
    }

    /// Gives the resource its data. False if it already has other data.
    #[doc(hidden)]
    pub fn define(&self, alignment: u32, bytes: Blob) -> bool {
        self.0
            .blob
            .set((alignment, bytes))
            .err()
            .is_none_or(|refused| self.0.blob.get() == Some(&refused))
    }

    /// The dialect in whose section of a file it is.
    pub fn dialect(&self) -> Ident {
        self.0.dialect
    }

    /// The name in the file that it came from.
    pub fn name(&self) -> Ident {
        self.0.name
    }

    /// The alignment and the bytes, unless the file left them out.
    pub fn blob(&self) -> Option<(u32, &Blob)> {
        self.0
            .blob
            .get()
            .map(|(alignment, bytes)| (*alignment, bytes))
    }
}

impl PartialEq for Resource {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Resource {}

impl Hash for Resource {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Resource").field(&self.name()).finish()
    }
}
