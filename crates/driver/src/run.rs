//! `run`: read, verify, and run a function.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::Parser;
use laminir_core::{Body, Context, ContextBuilder, Diagnostic, ParseOptions};
use laminir_interpreter::Interpreter;

use crate::command::{show, tell};
use crate::{Command, files};

/// Runs a function of a module.
pub const RUN: Command = Command { name: "run", summary: "Run a program", run };

/// Runs a function that takes no arguments, and reports any undefined behaviour. Its results are ignored.
#[derive(Parser)]
struct Flags {
    /// The module, or - for the standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// The function to run
    #[arg(long, short, value_name = "NAME", default_value = "main")]
    entry: String,
    /// End with an error after about this many ops
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// End with an error if the program holds more than this many mebibytes
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    max_memory: usize,
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    let flags = match Flags::try_parse_from([name.into()].into_iter().chain(arguments)) {
        Ok(flags) => flags,
        Err(error) if error.use_stderr() => {
            tell(&error.to_string());
            return Ok(ExitCode::FAILURE);
        }
        Err(help) => return Ok(write!(io::stdout(), "{help}").map(|()| ExitCode::SUCCESS)?),
    };
    let context = &builder.build();
    let errors = match load(context, &flags)? {
        Ok(module) => Vec::from_iter(interpret(&module, &flags).context("cannot write the output")?.err()),
        Err(errors) => errors,
    };
    show(context, &errors);
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn load(context: &Context, flags: &Flags) -> Result<Result<Body, Vec<Diagnostic>>> {
    let parsed = files::read(context, &flags.input)?
        .and_then(|source| context.parse_source(source, &ParseOptions::default()));
    Ok(parsed.map_err(|error| vec![error]).and_then(|module| module.verify(None).map(|()| module)))
}

fn interpret(module: &Body, flags: &Flags) -> io::Result<laminir_core::Result> {
    let interpreter = Interpreter::default().max_steps(flags.max_steps.unwrap_or(u64::MAX));
    let interpreter = interpreter.max_memory(flags.max_memory.saturating_mul(1 << 20));
    Ok(interpreter.call(module, flags.entry.trim_start_matches('@'), &[], &mut io::stdout())?.map(drop))
}
