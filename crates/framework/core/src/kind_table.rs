//! A value for each kind of op, worked out when the kind first turns up.

use std::sync::OnceLock;

use crate::OpKind;

/// Few runs meet more kinds than this.
const FIRST_LENGTH: usize = 256;

/// Threads may share it. Kinds that nobody asks for cost nothing.
#[derive(Clone)]
pub struct KindTable<T> {
    /// By [`OpKind::index`].
    slots: Box<[OnceLock<T>]>,
    /// For the indices past those of `slots`, less its length.
    rest: OnceLock<Box<Self>>,
}

impl<T> Default for KindTable<T> {
    fn default() -> Self {
        Self::with_length(FIRST_LENGTH)
    }
}

impl<T> KindTable<T> {
    fn with_length(length: usize) -> Self {
        Self {
            slots: (0..length).map(|_| OnceLock::new()).collect(),
            rest: OnceLock::new(),
        }
    }

    /// `make` runs once for each kind, and must not ask this table for the same one.
    #[inline]
    pub fn get_or_init(&self, kind: OpKind, make: impl FnOnce() -> T) -> &T {
        let index = kind.index();
        let slot = self.slots.get(index);
        slot.unwrap_or_else(|| self.later_slot(index))
            .get_or_init(make)
    }

    #[inline(never)]
    fn later_slot(&self, index: usize) -> &OnceLock<T> {
        let length = self.slots.len();
        let longer = || Box::new(Self::with_length(4 * length));
        let rest = self.rest.get_or_init(longer);
        let slot = rest.slots.get(index - length);
        slot.unwrap_or_else(|| rest.later_slot(index - length))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_many_kinds_keeps_its_own_value() {
        let kind = |number: usize| OpKind::unregistered(&format!("table.op{number}"));
        let table = KindTable::default();
        for number in 0..6 * FIRST_LENGTH {
            table.get_or_init(kind(number), || number);
        }
        for number in 0..6 * FIRST_LENGTH {
            assert_eq!(*table.get_or_init(kind(number), || usize::MAX), number);
        }
    }
}
