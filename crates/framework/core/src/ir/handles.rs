//! Handles to the parts of a body, and side tables keyed by them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// Which body a handle belongs to. Only debug builds pay for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Tag(#[cfg(debug_assertions)] u32);

impl Tag {
    pub fn fresh() -> Self {
        #[cfg(debug_assertions)]
        static NEXT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        Self(
            #[cfg(debug_assertions)]
            NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
        )
    }
}

/// An [`Op`], [`Value`], [`Block`] or [`Region`].
pub trait Handle: Copy {
    /// A small number that no other live handle of this type in the same body has.
    /// It may be given out again once this one is erased.
    fn index(self) -> usize;
}

/// A slot of an arena, and which of the entries that have been there is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub number: NonZeroU32,
    pub version: u32,
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(u64::from(self.version) << 32 | u64::from(self.number.get()));
    }
}

pub(super) trait Tagged: Handle {
    fn new(key: Key, tag: Tag) -> Self;
    fn key(self) -> Key;
    fn tag(self) -> Tag;

    #[inline]
    fn slot(self) -> Slot<Self> {
        Slot::new(self.key().number)
    }
}

/// A handle without its version, and so half its size. The parts of a body point at each other with
/// these, since an edit leaves no such link to what it erases.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot<H> {
    pub number: NonZeroU32,
    handle: PhantomData<H>,
}

impl<H> Slot<H> {
    #[inline]
    pub const fn new(number: NonZeroU32) -> Self {
        Self {
            number,
            handle: PhantomData,
        }
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(Key, Tag);

        impl Handle for $name {
            #[inline]
            fn index(self) -> usize {
                self.0.number.get() as usize
            }
        }

        impl Tagged for $name {
            #[inline]
            fn new(key: Key, tag: Tag) -> Self {
                Self(key, tag)
            }

            #[inline]
            fn key(self) -> Key {
                self.0
            }

            #[inline]
            fn tag(self) -> Tag {
                self.1
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}v{})", stringify!($name), self.0.number, self.0.version)
            }
        }
    )*};
}

handles! {
    /// An operation.
    Op
    /// A result of an op, or an argument of a block.
    Value
    /// A list of ops, with arguments.
    Block
    /// A list of blocks that belongs to an op.
    Region
}

/// A [`Table`] gets this many entries at a time.
const GROWTH: usize = 64;

/// A value for every handle of one body, all `T::default()` at first. Faster than a hash map.
///
/// It goes by [`Handle::index`], so a new op may inherit the entry of an erased one.
#[derive(Clone)]
pub struct Table<H, T> {
    entries: Vec<T>,
    default: T,
    handle: PhantomData<H>,
}

impl<H, T: Default> Default for Table<H, T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            default: T::default(),
            handle: PhantomData,
        }
    }
}

impl<H, T: Default> Table<H, T> {
    /// One that need not move while it gets entries for indices below `limit`.
    pub(super) fn with_room(limit: usize) -> Self {
        Self {
            entries: Vec::with_capacity(limit.next_multiple_of(GROWTH)),
            ..Self::default()
        }
    }

    /// The capacity doubles, but only what `index` needs of it is touched.
    #[cold]
    fn grow(&mut self, index: usize) {
        let length = (index + 1).next_multiple_of(GROWTH);
        self.entries.resize_with(length, T::default);
    }
}

impl<H: Handle, T> Index<H> for Table<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        self.entries.get(handle.index()).unwrap_or(&self.default)
    }
}

impl<H: Handle, T: Default> IndexMut<H> for Table<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        let index = handle.index();
        if index >= self.entries.len() {
            self.grow(index);
        }
        &mut self.entries[index]
    }
}
