//! Reproducers: the input, with the pipeline among its resources in the form that `mlir-opt` uses.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use laminir_core::{Body, Diagnostic, PrintOptions};
use laminir_passes::{Pipeline, PipelineOptions};

use crate::files::write;

const GROUP: &str = "mlir_reproducer";

/// Writes `input` with `pipeline` to `path`, or else to a new temporary file. Returns where it is.
pub fn save(
    mut input: Body,
    pipeline: &Pipeline,
    options: &PipelineOptions,
    path: Option<&Path>,
) -> Result<PathBuf> {
    let text = pipeline.to_text(input.kind(input.root()));
    let flags = [
        ("disable_threading", false),
        ("verify_each", !options.skip_verification),
    ];
    input.set_external_resources(GROUP, &[("pipeline", &text)], &flags);
    let temporary = || {
        tempfile::Builder::new()
            .prefix("laminir-reproducer-")
            .suffix(".mlir")
            .tempfile()?
            .into_temp_path()
            .keep()
            .map_err(std::io::Error::from)
    };
    let path = path
        .map_or_else(temporary, |path| Ok(path.to_owned()))
        .context("cannot make a file for the reproducer")?;
    let mut print = PrintOptions::default();
    print.locations = true;
    write(&path, input.to_text(print)).map(|()| path)
}

/// Takes the pipeline out of a reproducer, and applies its settings to `options`.
pub fn load(input: &mut Body, options: &mut PipelineOptions) -> laminir_core::Result<Pipeline> {
    let location = input.location(input.root());
    let text = input.external_resource(GROUP, "pipeline").ok_or_else(|| {
        Diagnostic::error(
            location,
            format_args!("this is not a reproducer: it has no resource '{GROUP}' with a pipeline"),
        )
    })?;
    options.skip_verification |= input
        .external_resource(GROUP, "verify_each")
        .is_some_and(|it| it == "false");
    input.set_external_resources(GROUP, &[], &[]);
    Pipeline::parse(input.context(), &text).map_err(|error| error.to_diagnostic(input.context()))
}
