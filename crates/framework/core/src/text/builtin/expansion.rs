//! By how much a file is larger than its text, once aliases are expanded, wide integers are padded,
//! fused locations are flattened and results are made from types.

use std::collections::BTreeMap;

/// The most parts that a file may gain, beyond one for each of its bytes. A part is a type, an
/// attribute, or about 16 bytes of the data of one.
pub(super) const MAX_GAIN: usize = 1 << 24;
/// A place that gains no more than this is not counted.
pub(crate) const SMALL_GAIN: usize = 64;

/// The gains of one file. Threads report them in any order, and some twice, but the place that
/// passes the limit is always the first in the text.
#[derive(Default)]
pub(super) struct Expansion {
    /// By offset. Those after the place that passes the limit are dropped.
    gains: BTreeMap<usize, usize>,
    total: usize,
}

impl Expansion {
    /// Notes a gain of `parts` at `offset`, in a file of `length` bytes.
    pub fn add(&mut self, offset: usize, parts: usize, length: usize) {
        self.total += parts;
        self.total -= self.gains.insert(offset, parts).unwrap_or(0);
        while let Some(last) = self
            .gains
            .last_entry()
            .filter(|last| self.total - last.get() > MAX_GAIN + length)
        {
            self.total -= last.remove();
        }
    }

    /// The offset at which the gains so far pass the limit.
    pub fn excess(&self, length: usize) -> Option<usize> {
        self.gains
            .keys()
            .next_back()
            .copied()
            .filter(|_| self.total > MAX_GAIN + length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_place_does_not_depend_on_the_order() {
        for order in [[1, 2, 3, 4, 5], [5, 4, 3, 2, 1], [4, 2, 2, 1, 3]] {
            let mut expansion = Expansion::default();
            order
                .into_iter()
                .for_each(|offset| expansion.add(offset, MAX_GAIN / 2, 10));
            assert_eq!(expansion.excess(10), Some(3));
        }
    }
}
