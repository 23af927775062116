//! `lsp`: a language server on the standard streams.
//!
//! Each request is answered before the next message is read, so there is never one to cancel. The
//! server ends with its input, and so with the editor.

mod client;
mod document;
mod index;
mod lines;
mod server;
mod tokens;
mod transport;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use laminir_core::ContextBuilder;
use server::Server;

use crate::Command;
use crate::command::with_flags;
use crate::irdl_files::IrdlFiles;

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
        if let Some(id) = flags.client_process_id {
            client::end_with_process(id)?;
        }
        let Some(builder) = flags.irdl.load(builder, Some("-".as_ref()))? else {
            return Ok(ExitCode::FAILURE);
        };
        let context = builder.allow_unregistered(flags.allow_unregistered_dialect);
        Server::new(context).serve()
    })
}
