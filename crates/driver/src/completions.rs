//! `completions`: a script for a shell, which knows the tool's own passes.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use laminir_core::ContextBuilder;

use crate::command::with_flags;
use crate::{Command, files};

pub(crate) const NAME: &str = "completions";
pub(crate) const SUMMARY: &str = "Print the completions for a shell";

/// Prints a script that completes the commands, flags and passes of this tool.
#[derive(Parser)]
struct Flags {
    shell: clap_complete::Shell,
}

pub(crate) fn run(
    commands: &[Command],
    builder: ContextBuilder,
    program: &str,
    arguments: Vec<OsString>,
) -> Result<ExitCode> {
    with_flags(&format!("{program} {NAME}"), arguments, |flags: Flags| {
        let context = builder.build();
        let described = commands
            .iter()
            .map(|it| (it.flags)(&context).name(it.name).about(it.summary));
        let mut all = clap::Command::new("laminir")
            .subcommands(described)
            .subcommand(Flags::command().name(NAME).about(SUMMARY));
        let mut script = Vec::new();
        clap_complete::generate(flags.shell, &mut all, program, &mut script);
        files::write("-".as_ref(), script).map(|()| ExitCode::SUCCESS)
    })
}
