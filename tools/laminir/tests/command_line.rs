//! The bytes, files and exit status of the programs.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::UNIX_EPOCH;

const EMPTY: &str = "module {\n}\n\n";

fn opt() -> Command {
    Command::new(env!("CARGO_BIN_EXE_laminir-opt"))
}

fn start(command: &mut Command) -> Child {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The status, the output and the errors.
fn finish(mut child: Child, input: impl AsRef<[u8]>) -> (i32, String, String) {
    // The program may end before it reads.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let done = child.wait_with_output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

#[track_caller]
fn succeeds(command: &mut Command, input: impl AsRef<[u8]>) -> String {
    let (status, output, errors) = finish(start(command), input);
    assert_eq!((status, errors.as_str()), (0, ""));
    output
}

#[track_caller]
fn fails(command: &mut Command, input: impl AsRef<[u8]>, expected: &str) -> String {
    let (status, output, errors) = finish(start(command), input);
    assert!(
        status == 1 && errors.contains(expected),
        "status {status}: {errors}"
    );
    output
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn output_ends_in_a_blank_line_unless_the_scope_is_local() {
    assert_eq!(succeeds(&mut opt(), ""), EMPTY);
    assert_eq!(
        succeeds(opt().args(["-", "-mlir-print-local-scope"]), ""),
        "module {\n}\n"
    );
    assert_eq!(
        succeeds(
            opt().args(["--mlir-print-op-generic", "--mlir-print-op-generic=0"]),
            ""
        ),
        EMPTY
    );
}

#[test]
fn a_bad_piece_leaves_the_others_and_their_line_numbers_alone() {
    for line_break in ["\n", "\r\n"] {
        let input = "module {}\n// -----\n?\n// -----\n".replace('\n', line_break);
        let output = fails(
            opt().arg("--split-input-file"),
            input,
            "<stdin>:3:1: error:",
        );
        assert_eq!(output, format!("{EMPTY}// -----\n// -----\n{EMPTY}"));
    }
    let output = succeeds(
        opt().args(["--split-input-file=CUT", "--output-split-marker=// b"]),
        "CUT",
    );
    assert_eq!(output, format!("{EMPTY}// b\n{EMPTY}"));
}

#[test]
fn a_byte_order_mark_gives_the_encoding() {
    let text = "\u{feff}module {} // é";
    assert_eq!(succeeds(&mut opt(), text), EMPTY);
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            succeeds(
                &mut opt(),
                text.encode_utf16().flat_map(encode).collect::<Vec<_>>()
            ),
            EMPTY
        );
    }
}

#[test]
fn the_way_a_file_is_saved_changes_no_output_and_no_expected_diagnostic() {
    let clean = "// größer\nfunc.func private @f() attributes {a = \"日本\"}\n// -----\n\
                 // expected-error @below {{größe}}\n  \"größe.op\"() : () -> ()\n\
                 // -----\n  ? // expected-error {{expected}}\n";
    let folder = tempfile::tempdir().unwrap();
    let run = |bytes: &[u8]| {
        let file = folder.path().join("mein módulo.mlir");
        fs::write(&file, bytes).unwrap();
        succeeds(
            opt()
                .arg(file)
                .args(["--split-input-file", "--verify-diagnostics"]),
            "",
        )
    };
    let expected = run(clean.as_bytes());
    assert!(expected.contains("@f()"));
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for text in [&windows, &clean.replace("  ", "\t"), clean.trim_end()] {
        assert_eq!(run(text.as_bytes()), expected);
    }
    assert_eq!(
        run(&windows
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()),
        expected
    );
}

#[test]
fn input_that_is_not_text_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    fails(&mut opt(), b"ML\xefR\x0d", "at byte 5 of the bytecode");
    fails(
        &mut opt(),
        b"\n// \xff",
        "<stdin>:2:4: error: the input is not valid UTF-8",
    );
    fails(&mut opt(), b"\xff\xfe\x00\xd8", "UTF-16LE");
    fails(
        &mut opt(),
        "module attributes {a.b = “c”} {}",
        "typographic quote",
    );
    fails(
        &mut opt(),
        "module attributes {a.b = \"c”} {}",
        "typographic quote",
    );
    fails(&mut opt(), "module @“c” {}", "typographic quote");
    fails(&mut opt(), "module\u{a0}{}", "non-breaking space");
    fails(
        &mut opt(),
        "module {}\n\u{feff}module {}",
        "byte order mark",
    );
    fails(&mut opt(), "/\0/\0", "UTF-16");
    fails(opt().arg(folder.path()), "", "it is a directory");
    fails(
        opt().arg(folder.path().join("gone.mlir")),
        "",
        "gone.mlir: ",
    );
}

#[test]
fn bad_usage_has_status_one_and_a_suggestion() {
    for (arguments, expected) in [
        ("--canonicalise", "did you mean '--canonicalize'?"),
        ("-split-inputfile", "did you mean '--split-input-file'?"),
        ("--canonicalize=topdown", "did you mean 'top-down'?"),
        (
            "--canonicalize=region-simplify=all",
            "one of disabled, normal, aggressive",
        ),
        (
            "--canonicalize=disable-patterns=call_known",
            "no pattern 'call_known'",
        ),
        ("--mlir-print-ir-after=csd", "did you mean 'cse'?"),
        ("--cse -p any()", "cannot be combined"),
        ("--verify-each=maybe", "maybe"),
        ("-o", "a value is required"),
        ("first second", "second"),
    ] {
        fails(opt().args(arguments.split(' ')), "", expected);
    }
    fails(
        opt().env("LAMINIR_THREADS", "0"),
        "",
        "LAMINIR_THREADS must be",
    );
}

#[test]
fn an_error_in_a_pipeline_points_at_its_place() {
    for (argument, place) in [
        ("-p=builtin.module(cse,cs)", "<pipeline>:1:20"),
        ("-p=builtin.module(\n  fun.func(cse))", "<pipeline>:2:3"),
        (
            "-p=any(canonicalize{top-down=0 topdown})",
            "<pipeline>:1:29",
        ),
        ("-p=any(canonicalize{top-down=maybe})", "<pipeline>:1:27"),
        (
            "-p=any(inline{op-pipelines=func.func(cse,cs)})",
            "<pipeline>:1:39",
        ),
        ("-p=any(cse cse)", "<pipeline>:1:9"),
        ("-p=any(cse{", "<pipeline>:1:8"),
        ("--canonicalize=top-down=maybe", "<flag>:1:25"),
    ] {
        let (status, _, errors) = finish(start(opt().arg(argument)), "");
        assert!(
            status == 1 && errors.starts_with(&format!("{place}: error: ")),
            "{argument}: {errors}"
        );
    }
}

#[test]
fn a_pipeline_may_name_an_unregistered_op_but_cannot_enter_one() {
    let flags = [
        "--allow-unregistered-dialect",
        "-p",
        "builtin.module(gpu.module(cse),symbol-dce)",
    ];
    assert_eq!(succeeds(opt().args(flags), "func.func private @f()"), EMPTY);
    fails(
        opt().args(flags),
        "\n\"gpu.module\"() : () -> ()",
        "<stdin>:2:1: error: 'gpu.module' op is not registered",
    );
    fails(opt().args(&flags[1..]), "", "there is no op 'gpu.module'");
    fails(
        opt().args([flags[0], "-p", "any(func.fun(cse))"]),
        "",
        "did you mean 'func.func'?",
    );
}

#[test]
fn arguments_may_come_from_files() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("my input.mlir", "func.func private @f()"),
        ("flags", "\u{feff}\"my input.mlir\"\r\n@more\r\n"),
        ("more", "-p 'builtin.module( symbol-dce )'"),
        ("circle", "@circle"),
        ("main", "'"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(
        succeeds(opt().current_dir(&folder).arg("@flags"), ""),
        EMPTY
    );
    fails(
        opt().current_dir(&folder).arg("@circle"),
        "",
        "names itself",
    );
    fails(
        opt().current_dir(&folder).arg("@main"),
        "",
        "from main: a quote is not closed",
    );
    fails(
        opt().current_dir(&folder).arg("@gone"),
        "",
        "cannot read @gone",
    );
    fails(
        opt().current_dir(&folder).args(["@flags", "-o", "more"]),
        "",
        "would overwrite",
    );

    let mut laminir = Command::new(env!("CARGO_BIN_EXE_laminir"));
    let program = "func.func @main() { vector.print str \"ran\" return }";
    assert_eq!(
        succeeds(
            laminir
                .current_dir(&folder)
                .args(["run", "--entry", "@main"]),
            program
        ),
        "ran"
    );
}

#[test]
fn subcommands_help_and_lists() {
    let laminir = || Command::new(env!("CARGO_BIN_EXE_laminir"));
    assert_eq!(succeeds(laminir().arg("opt"), ""), EMPTY);
    fails(laminir().arg("otp"), "", "did you mean 'opt'?");
    fails(&mut laminir(), "", "Usage:");
    assert_eq!(
        succeeds(opt().arg("-version"), ""),
        succeeds(laminir().arg("--version"), "")
    );
    let passes = succeeds(opt().arg("--list-passes"), "");
    assert!(passes.contains("--cse ") && passes.contains("top-down"));
    assert!(succeeds(opt().arg("--help"), "").ends_with(&passes));
    assert!(succeeds(opt().arg("--show-dialects"), "").contains("builtin,"));
}

#[cfg(unix)]
#[test]
fn the_one_word_program_finds_laminir_through_a_link_and_says_if_it_is_missing() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let link = folder.path().join("my-opt");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_laminir-opt"), &link).unwrap();
    assert_eq!(succeeds(&mut Command::new(link), ""), EMPTY);

    let alone = folder.path().join("laminir-opt");
    fs::hard_link(env!("CARGO_BIN_EXE_laminir-opt"), &alone).unwrap();
    fails(&mut Command::new(alone), "", "laminir beside it");
}

#[test]
fn the_output_file_changes_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.mlir");
    let new = folder.path().join("new.mlir");
    fs::write(&file, "module {}\n// -----\n?").unwrap();
    for output in [&file, &new] {
        fails(
            opt()
                .arg(&file)
                .arg("--split-input-file")
                .arg("-o")
                .arg(output),
            "",
            "error:",
        );
    }
    assert_eq!(read(&file), "module {}\n// -----\n?");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    fs::write(&file, "module {}").unwrap();
    succeeds(
        opt().current_dir(&folder).args(["a.mlir", "-o", "a.mlir"]),
        "",
    );
    assert_eq!(read(&file), EMPTY);
    fails(opt().arg("-o").arg(new.join("below")), "", "cannot write");
}

#[test]
fn an_unchanged_output_keeps_its_time_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out.mlir");
    let is_rewritten = |flag: &str, input: &str| {
        fs::File::options()
            .append(true)
            .create(true)
            .open(&file)
            .unwrap()
            .set_modified(UNIX_EPOCH)
            .unwrap();
        succeeds(opt().arg(flag).arg("-o").arg(&file), input);
        assert_eq!(read(&file), succeeds(&mut opt(), input));
        file.metadata().unwrap().modified().unwrap() != UNIX_EPOCH
    };
    assert!(is_rewritten("--write-if-changed", "module @a {}"));
    assert!(!is_rewritten("--write-if-changed", "module @a { }"));
    assert!(is_rewritten("--write-if-changed", "module @b {}"));
    assert!(is_rewritten("--write-if-changed=false", "module @b {}"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

/// `laminir-opt`, after the shell commands `limits`.
#[cfg(unix)]
fn limited(limits: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("{limits}; exec \"$0\" \"$@\""),
        env!("CARGO_BIN_EXE_laminir-opt"),
    ]);
    shell
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_output_whole() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in.mlir");
    let output = folder.path().join("out.mlir");
    fs::write(&input, "module {}\n".repeat(1000)).unwrap();
    fs::write(&output, "old").unwrap();
    // A write past the limit raises a signal, unless that is ignored.
    for limits in ["trap '' XFSZ; ulimit -f 1", "ulimit -f 1"] {
        fails(
            limited(limits).arg(&input).arg("-o").arg(&output),
            "",
            "cannot write",
        );
        assert_eq!(
            (
                read(&output).as_str(),
                fs::read_dir(&folder).unwrap().count()
            ),
            ("old", 2)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_threads_fit_under_a_cap_on_memory() {
    assert_eq!(
        succeeds(
            limited("ulimit -v 2000000").env("LAMINIR_THREADS", "64"),
            ""
        ),
        EMPTY
    );
}

#[cfg(unix)]
#[test]
fn the_output_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    let link = folder.path().join("link");
    symlink("file", &link).unwrap();
    succeeds(opt().arg("-o").arg(&link), "module @first {}");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    succeeds(opt().arg("-o").arg(&link), "");
    assert!(link.is_symlink());
    assert_eq!(
        (
            read(&file).as_str(),
            file.metadata().unwrap().permissions().mode() & 0o777
        ),
        (EMPTY, 0o640)
    );
}

#[cfg(unix)]
#[test]
fn devices_and_open_streams_are_written_in_place() {
    assert_eq!(succeeds(opt().args(["-o", "/dev/null"]), ""), "");
    assert_eq!(succeeds(opt().args(["-o", "/dev/stdout"]), ""), EMPTY);
    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"before\n").unwrap();
    let stream = log.as_file().try_clone().unwrap();
    assert!(
        opt()
            .args(["/dev/null", "-o", "/dev/stdout"])
            .stdout(stream)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(read(log.path()), format!("before\n{EMPTY}"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start(&mut opt());
    drop(child.stdout.take());
    assert_eq!(finish(child, ""), (0, String::new(), String::new()));
}

#[test]
fn nothing_depends_on_the_thread_count() {
    let function = |n| format!("func.func @f{n}() {{ %f = constant @f{n} : () -> ()\n return }}\n");
    let input: String = (0..200).map(function).collect();
    let flags = [
        "-p",
        "builtin.module(func.func(cse,canonicalize))",
        "--mlir-print-ir-after-all",
    ];
    let [one, many] =
        ["1", "7"].map(|n| finish(start(opt().args(flags).env("LAMINIR_THREADS", n)), &input));
    assert_eq!((one.0, one.2.matches("IR Dump After").count()), (0, 400));
    assert_eq!(one, many);
}

#[test]
fn native_code_without_its_program_says_how_to_get_it() {
    for arguments in [
        &["run", "--native"][..],
        &["build", "-o", "-"],
        &["opt", "--upstream=passes=cse"],
    ] {
        let mut laminir = Command::new(env!("CARGO_BIN_EXE_laminir"));
        fails(
            laminir
                .args(arguments)
                .env("LAMINIR_NATIVE", "no/such/program"),
            "",
            "`cargo xtask setup`",
        );
    }
}

#[cfg(unix)]
#[test]
fn the_native_program_gets_the_arguments_and_a_subcommand() {
    let mut laminir = Command::new(env!("CARGO_BIN_EXE_laminir"));
    let output = succeeds(
        laminir
            .args(["run", "a.mlir", "--native"])
            .env("LAMINIR_NATIVE", "echo"),
        "",
    );
    assert_eq!(output, "run a.mlir --native\n");
    let output = succeeds(
        opt()
            .arg("--upstream=passes=cse")
            .env("LAMINIR_NATIVE", "echo"),
        "",
    );
    assert_eq!(output, "opt --upstream=passes=cse\n");
}
