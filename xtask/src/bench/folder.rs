//! Benchmarks on the user's own files.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Case, Input};

/// A case for each `.mlir` file in `folder`, in order of name.
pub(super) fn cases(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for entry in folder
        .read_dir()
        .with_context(|| format!("cannot read {}", folder.display()))?
    {
        let file = entry?.path();
        if file
            .extension()
            .is_some_and(|extension| extension == "mlir")
        {
            cases.push(Case {
                name: file.file_stem().unwrap_or_default().display().to_string(),
                input: Input::File(file),
                pipelines: &["", "--lower-affine --canonicalize --cse"],
            });
        }
    }
    ensure!(
        !cases.is_empty(),
        "there are no .mlir files in {}",
        folder.display()
    );
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}
