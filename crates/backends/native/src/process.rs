//! Running loaded code in a copy of this process, which a crash can take with it.

use std::ffi::{c_int, c_void};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{ptr, slice, thread};

use laminir::{Diagnostic, OwnedLocation, Result};
use laminir_to_llvm::backend::Failures;

use crate::generator::{Code, CodeGenerator};
use crate::prepare::Prepared;
use crate::prepare::harness::{RECEIVE, SEND, SEND_WORD, START_CLOCK, STOP_CLOCK};
use crate::runtime::{self, START, STOP};
use crate::{c_library, weights};

/// Only the pages that are written take memory.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// What a program leaves for its parent.
#[repr(C)]
struct Report {
    /// The time of its fastest call in nanoseconds, or zero.
    best: u64,
    /// That of the text that it has failed with, or zero.
    length: usize,
    text: [u8; MAX_TEXT_BYTES],
}

/// In a child, its report until a thread fails. It is null in the parent.
static REPORT: AtomicPtr<Report> = AtomicPtr::new(ptr::null_mut());

/// What the code calls to end with an error. A thread that fails after another just waits.
unsafe extern "C" fn stop(text: *const u8, length: usize) -> ! {
    let report = REPORT.swap(ptr::null_mut(), Ordering::Relaxed);
    // SAFETY: the code passes one of its constants, and only one thread gets the report.
    unsafe {
        if report.is_null() {
            loop {
                libc::pause();
            }
        }
        libc::fflush(ptr::null_mut());
        (*report).length = length.min(MAX_TEXT_BYTES);
        ptr::copy_nonoverlapping(text, (&raw mut (*report).text).cast(), (*report).length);
        libc::_exit(1)
    }
}

/// In a child, the pipe for its results.
static RESULTS: AtomicI32 = AtomicI32::new(-1);

/// In a child, when the current call began.
static STARTED: Mutex<Option<Instant>> = Mutex::new(None);

unsafe extern "C" fn receive(to: *mut u8, from: *const u8, length: usize) {
    // SAFETY: the harness passes a new buffer of that length, which may be null if that is zero.
    unsafe { libc::memcpy(to.cast(), from.cast(), length) };
}

unsafe extern "C" fn send(mut from: *const u8, mut length: usize) {
    while length > 0 {
        // SAFETY: the harness passes a buffer of that length, and `write` takes no more than that.
        unsafe {
            match libc::write(RESULTS.load(Ordering::Relaxed), from.cast(), length) {
                written @ 0.. => {
                    from = from.add(written as usize);
                    length -= written as usize;
                }
                _ if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
                _ => {
                    let text = "a result is no buffer that can be read";
                    stop(text.as_ptr(), text.len())
                }
            }
        }
    }
}

extern "C" fn send_word(word: i64) {
    // SAFETY: those are the bytes of `word`.
    unsafe { send(word.to_ne_bytes().as_ptr(), size_of::<i64>()) }
}

extern "C" fn start_clock() {
    *STARTED.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
}

extern "C" fn stop_clock() {
    let started = *STARTED.lock().unwrap_or_else(PoisonError::into_inner);
    let nanoseconds = started
        .map_or(0, |it| it.elapsed().as_nanos() as u64)
        .max(1);
    // SAFETY: between calls, the harness is the only code that runs.
    if let Some(report) = unsafe { REPORT.load(Ordering::Relaxed).as_mut() }
        && (report.best == 0 || nanoseconds < report.best)
    {
        report.best = nanoseconds;
    }
}

/// What a program that has not failed gives.
pub(crate) struct Finished {
    /// What its harness has sent.
    pub sent: Vec<u8>,
    pub best: Duration,
}

/// A child process, and the pipes of its standard output and of its results.
struct Child {
    id: libc::pid_t,
    output: PipeReader,
    results: PipeReader,
}

/// A report in memory that a child process shares.
struct Shared(*mut Report);

impl Shared {
    fn new() -> io::Result<Self> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_SHARED | libc::MAP_ANONYMOUS;
        // SAFETY: a new mapping overlaps nothing. It is full of zeros, which is an empty report.
        match unsafe { libc::mmap(ptr::null_mut(), size_of::<Report>(), access, flags, -1, 0) } {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            address => Ok(Self(address.cast())),
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: `new` mapped it, and nothing borrows it.
        unsafe { libc::munmap(self.0.cast(), size_of::<Report>()) };
    }
}

pub(crate) struct Program {
    /// It keeps `start` loaded.
    _code: Box<dyn Code>,
    start: extern "C" fn() -> c_int,
    /// That of the entry function.
    location: OwnedLocation,
    failures: Failures,
}

impl Program {
    pub fn load(prepared: Prepared, generator: &dyn CodeGenerator) -> Result<Self> {
        let imports = |name: &str| match name {
            STOP => Some(stop as *const c_void),
            RECEIVE => Some(receive as *const c_void),
            SEND => Some(send as *const c_void),
            SEND_WORD => Some(send_word as *const c_void),
            START_CLOCK => Some(start_clock as *const c_void),
            STOP_CLOCK => Some(stop_clock as *const c_void),
            _ => c_library::address(name),
        };
        let code = weights::load(generator, prepared.module, &imports)?;
        let start = code.address(START).expect("the runtime exports it");
        Ok(Self {
            // SAFETY: the runtime defines it with this signature.
            start: unsafe { std::mem::transmute::<*const c_void, extern "C" fn() -> c_int>(start) },
            _code: code,
            location: prepared.location.into(),
            failures: prepared.failures,
        })
    }

    /// The outer error is that of writing to `output`.
    pub fn run(self, output: &mut dyn Write) -> io::Result<Result<Finished>> {
        let started = Shared::new().and_then(|shared| Ok((self.fork(&shared)?, shared)));
        let (mut child, shared) = match started {
            Ok(started) => started,
            Err(error) => {
                return Ok(Err(Diagnostic::error(
                    *self.location,
                    format_args!("cannot start it: {error}"),
                )));
            }
        };

        let (copied, sent) = thread::scope(|scope| {
            let reader = scope.spawn(|| {
                let mut sent = Vec::new();
                child.results.read_to_end(&mut sent).map(|_| sent)
            });
            let copied = relay(&mut child.output, output);
            if copied.is_err() {
                // SAFETY: the child is ours until it is waited for.
                unsafe { libc::kill(child.id, libc::SIGKILL) };
            }
            (copied, reader.join().expect("reading does not panic"))
        });
        let mut status = 0;
        // SAFETY: once the child has been waited for, nothing else writes the report.
        let text = unsafe {
            while libc::waitpid(child.id, &mut status, 0) < 0
                && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
            {}
            slice::from_raw_parts(
                (&raw const (*shared.0).text).cast(),
                (*shared.0).length.min(MAX_TEXT_BYTES),
            )
        };
        copied?;

        // Where `SIGCHLD` is ignored, `waitpid` gives no status, and only the report tells of a crash.
        let status = ExitStatus::from_raw(status);
        Ok(match text {
            [] if status.success() => Ok(Finished {
                sent: sent?,
                // SAFETY: as for the text.
                best: Duration::from_nanos(unsafe { (*shared.0).best }),
            }),
            [] => Err(Diagnostic::error(
                *self.location,
                format!("the native code ended with {status}"),
            )),
            _ => Err(runtime::error_for(text, &self.failures, *self.location)),
        })
    }

    fn fork(&self, shared: &Shared) -> io::Result<Child> {
        // Another thread's child must not inherit the writing end, or this one's output would not
        // end.
        static FORKING: Mutex<()> = Mutex::new(());
        let _alone = FORKING.lock().unwrap_or_else(PoisonError::into_inner);
        let (output, writer) = io::pipe()?;
        let (results, sender) = io::pipe()?;
        // SAFETY: the child runs no Rust but this and the functions above, which allocate nothing, and
        // the C library, which keeps its locks usable across a fork.
        unsafe {
            libc::fflush(ptr::null_mut());
            let parent = libc::getpid();
            match libc::fork() {
                ..0 => Err(io::Error::last_os_error()),
                0 => {
                    #[cfg(target_os = "linux")]
                    libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                    // A parent that ended before that sends no signal.
                    if libc::getppid() != parent {
                        libc::_exit(1);
                    }
                    libc::dup2(writer.as_raw_fd(), libc::STDOUT_FILENO);
                    RESULTS.store(sender.as_raw_fd(), Ordering::Relaxed);
                    REPORT.store(shared.0, Ordering::Relaxed);
                    libc::_exit((self.start)())
                }
                id => Ok(Child {
                    id,
                    output,
                    results,
                }),
            }
        }
    }
}

fn relay(mut pipe: impl Read, output: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut pipe, output)?;
    output.flush()
}
