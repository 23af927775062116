//! Small modules, cut from test files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use laminir::{Context, ParseOptions, PrintOptions};

/// The mutants of a small input are quick to check, and a larger share of them is valid.
const MAX_BYTES: usize = 4000;

/// The pieces of the files, and each function of a piece alone. Those that are valid come in the
/// generic form too, whose mutants reach the verifiers with ops that no custom form can spell.
pub fn modules(
    context: &Context,
    folders: &[PathBuf],
    only_valid: bool,
) -> io::Result<Vec<String>> {
    let mut texts = Vec::new();
    let mut samples = BTreeSet::new();
    folders
        .iter()
        .try_for_each(|folder| read_all(folder, &mut texts))?;
    let mut generic = PrintOptions::default();
    generic.generic = true;
    for text in texts
        .iter()
        .flat_map(|text| text.split("// -----"))
        .flat_map(parts)
    {
        let module = context
            .add_source("sample", text.as_str())
            .ok()
            .and_then(|source| {
                context
                    .parse_source(&source, &ParseOptions::default())
                    .ok()
                    .filter(|it| it.verify(None).is_ok())
            });
        samples.extend(module.as_ref().map(|module| module.to_text(generic)));
        samples.extend((module.is_some() || !only_valid).then_some(text));
    }
    Ok(samples
        .into_iter()
        .filter(|text| text.len() <= MAX_BYTES)
        .collect())
}

fn read_all(path: &Path, texts: &mut Vec<String>) -> io::Result<()> {
    if path.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| read_all(&entry?.path(), texts))?;
    } else if path.extension().is_some_and(|it| it == "mlir") {
        texts.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
    }
    Ok(())
}

/// The piece without its comments, and each of its functions after its aliases.
fn parts(piece: &str) -> Vec<String> {
    let lines = || {
        piece
            .split_inclusive('\n')
            .filter(|it| !it.trim().is_empty() && !it.trim().starts_with("//"))
    };
    let aliases: String = lines()
        .filter(|line| line.starts_with(['#', '!']))
        .collect();
    let mut parts = Vec::new();
    for line in lines().filter(|line| !line.starts_with(['#', '!'])) {
        if line.starts_with("func.func") {
            parts.push(aliases.clone());
        }
        parts.last_mut().into_iter().for_each(|part| *part += line);
    }
    parts.push(lines().collect());
    parts
}
