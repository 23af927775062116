//! The programs among files, signals and caps on resources: nothing is lost, and nothing is left
//! behind.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

const PROGRAM: &str = "func.func @main() { vector.print str \"ran\" return } // kept\n";

/// A folder that holds `in.mlir`, and takes the temporary files too.
struct Folder(TempDir);

impl Folder {
    fn new(input: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.mlir"), input).unwrap();
        Self(folder)
    }

    /// Runs `script`, in which `$0` is `laminir`.
    fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_laminir")]);
        shell
            .current_dir(&self.0)
            .env("TMPDIR", self.0.path())
            .stdin(Stdio::null());
        shell
    }

    #[track_caller]
    fn fails(&self, script: &str, expected: &str) {
        let done = self.shell(script).output().unwrap();
        let errors = String::from_utf8_lossy(&done.stderr);
        assert!(
            done.status.code() == Some(1) && errors.contains(expected),
            "{script}: {errors}"
        );
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries
            .map(|it| it.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

#[test]
fn no_output_overwrites_the_input() {
    let folder = Folder::new(PROGRAM);
    assert!(
        folder
            .shell("mkdir sub && ln -s in.mlir soft && ln in.mlir hard")
            .status()
            .unwrap()
            .success()
    );
    for command in [
        "build IN -o OUT",
        "translate IN --mlir-to-llvmir -o OUT",
        "reduce IN -o OUT -- true",
        "opt IN --trace-html OUT",
        "opt IN --trace-chrome OUT",
        "opt IN --mlir-pass-pipeline-crash-reproducer OUT",
        "opt IN --verify-diagnostics -o OUT",
    ] {
        for input in ["in.mlir", "soft", "- <in.mlir"] {
            for output in [
                "in.mlir",
                "sub/../in.mlir",
                "soft",
                "hard",
                "/dev/stdout >>hard",
            ] {
                let arguments = command.replace("IN", input).replace("OUT", output);
                folder.fails(&format!("\"$0\" {arguments}"), "would overwrite the input");
            }
        }
    }
    assert_eq!(folder.read("in.mlir"), PROGRAM);
}

#[test]
fn two_outputs_are_not_one_file() {
    let folder = Folder::new(PROGRAM);
    assert!(
        folder
            .shell("mkdir sub && ln -s new link")
            .status()
            .unwrap()
            .success()
    );
    for outputs in [
        "-o new --trace-html link",
        "--trace-chrome sub/../new --trace-html new",
        "--trace-html out >out",
    ] {
        folder.fails(
            &format!("\"$0\" opt in.mlir {outputs}"),
            "are the same file",
        );
    }
    assert_eq!(folder.names(), ["in.mlir", "link", "out", "sub"]);
    assert!(
        folder
            .shell("\"$0\" opt in.mlir -o /dev/null --trace-html /dev/null")
            .status()
            .unwrap()
            .success()
    );
}

/// Starts `opt`, and returns once its output is open. It then reports more errors than a pipe
/// holds, and so waits.
fn stalled_opt(folder: &Folder, preamble: &str) -> Child {
    let script = format!("{preamble} exec \"$0\" opt in.mlir --split-input-file -o out.mlir");
    let mut child = folder
        .shell(&script)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert!(folder.names()[0].starts_with(".laminir"));
    child
}

fn many_errors() -> String {
    "// -----\n?\n".repeat(5000)
}

#[test]
fn a_signal_leaves_the_old_output_and_no_temporary_file() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let folder = Folder::new(&many_errors());
        fs::write(folder.0.path().join("out.mlir"), "old").unwrap();
        // The tests themselves may run with a signal ignored, which `opt` would inherit.
        let probe = format!("kill -{} $$", signal.as_raw());
        if folder.shell(&probe).status().unwrap().success() {
            continue;
        }
        let mut child = stalled_opt(&folder, "");
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(folder.names(), ["in.mlir", "out.mlir"]);
        assert_eq!(folder.read("out.mlir"), "old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new(&many_errors());
    let child = stalled_opt(&folder, "trap '' HUP;");
    send(&child, Signal::HUP);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
}

#[test]
fn reduce_leaves_no_process_after_a_signal_or_a_timeout() {
    for (flags, signal) in [("", Some(Signal::TERM)), ("--timeout 1", None)] {
        let folder = Folder::new(PROGRAM);
        // Every process of the command holds the pipe 3, which so ends only when they all have.
        let command = "sh -c '(trap \"\" TERM; echo started >&3; sleep 30; echo left >&3) & wait'";
        let script = format!("exec \"$0\" reduce in.mlir {flags} -- {command} 3>&1 2>/dev/null");
        let mut child = folder
            .shell(&script)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        assert_eq!(lines.next().as_deref(), Some("started"));
        signal.into_iter().for_each(|signal| send(&child, signal));
        assert!(lines.all(|line| line == "started"));
        assert!(!child.wait().unwrap().success());
        assert_eq!(folder.names(), ["in.mlir"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn programs_run_under_caps() {
    let folder = Folder::new(PROGRAM);
    for cap in [
        "-d 1500000",
        "-d 1100000",
        "-d 60000",
        "-v 1500000",
        "-v 600000",
        "-s 1024",
    ] {
        let script = format!(
            "ulimit {cap}; \"$0\" opt in.mlir --canonicalize --check-rewrites | \"$0\" run"
        );
        let done = folder
            .shell(&script)
            .env("LAMINIR_THREADS", "16")
            .output()
            .unwrap();
        assert_eq!(
            done.stdout,
            b"ran",
            "{cap}: {}",
            String::from_utf8_lossy(&done.stderr)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_that_passes_a_cap_is_told_so() {
    let large = "func.func @main() { %m = memref.alloc() : memref<1000000000xi8> return }";
    Folder::new(large).fails(
        "ulimit -d 1500000; \"$0\" run in.mlir",
        "capped at 1464 MiB",
    );
    let deep = "func.func @main() { call @main() : () -> () return }";
    Folder::new(deep).fails("ulimit -d 100000; \"$0\" run in.mlir", "capped at 97 MiB");
}
