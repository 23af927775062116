//! The table of the ops, values, blocks or regions of a body.
//!
//! It is a slot map with two differences that save a third of the memory: an entry holds its own
//! version, where it would otherwise have padding, and can be reached by its [`Slot`] alone.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use super::handles::{Key, Slot, Tag, Tagged};
use super::pool::{prefetch, trim};

/// What an arena holds.
pub(super) trait Versioned {
    /// The version that [`Arena::insert`] gave it.
    fn version(&self) -> u32;
}

#[derive(Clone)]
enum Entry<H, T> {
    Live(T),
    Free {
        next_version: u32,
        next_free: Option<Slot<H>>,
    },
}

#[derive(Clone)]
pub(super) struct Arena<H, T> {
    entries: Vec<Entry<H, T>>,
    /// The slot that was freed last, and will be used next.
    first_free: Option<Slot<H>>,
    live: u32,
    tag: Tag,
}

/// Slots are numbered from 1.
#[inline]
fn position<H>(slot: Slot<H>) -> usize {
    slot.number.get() as usize - 1
}

fn slot_at<H>(position: usize) -> Slot<H> {
    let number = u32::try_from(position + 1).ok().and_then(NonZeroU32::new);
    Slot::new(number.expect("a body holds fewer than 2^32 ops, values, blocks and regions"))
}

impl<H: Tagged, T: Versioned> Arena<H, T> {
    /// The bytes that each entry takes.
    #[cfg(test)]
    pub const ENTRY_BYTES: usize = size_of::<Entry<H, T>>();

    pub fn new(tag: Tag, capacity: usize) -> Self {
        Self {
            entries: Vec::with_capacity(capacity),
            first_free: None,
            live: 0,
            tag,
        }
    }

    /// Adds what `make` makes of its version.
    #[inline]
    pub fn insert(&mut self, make: impl FnOnce(u32) -> T) -> H {
        self.live += 1;
        let Some(slot) = self.first_free else {
            let slot = slot_at(self.entries.len());
            self.entries.push(Entry::Live(make(0)));
            return self.with_version(slot, 0);
        };

        let entry = &mut self.entries[position(slot)];
        let Entry::Free {
            next_version,
            next_free,
        } = *entry
        else {
            unreachable!("only free slots are listed")
        };
        *entry = Entry::Live(make(next_version));
        self.first_free = next_free;
        self.with_version(slot, next_version)
    }

    #[inline]
    pub fn remove(&mut self, handle: H) -> Option<T> {
        let free = Entry::Free {
            next_version: self.get(handle)?.version().wrapping_add(1),
            next_free: self.first_free.replace(handle.slot()),
        };
        self.live -= 1;
        match std::mem::replace(&mut self.entries[position(handle.slot())], free) {
            Entry::Live(data) => Some(data),
            Entry::Free { .. } => None,
        }
    }

    pub fn reserve(&mut self, more: usize) {
        self.entries.reserve(more);
    }

    /// Frees the spare capacity. Handles stay valid.
    pub fn trim(&mut self) {
        trim(&mut self.entries);
    }

    pub fn prefetch(&self) {
        prefetch(&self.entries, |entry| {
            usize::from(matches!(entry, Entry::Live(_)))
        });
    }

    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        if self.is_foreign(handle) {
            return None;
        }
        match self.entries.get(position(handle.slot()))? {
            Entry::Live(data) if data.version() == handle.key().version => Some(data),
            _ => None,
        }
    }

    /// The handle of what is in `slot`.
    #[inline]
    pub fn handle(&self, slot: Slot<H>) -> H {
        self.handle_of(slot, &self[slot])
    }

    #[inline]
    fn handle_of(&self, slot: Slot<H>, data: &T) -> H {
        self.with_version(slot, data.version())
    }

    #[inline]
    fn with_version(&self, slot: Slot<H>, version: u32) -> H {
        let number = slot.number;
        H::new(Key { number, version }, self.tag)
    }

    /// Whether `handle` is known to be of another body, which only a debug build can tell.
    #[inline]
    pub fn is_foreign(&self, handle: H) -> bool {
        handle.tag() != self.tag
    }

    /// A handle that never leads to anything.
    pub fn null(&self) -> H {
        self.with_version(Slot::new(NonZeroU32::MAX), u32::MAX)
    }

    pub fn len(&self) -> usize {
        self.live as usize
    }

    /// More than the [`index`](super::Handle::index) of any handle so far.
    pub fn index_limit(&self) -> usize {
        self.entries.len() + 1
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        let entries = self.entries.iter().enumerate();
        entries.filter_map(|(position, entry)| match entry {
            Entry::Live(data) => Some((self.handle_of(slot_at(position), data), data)),
            Entry::Free { .. } => None,
        })
    }
}

const DANGLING: &str = "a part of the body still points at one that is erased";

impl<H, T> Index<Slot<H>> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot<H>) -> &T {
        match &self.entries[position(slot)] {
            Entry::Live(data) => data,
            Entry::Free { .. } => panic!("{DANGLING}"),
        }
    }
}

impl<H, T> IndexMut<Slot<H>> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot<H>) -> &mut T {
        match &mut self.entries[position(slot)] {
            Entry::Live(data) => data,
            Entry::Free { .. } => panic!("{DANGLING}"),
        }
    }
}
