//! Small numbers for statics, so that a table by op kind or by interface can be a vector.

use std::sync::atomic::{AtomicU32, Ordering};

/// A number from 1 up, which is drawn when it is first asked for. It differs from run to run.
#[doc(hidden)]
pub struct LazyIndex(AtomicU32);

impl LazyIndex {
    pub const fn undrawn() -> Self {
        Self(AtomicU32::new(0))
    }

    /// `drawn` counts the numbers of one sequence, and must be the same at each call.
    #[inline]
    pub(crate) fn get(&self, drawn: &AtomicU32) -> usize {
        match self.0.load(Ordering::Relaxed) {
            0 => self.draw(drawn),
            index => index as usize,
        }
    }

    #[cold]
    fn draw(&self, drawn: &AtomicU32) -> usize {
        let fresh = drawn.fetch_add(1, Ordering::Relaxed) + 1;
        let race = (self.0).compare_exchange(0, fresh, Ordering::Relaxed, Ordering::Relaxed);
        race.err().unwrap_or(fresh) as usize
    }
}
