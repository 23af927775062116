//! How long each back end takes from text to running code.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{kernel_text, measure};
use crate::mlir::Mlir;

/// It calls what the rest of a kernel's program defines, but only where a clock has stopped, so
/// all is compiled and nothing runs.
const IDLE_ENTRY: &str = "
func.func private @nanoTime() -> i64
func.func @idle() {
  %zero = arith.constant 0 : i64
  %now = call @nanoTime() : () -> i64
  %has_stopped = arith.cmpi eq, %now, %zero : i64
  scf.if %has_stopped { func.call @bench() : () -> () }
  return
}
";

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let Some(_) = Mlir::find_or_note("the back ends are not compared") else {
        return Ok(());
    };
    let plain = scratch.join("kernel.mlir");
    let optimized = scratch.join("optimized.mlir");
    println!(
        "\n| Kernel | As written: Cranelift | LLVM | Ratio | Optimized: Cranelift | LLVM | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut ratios = [Vec::new(), Vec::new()];
    for (name, program) in kernel_text::all()? {
        std::fs::write(&plain, program + IDLE_ENTRY)?;
        let status = Command::new(laminir)
            .args(["opt", "--polyhedral-optimize", "-o"])
            .args([&optimized, &plain])
            .status()?;
        ensure!(status.success(), "cannot optimize {name}");

        print!("| {name} |");
        for (file, ratios) in [&plain, &optimized].into_iter().zip(&mut ratios) {
            let [cranelift, llvm] = milliseconds(laminir, file, runs)?;
            print!(
                " {cranelift:.1} ms | {llvm:.1} ms | {:.1}× |",
                llvm / cranelift
            );
            ratios.push(llvm / cranelift);
        }
        println!();
    }
    let [plain, optimized] =
        ratios.map(|all| (all.iter().map(|it| it.ln()).sum::<f64>() / all.len() as f64).exp());
    println!("| Geometric mean | | | {plain:.1}× | | | {optimized:.1}× |");
    Ok(())
}

/// The time of the whole process with Cranelift, and with LLVM.
fn milliseconds(laminir: &Path, file: &Path, runs: u32) -> Result<[f64; 2]> {
    let mut commands = ["cranelift", "llvm"].map(|backend| {
        let mut command = Command::new(laminir);
        command
            .args(["run", "--native", "--entry", "idle", "--backend", backend])
            .arg(file);
        command
    });
    let outcomes = measure::in_turn(&mut commands, runs)
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    Ok([0, 1].map(|backend| outcomes[backend].time.as_secs_f64() * 1e3))
}
