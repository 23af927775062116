//! `cargo xtask fuzz`: builds the targets of `laminir-fuzz` with coverage counters, and runs them
//! under libFuzzer.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::cargo;
use crate::mlir::Mlir;

/// LLVM's coverage counters need no sanitizer, and so no nightly compiler.
const FLAGS: [&str; 5] = [
    "--cfg=fuzzing",
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
];

/// Interned values are never freed, so one process runs for no longer than this.
const ROUND: Duration = Duration::from_secs(900);

#[derive(clap::Args)]
pub struct Options {
    /// What to fuzz [default: each in turn]
    target: Option<Target>,
    /// How long to run a target
    #[arg(long, value_name = "N", default_value_t = 60)]
    seconds: u64,
    /// The seed of the mutations [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u32>,
    /// A folder of .mlir files to start from, besides the project's tests
    #[arg(long, value_name = "FOLDER")]
    samples: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    /// The parser and the verifier
    Parser,
    /// The parser of pipelines, and the options of passes
    Pipeline,
    /// Printing and reading back
    RoundTrip,
    /// The reader and the writer of bytecode
    Bytecode,
    /// Loading dialects from IRDL, and reading modules with them
    Irdl,
    /// Importing patterns from PDL, and applying them
    Pdl,
    /// The literals and NumPy files of `run --input`
    Input,
    /// Passes, on mutants of the tests
    Passes,
    /// Random programs before passes, after them, and as the code of both back ends
    Programs,
}

pub fn run(options: &Options) -> Result<()> {
    let targets = options
        .target
        .as_ref()
        .map_or(Target::value_variants(), std::slice::from_ref);
    let home = cargo::target()?.join("fuzz");
    let mut samples = vec![cargo::workspace()?.join("tests")];
    for folder in &options.samples {
        samples.push(
            folder
                .canonicalize()
                .with_context(|| format!("cannot read {}", folder.display()))?,
        );
    }
    // With a `--target`, even the host's, the flags stay away from build scripts and macros.
    let mut build =
        cargo::command("build --profile fuzz --target host-tuple --package laminir-fuzz");
    build
        .arg("--target-dir")
        .arg(&home)
        .env("CARGO_ENCODED_RUSTFLAGS", FLAGS.join("\x1f"));
    let program = cargo::executable(&mut build, "laminir-fuzz")?;
    let compilers = match targets.contains(&Target::Programs) {
        true => build_compilers()?,
        false => Vec::new(),
    };
    let samples = env::join_paths(samples)?;
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..));
    let mut faults = 0;
    for &target in targets {
        let name = target
            .to_possible_value()
            .expect("none is skipped")
            .get_name()
            .to_owned();
        eprintln!(
            "fuzzing {name} for {} s with the seed {seed}",
            options.seconds
        );
        let fuzzer = || {
            let mut command = Command::new(&program);
            command
                .env("LAMINIR_SAMPLES", &samples)
                .env_remove("LAMINIR_NATIVE");
            command.envs(compilers.iter().cloned());
            // Programs are drawn afresh, so there is no use in keeping them.
            command
                .args((target != Target::Programs).then_some("corpus"))
                .arg("samples");
            command
        };
        faults += search(
            &home.join(name),
            fuzzer,
            Duration::from_secs(options.seconds),
            seed,
        )?;
    }
    ensure!(
        faults == 0,
        "{faults} inputs show a fault; `cargo run --package laminir-fuzz TARGET FILE` replays one"
    );
    Ok(())
}

/// The tools that compile random programs, each with the variable that names it to the target.
fn build_compilers() -> Result<Vec<(&'static str, PathBuf)>> {
    let mut build = cargo::command("build --package laminir-cli --bin laminir");
    let mut tools = vec![("LAMINIR_TOOL", cargo::executable(&mut build, "laminir")?)];
    if let Some(mlir) = Mlir::find_or_note("LLVM's code is not compared") {
        let mut build = cargo::command("build --package laminir-native-cli --features mlir");
        let native = cargo::executable(mlir.configure(&mut build), "laminir-native")?;
        tools.push(("LAMINIR_NATIVE", native));
    }
    Ok(tools)
}

/// Runs `fuzzer` in `folder`, again after each crash, and lists the faults that it saved.
fn search(folder: &Path, fuzzer: impl Fn() -> Command, time: Duration, seed: u32) -> Result<usize> {
    _ = fs::remove_dir_all(folder.join("faults"));
    ["faults", "corpus"]
        .iter()
        .try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    let log = folder.join("log");
    let start = Instant::now();
    let mut random = fastrand::Rng::with_seed(seed.into());
    let file = fs::File::create(&log)?;
    while let Some(left) = time
        .checked_sub(start.elapsed())
        .filter(|left| !left.is_zero())
    {
        // With no corpus, new inputs are saved among the samples, and each round would replay them.
        _ = fs::remove_dir_all(folder.join("samples"));
        fs::create_dir(folder.join("samples"))?;

        let mut command = fuzzer();
        command.current_dir(folder).stderr(file.try_clone()?);
        command.args(
            "-artifact_prefix=faults/ -max_len=8192 -timeout=60 -report_slow_units=60 -rss_limit_mb=4096 -print_final_stats=1"
                .split(' '),
        );
        // With so many counters, the entropic schedule takes more time than the targets do.
        command.arg("-entropic=0");
        command.arg(format!(
            "-max_total_time={}",
            left.min(ROUND).as_secs_f64().ceil()
        ));
        let before = fs::read_dir(folder.join("faults"))?.count();
        let status = command
            .arg(format!("-seed={}", random.u32(1..1 << 31)))
            .status()?;
        if !status.success() && fs::read_dir(folder.join("faults"))?.count() == before {
            // It could not start, or stops at the same input each time.
            ensure!(
                before > 0,
                "the fuzzer ended with {status}; see {}",
                log.display()
            );
            break;
        }
    }
    let text = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
    let counts = text
        .lines()
        .filter_map(|line| line.strip_prefix("stat::number_of_executed_units:"));
    let runs: u64 = counts
        .filter_map(|count| count.trim().parse::<u64>().ok())
        .sum();
    let mut faults = 0;
    for entry in fs::read_dir(folder.join("faults"))? {
        let path = entry?.path();
        if path.extension().is_none() {
            let report = fs::read_to_string(path.with_extension("txt")).unwrap_or_default();
            println!(
                "{}: {}",
                path.display(),
                report.lines().next().unwrap_or("see the log")
            );
            faults += 1;
        }
    }
    println!(
        "{runs} inputs in {} s, {faults} with a fault",
        start.elapsed().as_secs()
    );
    Ok(faults)
}
