//! The editor: what it has said that it can show, and whether it still runs.

use std::io;

use lsp_types::{Documentation, HoverContents, MarkupContent, MarkupKind};
use serde_json::Value;

#[derive(Clone, Copy, Default)]
pub struct Client {
    /// Whether a diagnostic may have related information.
    pub takes_notes: bool,
    hovers_markdown: bool,
    completes_markdown: bool,
}

impl Client {
    /// Reads only what matters here, so that a capability of a later protocol is no error.
    pub fn new(capabilities: &Value) -> Self {
        let about = &capabilities["textDocument"];
        let has_markdown = |formats: &Value| {
            formats
                .as_array()
                .is_some_and(|it| it.contains(&"markdown".into()))
        };
        Self {
            takes_notes: about["publishDiagnostics"]["relatedInformation"] == true,
            hovers_markdown: has_markdown(&about["hover"]["contentFormat"]),
            completes_markdown: has_markdown(
                &about["completion"]["completionItem"]["documentationFormat"],
            ),
        }
    }

    pub fn hover(self, text: String) -> HoverContents {
        HoverContents::Markup(markup(text, self.hovers_markdown))
    }

    pub fn documentation(self, text: String) -> Documentation {
        Documentation::MarkupContent(markup(text, self.completes_markdown))
    }
}

/// Markdown reads well enough as plain text.
fn markup(value: String, is_markdown: bool) -> MarkupContent {
    let kind = if is_markdown {
        MarkupKind::Markdown
    } else {
        MarkupKind::PlainText
    };
    MarkupContent { kind, value }
}

/// Ends the server once the process `id` is gone, even if something else keeps the input open.
#[cfg(unix)]
pub fn end_with_process(id: u32) -> io::Result<()> {
    use rustix::process::{Pid, test_kill_process};
    let is_running = |pid| test_kill_process(pid) != Err(rustix::io::Errno::SRCH);
    // A server in a container cannot see its editor. It ends with its input alone.
    let Some(pid) = id
        .try_into()
        .ok()
        .and_then(Pid::from_raw)
        .filter(|&pid| is_running(pid))
    else {
        return Ok(());
    };
    let watch = move || {
        while is_running(pid) {
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
        std::process::exit(1)
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Here the server ends with its input alone.
#[cfg(not(unix))]
pub fn end_with_process(_: u32) -> io::Result<()> {
    Ok(())
}
