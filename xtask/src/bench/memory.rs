//! Whether processes that live long stay flat: the peak memory of a short run and of a long one.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::measure::{self, Measurement};
use crate::cargo;

/// The digits of the constant that makes up most of the edited file.
const DIGITS: usize = 200_000;

pub(super) fn table(laminir: &Path, scratch: &Path, _: u32) -> Result<()> {
    let mut build = cargo::command("build --release --package laminir --example many_modules");
    let host = cargo::executable(&mut build, "many_modules")?;

    println!("\n| Loop | Rounds | Time | Peak memory |\n|---|--:|--:|--:|");
    let print_row = |name: &str, rounds: u32, measured: Measurement| {
        println!("| {name} | {rounds} | {} |", measured.cells().join(" | "));
    };
    for modules in [10_000, 100_000] {
        let measured = measure::once(Command::new(&host).arg(modules.to_string()))?;
        print_row("Parse, optimize, run and drop a module", modules, measured);
    }
    for edits in [200, 2000] {
        let messages = scratch.join("edits.json");
        write_edits(&messages, edits)?;
        let mut server = Command::new(laminir);
        let measured = measure::reading(server.arg("lsp"), File::open(messages)?.into())?;
        print_row("Edit a file of 200 KB in `laminir lsp`", edits, measured);
    }
    Ok(())
}

/// What an editor sends while someone changes the first digits of a large constant.
fn write_edits(file: &Path, edits: u32) -> Result<()> {
    let mut out = BufWriter::new(File::create(file)?);
    let mut send = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        let text = message.to_string();
        write!(out, "Content-Length: {}\r\n\r\n{text}", text.len())
    };
    send(json!({"id": 1, "method": "initialize", "params": {"capabilities": {}}}))?;
    send(json!({"method": "initialized", "params": {}}))?;

    let uri = "file:///edited.mlir";
    let digits = "0123456789".repeat(DIGITS / 10);
    let text = format!(
        "%weights = arith.constant\ndense<\"0x{digits}\"> : tensor<{}xi8>",
        DIGITS / 2
    );
    let opened = json!({"uri": uri, "languageId": "mlir", "version": 0, "text": text});
    send(json!({"method": "textDocument/didOpen", "params": {"textDocument": opened}}))?;
    let range = json!({"start": {"line": 1, "character": 9}, "end": {"line": 1, "character": 17}});
    for version in 1..=edits {
        send(json!({"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"range": range, "text": format!("{version:08}")}],
        }}))?;
    }

    send(json!({"id": 2, "method": "shutdown"}))?;
    send(json!({"method": "exit"}))?;
    Ok(out.flush()?)
}
