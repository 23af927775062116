//! Where each attribute is stored, and for how long.
//!
//! | Attribute | Place |
//! |---|---|
//! | A small integer, a short string, a reference of one name | Its handle |
//! | Any other number or string, a list of numbers, a location, and what has one of those inside | The [`counted`] table |
//! | The rest, of which programs share a vocabulary: maps, enumerations, a dialect's own | An interner, for good |

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use super::counted::{self, Entry};
use super::handle::Handle;
use super::recent::{self, Scalar};
use crate::entity::{Entity, Extent};
use crate::intern::Interner;
use crate::{Attribute, AttributeKind, Ident, Int, LocationKind, Type};

static INTERNED: LazyLock<Interner<(AttributeKind, Extent)>> = LazyLock::new(Interner::new);

/// A string of up to this many bytes is stored as a name.
const LONGEST_NAME: usize = 128;

/// An `array<...>` of up to this many bytes is a list of sizes or positions, not data.
const LONGEST_INTERNED_ARRAY: usize = 256;

/// What an [`struct@Attribute`] stands for. It dereferences to that: `match &*attribute.kind()`.
pub struct KindRef(Place);

enum Place {
    Interned(&'static AttributeKind),
    Counted(Arc<Entry>),
    Unpacked(AttributeKind),
}

impl Deref for KindRef {
    type Target = AttributeKind;

    #[inline]
    fn deref(&self) -> &AttributeKind {
        match &self.0 {
            Place::Interned(kind) => kind,
            Place::Counted(entry) => &entry.kind,
            Place::Unpacked(kind) => kind,
        }
    }
}

impl fmt::Debug for KindRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// The handle that is all of `kind`, if there is one.
#[inline]
fn packed(kind: &AttributeKind) -> Option<Handle> {
    match kind {
        AttributeKind::Integer(value, ty) => Handle::of_integer(value.to_i64()?, *ty),
        AttributeKind::String(bytes, None) if bytes.len() <= LONGEST_NAME => {
            Some(Handle::String(str::from_utf8(bytes).ok()?.into()))
        }
        AttributeKind::SymbolRef(names) if let [name] = names[..] => Some(Handle::Symbol(name)),
        _ => None,
    }
}

fn is_counted(kind: &AttributeKind) -> bool {
    use AttributeKind::*;
    match kind {
        Integer(value, _) => value.signed_bits() > 8,
        Float(value) => !value.is_zero() && !value.is_one(),
        Location(location) => *location != LocationKind::Unknown,
        DenseArray(array) => array.stored_bytes() > LONGEST_INTERNED_ARRAY,
        Array(elements) => elements.iter().any(|element| element.is_counted()),
        Dictionary(entries) => entries.iter().any(|(_, value)| value.is_counted()),
        String(..) | Dense(_) | DenseStrings(_) | Sparse(_) | DenseResource(..) | Distinct(_)
        | Opaque(..) => true,
        Unit | Type(_) | SymbolRef(_) | AffineMap(_) | IntegerSet(_) | Strided(_) | Enum(_)
        | Dialect(_) => false,
    }
}

impl Attribute {
    /// The one handle of `kind`.
    pub fn new(mut kind: AttributeKind) -> Self {
        if let Some(handle) = packed(&kind) {
            return handle.into();
        }
        if let AttributeKind::Dictionary(entries) = &mut kind {
            entries.sort_by_key(|(name, _)| name.as_str());
        }
        if is_counted(&kind) {
            return counted::intern(kind);
        }

        let create = |kind: AttributeKind, _| {
            kind.for_each_child(&mut Entity::keep);
            let extent = kind.extent();
            (kind, extent)
        };
        Handle::Interned(INTERNED.intern(kind, |(stored, _), kind| stored == kind, create)).into()
    }

    /// What the handle stands for.
    #[inline]
    pub fn kind(self) -> KindRef {
        KindRef(match self.handle() {
            Handle::Interned(number) => Place::Interned(&INTERNED.get(number).0),
            Handle::Counted(number) => match recent::get(number) {
                Some(Scalar::Integer(value, ty)) => unpacked_integer(value, ty),
                Some(Scalar::Float(value)) => Place::Unpacked(AttributeKind::Float(value)),
                None => Place::Counted(counted::entry(number)),
            },
            Handle::String(name) => {
                Place::Unpacked(AttributeKind::String(name.as_str().into(), None))
            }
            Handle::Symbol(name) => Place::Unpacked(AttributeKind::SymbolRef(vec![name])),
            Handle::Integer(value, ty) => unpacked_integer(value, ty),
        })
    }

    /// The value and the type of an integer, where those are at hand. It is a shortcut past
    /// [`kind`](Self::kind), and `None` says nothing.
    #[inline]
    pub(crate) fn integer_at_hand(self) -> Option<(i64, Type)> {
        match self.handle() {
            Handle::Integer(value, ty) => Some((value, ty)),
            Handle::Counted(number)
                if let Some(Scalar::Integer(value, ty)) = recent::get(number) =>
            {
                Some((value, ty))
            }
            _ => None,
        }
    }

    /// What the handle stands for, if that is of a kind that is never freed.
    #[inline]
    pub(crate) fn interned_kind(self) -> Option<&'static AttributeKind> {
        match self.handle() {
            Handle::Interned(number) => Some(&INTERNED.get(number).0),
            _ => None,
        }
    }

    /// What the handle stands for, if it is interned or `copy` makes a copy of it. Equal copies are
    /// one, and are never freed. The attributes inside them may be.
    #[inline]
    pub(super) fn lasting_kind(
        self,
        copy: fn(&AttributeKind) -> Option<AttributeKind>,
    ) -> Option<&'static AttributeKind> {
        match self.handle() {
            Handle::Counted(number) => counted::entry(number).lasting_copy(copy),
            _ => self.interned_kind(),
        }
    }

    #[inline]
    pub(crate) fn extent(self) -> Extent {
        let leaf = |size: usize, depth| Extent {
            size: size.try_into().unwrap_or(u32::MAX),
            depth,
            is_contextual: false,
        };
        match self.handle() {
            Handle::Interned(number) => INTERNED.get(number).1,
            Handle::String(name) | Handle::Symbol(name) => leaf(1 + name.as_str().len() / 16, 1),
            Handle::Counted(number) if self.integer_at_hand().is_none() => counted::extent(number),
            Handle::Counted(_) | Handle::Integer(..) => leaf(2, 2),
        }
    }

    /// Visits the types and attributes that are directly inside.
    #[inline]
    pub(crate) fn for_each_child(self, visit: &mut dyn FnMut(Entity)) {
        match self.handle() {
            Handle::String(_) | Handle::Symbol(_) => {}
            Handle::Integer(_, ty) => visit(ty.into()),
            _ => self.kind().for_each_child(visit),
        }
    }

    /// The name that a string is, if it is short enough to be stored as one.
    #[inline]
    pub(crate) fn as_name(self) -> Option<Ident> {
        match self.handle() {
            Handle::String(name) => Some(name),
            _ => None,
        }
    }
}

#[inline]
fn unpacked_integer(value: i64, ty: Type) -> Place {
    Place::Unpacked(AttributeKind::Integer(unpacked_int(value, ty), ty))
}

#[inline]
pub(super) fn unpacked_int(value: i64, ty: Type) -> Int {
    let width = match ty {
        Type::I1 => 1,
        Type::I8 => 8,
        Type::I16 => 16,
        Type::I32 => 32,
        _ => 64,
    };
    Int::new(width, value)
}
