//! Running the tool, with either back end.

use std::path::Path;
use std::process::Command;

pub const BACKENDS: [&str; 2] = ["cranelift", "llvm"];

/// The tool, with a file below `tests`.
pub fn laminir(backend: &str, subcommand: &str, input: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_laminir-native"));
    command
        .arg(subcommand)
        .arg(Path::new("tests").join(input))
        .env("LAMINIR_BACKEND", backend);
    command
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let done = command.output().unwrap();
    assert!(
        done.status.success() && done.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&done.stderr)
    );
    String::from_utf8(done.stdout).unwrap()
}
