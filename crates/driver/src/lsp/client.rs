//! What the editor has said that it can show.

use serde_json::{Value, json};

#[derive(Clone, Copy, Default)]
pub struct Client {
    /// Whether a diagnostic may have related information.
    pub takes_notes: bool,
    hovers_markdown: bool,
    completes_markdown: bool,
}

impl Client {
    pub fn new(capabilities: &Value) -> Self {
        let about = &capabilities["textDocument"];
        let has_markdown =
            |formats: &Value| formats.as_array().is_some_and(|it| it.contains(&"markdown".into()));
        Self {
            takes_notes: about["publishDiagnostics"]["relatedInformation"] == true,
            hovers_markdown: has_markdown(&about["hover"]["contentFormat"]),
            completes_markdown: has_markdown(&about["completion"]["completionItem"]["documentationFormat"]),
        }
    }

    pub fn hover(self, text: String) -> Value {
        markup(text, self.hovers_markdown)
    }

    pub fn documentation(self, text: String) -> Value {
        markup(text, self.completes_markdown)
    }
}

/// Markdown reads well enough as plain text.
fn markup(text: String, is_markdown: bool) -> Value {
    json!({ "kind": if is_markdown { "markdown" } else { "plaintext" }, "value": text })
}
