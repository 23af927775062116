//! The allocator asks for huge pages, which pay for the buffers of a running program. In a compiler they add a
//! sixth to the memory, and on a virtual machine clearing them takes longer than they save. So the program
//! turns them off at its start, and on again for `run`.

use std::sync::atomic::{AtomicBool, Ordering};

static ARE_POSTPONED: AtomicBool = AtomicBool::new(false);

/// Turns huge pages off for this process, until the command `run` starts.
#[doc(hidden)]
pub fn postpone_huge_pages() {
    #[cfg(target_os = "linux")]
    if rustix::thread::transparent_huge_pages_are_disabled() == Ok(false) {
        let outcome = rustix::thread::disable_transparent_huge_pages(true);
        ARE_POSTPONED.store(outcome.is_ok(), Ordering::Relaxed);
    }
}

/// Undoes [`postpone_huge_pages`]. If that fails, the work is only slower.
pub(crate) fn allow_huge_pages() {
    if ARE_POSTPONED.swap(false, Ordering::Relaxed) {
        #[cfg(target_os = "linux")]
        let _ = rustix::thread::disable_transparent_huge_pages(false);
    }
}
