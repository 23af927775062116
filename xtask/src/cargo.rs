//! Calls to Cargo.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::mlir::Mlir;

/// What turns on `laminir-native` and the crates below it.
pub const NATIVE_FEATURE: &str = "laminir-native-cli/mlir";

/// The configuration, in the workspace, with which tests are built.
pub const HOT_CRATES: &str = ".cargo/hot-crates.toml";

/// A profile of the workspace's manifest.
#[derive(Clone, Copy)]
pub enum Profile {
    /// Not optimized, and the fastest to compile.
    Quick { has_tensors: bool },
    /// Optimized as a whole, which takes minutes.
    Release,
}

/// Cargo, with these space-separated arguments.
///
/// It runs in the caller's directory, which the `xtask` alias requires to be inside the workspace,
/// so a relative `CARGO_TARGET_DIR` keeps its meaning.
pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' '));
    forget_package(&mut command);
    command
}

/// `cargo run` describes this package in the environment. Build scripts that watch those variables
/// would rerun whenever a plain `cargo` and one that `command` starts take turns.
pub fn forget_package(command: &mut Command) {
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
}

fn metadata_path(key: &str) -> Result<PathBuf> {
    let output = command("metadata --no-deps --format-version 1")
        .stderr(Stdio::inherit())
        .output()?;
    let metadata: Value =
        serde_json::from_slice(&output.stdout).context("`cargo metadata` failed")?;
    metadata[key]
        .as_str()
        .map(PathBuf::from)
        .with_context(|| format!("`cargo metadata` has no {key}"))
}

/// The root of the workspace that the caller is in.
pub fn workspace() -> Result<PathBuf> {
    metadata_path("workspace_root")
}

/// Where that workspace is built.
pub fn target() -> Result<PathBuf> {
    metadata_path("target_directory")
}

/// Runs a Cargo command that must succeed.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().context("cannot start cargo")?;
    ensure!(
        status.success(),
        "`cargo {}` failed",
        command.get_args().next().unwrap_or_default().display()
    );
    Ok(())
}

/// Builds the programs, with `laminir-native` if there is an `mlir`, and gives the path that Cargo
/// reports for `laminir`.
pub fn build_tool(profile: Profile, mlir: Option<Mlir>) -> Result<PathBuf> {
    let mut build = command("build --package laminir-cli");
    match profile {
        // `opt` and `run` need no language server.
        Profile::Quick { has_tensors } => build
            .args(["--profile=quick", "--no-default-features"])
            .args(has_tensors.then_some("--features=laminir-cli/tensors")),
        Profile::Release => build.arg("--release"),
    };
    if let Some(mlir) = mlir {
        mlir.configure(&mut build).args([
            "--package",
            "laminir-native-cli",
            "--features",
            NATIVE_FEATURE,
        ]);
    }
    executable(&mut build, "laminir")
}

/// Runs `build`, and gives the path that Cargo reports for the binary `name`.
pub fn executable(build: &mut Command, name: &str) -> Result<PathBuf> {
    build.arg("--message-format=json-render-diagnostics");
    let output = build
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "`cargo build` failed");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == name)
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .with_context(|| format!("cargo built no `{name}` binary"))
}
