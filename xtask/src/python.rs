//! Building, testing and timing the Python package, in a virtual environment in `target/python`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cargo;

const REQUIREMENTS: &str = "tools/python/requirements-dev.txt";

#[derive(clap::Args)]
pub struct Options {
    /// First write the stubs of the dialects anew, from the declarations of their ops
    #[arg(long)]
    stubs: bool,
}

struct Environment {
    workspace: PathBuf,
    folder: PathBuf,
}

impl Environment {
    /// Makes it if it is not there, with `packages` at the versions that the requirements name.
    fn with(packages: &str) -> Result<Self> {
        let environment = Self {
            workspace: cargo::workspace()?,
            folder: cargo::target()?.join("python"),
        };
        if !environment.folder.join("bin/pip").is_file() {
            let mut create = Command::new("python3");
            run(create.args(["-m", "venv"]).arg(&environment.folder))?;
        }
        run(&mut environment.tool(&format!(
            "pip install --quiet --disable-pip-version-check --constraint {REQUIREMENTS} {packages}"
        )))?;
        Ok(environment)
    }

    /// One of its programs, with these space-separated arguments.
    fn tool(&self, words: &str) -> Command {
        let (program, arguments) = words.split_once(' ').unwrap_or((words, ""));
        let mut command = Command::new(self.folder.join("bin").join(program));
        command.args(arguments.split_whitespace());
        command.current_dir(&self.workspace);
        cargo::forget_package(&mut command);
        command
    }

    /// Builds the only wheel in `folder`.
    fn build(&self, flags: &str, folder: &Path) -> Result<PathBuf> {
        let wheels = || {
            let files = fs::read_dir(folder).into_iter().flatten().flatten();
            let paths = files.map(|file| file.path());
            paths.filter(|path| path.extension().is_some_and(|it| it == "whl"))
        };
        wheels().try_for_each(fs::remove_file)?;
        let mut build = self.tool(&format!("maturin build {flags} --out"));
        run(build.arg(folder))?;
        wheels().next().context("maturin has built no wheel")
    }

    fn install(&self, wheel: &Path) -> Result<()> {
        let mut install = self.tool("pip install --quiet --no-index --force-reinstall");
        run(install.arg(wheel))
    }
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status();
    let status = status.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// Builds the optimized wheel.
pub fn wheel() -> Result<PathBuf> {
    Environment::with("maturin")?.build("--release", &cargo::target()?.join("wheels"))
}

/// Lints the package, and runs its tests on an unoptimized wheel.
pub fn test(options: &Options) -> Result<()> {
    let environment = Environment::with(&format!("--requirement {REQUIREMENTS}"))?;
    // Built as by `cargo xtask test`, most crates are already compiled.
    let flags = format!("--profile dev --config {}", cargo::HOT_CRATES);
    let wheels = environment.folder.join("wheels");
    environment.install(&environment.build(&flags, &wheels)?)?;
    if options.stubs {
        run(&mut environment.tool("python tools/python/scripts/stubs.py"))?;
        environment.install(&environment.build(&flags, &wheels)?)?;
    }
    for check in [
        "ruff check",
        "ruff format --check",
        "mypy",
        "pytest --quiet",
    ] {
        run(&mut environment.tool(check))?;
    }
    Ok(())
}

/// Prints the table that compares the optimized wheel with xDSL.
pub fn benchmark(_laminir: &Path, _scratch: &Path, runs: u32) -> Result<()> {
    let environment = Environment::with("xdsl")?;
    environment.install(&wheel()?)?;
    let script = format!("python tools/python/scripts/beside_xdsl.py 20000 {runs}");
    run(&mut environment.tool(&script))
}
