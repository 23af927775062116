//! The elements of memory that an unrolled block has in registers.

use laminir::prelude::*;
use laminir_presburger::Linear;

/// One copy of a statement in a block.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub statement: usize,
    /// How far it is from the start of the block, in the dimension of the copies and in that of the
    /// lanes.
    pub offsets: [i64; 2],
}

/// One element, or one for each lane.
#[derive(Clone, PartialEq)]
pub(super) struct Key {
    pub array: usize,
    /// The subscripts of the first lane, each with how far the last is from that.
    pub place: Vec<(Linear, i64)>,
}

#[derive(Clone)]
pub(super) struct Cell {
    pub key: Key,
    /// An access that goes there: its copy, and its place among the references of that.
    pub access: (Instance, usize),
    pub value: Value,
    /// Whether memory has yet to get the value.
    pub is_dirty: bool,
}

impl Key {
    pub fn is_vector(&self) -> bool {
        self.place.iter().any(|subscript| subscript.1 != 0)
    }

    pub fn may_overlap(&self, other: &Self) -> bool {
        let are_apart = |((a, reach), (b, theirs)): (&(Linear, i64), &(Linear, i64))| {
            (b - a).as_constant().is_some_and(|gap| {
                gap + theirs.min(&0) > *reach.max(&0) || gap + theirs.max(&0) < *reach.min(&0)
            })
        };
        self.array == other.array && !self.place.iter().zip(&other.place).any(are_apart)
    }
}
