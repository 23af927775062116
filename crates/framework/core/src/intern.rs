//! Process-wide uniquing.
//!
//! Interned values are never freed. In exchange a 4-byte handle can be read without a context and
//! lends out `'static` data. Handle numbers depend on thread timing, so they must never decide the
//! order of output.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

const SHARDS: usize = 16;
const RECENT_SLOTS: usize = 2048;

thread_local! {
    /// Guesses, with half of their hashes, shared by all interners: a guess is compared before it
    /// is believed. It keeps threads off each other's locks for the values that a module repeats.
    static RECENT: [Cell<(u32, u32)>; RECENT_SLOTS] = const { [const { Cell::new((0, 0)) }; RECENT_SLOTS] };
}

pub(crate) struct Interner<T> {
    values: boxcar::Vec<T>,
    shards: [Mutex<HashTable<(u32, u32)>>; SHARDS],
    hasher: RandomState,
}

impl<T> Interner<T> {
    pub fn new() -> Self {
        Self {
            values: boxcar::Vec::new(),
            shards: Default::default(),
            hasher: RandomState::default(),
        }
    }

    #[inline]
    pub fn get(&self, id: NonZeroU32) -> &T {
        &self.values[id.get() as usize - 1]
    }

    /// The handle of the entry that `is_same` as `key`, made by `create` if there is none.
    /// `create` is given the new handle. It runs under a lock and must not intern.
    #[inline]
    pub fn intern<K: Hash>(
        &self,
        key: K,
        is_same: impl Fn(&T, &K) -> bool,
        create: impl FnOnce(K, NonZeroU32) -> T,
    ) -> NonZeroU32 {
        let hash = self.hasher.hash_one(&key);
        let slot = hash as usize % RECENT_SLOTS;
        let matches = |index: u32| {
            self.values
                .get(index as usize)
                .is_some_and(|value| is_same(value, &key))
        };
        let short = (hash >> 32) as u32;
        let (guessed, mut index) = RECENT.with(|recent| recent[slot].get());
        if guessed != short || !matches(index) {
            let spread = |short: u32| u64::from(short).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let shard = &self.shards[(hash >> 16) as usize % SHARDS];
            let mut table = shard.lock().unwrap_or_else(PoisonError::into_inner);
            match table.find(spread(short), |&(other, index)| {
                other == short && matches(index)
            }) {
                Some(&(_, found)) => index = found,
                None => {
                    index = self.values.push_with(|index| create(key, handle(index))) as u32;
                    table.insert_unique(spread(short), (short, index), |&(short, _)| spread(short));
                }
            }
            RECENT.with(|recent| recent[slot].set((short, index)));
        }
        handle(index as usize)
    }
}

fn handle(index: usize) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index.try_into().expect("fewer than 2^32 values"))
}
