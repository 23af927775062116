//! `new-dialect`: the dialect that `laminir new` makes, as a standard one.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo;

const MANIFEST: &str = r#"[package]
name = "laminir-sample"
description = "The sample dialect of Laminir"
version.workspace = true
edition.workspace = true
rust-version.workspace = true
license.workspace = true

[dependencies]
laminir-framework.workspace = true

[lints]
workspace = true
"#;

const README: &str = "# laminir-sample

The `sample` dialect.

Part of Laminir, a multi-dialect compiler framework. Depend on the crate `laminir`, which has this one as
`laminir::sample`.
";

const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// A file, the start of a line of it, and the line to put after that one.
const REGISTRATION: [(&str, &str, &str); 4] = [
    (
        "Cargo.toml",
        "laminir-vector =",
        r#"laminir-sample = { path = "dialects/sample", version = "VERSION" }"#,
    ),
    (
        "crates/laminir/Cargo.toml",
        "laminir-vector.",
        "laminir-sample.workspace = true",
    ),
    (
        "crates/laminir/src/lib.rs",
        "pub use laminir_vector",
        "pub use laminir_sample as sample;",
    ),
    (
        "crates/laminir/src/lib.rs",
        ".dialect(string::",
        "            .dialect(sample::SampleDialect)",
    ),
];

pub fn add(root: &Path, name: &str) -> Result<()> {
    ensure!(!is_taken(root, name)?, "the name '{name}' is taken");
    ensure!(
        !name.contains(std::path::is_separator),
        "'{name}' is a path, and cannot name a dialect"
    );
    let scratch = tempfile::tempdir()?;
    let made = scratch.path().join(name);
    make_crate(&made)?;
    let read = |path: &str| fs::read_to_string(made.join(path));
    let main = read("src/main.rs")?;
    let dialect = main
        .split(['(', ')', ':'])
        .find(|word| word.ends_with("Dialect"));
    let dialect = dialect.context("the tool of `laminir new` registers no dialect")?;
    let fill = |template: &str| {
        template
            .replace("sample", name)
            .replace("SampleDialect", dialect)
    };
    let alias = "extern crate laminir_framework as laminir;\n\nuse laminir::";
    let mut files = vec![
        (format!("dialects/{name}/Cargo.toml"), fill(MANIFEST)),
        (format!("dialects/{name}/README.md"), fill(README)),
        (
            format!("dialects/{name}/src/lib.rs"),
            read("src/lib.rs")?.replacen("use laminir::", alias, 1),
        ),
        (
            format!("tests/{name}/canonicalize.mlir"),
            read("tests/ir/canonicalize.mlir")?.replacen(
                &format!("RUN: {name}"),
                "RUN: laminir",
                1,
            ),
        ),
    ];
    for licence in LICENCES {
        files.push((
            format!("dialects/{name}/{licence}"),
            fs::read_to_string(root.join(licence))?,
        ));
    }
    // Nothing is written until every place is found.
    for (path, after, line) in REGISTRATION {
        let edited = files
            .iter()
            .position(|file| file.0 == path)
            .map(|index| Ok(files.remove(index).1));
        let old = edited
            .unwrap_or_else(|| fs::read_to_string(root.join(path)))
            .with_context(|| format!("cannot read {path}"))?;
        let mut lines: Vec<String> = old.lines().map(String::from).collect();
        let found = lines
            .iter()
            .position(|line| line.trim_start().starts_with(after));
        let at = found.with_context(|| format!("{path} has no line that starts with `{after}`"))?;
        lines.insert(
            at + 1,
            fill(&line.replace("VERSION", env!("CARGO_PKG_VERSION"))),
        );
        files.push((path.into(), lines.join("\n") + "\n"));
    }
    for (path, text) in files {
        let path = root.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    cargo::run(cargo::command("fmt --package laminir").current_dir(root))?;
    eprintln!(
        "Made dialects/{name} and tests/{name}. Test it with:\n    cargo test -p laminir-cli --test mlir {name}/"
    );
    Ok(())
}

/// Whether a crate, a folder of tests or a module of `laminir` has the name already.
fn is_taken(root: &Path, name: &str) -> Result<bool> {
    let manifest = fs::read_to_string(root.join("Cargo.toml"))?;
    let names_a_crate = manifest.contains(&format!("\nlaminir-{name} ="));
    let names_a_folder = ["dialects", "crates", "tests"]
        .iter()
        .any(|folder| root.join(folder).join(name).exists());
    Ok(names_a_crate || names_a_folder || ["backend", "cli", "prelude"].contains(&name))
}

/// Runs `laminir new`, which also checks the name. Its advice is for a crate that stands alone, and
/// is dropped.
fn make_crate(folder: &Path) -> Result<()> {
    let laminir = cargo::build_tool(cargo::Profile::Quick { has_tensors: false }, None)?;
    let done = Command::new(laminir).arg("new").arg(folder).output()?;
    ensure!(
        done.status.success(),
        "{}",
        String::from_utf8_lossy(&done.stderr)
            .trim_start_matches("error: ")
            .trim()
    );
    Ok(())
}
