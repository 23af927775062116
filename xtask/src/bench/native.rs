//! Benchmarks of the executables that `laminir build` writes.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::measure;
use super::programs::MATRIX_PRODUCT;
use crate::mlir::Mlir;

const MATRIX_PRODUCT_C: &str = include_str!("programs/matrix_product.c");
const TEMPORARIES: &str = "tools/laminir-native/tests/temporaries.mlir";
const SIZE: &str = "1000";

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let Some(mlir) = Mlir::find_or_note("native code is not measured") else {
        return Ok(());
    };
    let ours = || {
        let mut command = Command::new(laminir);
        command.arg("build");
        command
    };
    let mut clang = Command::new(mlir.clang());
    clang.args(["-O3", "-march=native", "-ffp-contract=off"]);
    let serial = MATRIX_PRODUCT.replace("250", SIZE);
    let parallel = serial.replace("affine.for %i = 0 to ", "affine.parallel (%i) = (0) to (");
    let parallel = parallel.replace(&format!("({SIZE} {{"), &format!("({SIZE}) {{"));
    let temporaries = std::fs::read_to_string(crate::cargo::workspace()?.join(TEMPORARIES))?;
    let cores = std::thread::available_parallelism()?.get();
    let rows = [
        (
            "matrix product in C",
            clang,
            "c",
            &*MATRIX_PRODUCT_C.replace("250", SIZE),
            1,
        ),
        ("matrix product", ours(), "mlir", &serial, 1),
        (
            "matrix product, `affine.parallel`",
            ours(),
            "mlir",
            &parallel,
            1,
        ),
        (
            "matrix product, `affine.parallel`",
            ours(),
            "mlir",
            &parallel,
            cores,
        ),
        ("string temporaries", ours(), "mlir", &temporaries, 1),
    ];
    let mut labels = Vec::new();
    let mut programs = Vec::new();
    for (name, mut compiler, extension, text, threads) in rows {
        let executable = scratch.join(format!("native-{}", programs.len()));
        let source = executable.with_extension(extension);
        std::fs::write(&source, text)?;
        ensure!(
            compiler
                .arg(source)
                .arg("-o")
                .arg(&executable)
                .status()?
                .success(),
            "cannot compile {name}"
        );
        let mut program = Command::new(executable);
        program.env("LAMINIR_THREADS", threads.to_string());
        programs.push(program);
        labels.push(format!("{name} | {threads}"));
    }
    println!("\n| Executable | Threads | Time | Peak memory |\n|---|--:|--:|--:|");
    for (label, outcome) in labels.iter().zip(measure::in_turn(&mut programs, runs)) {
        println!("| {label} | {} |", outcome?.cells().join(" | "));
    }
    Ok(())
}
