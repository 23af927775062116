//! Native kernels before and after `--polyhedral-optimize`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::chart::Chart;
use super::kernel_text;
use crate::mlir::Mlir;

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let Some(_) = Mlir::find_or_note("kernels are not measured") else {
        return Ok(());
    };
    let plain = scratch.join("kernel.mlir");
    let optimized = scratch.join("optimized.mlir");
    let cores = std::thread::available_parallelism()?.get();
    println!(
        "\n| Kernel | The pass | As written | Optimized | Speed-up | On {cores} threads |\n|---|--:|--:|--:|--:|--:|"
    );
    let mut chart = Chart {
        title: "Speed-up from --polyhedral-optimize, over the loops as written",
        series: ["one thread", "all threads"],
        rows: Vec::new(),
    };
    for (name, program) in kernel_text::all()? {
        std::fs::write(&plain, program)?;
        let start = Instant::now();
        let status = Command::new(laminir)
            .args(["opt", "--polyhedral-optimize", "-o"])
            .args([&optimized, &plain])
            .status()?;
        ensure!(status.success(), "cannot optimize {name}");
        let pass = start.elapsed().as_secs_f64();
        let mut least = [f64::INFINITY; 3];
        let mut checksum = None;
        for _ in 0..runs {
            for (least, (file, threads)) in
                least
                    .iter_mut()
                    .zip([(&plain, 1), (&optimized, 1), (&optimized, cores)])
            {
                let (found, seconds) =
                    run(laminir, file, threads).with_context(|| format!("cannot run {name}"))?;
                ensure!(
                    *checksum.get_or_insert_with(|| found.clone()) == found,
                    "{name} gives another result once optimized"
                );
                *least = least.min(seconds);
            }
        }
        let [pass, before, after, parallel] =
            [pass, least[0], least[1], least[2]].map(|seconds| seconds * 1e3);
        println!(
            "| {name} | {pass:.0} ms | {before:.0} ms | {after:.0} ms | {:.1}× | {:.1}× |",
            before / after,
            before / parallel
        );
        chart
            .rows
            .push((name.to_string(), [before / after, before / parallel]));
    }
    chart.save("kernels")
}

/// The checksum and the time that `@bench` prints.
fn run(laminir: &Path, file: &Path, threads: usize) -> Result<(String, f64)> {
    let mut command = Command::new(laminir);
    command
        .args(["run", "--native", "--entry", "bench"])
        .arg(file)
        .env("LAMINIR_THREADS", threads.to_string());
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout)?;
    let (checksum, seconds) = text
        .trim_end()
        .rsplit_once('\n')
        .context("it printed no time")?;
    Ok((checksum.into(), seconds.parse()?))
}
