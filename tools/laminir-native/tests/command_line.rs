//! `build` and `run --native` as whole processes.

mod tool;

use std::fs;
use std::path::Path;
use std::process::Command;

use tool::{BACKENDS, laminir, succeeds};
use wait4::Wait4;

#[test]
fn an_executable_prints_what_a_run_does_at_any_thread_count() {
    for backend in BACKENDS {
        const PROGRAM: &str = "../../../tests/run/parallel.mlir";
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program");
        succeeds(laminir(backend, "build", PROGRAM).arg("-o").arg(&program));
        let expected = succeeds(&mut laminir(backend, "run", PROGRAM));
        for threads in ["1", "2", "7"] {
            assert_eq!(
                succeeds(Command::new(&program).env("LAMINIR_THREADS", threads)),
                expected
            );
            assert_eq!(
                succeeds(
                    laminir(backend, "run", PROGRAM)
                        .arg("--native")
                        .env("LAMINIR_THREADS", threads)
                ),
                expected
            );
        }
    }
}

const EXAMPLE: &str = "../../../docs/examples/matmul.mlir";

#[test]
fn the_compiler_may_be_a_command_with_arguments() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    succeeds(
        laminir("cranelift", "build", EXAMPLE)
            .arg("-o")
            .arg(&program)
            .env("CC", "env 'A=b c' cc -O1"),
    );
    assert_eq!(succeeds(&mut Command::new(&program)), "20\n");
}

#[test]
fn a_signal_while_linking_leaves_no_file_and_no_process() {
    let folder = tempfile::tempdir().unwrap();
    // The compiler holds the pipe 3, which so ends only when it has.
    let compiler = "sh -c 'touch $TMPDIR/theirs; kill $PPID; sleep 30; echo left >&3'";
    let mut build = Command::new("sh");
    build.args([
        "-c",
        "exec \"$@\" 3>&1",
        "sh",
        env!("CARGO_BIN_EXE_laminir-native"),
        "build",
    ]);
    build
        .arg(Path::new("tests").join(EXAMPLE))
        .arg("-o")
        .arg(folder.path().join("program"));
    let done = build
        .env("CC", compiler)
        .env("TMPDIR", folder.path())
        .output()
        .unwrap();
    assert_eq!((done.status.code(), &done.stdout[..]), (None, &b""[..]));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn native_code_runs_under_caps() {
    for backend in BACKENDS {
        const PROGRAM: &str = "../../../tests/run/parallel.mlir";
        let expected = succeeds(&mut laminir(backend, "run", PROGRAM));
        for cap in ["-d 1500000", "-v 2000000", "-d 500000"] {
            let mut run = Command::new("sh");
            run.args([
                "-c",
                &format!("ulimit {cap}; exec \"$0\" run --native tests/{PROGRAM}"),
            ]);
            assert_eq!(
                succeeds(
                    run.arg(env!("CARGO_BIN_EXE_laminir-native"))
                        .env("LAMINIR_BACKEND", backend)
                ),
                expected,
                "{cap}"
            );
        }
    }
}

#[test]
fn an_executable_reports_its_failure() {
    for backend in BACKENDS {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program");
        for (entry, message) in [
            ("assertion", "failures.mlir:18:3: error:"),
            ("wild_store", "the program crashed"),
        ] {
            succeeds(
                laminir(backend, "build", "ir/failures.mlir")
                    .args(["--entry", entry, "-o"])
                    .arg(&program),
            );
            let done = Command::new(&program).output().unwrap();
            assert_eq!(
                (done.status.code(), &done.stdout[..]),
                (Some(1), &b"before\n"[..])
            );
            assert!(String::from_utf8_lossy(&done.stderr).contains(message));
        }
    }
}

/// A process that ignores `SIGCHLD` passes that on, and then the system keeps no status of a child.
#[test]
fn a_crash_is_an_error_where_children_are_ignored() {
    for backend in BACKENDS {
        let mut shell = Command::new("bash");
        shell.args([
            "-c",
            "trap '' CHLD; exec \"$0\" run tests/ir/failures.mlir --native --entry wild_store",
        ]);
        let done = shell
            .arg(env!("CARGO_BIN_EXE_laminir-native"))
            .env("LAMINIR_BACKEND", backend)
            .output()
            .unwrap();
        assert_eq!(done.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&done.stderr).contains("the native code crashed"));
    }
}

/// The pool's threads outlive their loop, so the program can count them afterwards.
#[cfg(target_os = "linux")]
#[test]
fn each_parallel_loop_starts_threads_only_where_the_work_pays() {
    for backend in BACKENDS {
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join("loops.o");
        let program = folder.path().join("program");
        succeeds(
            laminir(backend, "build", "from_c/loops.mlir")
                .arg("-o")
                .arg(&library),
        );
        succeeds(
            Command::new("cc")
                .arg("tests/from_c/threads.c")
                .arg(library)
                .args(["-lm", "-pthread", "-o"])
                .arg(&program),
        );
        for kind in ["affine", "scf", "forall"] {
            for (threads, size, expected) in [
                ("3", "1000000", "3\n"),
                ("3", "100", "1\n"),
                ("1", "1000000", "1\n"),
            ] {
                let found = succeeds(
                    Command::new(&program)
                        .args([kind, size])
                        .env("LAMINIR_THREADS", threads),
                );
                assert_eq!(found, expected, "{kind} over {size} on {threads} threads");
            }
        }
    }
}

/// To leak even one string in each iteration would take ten times the bound.
#[test]
fn ten_million_temporaries_fit_in_bounded_memory() {
    for backend in BACKENDS {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("program");
        let output = folder.path().join("output");
        succeeds(
            laminir(backend, "build", "temporaries.mlir")
                .arg("-o")
                .arg(&program),
        );
        let end = Command::new(&program)
            .stdout(fs::File::create(&output).unwrap())
            .spawn()
            .unwrap()
            .wait4()
            .unwrap();
        assert!(end.status.success());
        assert_eq!(fs::read_to_string(output).unwrap(), "206666670\n");
        assert!(
            end.rusage.maxrss < 32 << 20,
            "it took {} bytes",
            end.rusage.maxrss
        );
    }
}

#[test]
fn large_globals_keep_their_content_without_going_through_the_optimizer() {
    const COUNT: u32 = 20_000;
    let digits: String = (0..COUNT)
        .map(|number| format!("{:08X}", number.swap_bytes()))
        .collect();
    let ty = format!("memref<{COUNT}xi32>");
    let text = format!(
        r#"memref.global "private" constant @fixed : {ty} = dense<"0x{digits}">
        memref.global "private" @variable : {ty} = dense<"0x{digits}">
        memref.global constant @unused : {ty} = dense<"0x{digits}">
        func.func @main() {{
          %i = arith.constant 19999 : index
          %j = arith.constant 5 : index
          %fixed = memref.get_global @fixed : {ty}
          %variable = memref.get_global @variable : {ty}
          %last = memref.load %fixed[%i] : {ty}
          memref.store %last, %variable[%j] : {ty}
          %lanes = vector.load %variable[%j] : {ty}, vector<2xi32>
          vector.print %lanes : vector<2xi32>
          return
        }}"#
    );
    let folder = tempfile::tempdir().unwrap();
    let [source, program] = ["weights.mlir", "program"].map(|name| folder.path().join(name));
    fs::write(&source, text).unwrap();
    let source = source.to_str().unwrap();

    for backend in BACKENDS {
        let printed = succeeds(laminir(backend, "run", source).arg("--native"));
        assert_eq!(printed, "( 19999, 6 )\n");
        succeeds(laminir(backend, "build", source).arg("-o").arg(&program));
        assert_eq!(succeeds(&mut Command::new(&program)), printed);
    }
    let code = succeeds(laminir("llvm", "build", source).args(["-o", "-"]));
    assert!(code.contains(r#"@unused = constant [80000 x i8] c"\00\00\00\00\01"#));
}
