//! What more threads gain on a module of many functions.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{generated, measure};

const OPS: u32 = 500_000;

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let file = generated::write(generated::many_functions, OPS, scratch)?;
    let cores = std::thread::available_parallelism()?.get();
    let counts: Vec<usize> = (0..=cores.ilog2()).map(|power| 1 << power).collect();
    let command = |threads: &usize| {
        let mut command = Command::new(laminir);
        command
            .arg("opt")
            .arg(&file)
            .args(["--canonicalize", "--cse"]);
        command.env("LAMINIR_THREADS", threads.to_string());
        command
    };
    let outcomes = measure::in_turn(&mut counts.iter().map(command).collect::<Vec<_>>(), runs);
    let outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
    println!("\n| Threads | Time | Peak memory | Speed-up |\n|--:|--:|--:|--:|");
    for (threads, outcome) in counts.iter().zip(&outcomes) {
        let speed_up = outcomes[0].time.div_duration_f64(outcome.time);
        println!(
            "| {threads} | {} | {speed_up:.2}× |",
            outcome.cells().join(" | ")
        );
    }
    Ok(())
}
