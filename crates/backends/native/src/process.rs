//! Running loaded code in a copy of this process, which a crash can take with it.

use std::ffi::{c_int, c_void};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{ptr, slice};

use laminir::{Diagnostic, Location, Result};
use laminir_to_llvm::backend::Failures;

use crate::c_library;
use crate::generator::{Code, CodeGenerator};
use crate::prepare::Prepared;
use crate::runtime::{self, START, STOP};

/// Only the pages that are written take memory.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// The text that a program has failed with, if its length is not zero.
#[repr(C)]
struct Report {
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
    location: Location,
    failures: Failures,
}

impl Program {
    pub fn load(prepared: Prepared, generator: &dyn CodeGenerator) -> Result<Self> {
        let imports = |name: &str| match name {
            STOP => Some(stop as *const c_void),
            _ => c_library::address(name),
        };
        let code = generator.load(prepared.module, &imports)?;
        let start = code.address(START).expect("the runtime exports it");
        Ok(Self {
            // SAFETY: the runtime defines it with this signature.
            start: unsafe { std::mem::transmute::<*const c_void, extern "C" fn() -> c_int>(start) },
            _code: code,
            location: prepared.location,
            failures: prepared.failures,
        })
    }

    /// The outer error is that of writing to `output`.
    pub fn run(self, output: &mut dyn Write) -> io::Result<Result> {
        let started = Shared::new().and_then(|shared| Ok((self.fork(&shared)?, shared)));
        let ((child, pipe), shared) = match started {
            Ok(started) => started,
            Err(error) => {
                return Ok(Err(Diagnostic::error(
                    self.location,
                    format_args!("cannot start it: {error}"),
                )));
            }
        };

        let copied = relay(pipe, output);
        let mut status = 0;
        // SAFETY: `child` is ours until it is waited for, and after that nothing else writes the
        // report.
        let text = unsafe {
            if copied.is_err() {
                libc::kill(child, libc::SIGKILL);
            }
            while libc::waitpid(child, &mut status, 0) < 0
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
            [] if status.success() => Ok(()),
            [] => Err(Diagnostic::error(
                self.location,
                format!("the native code ended with {status}"),
            )),
            _ => Err(runtime::error_for(text, &self.failures, self.location)),
        })
    }

    /// Starts the child, and returns it and its standard output.
    fn fork(&self, shared: &Shared) -> io::Result<(libc::pid_t, PipeReader)> {
        // Another thread's child must not inherit the writing end, or this one's output would not
        // end.
        static FORKING: Mutex<()> = Mutex::new(());
        let _alone = FORKING.lock().unwrap_or_else(PoisonError::into_inner);
        let (reader, writer) = io::pipe()?;
        // SAFETY: the child runs no Rust but this and `stop`, and the C library, which keeps its
        // locks usable across a fork.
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
                    REPORT.store(shared.0, Ordering::Relaxed);
                    libc::_exit((self.start)())
                }
                child => Ok((child, reader)),
            }
        }
    }
}

fn relay(mut pipe: impl Read, output: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut pipe, output)?;
    output.flush()
}
