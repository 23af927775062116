//! The pool that a context works on.

use std::iter::successors;

use rayon::ThreadPoolBuilder;
use rayon::iter::{IndexedParallelIterator, MaxLen};

use crate::activity;
use crate::memory_cap::memory_cap;

/// Enough for IR that nests as deeply as text may, in a debug build. Only what is touched is
/// committed.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// The address space that the C library and the allocator reserve for a thread, on top of its stack.
const WORKER_HEAP_BYTES: usize = 96 << 20;

/// Splits `work` into many pieces. Rayon's own are so few that one thread is left with an eighth of
/// it at the end.
pub fn finely<I: IndexedParallelIterator>(work: I) -> MaxLen<I> {
    let most = work.len().div_ceil(64 * rayon::current_num_threads());
    work.with_max_len(most)
}

/// Starts `wanted` threads, or as many as the system allows and as fit in a quarter of the cap on
/// memory.
pub(crate) fn start_pool(wanted: usize) -> Option<rayon::ThreadPool> {
    let budget = memory_cap().map_or(usize::MAX, |cap| cap / 4);
    let stack_bytes = WORKER_STACK_BYTES.min(budget).max(1);
    let halve = |&count: &usize| (count > 1).then_some(count / 2);
    let affordable = budget / (stack_bytes + WORKER_HEAP_BYTES);
    let mut counts = successors(Some(wanted.min(affordable).max(1)), halve);
    counts.find_map(|count| {
        ThreadPoolBuilder::new()
            .num_threads(count)
            .stack_size(stack_bytes)
            .start_handler(|_| activity::become_worker())
            .build()
            .ok()
    })
}

/// Lets the stack of the calling thread grow as deep as a worker's, and says whether it now can. Only
/// that of a program's first thread does.
#[cfg(target_os = "linux")]
pub(crate) fn deepen_this_stack() -> bool {
    use rustix::process::{Resource, getpid, getrlimit, setrlimit};
    // Under a cap, a stack that is not reserved at once may fail to grow.
    if rustix::thread::gettid() != getpid() || memory_cap().is_some() {
        return false;
    }
    let mut limit = getrlimit(Resource::Stack);
    limit.current = (limit.current).map(|bytes| bytes.max(WORKER_STACK_BYTES as u64));
    setrlimit(Resource::Stack, limit).is_ok()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn deepen_this_stack() -> bool {
    false
}

/// Makes the calling thread a pool of its own for good, so that `rayon` starts no other.
pub(crate) fn on_this_thread<R>(work: impl FnOnce() -> R) -> R {
    if rayon::current_thread_index().is_none() {
        std::mem::forget(
            ThreadPoolBuilder::new()
                .num_threads(1)
                .use_current_thread()
                .build(),
        );
    }
    work()
}
