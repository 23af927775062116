//! `check-outside`: what a user does, in a temporary folder, with the last commit. Each check
//! compiles Laminir once more, unoptimized; they share the other dependencies, in `target/outside`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::cargo;
use crate::mlir::Mlir;

/// How long a newcomer may have to wait for the README's first command, on two idle cores.
const FIRST_COMMAND_LIMIT: Duration = Duration::from_secs(120);

/// What `docs/examples/matmul.mlir` prints.
const EXAMPLE_OUTPUT: &str = "20\n";

#[derive(ValueEnum, Clone, Copy, Debug)]
pub enum Check {
    /// The README's first command, from nothing, within two minutes
    FirstCommand,
    /// `cargo install --git`, and a crate from `laminir new` that depends on the repository
    Git,
    /// The same from the archives of `cargo package`
    Package,
    /// `cargo xtask new-dialect`, in a clone
    NewDialect,
    /// A copy of the tutorial, with native code where MLIR is installed; it also times a rebuild
    Tutorial,
}

struct Outside {
    folder: PathBuf,
    clone: PathBuf,
    target: PathBuf,
}

pub fn run(checks: &[Check]) -> Result<()> {
    for check in if checks.is_empty() {
        Check::value_variants()
    } else {
        checks
    } {
        let temporary = tempfile::tempdir()?;
        let start = Instant::now();
        let folder = temporary.path().to_owned();
        let outside = Outside {
            clone: folder.join("laminir"),
            folder,
            target: cargo::target()?.join("outside"),
        };
        output(
            Command::new("git")
                .args(["clone", "--quiet"])
                .arg(cargo::workspace()?)
                .arg(&outside.clone),
        )?;
        match check {
            Check::FirstCommand => outside.first_command(),
            Check::Git => outside.git(),
            Check::Package => outside.package(),
            Check::NewDialect => outside.new_dialect(),
            Check::Tutorial => outside.tutorial(),
        }?;
        eprintln!(
            "{check:?}: passed in {:.0} s",
            start.elapsed().as_secs_f64()
        );
    }
    Ok(())
}

/// What a command that must succeed prints.
fn output(command: &mut Command) -> Result<String> {
    let done = command
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        done.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&done.stderr)
    );
    Ok(String::from_utf8(done.stdout)?)
}

fn edit(path: &Path, change: impl FnOnce(String) -> String) -> Result<()> {
    Ok(fs::write(path, change(fs::read_to_string(path)?))?)
}

impl Outside {
    fn cargo(&self, folder: &Path, arguments: &str) -> Command {
        let mut command = cargo::command(arguments);
        command
            .current_dir(folder)
            .env("CARGO_TARGET_DIR", &self.target)
            .env("CARGO_PROFILE_DEV_DEBUG", "0");
        command
    }

    /// Runs tests, of which there must be one called `name`.
    fn test(&self, command: &mut Command, name: &str) -> Result<()> {
        let report = output(command)?;
        ensure!(
            report
                .lines()
                .any(|line| line.contains(name) && line.ends_with("ok")),
            "{name} did not run:\n{report}"
        );
        Ok(())
    }

    fn laminir(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.folder.join("bin/laminir"));
        command.args(arguments.split(' ')).current_dir(&self.folder);
        command
    }

    fn install(&self, source: &[&str]) -> Result<()> {
        cargo::run(
            self.cargo(&self.folder, "install --quiet --debug --root .")
                .args(source),
        )?;
        fs::copy(
            self.clone.join("docs/examples/matmul.mlir"),
            self.folder.join("in.mlir"),
        )?;
        let mut opt = Command::new(self.folder.join("bin/laminir-opt"));
        let lowered = output(
            opt.args(["in.mlir", "--lower-affine"])
                .current_dir(&self.folder),
        )?;
        ensure!(
            lowered.contains("scf.for"),
            "the installed program did not lower the loops:\n{lowered}"
        );
        output(&mut self.laminir("build in.mlir -o program"))?;
        for mut run in [
            self.laminir("run in.mlir --native"),
            Command::new(self.folder.join("program")),
        ] {
            ensure!(
                output(&mut run)? == EXAMPLE_OUTPUT,
                "{run:?} did not run the example"
            );
        }
        Ok(())
    }

    fn first_command(&self) -> Result<()> {
        let readme = fs::read_to_string(self.clone.join("README.md"))?;
        let arguments = readme
            .lines()
            .find_map(|line| line.strip_prefix("    cargo "));
        let mut command = cargo::command(arguments.context("the README has no command")?);
        command
            .current_dir(&self.clone)
            .env("CARGO_TARGET_DIR", self.folder.join("target"));

        let start = Instant::now();
        let printed = output(&mut command)?;
        let time = start.elapsed();
        ensure!(
            printed == EXAMPLE_OUTPUT,
            "{command:?} did not run the example:\n{printed}"
        );
        ensure!(
            time <= FIRST_COMMAND_LIMIT,
            "{command:?} took {time:.0?}, over {FIRST_COMMAND_LIMIT:?}"
        );
        Ok(())
    }

    fn git(&self) -> Result<()> {
        let url = format!("file://{}", self.clone.display());
        self.install(&["--locked", "--git", &url, "laminir-cli"])?;
        output(self.laminir("new my_first --git").arg(&url))?;
        self.test(
            &mut self.cargo(&self.folder.join("my_first"), "test"),
            "canonicalize",
        )
    }

    fn package(&self) -> Result<()> {
        let archives = self.folder.join("archives");
        let mut package = self.cargo(&self.clone, "package --quiet --workspace --no-verify");
        cargo::run(package.env("CARGO_TARGET_DIR", &archives))?;
        // The unpacked archives stand in for the registry.
        let version = env!("CARGO_PKG_VERSION");
        let mut patches = String::from("[patch.crates-io]\n");
        for entry in fs::read_dir(archives.join("package"))? {
            let path = entry?.path();
            if let Some(name) = path
                .file_name()
                .and_then(|it| it.to_str()?.strip_suffix(&format!("-{version}.crate")))
            {
                output(
                    Command::new("tar")
                        .arg("-xmzf")
                        .arg(&path)
                        .current_dir(&self.folder),
                )?;
                patches += &format!("{name} = {{ path = \"{name}-{version}\" }}\n");
            }
        }
        fs::create_dir(self.folder.join(".cargo"))?;
        fs::write(self.folder.join(".cargo/config.toml"), patches)?;
        self.install(&["--path", &format!("laminir-cli-{version}")])?;
        output(&mut self.laminir("new my_first"))?;
        let manifest = fs::read_to_string(self.folder.join("my_first/Cargo.toml"))?;
        ensure!(
            manifest.contains("laminir = { version"),
            "the new crate does not use the archives:\n{manifest}"
        );
        self.test(
            &mut self.cargo(&self.folder.join("my_first"), "test"),
            "canonicalize",
        )
    }

    fn new_dialect(&self) -> Result<()> {
        cargo::run(&mut self.cargo(&self.clone, "xtask new-dialect my_first"))?;
        cargo::run(&mut self.cargo(&self.clone, "fmt --all --check"))?;
        self.test(
            &mut self.cargo(&self.clone, "test --package laminir-cli --test mlir"),
            "my_first/canonicalize",
        )
    }

    fn tutorial(&self) -> Result<()> {
        let folder = self.folder.join("poly");
        fs::rename(self.clone.join("docs/tutorial"), &folder)?;
        edit(&self.clone.join("Cargo.toml"), |text| {
            text.replace("\"docs/tutorial\",", "")
        })?;
        edit(&folder.join("Cargo.toml"), |text| {
            text.replace("../../crates", "../laminir/crates")
        })?;
        let path = folder.join("src/basic.rs");
        let original = fs::read_to_string(folder.join("src/basic.rs"))?;
        for (what, text) in [
            ("first build", original.replace("`at`", "`in`")),
            ("rebuild after an edit to one op", original),
        ] {
            fs::write(&path, text)?;
            let start = Instant::now();
            cargo::run(&mut self.cargo(&folder, "build --quiet --bin poly"))?;
            eprintln!("{what}: {:.1} s", start.elapsed().as_secs_f64());
        }
        match Mlir::find_or_note("the tutorial's native run is not checked") {
            Some(mlir) => self.test(
                mlir.put_on_path(&mut self.cargo(&folder, "test --features native"))?,
                "native/program",
            ),
            None => self.test(&mut self.cargo(&folder, "test"), "program"),
        }
    }
}
