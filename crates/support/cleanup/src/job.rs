//! A child process, together with those that it starts.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::leftovers;

/// A running command. Dropping it ends whatever is left of it.
pub struct Job {
    id: u32,
}

impl Job {
    /// Starts `command`, which must not use the terminal.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        // A group of its own can be ended as a whole, but no longer gets the terminal's Ctrl-C.
        #[cfg(unix)]
        if super::is_in_charge_of_signals() {
            std::os::unix::process::CommandExt::process_group(command, 0);
        }
        let mut leftovers = leftovers();
        let child = command.spawn()?;
        let job = Self { id: child.id() };
        leftovers.children.push(child);
        Ok(job)
    }

    /// The status, or `None` if the command runs for longer than `limit`.
    pub fn wait(self, limit: Option<Duration>) -> io::Result<Option<ExitStatus>> {
        let status = || {
            let mut leftovers = leftovers();
            let child = leftovers
                .children
                .iter_mut()
                .find(|child| child.id() == self.id);
            child.expect("it is listed until it is dropped").try_wait()
        };
        poll(limit, status)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        leftovers()
            .children
            .extract_if(.., |child| child.id() == self.id)
            .for_each(end);
    }
}

fn poll(
    limit: Option<Duration>,
    mut status: impl FnMut() -> io::Result<Option<ExitStatus>>,
) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    loop {
        let waited = start.elapsed();
        let found = status()?;
        if found.is_some() || limit.is_some_and(|limit| waited > limit) {
            return Ok(found);
        }
        sleep((waited / 16).clamp(Duration::from_micros(200), Duration::from_millis(50)));
    }
}

/// Asks the child and its group to end, and then kills what is left of them.
pub(super) fn end(mut child: Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        /// The time that the child has to remove its own temporary files.
        const GRACE: Duration = Duration::from_secs(1);
        let group = Pid::from_child(&child);
        if super::is_in_charge_of_signals() && kill_process_group(group, Signal::TERM).is_ok() {
            _ = poll(Some(GRACE), || child.try_wait());
            _ = kill_process_group(group, Signal::KILL);
        }
    }
    _ = child.kill();
    _ = child.wait();
}
