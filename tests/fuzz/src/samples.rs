//! Small modules, cut from test files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use laminir::{Context, ParseOptions, PrintOptions};

/// The mutants of a small input are quick to check, and a larger share of them is valid.
const MAX_BYTES: usize = 4000;

/// The pieces of the files, and each function of a piece alone. Those that are valid come in the
/// generic form too, whose mutants reach the verifiers with ops that no custom form can spell.
pub fn modules(context: &Context, paths: &[PathBuf], only_valid: bool) -> io::Result<Vec<String>> {
    let mut pieces = Vec::new();
    for file in files(paths)? {
        pieces.extend(pieces_of(&file)?);
    }
    let mut samples = Vec::new();
    let mut generic = PrintOptions::default();
    generic.generic = true;
    for text in pieces.iter().flat_map(|piece| parts(piece)) {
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
    Ok(small(samples))
}

/// Those of `samples` that are not too large, in order and each once.
pub fn small(samples: Vec<String>) -> Vec<String> {
    let small = samples.into_iter().filter(|text| text.len() <= MAX_BYTES);
    small.collect::<BTreeSet<_>>().into_iter().collect()
}

/// The `.mlir` files at or below `paths`, in order.
pub fn files(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut pending = paths.to_vec();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|it| it == "mlir") {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// What stands between the separators of `file`, without comments.
fn pieces_of(file: &Path) -> io::Result<Vec<String>> {
    let without_comments = |piece: &str| {
        let lines = piece.split_inclusive('\n');
        let is_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("//");
        lines.filter(is_code).collect()
    };
    let text = read(file)?;
    Ok(text.split("// -----").map(without_comments).collect())
}

/// The pieces of `file`, after those of the IRDL and PDL files that its RUN lines name.
pub fn pieces_with_named_files(file: &Path) -> io::Result<Vec<String>> {
    let text = read(file)?;
    let names = text.split("%S/").skip(1);
    let names = names.filter_map(|rest| rest.split([' ', '}', '\n']).next());
    let is_definitions = |name: &&str| name.ends_with(".irdl") || name.ends_with(".pdl");
    let mut pieces = Vec::new();
    for name in names.filter(is_definitions).collect::<BTreeSet<_>>() {
        // A test may name a missing file on purpose.
        pieces.extend(pieces_of(&file.with_file_name(name)).unwrap_or_default());
    }
    pieces.extend(pieces_of(file)?);
    Ok(pieces)
}

fn read(file: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned())
}

/// Each function of `piece` after its aliases, and then the whole.
pub fn parts(piece: &str) -> Vec<String> {
    let lines = || piece.split_inclusive('\n');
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
    parts.push(piece.into());
    parts
}
