//! `lsp`: a language server on the standard streams.
//!
//! Each request is answered before the next message is read, so there is never one to cancel. The
//! server ends with its input, and so with the editor.

mod client;
mod document;
mod index;
mod lines;
mod tokens;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use clap::{CommandFactory, Parser};
use client::Client;
use document::Document;
use laminir_core::ContextBuilder;
use serde_json::{Value, json};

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

/// A code of JSON-RPC, and a message.
type Refusal = (i32, &'static str);

const NOT_JSON: Refusal = (-32700, "the message is not JSON");
const NOT_A_REQUEST: Refusal = (
    -32600,
    "the message is no request, notification or response",
);
const INITIALIZED: Refusal = (-32600, "the server is initialized already");
const SHUT_DOWN: Refusal = (-32600, "the server has shut down");
const NO_METHOD: Refusal = (-32601, "the server has no such method");
const BAD_PARAMETERS: Refusal = (
    -32602,
    "the request needs an open document, and a position in it",
);
const PANICKED: Refusal = (-32603, "the server panicked; see its log");
const NOT_INITIALIZED: Refusal = (-32002, "the server is not initialized");

#[derive(PartialEq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

struct Server {
    context: ContextBuilder,
    phase: Phase,
    client: Client,
    documents: HashMap<String, Document>,
}

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        flags
            .client_process_id
            .into_iter()
            .try_for_each(client::end_with_process)?;
        let Some(builder) = flags.irdl.load(builder, Some("-".as_ref()))? else {
            return Ok(ExitCode::FAILURE);
        };
        let context = builder.allow_unregistered(flags.allow_unregistered_dialect);
        let mut server = Server {
            context,
            phase: Phase::New,
            client: Client::default(),
            documents: HashMap::new(),
        };
        while let Some(bytes) = receive(&mut io::stdin().lock())? {
            let Ok(message) =
                serde_json::from_slice::<Value>(&lines::without_lone_surrogates(&bytes))
            else {
                answer(&Value::Null, Err(NOT_JSON))?;
                continue;
            };
            match (message["method"].as_str(), message.get("id")) {
                (Some("exit"), _) => break,
                (Some(method), Some(id)) => {
                    let outcome = catch_unwind(AssertUnwindSafe(|| {
                        server.request(method, &message["params"])
                    }));
                    answer(id, outcome.unwrap_or(Err(PANICKED)))?
                }
                (Some(method), None) => server
                    .notice(method, &message["params"])
                    .into_iter()
                    .try_for_each(send)?,
                (None, _) if message.get("result").or(message.get("error")).is_some() => {}
                (None, id) => answer(id.unwrap_or_default(), Err(NOT_A_REQUEST))?,
            }
        }
        Ok(if server.phase == Phase::ShutDown {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    })
}

/// The next message, or `None` at the end of the input.
fn receive(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse().ok()
            }
            None if line.trim().is_empty() => break,
            _ => {}
        }
    }
    let length = length.context("a message has no valid Content-Length")?;
    let mut bytes = Vec::new();
    ensure!(
        input.take(length).read_to_end(&mut bytes)? as u64 == length,
        "the input ends inside a message"
    );
    Ok(Some(bytes))
}

fn send(mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let text = message.to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}

fn answer(id: &Value, outcome: Result<Value, Refusal>) -> io::Result<()> {
    send(match outcome {
        Ok(result) => json!({ "id": id, "result": result }),
        Err((code, message)) => json!({ "id": id, "error": { "code": code, "message": message } }),
    })
}

/// An optional field must be absent, not null.
fn without_nulls(mut object: Value) -> Value {
    object
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    object
}

impl Server {
    fn request(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let uri = params["textDocument"]["uri"].as_str();
        let document = uri
            .and_then(|uri| self.documents.get(uri))
            .ok_or(BAD_PARAMETERS);
        let place = || {
            document.and_then(|it| {
                Ok((
                    it,
                    it.lines.offset(&params["position"]).ok_or(BAD_PARAMETERS)?,
                ))
            })
        };
        match (method, &self.phase) {
            ("initialize", Phase::New) => {
                (self.phase, self.client) = (Phase::Serving, Client::new(&params["capabilities"]));
                Ok(json!({
                    "serverInfo": { "name": "laminir", "version": env!("CARGO_PKG_VERSION") },
                    "capabilities": {
                        // Every client must take this one, whichever others it offers.
                        "positionEncoding": "utf-16",
                        "textDocumentSync": { "openClose": true, "change": 2 },
                        "completionProvider": { "triggerCharacters": [".", "!", "#"] },
                        "hoverProvider": true,
                        "definitionProvider": true,
                        "referencesProvider": true,
                        "documentSymbolProvider": true,
                    },
                }))
            }
            (_, Phase::New) => Err(NOT_INITIALIZED),
            (_, Phase::ShutDown) => Err(SHUT_DOWN),
            ("initialize", _) => Err(INITIALIZED),
            ("shutdown", _) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            ("textDocument/hover", _) => place().map(|(it, at)| it.hover(at, self.client).into()),
            ("textDocument/definition", _) => place().map(|(it, at)| it.definition(at).into()),
            ("textDocument/references", _) => place().map(|(it, at)| {
                it.references(at, params["context"]["includeDeclaration"] == true)
                    .into()
            }),
            ("textDocument/completion", _) => {
                place().map(|(it, at)| it.completions(at, self.client).into())
            }
            ("textDocument/documentSymbol", _) => document.map(|it| it.symbols().into()),
            _ => Err(NO_METHOD),
        }
    }

    /// Returns the diagnostics to publish.
    fn notice(&mut self, method: &str, params: &Value) -> Option<Value> {
        let about = &params["textDocument"];
        let uri = about["uri"]
            .as_str()
            .filter(|_| self.phase == Phase::Serving)?;
        let text = match method {
            "textDocument/didOpen" => Some(about["text"].as_str()?.to_owned()),
            "textDocument/didChange" => {
                let old = self.documents.get(uri)?.lines.text.clone();
                Some(
                    params["contentChanges"]
                        .as_array()?
                        .iter()
                        .try_fold(old, lines::apply_change)?,
                )
            }
            "textDocument/didClose" => None,
            _ => return None,
        };
        self.documents.remove(uri);
        // A context keeps its sources, so each version gets its own.
        let document = text.map(|text| Document::new(self.context.clone().build(), uri, text));
        let diagnostics = document
            .as_ref()
            .map(|it| it.diagnostics(self.client))
            .unwrap_or_default();
        self.documents
            .extend(document.map(|document| (uri.to_owned(), document)));
        let params = json!({ "uri": uri, "version": about["version"], "diagnostics": diagnostics });
        Some(
            json!({ "method": "textDocument/publishDiagnostics", "params": without_nulls(params) }),
        )
    }
}
