//! The numbers of the [`counted`](super::counted) table that this thread has made or read of late.
//!
//! Folding asks for the same constant many times in a row, and the table takes a lock each time.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{AttributeKind, Float, Type};

const SLOTS: usize = 256;

/// How often the table has started to give out old numbers again. What is remembered from an earlier
/// round may be of another attribute.
static ROUND: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    /// Of one of the types whose small integers fit into a handle.
    Integer(i64, Type),
    Float(Float),
}

#[derive(Clone, Copy)]
struct Remembered {
    number: u32,
    round: u32,
    scalar: Scalar,
}

thread_local! {
    static RECENT: [Cell<Option<Remembered>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] };
}

pub(super) fn start_round() {
    ROUND.fetch_add(1, Ordering::Relaxed);
}

#[inline]
pub(super) fn get(number: u32) -> Option<Scalar> {
    let found = RECENT.with(|recent| recent[number as usize % SLOTS].get())?;
    let is_it = found.number == number && found.round == ROUND.load(Ordering::Relaxed);
    is_it.then_some(found.scalar)
}

/// Notes that entry `number` is `kind`, if that is a scalar.
pub(super) fn remember(number: u32, kind: &AttributeKind) {
    let scalar = match *kind {
        AttributeKind::Integer(ref value, ty)
            if ty.0 <= Type::INDEX.0
                && let Some(value) = value.to_i64() =>
        {
            Scalar::Integer(value, ty)
        }
        AttributeKind::Float(value) => Scalar::Float(value),
        _ => return,
    };
    let remembered = Remembered {
        number,
        round: ROUND.load(Ordering::Relaxed),
        scalar,
    };
    RECENT.with(|recent| recent[number as usize % SLOTS].set(Some(remembered)));
}
