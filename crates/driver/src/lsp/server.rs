//! The state of a session, and what each request and notification does to it.
//!
//! Only the parameters that an answer needs are read, so a client may leave out the others.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use laminir_core::Context;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as _,
    PublishDiagnostics,
};
use lsp_types::request::{
    Completion, DocumentSymbolRequest, GotoDefinition, HoverRequest, Initialize, References,
    Request as _, Shutdown,
};
use lsp_types::{
    CompletionOptions, InitializeResult, OneOf, PositionEncodingKind, PublishDiagnosticsParams,
    ServerCapabilities, ServerInfo, TextDocumentContentChangeEvent, TextDocumentSyncKind,
    TextDocumentSyncOptions, Uri,
};
use serde_json::{Value, from_value, json};

use super::client::Client;
use super::document::Document;
use super::{lines, transport};

type Refusal = (ErrorCode, &'static str);

const INITIALIZED: Refusal = (
    ErrorCode::InvalidRequest,
    "the server is initialized already",
);
const SHUT_DOWN: Refusal = (ErrorCode::InvalidRequest, "the server has shut down");
const NO_METHOD: Refusal = (ErrorCode::MethodNotFound, "the server has no such method");
const BAD_PARAMETERS: Refusal = (
    ErrorCode::InvalidParams,
    "the request needs an open document, and a position in it",
);
const PANICKED: Refusal = (ErrorCode::InternalError, "the server panicked; see its log");
const NOT_INITIALIZED: Refusal = (
    ErrorCode::ServerNotInitialized,
    "the server is not initialized",
);

#[derive(PartialEq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

pub struct Server {
    context: Context,
    phase: Phase,
    client: Client,
    /// By the text of their URIs.
    documents: HashMap<String, Document>,
}

impl Server {
    pub fn new(context: Context) -> Self {
        Self {
            context,
            phase: Phase::New,
            client: Client::default(),
            documents: HashMap::new(),
        }
    }

    /// Answers until the editor says to exit, or the input ends.
    pub fn serve(mut self) -> anyhow::Result<ExitCode> {
        while let Some(message) = transport::receive()? {
            match message {
                Message::Request(request) => transport::send(self.respond(request))?,
                Message::Notification(notice) if notice.method == Exit::METHOD => break,
                Message::Notification(notice) => {
                    if let Some(diagnostics) = self.follow(&notice) {
                        let method = PublishDiagnostics::METHOD.to_owned();
                        transport::send(Notification::new(method, diagnostics))?;
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(match self.phase {
            Phase::ShutDown => ExitCode::SUCCESS,
            _ => ExitCode::FAILURE,
        })
    }

    fn respond(&mut self, request: Request) -> Response {
        let answer = AssertUnwindSafe(|| self.answer(&request.method, &request.params));
        match catch_unwind(answer).unwrap_or(Err(PANICKED)) {
            Ok(result) => Response::new_ok(request.id, result),
            Err((code, reason)) => Response::new_err(request.id, code as i32, reason.to_owned()),
        }
    }

    fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        match (method, &self.phase) {
            (Initialize::METHOD, Phase::New) => {
                self.client = Client::new(&params["capabilities"]);
                self.phase = Phase::Serving;
                Ok(json!(introduction()))
            }
            (_, Phase::New) => Err(NOT_INITIALIZED),
            (_, Phase::ShutDown) => Err(SHUT_DOWN),
            (Initialize::METHOD, _) => Err(INITIALIZED),
            (Shutdown::METHOD, _) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (HoverRequest::METHOD, _) => {
                let (document, offset) = self.place(params)?;
                Ok(json!(document.hover(offset, self.client)))
            }
            (GotoDefinition::METHOD, _) => {
                let (document, offset) = self.place(params)?;
                Ok(json!(document.definition(offset)))
            }
            (References::METHOD, _) => {
                let (document, offset) = self.place(params)?;
                let includes_definition = params["context"]["includeDeclaration"] == true;
                Ok(json!(document.references(offset, includes_definition)))
            }
            (Completion::METHOD, _) => {
                let (document, offset) = self.place(params)?;
                Ok(json!(document.completions(offset, self.client)))
            }
            (DocumentSymbolRequest::METHOD, _) => Ok(json!(self.document(params)?.symbols())),
            _ => Err(NO_METHOD),
        }
    }

    fn document(&self, params: &Value) -> Result<&Document, Refusal> {
        let uri = uri_in(params).ok_or(BAD_PARAMETERS)?;
        self.documents.get(uri.as_str()).ok_or(BAD_PARAMETERS)
    }

    /// The document that a request is about, and the offset of its position.
    fn place(&self, params: &Value) -> Result<(&Document, usize), Refusal> {
        let document = self.document(params)?;
        let position = from_value(params["position"].clone()).or(Err(BAD_PARAMETERS))?;
        Ok((document, document.lines.offset(position)))
    }

    /// Opens, changes or closes a document, and returns the diagnostics to publish.
    fn follow(&mut self, notice: &Notification) -> Option<PublishDiagnosticsParams> {
        if self.phase != Phase::Serving {
            return None;
        }
        let params = &notice.params;
        let uri = uri_in(params)?;
        let version = from_value(params["textDocument"]["version"].clone()).ok();

        let text = match notice.method.as_str() {
            DidOpenTextDocument::METHOD => params["textDocument"]["text"].as_str()?.to_owned(),
            DidChangeTextDocument::METHOD => {
                let changes: Vec<TextDocumentContentChangeEvent> =
                    from_value(params["contentChanges"].clone()).ok()?;
                let old = self.documents.get(uri.as_str())?.lines.text.clone();
                changes.into_iter().fold(old, lines::apply_change)
            }
            DidCloseTextDocument::METHOD => {
                self.documents.remove(uri.as_str());
                return Some(PublishDiagnosticsParams::new(uri, Vec::new(), version));
            }
            _ => return None,
        };

        let document = Document::new(self.context.clone(), uri.clone(), text);
        let diagnostics = document.diagnostics(self.client);
        self.documents.insert(uri.as_str().to_owned(), document);
        Some(PublishDiagnosticsParams::new(uri, diagnostics, version))
    }
}

/// The URI of the document that `params` are about. Some editors send characters such as `[` as
/// they are, where a URI must escape them.
fn uri_in(params: &Value) -> Option<Uri> {
    let text = params["textDocument"]["uri"].as_str()?;
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/?%".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let escaped = || text.bytes().map(escape).collect::<String>();
    text.parse().or_else(|_| escaped().parse()).ok()
}

fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        ..Default::default()
    };
    let completion = CompletionOptions {
        trigger_characters: Some([".", "!", "#"].map(String::from).into()),
        ..Default::default()
    };
    InitializeResult {
        server_info: Some(ServerInfo {
            name: "laminir".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
        capabilities: ServerCapabilities {
            // Every client must take this one, whichever others it offers.
            position_encoding: Some(PositionEncodingKind::UTF16),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(completion),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            ..Default::default()
        },
    }
}
