//! The table of the attributes that are freed with their last owner.
//!
//! An entry that loses its last owner joins a queue. It is freed from there once no
//! [work](crate::activity) can still be using it, and the queue is long enough. Numbers are not used
//! again until all have been, so a handle that has outlived its entry is noticed.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, Hasher};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::handle::{Handle, NUMBER_LIMIT};
use super::recent;
use crate::activity::{self, Moment};
use crate::entity::{Entity, Extent};
use crate::intern::Interner;
use crate::{Attribute, AttributeKind};

const SHARDS: u32 = 16;

/// How much may wait in the queue of a shard. The next module is likely to use it again.
const SPARED_BYTES: usize = 64 << 10;

pub(super) struct Entry {
    pub kind: AttributeKind,
    pub extent: Extent,
    /// Roughly what freeing it gives back, with its children, up to what is never spared.
    bytes: usize,
    lasting_copy: OnceLock<&'static AttributeKind>,
}

impl Entry {
    /// A copy of the kind that is never freed, unless `copy` declines.
    pub fn lasting_copy(
        &self,
        copy: fn(&AttributeKind) -> Option<AttributeKind>,
    ) -> Option<&'static AttributeKind> {
        static COPIES: LazyLock<Interner<AttributeKind>> = LazyLock::new(Interner::new);
        if let Some(&kind) = self.lasting_copy.get() {
            return Some(kind);
        }
        let number = COPIES.intern(copy(&self.kind)?, AttributeKind::eq, |kind, _| kind);
        Some(self.lasting_copy.get_or_init(|| COPIES.get(number)))
    }
}

struct Slot {
    entry: Arc<Entry>,
    hash: u32,
    /// Bodies, other entries and `OwnedAttribute`s.
    owners: u32,
    is_kept: bool,
    is_queued: bool,
    last_used: Moment,
}

struct Waiting {
    number: u32,
    since: Moment,
    bytes: usize,
}

/// Gives each eight numbers in a row of one shard the same place in a table. Those were made at
/// about the same time, and are mostly used together.
#[derive(Default)]
struct NumberHasher(u64);

impl Hasher for NumberHasher {
    fn write_u32(&mut self, number: u32) {
        let serial = u64::from(number / SHARDS);
        // The table tells the entries of one place apart by the top seven bits.
        self.0 = (serial / 8).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32 | serial << 57;
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("only numbers are hashed")
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
struct Shard {
    slots: HashMap<u32, Slot, BuildHasherDefault<NumberHasher>>,
    /// Hashes and numbers.
    by_value: HashTable<(u32, u32)>,
    last_serial: u32,
    queue: VecDeque<Waiting>,
    queued_bytes: usize,
}

#[derive(Default)]
struct Table {
    shards: [Mutex<Shard>; SHARDS as usize],
    hasher: RandomState,
}

static TABLE: LazyLock<Table> = LazyLock::new(Table::default);

/// The shard of a hash or of a number.
fn shard(key: u32) -> MutexGuard<'static, Shard> {
    let shard = &TABLE.shards[(key % SHARDS) as usize];
    shard.lock().unwrap_or_else(PoisonError::into_inner)
}

fn spread(hash: u32) -> u64 {
    u64::from(hash / SHARDS).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn for_each_counted_child(kind: &AttributeKind, mut visit: impl FnMut(u32)) {
    let mut visit_counted = |child: Entity| {
        if let Entity::Attribute(child) = child
            && let Handle::Counted(number) = child.handle()
        {
            visit(number);
        }
    };
    kind.for_each_child(&mut visit_counted);
    // These are no child in the text.
    if let AttributeKind::Sparse(sparse) = kind {
        visit_counted(sparse.values().into());
    }
}

impl Shard {
    fn find(&self, hash: u32, kind: &AttributeKind) -> Option<u32> {
        let is_it = |&(other, number): &(u32, u32)| {
            other == hash && self.slots[&number].entry.kind == *kind
        };
        self.by_value.find(spread(hash), is_it).map(|found| found.1)
    }

    fn insert(&mut self, hash: u32, entry: Entry) -> u32 {
        let serials = NUMBER_LIMIT / SHARDS;
        assert!(self.slots.len() < serials as usize, "too many constants");
        let number = loop {
            self.last_serial = (self.last_serial + 1) % serials;
            if self.last_serial == 0 {
                recent::start_round();
            }
            let number = self.last_serial * SHARDS + hash % SHARDS;
            if !self.slots.contains_key(&number) {
                break number;
            }
        };
        recent::remember(number, &entry.kind);
        let slot = Slot {
            entry: Arc::new(entry),
            hash,
            owners: 0,
            is_kept: false,
            is_queued: false,
            last_used: 0,
        };
        self.slots.insert(number, slot);
        self.by_value
            .insert_unique(spread(hash), (hash, number), |&(hash, _)| spread(hash));
        number
    }

    /// Notes that an entry is in use now, and queues it if it has no owner.
    fn touch(&mut self, number: u32) {
        let slot = self.slots.get_mut(&number).expect("the caller found it");
        slot.last_used = activity::now();
        if slot.owners == 0 && !slot.is_kept && !slot.is_queued {
            slot.is_queued = true;
            self.queued_bytes += slot.entry.bytes;
            self.queue.push_back(Waiting {
                number,
                since: slot.last_used,
                bytes: slot.entry.bytes,
            });
        }
    }

    /// Removes the entries that are due, for the caller to drop outside the lock.
    fn take_due(&mut self, horizon: Moment, due: &mut Vec<Arc<Entry>>) {
        let mut used_meanwhile = Vec::new();
        while self.queued_bytes > SPARED_BYTES
            && let Some(waiting) = self.queue.pop_front_if(|it| it.since < horizon)
        {
            self.queued_bytes -= waiting.bytes;
            let slot = self.slots.get_mut(&waiting.number).expect("it is queued");
            slot.is_queued = false;
            if slot.owners > 0 || slot.is_kept {
                continue;
            }
            if slot.last_used >= horizon {
                used_meanwhile.push(waiting.number);
                continue;
            }
            let is_it = |&(_, number): &(u32, u32)| number == waiting.number;
            if let Ok(found) = self.by_value.find_entry(spread(slot.hash), is_it) {
                found.remove();
            }
            due.extend(self.slots.remove(&waiting.number).map(|slot| slot.entry));
        }
        for number in used_meanwhile {
            self.touch(number);
        }
        self.give_back_room();
    }

    fn give_back_room(&mut self) {
        let is_mostly_empty = |length: usize, capacity: usize| capacity > 4 * length + 4096;
        if is_mostly_empty(self.slots.len(), self.slots.capacity()) {
            self.slots.shrink_to_fit();
            self.by_value.shrink_to_fit(|&(hash, _)| spread(hash));
        }
        if is_mostly_empty(self.queue.len(), self.queue.capacity()) {
            self.queue.shrink_to_fit();
        }
    }
}

/// Panics if the entry has been freed.
fn with_slot<R>(number: u32, visit: impl FnOnce(&mut Slot) -> R) -> R {
    let visited = shard(number).slots.get_mut(&number).map(visit);
    visited.expect(
        "an attribute is used after the last module that had it was dropped; \
         hold it as an `OwnedAttribute`, or call `keep` on it",
    )
}

/// The one handle of `kind`. Outside an activity nothing says when its use ends, so it is kept.
pub(super) fn intern(kind: AttributeKind) -> Attribute {
    let hash = TABLE.hasher.hash_one(&kind) as u32;
    let hand_out = |shard: &mut Shard, number: u32| {
        if let Some(slot) = shard.slots.get_mut(&number) {
            slot.is_kept |= !activity::is_working();
        }
        shard.touch(number);
        Handle::Counted(number).into()
    };
    {
        let mut shard = shard(hash);
        if let Some(number) = shard.find(hash, &kind) {
            return hand_out(&mut shard, number);
        }
    }

    // The children may be in any shard, so this one is not locked meanwhile.
    let mut bytes = size_of::<(Entry, Slot)>() + kind.stored_bytes();
    for_each_counted_child(&kind, |child| {
        bytes = bytes.saturating_add(acquire(child).bytes);
    });
    let entry = Entry {
        extent: kind.extent(),
        bytes: bytes.min(SPARED_BYTES + 1),
        kind,
        lasting_copy: OnceLock::new(),
    };

    let mut shard = shard(hash);
    let Some(number) = shard.find(hash, &entry.kind) else {
        let number = shard.insert(hash, entry);
        return hand_out(&mut shard, number);
    };
    let made_by_another_thread = hand_out(&mut shard, number);
    drop(shard);
    for_each_counted_child(&entry.kind, release);
    made_by_another_thread
}

pub(super) fn entry(number: u32) -> Arc<Entry> {
    let entry = with_slot(number, |slot| slot.entry.clone());
    recent::remember(number, &entry.kind);
    entry
}

pub(super) fn extent(number: u32) -> Extent {
    with_slot(number, |slot| slot.entry.extent)
}

pub(super) fn keep(number: u32) {
    with_slot(number, |slot| slot.is_kept = true);
}

/// Adds an owner.
pub(super) fn acquire(number: u32) -> Arc<Entry> {
    with_slot(number, |slot| {
        slot.owners += 1;
        slot.entry.clone()
    })
}

/// Takes an owner away.
pub(super) fn release(number: u32) {
    let mut shard = shard(number);
    shard.slots.get_mut(&number).expect("it is owned").owners -= 1;
    shard.touch(number);
}

/// Frees what is due. The cost is that of what has been queued, not of the table.
pub(crate) fn free_unused() {
    let mut due = Vec::new();
    loop {
        let horizon = activity::horizon();
        for index in 0..SHARDS {
            shard(index).take_due(horizon, &mut due);
        }
        if due.is_empty() {
            return;
        }
        for entry in due.drain(..) {
            for_each_counted_child(&entry.kind, release);
        }
    }
}
