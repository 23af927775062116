//! How time and memory grow with the size of the input, for each shape of input and each reader,
//! pass and back end.

mod shapes;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::measure::{self, Measurement};
use shapes::Shape;

const FACTOR: usize = 10;
/// So many of the jobs that look worst in one run are measured again.
const SUSPECTS: usize = 3;
/// Smaller costs are mostly noise, and count as these.
const LEAST: Cost = Cost {
    milliseconds: 1.0,
    mebibytes: 1.0,
};
/// Each run may take 30 seconds of CPU time, and 4 GiB of address space.
const CAPS: &str = "ulimit -t 30 && ulimit -v 4194304";
/// The job that only reads, verifies and prints.
const PLAIN: &str = "opt in";

#[derive(Clone, Copy, Default)]
struct Cost {
    milliseconds: f64,
    mebibytes: f64,
}

impl Cost {
    fn of(run: Measurement) -> Self {
        Self {
            milliseconds: run.cpu_time.as_secs_f64() * 1e3,
            mebibytes: run.peak_bytes as f64 / 1048576.0,
        }
    }

    fn zip(self, other: Self, both: fn(f64, f64) -> f64) -> Self {
        Self {
            milliseconds: both(self.milliseconds, other.milliseconds),
            mebibytes: both(self.mebibytes, other.mebibytes),
        }
    }
}

/// What a job costs on the larger input, and by what factors that is more than on the smaller.
#[derive(Clone, Copy)]
struct Growth<'a> {
    job: &'a str,
    large: Cost,
    ratio: Cost,
    /// Whether it ends with status 1 on the larger input, as at a limit.
    is_refused: bool,
}

struct Bench<'a> {
    laminir: &'a Path,
    /// Those of the smaller and the larger input.
    folders: [PathBuf; 2],
    /// The cost of an empty input.
    idle: Cost,
}

impl Bench<'_> {
    /// Runs one command in `folder`, and also returns whether it succeeded. It is an error if it
    /// crashes, or passes a cap.
    fn run(&self, words: &str, folder: &Path) -> Result<(Cost, bool)> {
        let start = if words.starts_with('-') { PLAIN } else { "" };
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!(r#"{CAPS} && exec "$0" "$@""#)])
            .arg(self.laminir)
            .args(start.split_whitespace().chain(words.split_whitespace()))
            .current_dir(folder)
            // With huge pages, memory comes in steps that are larger than what the smaller inputs need.
            .env("MIMALLOC_ALLOW_THP", "0")
            .env("LAMINIR_THREADS", "1")
            .stdin(Stdio::null())
            .stderr(Stdio::null());
        let (measurement, status) = measure::ending(&mut command)?;
        match status.code() {
            Some(code @ (0 | 1)) => Ok((Cost::of(measurement), code == 0)),
            _ => bail!("`{words}` ended with {status}"),
        }
    }

    /// The least cost of `job` in some runs, and whether it succeeded.
    fn cost(&self, job: &str, folder: &Path, runs: u32) -> Result<(Cost, bool)> {
        let (preparation, measured) = job.split_once(" && ").unwrap_or(("", job));
        if !preparation.is_empty() && !self.run(preparation, folder)?.1 {
            return Ok((LEAST, false));
        }
        let (mut least, has_succeeded) = self.run(measured, folder)?;
        for _ in 1..runs {
            least = least.zip(self.run(measured, folder)?.0, f64::min);
        }
        let net = least.zip(self.idle, |all, idle| all - idle);
        Ok((net.zip(LEAST, f64::max), has_succeeded))
    }

    fn growth<'a>(&self, job: &'a str, runs: u32) -> Result<Growth<'a>> {
        let (small, _) = self.cost(job, &self.folders[0], runs)?;
        let (large, has_succeeded) = self.cost(job, &self.folders[1], runs)?;
        Ok(Growth {
            job,
            large,
            ratio: large.zip(small, |large, small| large / small),
            is_refused: !has_succeeded,
        })
    }

    /// Of `all`, the one that grows most by some measure, once the suspects have been measured again.
    fn worst<'a>(
        &self,
        all: &mut [Growth<'a>],
        by: fn(Cost) -> f64,
        runs: u32,
    ) -> Result<Option<Growth<'a>>> {
        all.sort_by(|a, b| by(b.ratio).total_cmp(&by(a.ratio)));
        let again = all
            .iter()
            .take(SUSPECTS)
            .map(|one| self.growth(one.job, runs));
        let suspects: Vec<Growth> = again.collect::<Result<_>>()?;
        Ok(suspects
            .into_iter()
            .max_by(|a, b| by(a.ratio).total_cmp(&by(b.ratio))))
    }

    /// Prints the row of `shape`, and returns what has crashed or passed a cap.
    fn row(&self, shape: &Shape, jobs: &[&str], runs: u32) -> Result<Vec<String>> {
        shape.write(shape.size, &self.folders[0])?;
        shape.write(FACTOR * shape.size, &self.folders[1])?;
        // Otherwise a mistake in the shape would look like a limit.
        let (_, is_valid) = self.cost(jobs[0], &self.folders[0], 1)?;
        ensure!(is_valid, "`{}` refuses the smaller input", jobs[0]);

        let first = self.growth(jobs[0], runs)?;
        let mut all = vec![first];
        let mut failures = Vec::new();
        for job in &jobs[1..] {
            match self.growth(job, 1) {
                Ok(growth) => all.push(growth),
                Err(error) => failures.push(format!("{}: {error}", shape.name)),
            }
        }
        let (refused, mut done): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.is_refused);

        let time = self.worst(&mut done, |cost| cost.milliseconds, runs)?;
        let memory = self.worst(&mut done, |cost| cost.mebibytes, 1)?;
        let refusal = (refused.into_iter())
            .max_by(|a, b| a.large.milliseconds.total_cmp(&b.large.milliseconds));
        let cells = [
            format!("{} | {}", shape.name, FACTOR * shape.size),
            format!(
                "{:.1}× | {:.1}×",
                first.ratio.milliseconds, first.ratio.mebibytes
            ),
            time.map_or(" | ".into(), |it| {
                format!(
                    "{:.1}× `{}` | {:.0} ms",
                    it.ratio.milliseconds, it.job, it.large.milliseconds
                )
            }),
            memory.map_or(" | ".into(), |it| {
                format!(
                    "{:.1}× `{}` | {:.0} MiB",
                    it.ratio.mebibytes, it.job, it.large.mebibytes
                )
            }),
            refusal.map_or(String::new(), |it| {
                format!("{:.0} ms `{}`", it.large.milliseconds, it.job)
            }),
        ];
        println!("| {} |", cells.join(" | "));
        Ok(failures)
    }
}

/// The flag of each pass, but for those that are upstream's or have shapes of their own.
fn passes(laminir: &Path) -> Result<Vec<String>> {
    let list = String::from_utf8(
        Command::new(laminir)
            .args(["opt", "--list-passes"])
            .output()?
            .stdout,
    )?;
    let flags = list
        .lines()
        .filter(|line| line.starts_with("  --"))
        .flat_map(|line| line.split(' ').nth(2));
    let runnable = flags
        .filter(|flag| !["--upstream", "--apply-rules", "--saturate"].contains(flag))
        .map(|flag| match flag {
            "--affine-super-vectorize" => "--affine-super-vectorize=virtual-vector-size=8",
            _ => flag,
        });
    Ok(runnable.map(String::from).collect())
}

pub(super) fn table(laminir: &Path, scratch: &Path, runs: u32) -> Result<()> {
    let mut bench = Bench {
        laminir: &std::path::absolute(laminir)?,
        folders: ["small", "large"].map(|name| scratch.join(format!("growth-{name}"))),
        idle: Cost::default(),
    };
    bench.folders.iter().try_for_each(fs::create_dir)?;
    File::create(bench.folders[0].join("in"))?;
    bench.idle = bench.cost(PLAIN, &bench.folders[0], 10)?.0;
    let inherited = Cost::of(measure::once(&mut Command::new("true"))?).mebibytes;
    ensure!(
        inherited < bench.idle.mebibytes - LEAST.mebibytes,
        "each run inherits {inherited:.0} MiB, which hides its own memory"
    );

    let passes = passes(laminir)?;
    let mut usual_jobs = vec![PLAIN];
    usual_jobs.extend(passes.iter().map(String::as_str));
    usual_jobs.extend(shapes::jobs("code"));

    println!(
        "\n| Shape | Larger size | Time | Memory | Worst in time | Takes | Worst in memory | Takes | Slowest refusal |"
    );
    println!("|---|--:|--:|--:|---|--:|---|--:|---|");
    let mut failures = Vec::new();
    for shape in shapes::all()? {
        let jobs = shape.jobs.as_deref().unwrap_or(&usual_jobs);
        failures.extend(bench.row(&shape, jobs, runs).context(shape.name)?);
    }
    ensure!(
        failures.is_empty(),
        "these crashed or passed a cap:\n{}",
        failures.join("\n")
    );
    Ok(())
}
