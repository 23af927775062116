//! `new`: a crate with a dialect, its tool and a test.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aho_corasick::AhoCorasick;
use anyhow::{Context as _, Result, ensure};
use clap::{CommandFactory, Parser};
use laminir_core::ContextBuilder;
use name::DialectName;

use crate::Command;
use crate::command::{tell, with_flags};

mod name;

/// Makes a crate with a dialect, its tool and a test.
pub const NEW: Command = Command {
    name: "new",
    summary: "Start a crate with a dialect and its own tool",
    flags: |_| Flags::command(),
    run,
};

/// Makes a crate with a dialect, its tool and a test. Unless told otherwise, it depends on the
/// sources that this program was built from if they are still there, and else on its version.
#[derive(Parser)]
struct Flags {
    /// The folder to make. Its last part names the dialect, the crate and the tool
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// Depend on this checkout of Laminir
    #[arg(long, value_name = "FOLDER", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Depend on this repository of Laminir
    #[arg(long, value_name = "URL")]
    git: Option<String>,
}

const FILES: [(&str, &str); 7] = [
    ("Cargo.toml", include_str!("template/manifest.toml")),
    (".gitignore", "/target\n"),
    ("src/lib.rs", include_str!("template/lib.rs")),
    ("src/main.rs", include_str!("template/main.rs")),
    ("tests/ir.rs", include_str!("template/ir.rs")),
    ("tests/rules.rs", include_str!("template/rules.rs")),
    (
        "tests/ir/canonicalize.mlir",
        include_str!("template/canonicalize.mlir"),
    ),
];

fn run(builder: ContextBuilder, name: &str, arguments: Vec<OsString>) -> Result<ExitCode> {
    with_flags(name, arguments, |flags: Flags| {
        let folder = &flags.folder;
        let context = builder.build();
        let name = DialectName::new(&folder.file_name().unwrap_or_default().to_string_lossy())?;
        ensure!(
            !context.has_dialect(&name.0),
            "there already is a dialect '{}'",
            name.0
        );
        let holes = AhoCorasick::new(["FRAMEWORK", "TESTING"])?;
        let sources = [flags.source("laminir")?, flags.source("testing")?];
        let is_free =
            fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none());
        ensure!(
            is_free,
            "{} exists, and is not an empty folder",
            folder.display()
        );
        for (path, template) in FILES {
            // In one pass, so that nothing in a source is taken for a hole.
            let text = holes.replace_all(&name.fill(template), &sources);
            let path = folder.join(path);
            let written = path
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, text));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        tell(&format!(
            "Made {}. In it, try:\n    cargo test\n    cargo run -- opt tests/ir/canonicalize.mlir --canonicalize\n",
            folder.display()
        ));
        Ok(ExitCode::SUCCESS)
    })
}

impl Flags {
    /// The manifest's words for where to find the crate in `crates/FOLDER`.
    fn source(&self, folder: &str) -> Result<String> {
        let within = |checkout: &Path| checkout.join("crates").join(folder).canonicalize().ok();
        let (key, value) = match (&self.git, &self.path) {
            (Some(url), _) => ("git", url.clone()),
            (_, Some(checkout)) => {
                let found = within(checkout).with_context(|| {
                    format!("{} is not a checkout of Laminir", checkout.display())
                });
                ("path", path_text(&found?)?)
            }
            _ => match within(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")) {
                Some(path) => ("path", path_text(&path)?),
                None => ("version", env!("CARGO_PKG_VERSION").into()),
            },
        };
        // A string of JSON is one of TOML, but for the character DEL.
        let quoted = serde_json::Value::from(value)
            .to_string()
            .replace('\u{7f}', "\\u007f");
        Ok(format!("{{ {key} = {quoted} }}"))
    }
}

fn path_text(path: &Path) -> Result<String> {
    let text = path
        .to_str()
        .with_context(|| format!("Cargo cannot use {}, which is not UTF-8", path.display()));
    Ok(text?.to_owned())
}
