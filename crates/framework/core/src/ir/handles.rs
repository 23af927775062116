//! Handles to the parts of a body, and side tables keyed by them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use slotmap::{DefaultKey, Key, SlotMap};

use super::pool::is_worth_trimming;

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

pub(super) trait Tagged: Copy {
    fn new(key: DefaultKey, tag: Tag) -> Self;
    /// `None` if it belongs to another body.
    fn key(self, tag: Tag) -> Option<DefaultKey>;
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(DefaultKey, Tag);

        impl Handle for $name {
            #[inline]
            fn index(self) -> usize {
                self.0.data().as_ffi() as u32 as usize
            }
        }

        impl Tagged for $name {
            fn new(key: DefaultKey, tag: Tag) -> Self {
                Self(key, tag)
            }

            #[inline]
            fn key(self, tag: Tag) -> Option<DefaultKey> {
                (self.1 == tag).then_some(self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({:?})", stringify!($name), self.0.data())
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

#[derive(Clone)]
pub(super) struct Arena<H, T> {
    slots: SlotMap<DefaultKey, T>,
    /// How many slots there are, counting those of erased entries.
    used: usize,
    tag: Tag,
    handle: PhantomData<H>,
}

impl<H: Tagged, T> Arena<H, T> {
    pub fn new(tag: Tag, capacity: usize) -> Self {
        Self {
            slots: SlotMap::with_capacity(capacity),
            used: 0,
            tag,
            handle: PhantomData,
        }
    }

    #[inline]
    pub fn insert(&mut self, data: T) -> H {
        self.used = self.used.max(self.slots.len() + 1);
        H::new(self.slots.insert(data), self.tag)
    }

    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
    }

    pub fn has_spare_room(&self) -> bool {
        is_worth_trimming::<T>(self.used, self.slots.capacity())
    }

    /// Frees the spare capacity. Handles stay valid.
    pub fn trim(&mut self)
    where
        T: Clone,
    {
        if self.has_spare_room() {
            self.slots = self.slots.clone();
        }
    }

    #[inline]
    pub fn remove(&mut self, handle: H) -> Option<T> {
        self.slots.remove(handle.key(self.tag)?)
    }

    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        self.slots.get(handle.key(self.tag)?)
    }

    #[inline]
    pub fn get_mut(&mut self, handle: H) -> Option<&mut T> {
        self.slots.get_mut(handle.key(self.tag)?)
    }

    /// Whether `handle` is known to be of another body, which only a debug build can tell.
    pub fn is_foreign(&self, handle: H) -> bool {
        handle.key(self.tag).is_none()
    }

    pub fn null(&self) -> H {
        H::new(DefaultKey::null(), self.tag)
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        self.slots
            .iter()
            .map(|(key, data)| (H::new(key, self.tag), data))
    }
}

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
            self.entries
                .resize_with((index + 1).next_power_of_two().max(64), T::default);
        }
        &mut self.entries[index]
    }
}
