//! What the facts and states of an analysis must be able to do.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};

/// What is known of one value, or of one place in the program.
///
/// It is implemented for `bool` (joined by "or"), for sets (by union), for pairs, and for `()`.
///
/// ```
/// use laminir::Lattice;
///
/// #[derive(Clone, Copy, PartialEq, Debug)]
/// enum Parity { Even, Odd, Either }
///
/// impl Lattice for Parity {
///     fn join(&self, other: &Self) -> Self {
///         if self == other { *self } else { Parity::Either }
///     }
/// }
///
/// assert_eq!((Parity::Even, false).join(&(Parity::Odd, true)), (Parity::Either, true));
/// ```
pub trait Lattice: Clone + PartialEq {
    /// A fact that holds wherever either does.
    fn join(&self, other: &Self) -> Self;

    /// What to use for a value that keeps changing, this time from `self` to the more general
    /// `next`. Where facts can get more general many times over, this must skip ahead.
    fn widen(&self, next: Self) -> Self {
        next
    }
}

impl Lattice for () {
    fn join(&self, _: &Self) {}
}

impl Lattice for bool {
    fn join(&self, other: &Self) -> Self {
        *self || *other
    }
}

impl<T: Clone + Ord> Lattice for BTreeSet<T> {
    fn join(&self, other: &Self) -> Self {
        self | other
    }
}

impl<T: Clone + Eq + Hash, S: Clone + Default + BuildHasher> Lattice for HashSet<T, S> {
    fn join(&self, other: &Self) -> Self {
        self | other
    }
}

impl<A: Lattice, B: Lattice> Lattice for (A, B) {
    fn join(&self, other: &Self) -> Self {
        (self.0.join(&other.0), self.1.join(&other.1))
    }

    fn widen(&self, next: Self) -> Self {
        (self.0.widen(next.0), self.1.widen(next.1))
    }
}

/// Joins `new` into `known`, and returns whether that changed. `changes` counts how often it has,
/// and after `exact_changes` it is widened.
pub(super) fn raise<F: Lattice>(
    known: &mut Option<F>,
    new: F,
    changes: &mut u8,
    exact_changes: u8,
) -> bool {
    let Some(old) = known else {
        *known = Some(new);
        return true;
    };
    let next = old.join(&new);
    if next == *old {
        return false;
    }
    *changes = changes.saturating_add(1);
    *old = if *changes > exact_changes {
        old.widen(next)
    } else {
        next
    };
    true
}
