//! `translate`: read, verify, and write as LLVM IR.

use std::ffi::OsString;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::{CommandFactory, Parser};
use laminir_core::{Body, Context, ContextBuilder, Diagnostic};

use crate::command::{conclude, with_flags};
use crate::files::{self, Input, Output};
use crate::opt::SPLIT_MARKER;
use crate::{Command, overwrite};

/// Writes a module of the `llvm` dialect as LLVM IR.
pub const TRANSLATE: Command = Command {
    name: "translate",
    summary: "Write a module of the llvm dialect as LLVM IR",
    flags: |_| Flags::command(),
    run,
};

/// Writes a module of the llvm dialect as LLVM IR, which clang compiles. It needs no LLVM.
#[derive(Parser)]
struct Flags {
    /// The module, or - for the standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// Translate from the llvm dialect to LLVM IR
    #[arg(long, required = true)]
    mlir_to_llvmir: bool,
    /// The file to write, or - for the standard output
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Leave the output file alone if it would stay the same
    #[arg(long)]
    write_if_changed: bool,
    /// Let debuggers and profilers show the line of each op
    #[arg(long, short = 'g')]
    line_tables: bool,
    /// Translate each piece between such lines by itself
    #[arg(long, value_name = "MARKER", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = SPLIT_MARKER)]
    split_input_file: Option<String>,
    /// Accept attributes and types of unknown dialects
    #[arg(long)]
    allow_unregistered_dialect: bool,
}

type Translation = fn(&Body, &Flags) -> laminir_core::Result<String>;

#[cfg(feature = "llvm")]
const TRANSLATION: Option<Translation> = Some(|module, &Flags { line_tables, .. }| {
    laminir_llvm_ir::translate(module, &laminir_llvm_ir::Options { line_tables })
});

#[cfg(not(feature = "llvm"))]
const TRANSLATION: Option<Translation> = None;

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        let translation = TRANSLATION.context(
            "this tool cannot write LLVM IR; turn on the feature 'llvm' of the crate 'laminir'",
        )?;
        let outputs = [("-o", &*flags.output)];
        overwrite::spare_input(&flags.input, &outputs)?;
        overwrite::keep_apart(&outputs)?;

        let context = &builder
            .allow_unregistered(flags.allow_unregistered_dialect)
            .build();
        let input = match files::read(context, &flags.input)? {
            Ok(input) => input,
            Err(error) => return Ok(conclude(context, &[error])),
        };
        let mut texts = Vec::new();
        let mut errors = Vec::new();
        for range in input.pieces(flags.split_input_file.as_deref()) {
            let translate =
                || translation(&read(context, &input, range)?, &flags).map_err(|error| vec![error]);
            match context.run(translate) {
                Ok(text) => texts.push(text),
                Err(found) => errors.extend(found),
            }
        }
        // The pieces that worked are shown, but no file is left half right.
        if errors.is_empty() || files::is_standard(&flags.output) {
            write(&flags, &texts.join("; -----\n"))
                .with_context(|| format!("cannot write {}", flags.output.display()))?;
        }
        Ok(conclude(context, &errors))
    })
}

fn read(context: &Context, input: &Input, range: Range<usize>) -> Result<Body, Vec<Diagnostic>> {
    let module = input
        .parse(context, range, false)
        .map_err(|error| vec![error])?;
    module.verify(None).map(|()| module)
}

fn write(flags: &Flags, text: &str) -> Result<()> {
    let mut output = Output::open(&flags.output)?;
    output.writer.write_all(text.as_bytes())?;
    Ok(output.commit(flags.write_if_changed)?)
}
