//! What all commands share: flags, the thread count, and the way to fail.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use laminir_core::{Context, ContextBuilder, Diagnostic};

use crate::arguments;
use crate::huge_pages::allow_huge_pages;

/// A tool that can be a program of its own, or a subcommand.
pub struct Command {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    /// Describes its flags, for completions.
    pub(crate) flags: fn(&Context) -> clap::Command,
    /// Takes the name to show in `--help`, and the arguments that follow it.
    pub(crate) run: fn(ContextBuilder, &str, Vec<OsString>) -> Result<ExitCode>,
}

impl Command {
    /// Runs the command on the arguments of the process.
    #[must_use = "return the status from `main`"]
    pub fn main(&self, context: ContextBuilder) -> ExitCode {
        finish(
            arguments::words().and_then(|words| self.start(context, &arguments::program(), words)),
        )
    }

    pub(crate) fn start(
        &self,
        mut context: ContextBuilder,
        name: &str,
        arguments: Vec<OsString>,
    ) -> Result<ExitCode> {
        const MAX_THREADS: usize = 1024;
        if let Some(text) = std::env::var_os("LAMINIR_THREADS").filter(|text| !text.is_empty()) {
            let count = text
                .to_str()
                .and_then(|text| text.parse().ok())
                .filter(|n| (1..=MAX_THREADS).contains(n));
            context = context.threads(count.with_context(|| {
                format!(
                    "LAMINIR_THREADS must be a number from 1 to {MAX_THREADS}, not '{}'",
                    text.display()
                )
            })?);
        }
        if self.name == "run" {
            allow_huge_pages();
        }
        start_log();
        laminir_cleanup::take_charge_of_signals();
        (self.run)(context, name, arguments)
    }
}

/// Sends the events that `RUST_LOG` asks for to the standard error.
fn start_log() {
    use tracing_subscriber::prelude::*;
    let Some(text) = std::env::var("RUST_LOG")
        .ok()
        .filter(|text| !text.is_empty())
    else {
        return;
    };
    // The variable may be meant for another program, so a mistake in it is not fatal.
    match text.parse::<tracing_subscriber::filter::Targets>() {
        Ok(targets) => {
            let lines = tracing_subscriber::fmt::layer()
                .without_time()
                .with_writer(io::stderr);
            // A user's tool may have set up its own.
            _ = tracing::subscriber::set_global_default(
                tracing_subscriber::registry().with(lines).with(targets),
            );
        }
        Err(error) => tell(&format!("warning: RUST_LOG is ignored: {error}\n")),
    }
}

/// Reads the flags and gives them to `work`, unless they are wrong or ask for help.
pub(crate) fn with_flags<F: clap::Parser>(
    name: &str,
    arguments: Vec<OsString>,
    work: impl FnOnce(F) -> Result<ExitCode>,
) -> Result<ExitCode> {
    match F::try_parse_from([name.into()].into_iter().chain(arguments)) {
        Ok(flags) => work(flags),
        Err(error) if error.use_stderr() => {
            tell(&error.to_string());
            Ok(ExitCode::FAILURE)
        }
        Err(help) => Ok(write!(io::stdout(), "{help}").map(|()| ExitCode::SUCCESS)?),
    }
}

/// Shows `errors`, and gives the status that they call for.
pub(crate) fn conclude(context: &Context, errors: &[Diagnostic]) -> ExitCode {
    show(context, errors);
    if errors.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

pub(crate) fn finish(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        // A reader that has seen enough, as `head` has, is not a failure.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        tell(&format!("error: {error:#}\n"));
        ExitCode::FAILURE
    })
}

/// Writes to the standard error. If that fails there is nowhere left to say so.
pub(crate) fn tell(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn show(context: &Context, diagnostics: &[Diagnostic]) {
    let colour =
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    for diagnostic in diagnostics.iter() {
        tell(&context.render(diagnostic, colour));
    }
}
