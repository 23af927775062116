//! `run`: read, verify, and run a function.

mod data;
#[cfg(feature = "npy")]
mod npy;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use clap::{CommandFactory, Parser};
use laminir_core::{Body, ContextBuilder};
use laminir_interpreter::Interpreter;
use laminir_passes::Target;
use laminir_passes::backend::{Completion, Invocation};

pub use self::data::read_argument;
use crate::command::{conclude, with_flags};
use crate::irdl_files::IrdlFiles;
use crate::native::{BackendFlag, FastMathFlag};
use crate::{Command, files};

/// Runs a function of a module.
pub const RUN: Command = Command {
    name: "run",
    summary: "Run a program",
    flags: |_| Flags::command(),
    run,
};

/// Runs a function, prints its results, and reports any undefined behaviour.
#[derive(Parser)]
struct Flags {
    /// The module, or - for the standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    /// The function to run
    #[arg(long, short, value_name = "NAME", default_value = "main")]
    entry: String,
    /// The next argument: @FILE.npy, or a literal such as '3 : i32' or 'dense<[1, 2]> : tensor<2xi32>'
    #[arg(long = "input", value_name = "ARG", allow_hyphen_values = true)]
    inputs: Vec<String>,
    /// Where the next result goes: @FILE.npy, or - to print it [default: -]
    #[arg(long = "output", value_name = "ARG")]
    outputs: Vec<String>,
    /// Call the function this often, and print the best time to the standard error
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: Option<u32>,
    /// Compile for this processor, and check nothing
    #[arg(long, conflicts_with_all = ["max_steps", "max_memory", "check_leaks"])]
    native: bool,
    #[command(flatten)]
    backend: BackendFlag,
    #[command(flatten)]
    fast_math: FastMathFlag,
    /// End with an error after about this many ops
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// End with an error if the program holds more than this many mebibytes
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    max_memory: usize,
    /// End with an error if a heap buffer is neither freed nor returned
    #[arg(long)]
    check_leaks: bool,
    #[command(flatten)]
    irdl: IrdlFiles,
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        ensure!(
            flags.native || !flags.backend.is_given(),
            "only a run with --native has a --backend"
        );
        let Some(builder) = flags.irdl.load(builder, Some(&flags.file))? else {
            return Ok(ExitCode::FAILURE);
        };
        let mut builder = flags.fast_math.configure(builder);
        if flags.native {
            builder = flags.backend.configure(builder, Target::host())?;
        }
        let context = &builder.build();
        let backend = flags
            .native
            .then(|| flags.backend.choose(context))
            .transpose()?;
        let module =
            match files::load(context, &flags.file)?.and_then(|it| flags.fast_math.apply(it)) {
                Ok(module) => module,
                Err(errors) => return Ok(conclude(context, &errors)),
            };
        let entry = flags.entry.trim_start_matches('@');
        let plan = match data::Plan::new(&module, entry, &flags.inputs, &flags.outputs) {
            Ok(plan) => plan,
            Err(error) => return Ok(conclude(context, &[error])),
        };

        let call = Invocation {
            entry,
            arguments: &plan.arguments,
            wants_results: plan.wants_results(),
            repetitions: flags.repeat,
        };
        let outcome = match backend {
            Some(backend) => backend.run(module, call, &mut io::stdout()),
            None => interpret(&module, call, &flags),
        };
        let completion = match outcome.context("cannot write the output")? {
            Ok(completion) => completion,
            Err(error) => return Ok(conclude(context, &[error])),
        };
        plan.deliver(&completion.results)?;
        if flags.repeat.is_some() {
            eprintln!("best: {:.9} s", completion.best.as_secs_f64());
        }
        Ok(conclude(context, &[]))
    })
}

fn interpret(
    module: &Body,
    call: Invocation,
    flags: &Flags,
) -> io::Result<laminir_core::Result<Completion>> {
    let interpreter = Interpreter::default()
        .check_leaks(flags.check_leaks)
        .max_steps(flags.max_steps.unwrap_or(u64::MAX))
        .max_memory(flags.max_memory.saturating_mul(1 << 20));
    let output = &mut io::stdout();
    let mut completion = Completion {
        results: Vec::new(),
        best: Duration::MAX,
    };
    for _ in 0..call.repetitions.unwrap_or(1) {
        let start = Instant::now();
        let results = if call.wants_results {
            interpreter.call_for_tensors(module, call.entry, call.arguments, output)?
        } else {
            let returned = interpreter.call(module, call.entry, call.arguments, output)?;
            returned.map(|_| Vec::new())
        };
        completion.best = completion.best.min(start.elapsed());
        completion.results = match results {
            Ok(results) => results,
            Err(error) => return Ok(Err(error)),
        };
    }
    Ok(Ok(completion))
}
