//! `laminir opt`, as one word. It becomes the `laminir` beside it, and so has nothing of the
//! compiler to link.

use std::process::{Command, ExitCode};
use std::{env, io};

fn main() -> ExitCode {
    // A symbolic link to this program may be anywhere.
    let this = env::current_exe()
        .and_then(|path| path.canonicalize())
        .unwrap_or_default();
    let laminir = this.with_file_name(format!("laminir{}", env::consts::EXE_SUFFIX));
    let error = replace_process(
        Command::new(&laminir)
            .arg("opt")
            .args(env::args_os().skip(1)),
    );
    eprintln!(
        "error: laminir-opt needs {} beside it, and cannot start that: {error}",
        laminir.display()
    );
    ExitCode::FAILURE
}

/// Returns only to say why it could not.
#[cfg(unix)]
fn replace_process(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
