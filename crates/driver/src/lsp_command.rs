//! `lsp`: the flags of the language server, which itself is a feature.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use laminir_core::ContextBuilder;

use crate::Command;
use crate::command::with_flags;
use crate::irdl_files::IrdlFiles;
#[cfg(feature = "lsp")]
use crate::lsp::serve;

/// Serves an editor over the Language Server Protocol.
pub const LSP: Command = Command {
    name: "lsp",
    summary: "Serve an editor",
    flags: |_| Flags::command(),
    run,
};

/// Speaks the Language Server Protocol on the standard input and output.
#[derive(Parser)]
struct Flags {
    /// Accept ops, types and attributes of unknown dialects
    #[arg(long)]
    allow_unregistered_dialect: bool,
    #[command(flatten)]
    irdl: IrdlFiles,
    /// Use the standard streams, which is the default and the only way
    #[arg(long)]
    stdio: bool,
    /// End when this process does
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<u32>,
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        let Some(builder) = flags.irdl.load(builder, Some("-".as_ref()))? else {
            return Ok(ExitCode::FAILURE);
        };
        let context = builder.allow_unregistered(flags.allow_unregistered_dialect);
        serve(context, flags.client_process_id)
    })
}

#[cfg(not(feature = "lsp"))]
fn serve(_: ContextBuilder, _: Option<u32>) -> Result<ExitCode> {
    anyhow::bail!(
        "this tool has no language server; turn on the feature 'lsp' of the crate 'laminir'"
    )
}
