//! Running loaded code in a copy of this process, which a crash can take with it.

use std::collections::HashMap;
use std::ffi::{CStr, c_int};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use laminir::{Diagnostic, Location, Result};

use crate::llvm::Loaded;

/// As `Report` in `runtime/failure.c`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Report {
    threads: i64,
    text: i64,
    crash: [u8; 128],
}

/// A report in memory that a child process shares.
struct Shared(*mut Report);

impl Shared {
    fn new(report: Report) -> io::Result<Self> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_SHARED | libc::MAP_ANONYMOUS;
        // SAFETY: a new mapping overlaps nothing, and is written only if it was made.
        unsafe {
            let address = libc::mmap(ptr::null_mut(), size_of::<Report>(), access, flags, -1, 0);
            if address == libc::MAP_FAILED {
                return Err(io::Error::last_os_error());
            }
            address.cast::<Report>().write(report);
            Ok(Self(address.cast()))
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
    pub code: Loaded,
    pub threads: usize,
    /// That of the entry function.
    pub location: Location,
    /// The error of each check, by where its text starts.
    pub failures: HashMap<usize, Diagnostic>,
}

impl Program {
    /// The outer error is that of writing to `output`.
    pub fn run(mut self, output: &mut dyn Write) -> io::Result<Result> {
        let report = Report {
            threads: self.threads as i64,
            text: -1,
            crash: [0; _],
        };
        let started = Shared::new(report).and_then(|shared| Ok((self.fork(&shared)?, shared)));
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
        let report = unsafe {
            if copied.is_err() {
                libc::kill(child, libc::SIGKILL);
            }
            while libc::waitpid(child, &mut status, 0) < 0
                && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
            {}
            shared.0.read()
        };
        copied?;

        if let Some(failure) = self.failures.remove(&(report.text as usize)) {
            return Ok(Err(failure));
        }
        let crash = CStr::from_bytes_until_nul(&report.crash)
            .unwrap_or_default()
            .to_string_lossy();
        let error = |message: String| Diagnostic::error(self.location, message);
        Ok(match ExitStatus::from_raw(status) {
            // Where `SIGCHLD` is ignored, `waitpid` gives no status, and only the report tells of a
            // crash.
            status if status.success() && crash.is_empty() => Ok(()),
            status if crash.is_empty() => {
                Err(error(format!("the native code ended with {status}")))
            }
            _ => Err(error(format!("the native code crashed: {crash}")).note(
                Location::UNKNOWN,
                "the interpreter can find the op at fault: run without --native",
            )),
        })
    }

    /// Starts the child, and returns it and its standard output.
    fn fork(&self, shared: &Shared) -> io::Result<(libc::pid_t, PipeReader)> {
        // Another thread's child must not inherit the writing end, or this one's output would not
        // end.
        static FORKING: Mutex<()> = Mutex::new(());
        let _alone = FORKING.lock().unwrap_or_else(PoisonError::into_inner);
        let (reader, writer) = io::pipe()?;
        // SAFETY: the child runs no Rust but this, and the C library, which keeps its locks usable
        // across a fork. The code is `laminir_start`, which has this signature.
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
                    let start: extern "C" fn(*mut Report) -> c_int =
                        std::mem::transmute(self.code.address());
                    libc::_exit(start(shared.0))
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
