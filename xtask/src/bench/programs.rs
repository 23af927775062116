//! Benchmarks that run programs.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{measure, report};

pub(super) const MATRIX_PRODUCT: &str = include_str!("programs/matrix_product.mlir");
const MATRIX_PRODUCT_PYTHON: &str = include_str!("programs/matrix_product.py");

/// The interpreter beside CPython, on the same loops.
pub(super) fn interpreter(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let file = scratch.join("matrix_product.mlir");
    std::fs::write(&file, MATRIX_PRODUCT)?;
    let mut ours = Command::new(laminir);
    let mut python = Command::new("python3");
    ours.arg("run").arg(file);
    python.args(["-c", MATRIX_PRODUCT_PYTHON]);
    let version = Command::new("python3")
        .arg("--version")
        .output()
        .map(|output| output.stdout)
        .unwrap_or_default();
    report::print_header(Some(String::from_utf8_lossy(&version).trim()));
    let outcomes = measure::in_turn(&mut [ours, python], runs);
    report::print_row("matrix product, 250 × 250", "", &outcomes);
    outcomes
        .into_iter()
        .take(1)
        .try_for_each(|ours| ours.map(drop))
}
