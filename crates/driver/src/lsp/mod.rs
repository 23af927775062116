//! A language server on the standard streams.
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

use std::process::ExitCode;

use anyhow::Result;
use laminir_core::ContextBuilder;
use server::Server;

/// Serves until the input ends, or the process `client` does.
pub(crate) fn serve(context: ContextBuilder, client: Option<u32>) -> Result<ExitCode> {
    if let Some(id) = client {
        client::end_with_process(id)?;
    }
    Server::new(context.build()).serve()
}
