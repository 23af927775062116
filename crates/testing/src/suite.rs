//! Turns a folder into tests.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Trial};
use walkdir::WalkDir;

use crate::run::{Tools, read_text, run_file};

/// A folder of `.mlir` tests, and the programs that their RUN lines may call.
#[derive(Debug)]
#[must_use = "a suite does nothing until it is run"]
pub struct Suite {
    folder: PathBuf,
    tools: Tools,
    vary: fn(String) -> Option<String>,
}

impl Suite {
    /// The tests below `folder`. Under `cargo test`, a relative path starts at the package's root.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            tools: Tools::new(),
            vary: Some,
        }
    }

    /// Lets RUN lines call `program` as `name`. They can call nothing else but `FileCheck`.
    pub fn tool(mut self, name: impl Into<String>, program: impl Into<PathBuf>) -> Self {
        self.tools.insert(name.into(), program.into());
        self
    }

    /// Takes the RUN lines from what `vary` makes of each file's text, and skips a file where it
    /// gives `None`. With that, one folder tests a second engine.
    pub fn variant(self, vary: fn(String) -> Option<String>) -> Self {
        Self { vary, ..self }
    }

    /// Runs the tests that the command line selects, as `cargo test` does. A folder without tests
    /// fails.
    #[must_use = "return the status from `main`, or failures go unnoticed"]
    pub fn run(self) -> ExitCode {
        match self.trials() {
            Ok(trials) => libtest_mimic::run(&Arguments::from_args(), trials).exit_code(),
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    }

    fn trials(self) -> Result<Vec<Trial>> {
        let tools = Arc::new(self.tools);
        let mut trials = Vec::new();
        for entry in WalkDir::new(&self.folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file()
                && path
                    .extension()
                    .is_some_and(|extension| extension == "mlir")
            {
                let Some(source) = (self.vary)(read_text(&path)?) else {
                    continue;
                };
                let name = test_name(path.strip_prefix(&self.folder)?);
                let tools = tools.clone();
                let test = move || {
                    run_file(&path, &source, &tools).map_err(|error| format!("{error:#}").into())
                };
                trials.push(Trial::test(name, test));
            }
        }
        ensure!(
            !trials.is_empty(),
            "there are no .mlir files below {}",
            self.folder.display()
        );
        Ok(trials)
    }
}

fn test_name(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mlir_file_is_a_test_and_none_is_an_error() -> Result<()> {
        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("a"))?;
        assert!(Suite::new(folder.path()).trials().is_err());
        for name in ["b.mlir", "a/c.mlir", "notes.txt"] {
            std::fs::write(folder.path().join(name), "")?;
        }
        let trials = Suite::new(folder.path()).trials()?;
        assert_eq!(
            trials.iter().map(Trial::name).collect::<Vec<_>>(),
            ["a/c.mlir", "b.mlir"]
        );
        Ok(())
    }
}
