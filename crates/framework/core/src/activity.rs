//! Which work is under way, so that nothing is freed from under it.
//!
//! An attribute is a plain number, which a pass may copy anywhere. So an attribute that was in use
//! at some moment stays until all the work that was under way then has ended.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The number of activities that had started by then.
pub(crate) type Moment = u64;

static NOW: AtomicU64 = AtomicU64::new(0);

/// When each activity that has not ended started.
static UNDER_WAY: Mutex<BTreeSet<Moment>> = Mutex::new(BTreeSet::new());

thread_local! {
    static IS_WORKING: Cell<bool> = const { Cell::new(false) };
}

fn under_way() -> MutexGuard<'static, BTreeSet<Moment>> {
    UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn now() -> Moment {
    NOW.load(Ordering::SeqCst)
}

/// What was last in use before this moment is out of the reach of all work.
pub(crate) fn horizon() -> Moment {
    let under_way = under_way();
    under_way.first().copied().unwrap_or_else(|| now() + 1)
}

/// Whether what this thread does is part of an [`Activity`].
#[inline]
pub(crate) fn is_working() -> bool {
    IS_WORKING.get()
}

/// Says that this thread runs only while another has an [`Activity`].
pub(crate) fn become_worker() {
    IS_WORKING.set(true);
}

/// Runs `work` as a part of an [`Activity`] or not.
pub(crate) fn working<R>(is_working: bool, work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_WORKING.set(self.0);
        }
    }

    let _restore = Restore(IS_WORKING.replace(is_working));
    work()
}

/// Work that is under way until this is dropped.
pub(crate) struct Activity(Moment);

impl Activity {
    pub fn start() -> Self {
        let mut under_way = under_way();
        let start = NOW.fetch_add(1, Ordering::SeqCst) + 1;
        under_way.insert(start);
        Self(start)
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        under_way().remove(&self.0);
    }
}
