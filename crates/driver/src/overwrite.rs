//! Keeps the outputs of a command off its inputs and off each other, however their paths are spelt.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::arguments;
use crate::files::{is_standard, replaceable_file};

/// A flag, and the file that it writes.
pub(crate) type Written<'a> = (&'static str, &'a Path);

/// What all the paths of one regular file have in common.
#[derive(PartialEq)]
enum Identity {
    /// The device and the inode.
    #[cfg(unix)]
    Inode(u64, u64),
    /// The path without links.
    Path(PathBuf),
}

/// Fails if one of `outputs` is the file that `input` is read from.
pub(crate) fn spare_input(input: &Path, outputs: &[Written]) -> Result<()> {
    let identity = if is_standard(input) {
        of_stream(io::stdin())
    } else {
        of_existing(input)
    };
    for &output in outputs {
        ensure!(
            identity.is_none() || of_output(output.1) != identity,
            "{} would overwrite the input{}",
            describe(output),
            if is_standard(input) {
                String::new()
            } else {
                format!(" {}", input.display())
            }
        );
    }
    Ok(())
}

/// Fails if two of `outputs` are one file, or one is a file that the arguments were read from.
pub(crate) fn keep_apart(outputs: &[Written]) -> Result<()> {
    arguments::files()
        .iter()
        .try_for_each(|file| spare_input(file, outputs))?;
    for (index, &first) in outputs.iter().enumerate() {
        for &second in &outputs[index + 1..] {
            // Writes to one open stream follow each other.
            let is_one_stream = is_standard(first.1) && is_standard(second.1);
            let identity = of_output(first.1);
            ensure!(
                is_one_stream || identity.is_none() || identity != of_output(second.1),
                "{} and {} are the same file",
                describe(first),
                describe(second)
            );
        }
    }
    Ok(())
}

fn describe((flag, path): Written) -> String {
    if is_standard(path) {
        "the standard output".into()
    } else {
        format!("'{flag} {}'", path.display())
    }
}

/// `None` for a device or a pipe, which loses nothing.
fn of_output(path: &Path) -> Option<Identity> {
    if is_standard(path) {
        return of_stream(io::stdout());
    }
    if path.exists() {
        return of_existing(path);
    }
    let target = replaceable_file(path).ok()??;
    Some(Identity::Path(
        target
            .parent()?
            .canonicalize()
            .ok()?
            .join(target.file_name()?),
    ))
}

#[cfg(unix)]
fn of_existing(path: &Path) -> Option<Identity> {
    of_metadata(&fs::metadata(path).ok()?)
}

#[cfg(unix)]
fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Identity> {
    of_metadata(
        &fs::File::from(stream.as_fd().try_clone_to_owned().ok()?)
            .metadata()
            .ok()?,
    )
}

#[cfg(unix)]
fn of_metadata(metadata: &Metadata) -> Option<Identity> {
    use std::os::unix::fs::MetadataExt;
    metadata
        .is_file()
        .then(|| Identity::Inode(metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
fn of_existing(path: &Path) -> Option<Identity> {
    fs::metadata(path).ok().filter(Metadata::is_file)?;
    path.canonicalize().ok().map(Identity::Path)
}

#[cfg(not(unix))]
fn of_stream<S>(_: S) -> Option<Identity> {
    None
}
