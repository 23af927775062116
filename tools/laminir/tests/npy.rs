//! NumPy's files as the arguments and results of `laminir run`, in the interpreter and natively.

use std::fs;
use std::process::Command;

const ENGINES: [&[&str]; 2] = [&[], &["--native", "--backend", "cranelift"]];

fn npy(descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), data].concat()
}

/// What a function of one `ty` that returns its argument prints and writes for the file `input`.
fn echo(engine: &[&str], ty: &str, input: &[u8]) -> Result<(String, Vec<u8>), String> {
    let folder = tempfile::tempdir().unwrap();
    let program =
        format!("func.func @main(%x: {ty}) -> ({ty}, {ty}) {{ return %x, %x : {ty}, {ty} }}");
    fs::write(folder.path().join("echo.mlir"), program).unwrap();
    fs::write(folder.path().join("in put.npy"), input).unwrap();
    // An older result is no file of arguments, and survives a failure.
    let result = folder.path().join("out.npy");
    fs::write(&result, "older").unwrap();

    let done = Command::new(env!("CARGO_BIN_EXE_laminir"))
        .current_dir(&folder)
        .args([
            "run",
            "echo.mlir",
            "--input",
            "@in put.npy",
            "--output",
            "@out.npy",
        ])
        .args(engine)
        .output()
        .unwrap();
    let written = fs::read(result).unwrap();
    if done.status.success() {
        return Ok((String::from_utf8(done.stdout).unwrap(), written));
    }
    assert_eq!((done.status.code(), &written[..]), (Some(1), &b"older"[..]));
    Err(String::from_utf8(done.stderr).unwrap())
}

#[test]
fn each_order_and_byte_order_gives_the_same_array() {
    let bytes = |numbers: [i16; 6], encode: fn(i16) -> [u8; 2]| numbers.map(encode).concat();
    let by_rows = [1, 2, 3, 4, 5, -600];
    let by_columns = [1, 4, 2, 5, 3, -600];
    let files = [
        npy("<i2", false, "(2, 3)", &bytes(by_rows, i16::to_le_bytes)),
        npy(">i2", false, "(2, 3)", &bytes(by_rows, i16::to_be_bytes)),
        npy("<u2", true, "(2, 3)", &bytes(by_columns, i16::to_le_bytes)),
        npy(">i2", true, "(2, 3)", &bytes(by_columns, i16::to_be_bytes)),
    ];
    for engine in ENGINES {
        for file in &files {
            let (printed, written) = echo(engine, "memref<?x3xi16>", file).unwrap();
            assert_eq!(
                printed,
                "dense<[[1, 2, 3], [4, 5, -600]]> : tensor<2x3xi16>\n"
            );
            assert!(written.ends_with(&bytes(by_rows, i16::to_le_bytes)));
            assert_eq!(
                echo(engine, "memref<2x3xi16>", &written).unwrap().0,
                printed
            );
        }
    }
}

#[test]
fn what_is_written_reads_back() {
    let complex = [1.5f32, -2.0].map(f32::to_be_bytes).concat();
    let cases = [
        (
            "f64",
            npy("<f8", false, "()", &0.5f64.to_le_bytes()),
            "5.000000e-01 : f64",
        ),
        (
            "memref<3xi1>",
            npy("|b1", false, "(3,)", &[1, 0, 2]),
            "dense<[true, false, true]> : tensor<3xi1>",
        ),
        (
            "memref<?xi8>",
            npy("|i1", false, "(3,)", &[7, 7, 7]),
            "dense<7> : tensor<3xi8>",
        ),
        (
            "memref<?x2xf32>",
            npy("<f4", true, "(0, 2)", &[]),
            "dense<> : tensor<0x2xf32>",
        ),
        (
            "bf16",
            npy("<V2", false, "()", &[0x80, 0x3f]),
            "1.000000e+00 : bf16",
        ),
        (
            "complex<f32>",
            npy(">c8", false, "()", &complex),
            "dense<(1.500000e+00,-2.000000e+00)> : tensor<complex<f32>>",
        ),
    ];
    for engine in ENGINES {
        for (ty, file, expected) in &cases {
            let (printed, written) = echo(engine, ty, file).unwrap();
            assert_eq!(printed.trim_end(), *expected);
            assert_eq!(echo(engine, ty, &written).unwrap().0, printed);
        }
    }
}

#[test]
fn a_wrong_file_names_the_argument_and_the_cause() {
    let cases = [
        (
            npy("<f8", false, "(2,)", &[0; 16]),
            "in put.npy holds float64, not float32",
        ),
        (
            npy("<f4", false, "(3,)", &[0; 12]),
            "in put.npy is tensor<3xf32>",
        ),
        (
            npy("<f4", false, "(2,)", &[0; 7]),
            "in put.npy has 7 bytes of data",
        ),
        (
            npy("<f4", false, "(1000000000000,)", &[0; 8]),
            "in put.npy has 8 bytes of data",
        ),
        (
            npy("<f4", true, "(4294967296, 4294967296, 0)", &[]),
            "in put.npy is no NumPy file: its sizes are too large",
        ),
        (
            npy("<f4", false, &"{".repeat(40), &[]),
            "in put.npy is no NumPy file: its header is nested too deeply",
        ),
        (
            b"\x93NUMPY\x02\x00\xff\xff\xff\xff{}".to_vec(),
            "in put.npy is no NumPy file: it ends inside its header",
        ),
        (npy("|O", false, "(2,)", &[0; 8]), "in put.npy holds 'O"),
        (b"1.0, 2.0\n".to_vec(), "in put.npy is no NumPy file"),
    ];
    for (file, cause) in cases {
        let error = echo(&[], "memref<2xf32>", &file).unwrap_err();
        let expected =
            format!("echo.mlir:1:1: error: argument 0 of @main must be memref<2xf32>: {cause}");
        assert!(error.starts_with(&expected), "{error}");
    }
}
