//! Classes of tensors that may share a buffer, each with the reads of its tensors.

use std::collections::BTreeMap;

use laminir::prelude::*;

use super::order::Position;
use super::places::Place;
use crate::sets::Sets;

/// The position of a read that never comes to pass.
pub const FOR_EVER: Position = Position::MAX;
/// The birth of memory that the function does not allocate, or that others may keep.
pub const FOREIGN: Position = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Class(usize);

/// Why some elements must stay as they are until a position.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Need {
    /// The operand is read there.
    Read,
    /// The operand is read again in the next iteration of the loop that ends there.
    Repeated,
    /// The op writes to the operand there, or a loop holds it until there.
    Held,
    /// Code outside may look at it at any time.
    Exposed,
}

#[derive(Clone, Copy)]
pub struct Read {
    pub by: Use,
    pub need: Need,
    pub place: Place,
    /// A part of the place that is not read, since the op replaces it.
    pub except: Option<Place>,
}

#[derive(Default)]
pub struct Facts {
    reads: BTreeMap<(Position, usize), Read>,
    /// No buffer of the class is allocated before this position.
    pub birth: Position,
    pub is_written: bool,
    pub is_exposed: bool,
}

#[derive(Default)]
pub struct Classes {
    sets: Sets,
    facts: Vec<Facts>,
    read_count: usize,
}

impl Classes {
    pub fn add(&mut self, birth: Position) -> Class {
        self.facts.push(Facts {
            birth,
            ..Facts::default()
        });
        Class(self.sets.add())
    }

    /// The name that all the classes which were merged with `class` now have.
    pub fn find(&self, class: Class) -> Class {
        Class(self.sets.find(class.0))
    }

    pub fn facts(&self, class: Class) -> &Facts {
        &self.facts[self.sets.find(class.0)]
    }

    pub fn facts_mut(&mut self, class: Class) -> &mut Facts {
        &mut self.facts[self.sets.find(class.0)]
    }

    pub fn merge(&mut self, a: Class, b: Class) {
        let Some((kept, gone)) = self.sets.merge(a.0, b.0) else {
            return;
        };
        let mut gone = std::mem::take(&mut self.facts[gone]);
        let kept = &mut self.facts[kept];
        if kept.reads.len() < gone.reads.len() {
            std::mem::swap(&mut kept.reads, &mut gone.reads);
        }
        kept.reads.extend(gone.reads);
        kept.birth = kept.birth.min(gone.birth);
        kept.is_written |= gone.is_written;
        kept.is_exposed |= gone.is_exposed;
    }

    pub fn add_read(&mut self, class: Class, position: Position, read: Read) {
        self.read_count += 1;
        let key = (position, self.read_count);
        self.facts_mut(class).reads.insert(key, read);
    }

    /// The reads from `start` on, in order.
    pub fn reads_from(
        &self,
        class: Class,
        start: Position,
    ) -> impl Iterator<Item = (Position, Read)> {
        let reads = self.facts(class).reads.range((start, 0)..);
        reads.map(|(&(position, _), &read)| (position, read))
    }
}
