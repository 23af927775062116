//! Messages on the standard streams.
//!
//! `lsp-server` supplies the messages and writes them. Its reader gives up on the first one that is
//! not well formed, and an editor's text can be the cause of that, so frames are read here.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};
use std::sync::LazyLock;

use anyhow::{Context as _, Result, ensure};
use lsp_server::{ErrorCode, Message};
use regex::bytes::{Captures, Regex};
use serde_json::{Value, json};

/// The next message, or `None` at the end of the input. Malformed ones are refused on the way.
pub fn receive() -> Result<Option<Message>> {
    while let Some(frame) = read_frame(&mut io::stdin().lock())? {
        let Ok(json) = serde_json::from_slice::<Value>(&without_lone_surrogates(&frame)) else {
            refuse(
                &Value::Null,
                ErrorCode::ParseError,
                "the message is not JSON",
            )?;
            continue;
        };
        let id = json.get("id").cloned();
        let is_response = json.get("result").or(json.get("error")).is_some();
        match serde_json::from_value(json) {
            // A request whose id is of the wrong type reads as a notification.
            Ok(Message::Notification(_)) if id.is_some() => {}
            Ok(message) => return Ok(Some(message)),
            Err(_) if is_response => continue,
            Err(_) => {}
        }
        let reason = "the message is no request, notification or response";
        refuse(&id.unwrap_or_default(), ErrorCode::InvalidRequest, reason)?;
    }
    Ok(None)
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// Answers a malformed message. Its `id` may be null, which that of a `Response` may not.
fn refuse(id: &Value, code: ErrorCode, reason: &str) -> io::Result<()> {
    let error = json!({ "code": code as i32, "message": reason });
    let text = json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}

/// The bytes that follow the next header, or `None` at the end of the input.
fn read_frame(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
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
    input.take(length).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 == length,
        "the input ends inside a message"
    );
    Ok(Some(bytes))
}

/// An editor's text may hold half of a surrogate pair. To refuse that change would put all later
/// ones out of step, so its escape becomes that of U+FFFD, which is one unit too.
fn without_lone_surrogates(json: &[u8]) -> Cow<'_, [u8]> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")
            .expect("the pattern is valid")
    });
    ESCAPE.replace_all(json, |found: &Captures| {
        found.get(1).map_or(&found[0], |_| br"\ufffd").to_vec()
    })
}
