//! `--irdl-file`: dialects that a command loads before it reads its input.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use laminir_core::ContextBuilder;

use crate::files;
use crate::overwrite::{self, Written};

#[derive(clap::Args)]
pub(crate) struct IrdlFiles {
    /// Load the dialects that this file defines in IRDL; it may be given more than once
    #[arg(long = "irdl-file", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
}

impl IrdlFiles {
    /// The flags that give another command the same files.
    #[cfg(feature = "prove")]
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        self.paths
            .iter()
            .map(|path| format!("--irdl-file={}", path.display()))
    }

    /// `builder` with the dialects of each file in turn. `None` if one is wrong, which has then
    /// been reported. `input` is what the command goes on to read.
    pub fn load(
        &self,
        mut builder: ContextBuilder,
        input: Option<&Path>,
    ) -> Result<Option<ContextBuilder>> {
        let read = self.paths.iter().map(PathBuf::as_path).chain(input);
        ensure!(
            read.filter(|path| files::is_standard(path)).count() <= 1,
            "the standard input can be read only once; give '--irdl-file' a file"
        );

        for path in &self.paths {
            match load_file(builder, path)? {
                Some(extended) => builder = extended,
                None => return Ok(None),
            }
        }
        Ok(Some(builder))
    }

    /// Fails if one of `outputs` is one of the files.
    pub fn spare(&self, outputs: &[Written]) -> Result<()> {
        let mut paths = self.paths.iter();
        paths.try_for_each(|path| overwrite::spare_input(path, outputs))
    }
}

#[cfg(feature = "irdl")]
fn load_file(builder: ContextBuilder, path: &Path) -> Result<Option<ContextBuilder>> {
    use crate::command::show;

    let reader = builder.clone().dialect(laminir_irdl::IrdlDialect);
    let reader = &reader.allow_unregistered(false).threads(1).build();
    let loaded = files::load(reader, path)?.and_then(|module| {
        let loaded = reader.run(|| laminir_irdl::load(&module));
        loaded.map_err(|error| vec![error])
    });
    match loaded {
        Ok(loaded) => {
            show(reader, &loaded.warnings);
            Ok(Some(loaded.register(builder)))
        }
        Err(errors) => {
            show(reader, &errors);
            Ok(None)
        }
    }
}

#[cfg(not(feature = "irdl"))]
fn load_file(_: ContextBuilder, _: &Path) -> Result<Option<ContextBuilder>> {
    anyhow::bail!("'--irdl-file' needs a tool that is built with the feature 'irdl' of laminir")
}
