//! What `build` writes, linked with C.

mod tool;

use std::path::{Path, PathBuf};
use std::process::Command;

use tool::{BACKENDS, laminir, succeeds};

/// Builds a module of `from_c` to the file `name` in `folder`.
fn build(backend: &str, module: &str, folder: &Path, name: &str) -> PathBuf {
    let output = folder.join(name);
    succeeds(
        laminir(backend, "build", format!("from_c/{module}.mlir"))
            .arg("-o")
            .arg(&output),
    );
    output
}

/// A command that runs a C program of `from_c`, linked with `files`.
fn link(source: &str, files: &[&Path], folder: &Path) -> Command {
    let program = folder.join("program");
    let mut cc = Command::new("cc");
    cc.args(["-fno-builtin", &format!("tests/from_c/{source}.c")])
        .args(files);
    succeeds(cc.args(["-lm", "-ldl", "-pthread", "-o"]).arg(&program));
    let mut command = Command::new(program);
    command.env("LAMINIR_THREADS", "3");
    command
}

#[test]
fn c_calls_objects_and_assembly() {
    let folder = tempfile::tempdir().unwrap();
    for (backend, name) in [
        ("cranelift", "library.o"),
        ("llvm", "library.o"),
        ("llvm", "library.s"),
    ] {
        // Each object has a runtime of its own, and they must not collide.
        let other = build(backend, "loops", folder.path(), "other.o");
        let library = build(backend, "library", folder.path(), name);
        let output = succeeds(&mut link("caller", &[&library, &other], folder.path()));
        assert_eq!(
            output, "dot 32\nis_odd 1 0\nfrom the module\niota 10 999999\n",
            "{backend}"
        );
    }
}

#[cfg(target_env = "gnu")]
#[test]
fn names_of_the_c_library_are_not_captured() {
    let folder = tempfile::tempdir().unwrap();
    for backend in BACKENDS {
        let library = folder.path().join("names.o");
        let plainest = if cfg!(target_arch = "x86_64") {
            "x86-64"
        } else {
            "generic"
        };
        succeeds(
            laminir(backend, "build", "from_c/names.mlir")
                .args(["--cpu", plainest, "-o"])
                .arg(&library),
        );
        let output = succeeds(&mut link("names", &[&library], folder.path()));
        assert_eq!(
            output,
            "own log 108\nlogarithm 0\nown log from the module 101\nown malloc 8\nown floor 2\n",
            "{backend}"
        );
    }
}

#[test]
fn narrow_integers_reach_c_extended_and_are_not_taken_to_be() {
    let folder = tempfile::tempdir().unwrap();
    for backend in BACKENDS {
        let library = build(backend, "narrow", folder.path(), "narrow.o");
        let output = succeeds(&mut link("narrow", &[&library], folder.path()));
        assert_eq!(
            output, "given 0 -2 254 -2\nreturned 0 -2\nwidened -2\n",
            "{backend}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_library_can_be_unloaded_after_a_parallel_loop() {
    let folder = tempfile::tempdir().unwrap();
    let shared = folder.path().join("libloops.so");
    for backend in BACKENDS {
        let object = build(backend, "loops", folder.path(), "loops.o");
        succeeds(
            Command::new("cc")
                .arg("-shared")
                .arg(object)
                .args(["-lm", "-pthread", "-o"])
                .arg(&shared),
        );
        let output = succeeds(link("unload", &[], folder.path()).arg(&shared));
        assert_eq!(output, "3 threads, then 1\n".repeat(5), "{backend}");
    }
}

#[test]
fn a_private_global_with_no_value_is_defined_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    for backend in BACKENDS {
        let library = build(backend, "globals", folder.path(), "globals.o");
        assert_eq!(
            succeeds(&mut link("globals", &[&library], folder.path())),
            "42\n0\n",
            "{backend}"
        );

        let done = laminir(backend, "run", "from_c/globals.mlir")
            .args(["--native", "--entry", "show"])
            .output()
            .unwrap();
        let error = String::from_utf8_lossy(&done.stderr);
        assert_eq!(done.status.code(), Some(1));
        assert!(
            error.contains("globals.mlir:1:1: error: @from_c has no initial value"),
            "{error}"
        );
    }
}
