//! Times whole processes.

use std::io::{BufRead, BufReader, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use wait4::Wait4;

/// A command that has used this much time is not run again: repeats would add waiting, not
/// precision.
const ENOUGH: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub(super) struct Measurement {
    pub(super) time: Duration,
    pub(super) cpu_time: Duration,
    pub(super) peak_bytes: u64,
}

impl Measurement {
    /// The time and the peak memory, as a table shows them.
    pub(super) fn cells(self) -> [String; 2] {
        [
            format!("{:.1} ms", self.time.as_secs_f64() * 1e3),
            format!("{} MiB", self.peak_bytes.div_ceil(1 << 20)),
        ]
    }
}

/// The run with the median time for each command. They take turns, so that a busy spell affects all
/// alike.
pub(super) fn in_turn(commands: &mut [Command], runs: u32) -> Vec<Result<Measurement>> {
    let mut outcomes: Vec<Result<Vec<Measurement>>> =
        commands.iter().map(|_| Ok(Vec::new())).collect();
    for _ in 0..runs {
        for (command, outcome) in commands.iter_mut().zip(&mut outcomes) {
            if let Ok(samples) = outcome
                && samples.iter().map(|sample| sample.time).sum::<Duration>() < ENOUGH
            {
                match once(command) {
                    Ok(sample) => samples.push(sample),
                    Err(error) => *outcome = Err(error),
                }
            }
        }
    }
    outcomes
        .into_iter()
        .map(|outcome| outcome.map(median))
        .collect()
}

fn median(mut samples: Vec<Measurement>) -> Measurement {
    samples.sort_by_key(|sample| sample.time);
    samples[samples.len() / 2]
}

pub(super) fn once(command: &mut Command) -> Result<Measurement> {
    reading(command, Stdio::null())
}

/// One run, with `input` as its standard input.
pub(super) fn reading(command: &mut Command, input: Stdio) -> Result<Measurement> {
    let mut errors = tempfile::tempfile()?;
    let (measurement, status) = ending(command.stdin(input).stderr(errors.try_clone()?))?;
    if !status.success() {
        errors.rewind()?;
        let first_line = BufReader::new(errors)
            .lines()
            .find_map(Result::ok)
            .unwrap_or_default();
        bail!(
            "{} ended with {status}: {first_line}",
            command.get_program().display()
        );
    }
    Ok(measurement)
}

/// One run, however it ends.
pub(super) fn ending(command: &mut Command) -> Result<(Measurement, ExitStatus)> {
    let start = Instant::now();
    let end = command.stdout(Stdio::null()).spawn()?.wait4()?;
    let measurement = Measurement {
        time: start.elapsed(),
        cpu_time: end.rusage.utime + end.rusage.stime,
        peak_bytes: end.rusage.maxrss,
    };
    Ok((measurement, end.status))
}
