//! `run`: read, verify, and run a function.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use clap::{CommandFactory, Parser};
use laminir_core::{Body, ContextBuilder};
use laminir_interpreter::Interpreter;

use crate::command::{conclude, with_flags};
use crate::irdl_files::IrdlFiles;
use crate::native::BackendFlag;
use crate::{Command, files};

/// Runs a function of a module.
pub const RUN: Command = Command {
    name: "run",
    summary: "Run a program",
    flags: |_| Flags::command(),
    run,
};

/// Runs a function that takes no arguments, and reports any undefined behaviour. Its results are
/// ignored.
#[derive(Parser)]
struct Flags {
    /// The module, or - for the standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// The function to run
    #[arg(long, short, value_name = "NAME", default_value = "main")]
    entry: String,
    /// Compile for this processor, and check nothing
    #[arg(long, conflicts_with_all = ["max_steps", "max_memory"])]
    native: bool,
    #[command(flatten)]
    backend: BackendFlag,
    /// End with an error after about this many ops
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// End with an error if the program holds more than this many mebibytes
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    max_memory: usize,
    #[command(flatten)]
    irdl: IrdlFiles,
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        ensure!(
            flags.native || !flags.backend.is_given(),
            "only a run with --native has a --backend"
        );
        let Some(builder) = flags.irdl.load(builder, Some(&flags.input))? else {
            return Ok(ExitCode::FAILURE);
        };
        let context = &builder.build();
        let backend = flags
            .native
            .then(|| flags.backend.choose(context))
            .transpose()?;
        let module = match files::load(context, &flags.input)? {
            Ok(module) => module,
            Err(errors) => return Ok(conclude(context, &errors)),
        };
        let entry = flags.entry.trim_start_matches('@');
        let outcome = match backend {
            Some(backend) => backend.run(module, entry, &mut io::stdout()),
            None => interpret(&module, entry, &flags),
        };
        Ok(conclude(
            context,
            outcome.context("cannot write the output")?.err().as_slice(),
        ))
    })
}

fn interpret(module: &Body, entry: &str, flags: &Flags) -> io::Result<laminir_core::Result> {
    let interpreter = Interpreter::default().max_steps(flags.max_steps.unwrap_or(u64::MAX));
    let interpreter = interpreter.max_memory(flags.max_memory.saturating_mul(1 << 20));
    Ok(interpreter
        .call(module, entry, &[], &mut io::stdout())?
        .map(drop))
}
