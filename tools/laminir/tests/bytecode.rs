//! Bytecode and large constants, through the commands.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const UNREGISTERED: &str = "--allow-unregistered-dialect";

fn laminir(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_laminir"));
    command.args(arguments).env("LAMINIR_BACKEND", "cranelift");
    command
}

/// The output, or the errors of a run that ends with status 1.
fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = pipes.stderr(Stdio::piped()).spawn().unwrap();
    // The program may end before it reads.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let done = child.wait_with_output().unwrap();
    let errors = String::from_utf8(done.stderr).unwrap();
    match done.status.code() {
        Some(0) => Ok(done.stdout),
        Some(1) => Err(errors),
        _ => panic!("{}: {errors}", done.status),
    }
}

fn opt(flags: &[&str], input: impl AsRef<[u8]>) -> Result<Vec<u8>, String> {
    run(laminir(&["opt", UNREGISTERED]).args(flags), input)
}

#[track_caller]
fn text(flags: &[&str], input: impl AsRef<[u8]>) -> String {
    String::from_utf8(opt(flags, input).unwrap()).unwrap()
}

#[track_caller]
fn encoded(input: impl AsRef<[u8]>) -> Vec<u8> {
    opt(&["--emit-bytecode"], input).unwrap()
}

fn stored(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    fs::read(folder.join(name)).unwrap()
}

#[test]
fn stored_files_of_every_version_open() {
    let flags = ["--mlir-print-debuginfo"];
    let ours = text(&flags, stored("module.mlir"));
    let theirs = text(&flags, stored("upstream.mlir"));
    for version in 0..=6 {
        let read = |writer| text(&flags, stored(&format!("{writer}-{version}.mlirbc")));
        assert_eq!(read("laminir"), ours, "version {version}");
        assert_eq!(read("mlir-22"), theirs, "version {version}");
    }
}

#[test]
fn every_version_reads_back_and_is_the_same_at_any_number_of_threads() {
    let module = stored("module.mlir");
    let expected = text(&["--mlir-print-debuginfo"], &module);
    for version in 0..=6 {
        let version = format!("--emit-bytecode-version={version}");
        let [one, four] = ["1", "4"].map(|threads| {
            let mut command = laminir(&["opt", UNREGISTERED, "--emit-bytecode", &version]);
            run(command.env("LAMINIR_THREADS", threads), &module).unwrap()
        });
        assert!(one == four, "{version}");
        assert_eq!(text(&["--mlir-print-debuginfo"], one), expected);
    }
}

#[test]
fn other_commands_take_it() {
    let program = "func.func @main() -> i32 { %0 = arith.constant 42 : i32\n return %0 : i32 }";
    for command in [&["run", "-"][..], &["run", "-", "--native"]] {
        assert_eq!(
            run(&mut laminir(command), encoded(program)).unwrap(),
            b"42 : i32\n"
        );
    }
    let declaration = encoded("llvm.func @f()");
    let translated = run(
        &mut laminir(&["translate", "--mlir-to-llvmir"]),
        declaration,
    )
    .unwrap();
    assert!(
        String::from_utf8(translated)
            .unwrap()
            .contains("declare void @f()")
    );
}

#[test]
fn what_cannot_be_kept_is_refused() {
    let with_properties = r#""a.b"() <{p = 1}> : () -> ()"#;
    assert!(text(&[], encoded(with_properties)).contains("<{p = 1 : i64}>"));
    let bytecode = encoded("");
    for (flags, input, expected) in [
        (
            &["--emit-bytecode", "--emit-bytecode-version=4"][..],
            with_properties.as_bytes(),
            "<stdin>:1:1: error: 'a.b' op is not registered, so its properties need",
        ),
        (&["--emit-bytecode", "--emit-bytecode-version=7"], b"", "7"),
        (
            &["--emit-bytecode-version=5"],
            b"",
            "needs '--emit-bytecode'",
        ),
        (
            &["--emit-bytecode", "--split-input-file"],
            b"// -----",
            "several pieces",
        ),
        (&["--verify-diagnostics"], &bytecode, "is bytecode"),
        (
            &[],
            b"ML\xefR\x0f\0",
            "at byte 4 of the bytecode: the version is 7",
        ),
    ] {
        let errors = opt(flags, input).unwrap_err();
        assert!(errors.contains(expected), "{errors}");
    }
}

#[test]
fn constants_and_resources_are_elided_on_request() {
    let module = r#""a.b"() {
        long = [dense<[1, 2, 3]> : tensor<3xi8>], short = dense<[1, 2]> : tensor<2xi8>, splat = dense<1> : tensor<9xi8>,
        r = dense_resource<r> : tensor<1xi8>, s = dense_resource<s> : tensor<2xi8>} : () -> ()
        {-# dialect_resources: { builtin: { r: "0x0100000001", s: "0x010000000102" } } #-}"#;
    let elided = text(&["--mlir-elide-elementsattrs-if-larger=2"], module);
    assert!(elided.contains("long = [dense_resource<__elided__> : tensor<3xi8>]"));
    assert!(elided.contains("dense<[1, 2]>") && elided.contains("dense<1>"));

    let hexadecimal = text(&["--mlir-print-elementsattrs-with-hex-if-larger=2"], module);
    assert!(hexadecimal.contains(r#"dense<"0x010203">"#) && hexadecimal.contains("dense<[1, 2]>"));

    let shortened = text(&["--mlir-elide-resource-strings-if-larger=14"], module);
    assert!(shortened.contains("r: \"0x0100000001\"\n") && !shortened.contains("s: \""));

    let flags = ["--emit-bytecode", "--elide-resource-data-from-bytecode"];
    let declared = text(&[], opt(&flags, module).unwrap());
    assert!(declared.contains("dense_resource<s>") && !declared.contains("{-#"));
}

/// Enough for the file to be mapped.
const COUNT: u32 = 150_000;

/// It prints the last element of a constant, of a resource, and of a variable that it has written.
fn program_with_weights() -> String {
    let hex = |factor: u32| -> String {
        let numbers = (0..COUNT).map(|index| (index * factor).swap_bytes());
        numbers.map(|number| format!("{number:08X}")).collect()
    };
    let ty = format!("memref<{COUNT}xi32>");
    let mut text = format!(
        r#"memref.global "private" constant @dense : {ty} = dense<"0x{}">
        memref.global "private" constant @blob : {ty} = dense_resource<blob>
        memref.global "private" @variable : {ty} = dense_resource<blob>
        func.func @main() {{
          %last = arith.constant {} : index
          %seven = arith.constant 7 : i32
          %target = memref.get_global @variable : {ty}
          memref.store %seven, %target[%last] : {ty}"#,
        hex(1),
        COUNT - 1
    );
    for name in ["dense", "blob", "variable"] {
        text += &format!(
            "\n%{name} = memref.get_global @{name} : {ty}
            %of_{name} = memref.load %{name}[%last] : {ty}
            vector.print %of_{name} : i32"
        );
    }
    let resources = format!(
        "dialect_resources: {{ builtin: {{ blob: \"0x40000000{}\" }} }}",
        hex(2)
    );
    text + "\nreturn\n}\n{-# " + &resources + " #-}"
}

fn file_with_weights(folder: &Path) -> PathBuf {
    let path = folder.join("weights.mlirbc");
    fs::write(&path, encoded(program_with_weights())).unwrap();
    assert!(path.metadata().unwrap().len() > 1 << 20);
    path
}

#[test]
fn a_mapped_input_may_be_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = file_with_weights(folder.path());
    let name = path.to_str().unwrap();
    let expected = text(&[], program_with_weights());
    assert!(expected.contains(r#"dense<"0x000000000100000002000000"#));

    opt(&[name, "--emit-bytecode", "-o", name], "").unwrap();
    assert!(text(&[name], "") == expected);

    // The text is longer than the bytecode, and so runs over weights that are still to be written.
    let in_place = File::options().write(true).open(&path).unwrap();
    assert!(
        laminir(&["opt", name])
            .stdout(in_place)
            .status()
            .unwrap()
            .success()
    );
    assert!(fs::read_to_string(&path).unwrap() == expected);
}

#[cfg(unix)]
#[test]
fn native_code_reads_and_writes_large_globals() {
    let folder = tempfile::tempdir().unwrap();
    let path = file_with_weights(folder.path());
    let expected = format!("{}\n{}\n7\n", COUNT - 1, 2 * (COUNT - 1)).into_bytes();
    assert_eq!(
        run(laminir(&["run", "--native"]).arg(&path), ""),
        Ok(expected.clone())
    );

    let program = folder.path().join("program");
    run(laminir(&["build"]).arg(&path).arg("-o").arg(&program), "").unwrap();
    assert_eq!(run(&mut Command::new(program), ""), Ok(expected));
}
