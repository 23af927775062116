//! The thread that cleans up after a signal, and then lets that signal end the process.

use std::ffi::c_int;
use std::sync::Once;
use std::{fs, io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::{job, leftovers, remove};

/// Starts the thread, once. If the system refuses it, signals act as they do by default.
pub(super) fn watch() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| _ = start());
}

fn start() -> io::Result<()> {
    let mut signals = Signals::new::<_, c_int>([])?;
    let handle = signals.handle();
    // Once `SIGXFSZ` is caught, a write past the limit on a file's size is an error like that of a
    // full disk.
    thread::Builder::new().spawn(move || {
        signals
            .forever()
            .find(|&signal| signal != SIGXFSZ)
            .map(end_by)
    })?;

    let ignored = ignored_signals();
    let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ];
    wanted
        .into_iter()
        .filter(|signal| ignored >> (signal - 1) & 1 == 0)
        .try_for_each(|it| handle.add_signal(it))
}

/// A bit for each signal that the process was told to ignore, as by `nohup`. Only Linux says.
fn ignored_signals() -> u128 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok())
        .unwrap_or(0)
}

fn end_by(signal: c_int) {
    // The lock is held to the end, so no other thread makes anything new.
    let mut leftovers = leftovers();
    leftovers.children.drain(..).for_each(job::end);
    leftovers.paths.iter().for_each(|path| remove(path));
    _ = emulate_default_handler(signal);
}
