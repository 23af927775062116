//! When a solver gives up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A moment, which a flag can bring forward to now.
#[derive(Clone)]
pub(super) struct Deadline {
    moment: Instant,
    stop: Arc<AtomicBool>,
}

impl Deadline {
    pub fn after(time: Duration, stop: &Arc<AtomicBool>) -> Self {
        Self {
            moment: Instant::now() + time,
            stop: stop.clone(),
        }
    }

    pub fn time_left(&self) -> Duration {
        if self.stop.load(Ordering::Relaxed) {
            return Duration::ZERO;
        }
        self.moment.saturating_duration_since(Instant::now())
    }

    pub fn has_passed(&self) -> bool {
        self.time_left().is_zero()
    }

    /// The end of the first of `parts` equal parts of the time that is left.
    pub fn first_part(&self, parts: u32) -> Self {
        Self::after(self.time_left() / parts, &self.stop)
    }
}
