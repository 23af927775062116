//! The cap that the process has on its memory.

/// The lesser of `ulimit -d` and `ulimit -v`, in bytes. Both count the whole stack of each thread,
/// touched or not.
pub fn memory_cap() -> Option<usize> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        let caps = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        caps.into_iter().flatten().min()?.try_into().ok()
    }
    #[cfg(not(unix))]
    None
}
