//! Which arrays are taken not to overlap, because a run-time check can tell.

use laminir::ViewOf;
use laminir::prelude::*;

use crate::nest::Extent;
use crate::{Access, Nest};

pub(crate) struct Separation {
    /// For each array of the nest, whether its addresses are known before the loops.
    is_checkable: Vec<bool>,
}

impl Separation {
    /// `top` spans the nest at the top level of its affine scope. Unless `may_check`, nothing is
    /// assumed.
    pub fn new(nest: &Nest, top: &Extent, may_check: bool) -> Self {
        let body = top.values.body();
        let is_checkable =
            |base: Value| may_check && top.is_invariant(base) && body.type_of(base).has_addresses();
        Self {
            is_checkable: nest
                .arrays
                .iter()
                .map(|array| is_checkable(array.base))
                .collect(),
        }
    }

    pub fn may_meet(&self, nest: &Nest, a: &Access, b: &Access) -> bool {
        let is_checkable = |access: &Access| self.is_checkable.get(access.array?).copied();
        // An array that came later is a temporary, which overlaps nothing.
        let may_overlap = is_checkable(a)
            .zip(is_checkable(b))
            .is_some_and(|(a, b)| !(a && b));
        a.array == b.array || may_overlap && nest.aliases.may_meet(a.touch.memory, b.touch.memory)
    }

    /// The pairs that the check must tell apart.
    pub fn pairs(&self, nest: &Nest) -> Vec<[Value; 2]> {
        let is_written = |array| {
            nest.accesses
                .iter()
                .any(|access| access.array == Some(array) && access.touch.is_write)
        };
        let checkable = || (0..self.is_checkable.len()).filter(|&array| self.is_checkable[array]);
        let pairs =
            checkable().flat_map(|a| checkable().filter(move |&b| a < b).map(move |b| [a, b]));
        let bases = pairs
            .filter(|pair| pair.iter().copied().any(is_written))
            .map(|pair| pair.map(|array| nest.arrays[array].base));
        let doubtful = bases.filter(|&[a, b]| nest.aliases.may_alias(a, b));
        doubtful
            .map(|pair| pair.map(|base| ViewOf::widest_source(nest.extent.values.body(), base)))
            .collect()
    }
}
