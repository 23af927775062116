//! Temporary files and child processes, which go when they are dropped, and also when a signal ends
//! the command.

mod job;
#[cfg(unix)]
mod signals;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use job::Job;

/// All that would be left if the process ended now. Whoever makes or removes such a thing holds the
/// lock meanwhile.
struct Leftovers {
    paths: Vec<PathBuf>,
    children: Vec<Child>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers {
    paths: Vec::new(),
    children: Vec::new(),
});
static IS_COMMAND: AtomicBool = AtomicBool::new(false);

/// Says that the process is a command. One that only uses a back end as a library keeps its signals
/// to itself.
pub fn take_charge_of_signals() {
    IS_COMMAND.store(true, Ordering::Relaxed);
}

fn is_in_charge_of_signals() -> bool {
    IS_COMMAND.load(Ordering::Relaxed)
}

/// The first use starts to watch for signals, so a command that makes nothing pays nothing.
fn leftovers() -> MutexGuard<'static, Leftovers> {
    #[cfg(unix)]
    if is_in_charge_of_signals() {
        signals::watch();
    }
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes a file or a folder, if it can.
fn remove(path: &Path) {
    // Another thread may put a file into the folder just as it is emptied.
    const ATTEMPTS: usize = 8;
    _ = fs::remove_file(path).is_ok() || (0..ATTEMPTS).any(|_| fs::remove_dir_all(path).is_ok());
}

/// A temporary file or folder.
pub struct Temporary(PathBuf);

impl Temporary {
    /// Makes a folder among the system's temporary files.
    pub fn folder() -> io::Result<Self> {
        let mut leftovers = leftovers();
        let path = tempfile::Builder::new()
            .prefix("laminir-")
            .tempdir()?
            .keep();
        leftovers.paths.push(path.clone());
        Ok(Self(path))
    }

    /// Makes a hidden file in `folder`, with the permissions of any new file.
    pub fn file_in(folder: &Path) -> io::Result<(File, Self)> {
        let mut leftovers = leftovers();
        let create = |path: &Path| File::create_new(path);
        let (file, path) = tempfile::Builder::new()
            .prefix(".laminir")
            .make_in(folder, create)?
            .keep()?;
        leftovers.paths.push(path.clone());
        Ok((file, Self(path)))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Moves it to `target` for good, in place of what is there.
    pub fn persist(self, target: &Path) -> io::Result<()> {
        let mut leftovers = leftovers();
        fs::rename(&self.0, target)?;
        leftovers.paths.retain(|path| *path != self.0);
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        leftovers()
            .paths
            .extract_if(.., |path| *path == self.0)
            .for_each(|path| remove(&path));
    }
}
