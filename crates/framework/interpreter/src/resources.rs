//! The stack and the memory that a run gets, which are less where the process has a cap.

use std::hint::black_box;
use std::{io, thread};

use laminir_core::__private::memory_cap;

use crate::Fault;

/// Only what is touched is committed, but a cap counts all of it.
const MAX_STACK_BYTES: usize = 512 << 20;
const MIN_STACK_BYTES: usize = 4 << 20;

/// Runs `work` on a thread with as deep a stack as can be had, and tells it the size.
pub(crate) fn with_deep_stack<R: Send>(work: impl FnOnce(usize) -> R + Send) -> io::Result<R> {
    let mut bytes = memory_cap()
        .map_or(MAX_STACK_BYTES, |cap| cap / 8)
        .clamp(MIN_STACK_BYTES, MAX_STACK_BYTES);
    let mut work = Some(work);
    loop {
        let attempt: io::Result<R> = thread::scope(|scope| {
            let run = || {
                let work = work.take().expect("only one thread starts");
                laminir_core::with_temporary_attributes(|| work(bytes))
            };
            let thread = thread::Builder::new()
                .stack_size(bytes)
                .spawn_scoped(scope, run)?;
            Ok(thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        match attempt {
            Err(_) if bytes / 2 >= MIN_STACK_BYTES => bytes /= 2,
            Err(error) => {
                let message = format!(
                    "cannot start the interpreter: the system gives it no thread with a stack of {} MiB: {error}{}",
                    bytes >> 20,
                    cap_hint()
                );
                return Err(io::Error::new(error.kind(), message));
            }
            done => return done,
        }
    }
}

/// The most that a program may hold under the cap. Its checks take as much again, and a quarter is
/// left for stacks.
pub(crate) fn affordable_bytes() -> usize {
    memory_cap().map_or(usize::MAX, |cap| cap / 8 * 3)
}

/// Words to add to a report of too little memory.
pub(crate) fn cap_hint() -> String {
    let hint = |cap: usize| {
        format!(
            "; the memory of the process is capped at {} MiB (ulimit -d or -v)",
            cap >> 20
        )
    };
    memory_cap().map(hint).unwrap_or_default()
}

/// Fails if the system would refuse a large buffer and its marks, which would end the process.
pub(crate) fn check_system_room(bytes: usize) -> Result<(), Fault> {
    const LARGE: usize = 16 << 20;
    let mut trials = [Vec::<u8>::new(), Vec::new()];
    if bytes < LARGE
        || black_box(&mut trials)
            .iter_mut()
            .all(|trial| trial.try_reserve_exact(bytes).is_ok())
    {
        return Ok(());
    }
    Err(Fault::undecided(format_args!(
        "needs {bytes} bytes, for which the system has no memory{}",
        cap_hint()
    )))
}
