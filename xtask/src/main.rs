//! Builds, tests, lints and measures Laminir: `cargo xtask help`.

mod bench;
mod cargo;
mod fuzz;
mod mlir;
mod new_dialect;
mod outside;
mod python;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{fs, io};

use anyhow::{Context, Result};
use cargo::Profile;
use clap::Parser;
use mlir::Mlir;

/// Builds what is needed, then does it.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Find MLIR 22, which LLVM's back end and upstream's passes need, or install it
    Setup,
    /// Build `laminir` and `laminir-opt` in target/release, and `laminir-native` where MLIR is
    /// installed
    Build,
    /// Build the Python package, as a wheel in target/wheels
    Wheel,
    /// Run an unoptimized `laminir opt` with the arguments that follow
    Opt,
    /// Run an unoptimized `laminir run` with the arguments that follow
    Run,
    /// Run every test of the workspace, those of LLVM's back end where MLIR is installed; the arguments
    /// that follow go to `cargo test`
    Test,
    /// Lint and test the Python package, which needs Python 3.11 or later
    Python(python::Options),
    /// Check formatting, and compile and lint every target with warnings denied
    Lint,
    /// Build the rustdoc of the crate `laminir` and all that it exports, with warnings denied
    Doc,
    /// Time `laminir opt`, the interpreter and native code, beside mlir-opt, CPython and clang
    Bench(bench::Options),
    /// Look for inputs that crash Laminir, or that it gets wrong
    Fuzz(fuzz::Options),
    /// Add a dialect to this workspace, with an op, a pattern and a test
    NewDialect {
        /// As in `poly`
        name: String,
    },
    /// Check that the last commit installs and serves a user outside the checkout
    CheckOutside {
        /// The checks to run [default: all]
        checks: Vec<outside::Check>,
    },
}

/// Splits off the arguments that belong to another program. Clap never sees them, as it would take
/// `--help` and drop `--`.
fn parse_arguments() -> (Task, Vec<OsString>) {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let forwards = arguments
        .get(1)
        .is_some_and(|task| task == "opt" || task == "run" || task == "test");
    let forwarded = if forwards {
        arguments.split_off(2)
    } else {
        Vec::new()
    };
    (Task::parse_from(arguments), forwarded)
}

fn run(task: Task, forwarded: &[OsString]) -> Result<ExitCode> {
    match task {
        Task::Setup => mlir::setup()?,
        Task::Build => {
            _ = cargo::build_tool(
                Profile::Release,
                Mlir::find_or_note("laminir-native is not built"),
            )?
        }
        Task::Wheel => println!("{}", python::wheel()?.display()),
        Task::Python(options) => python::test(&options)?,
        Task::Run => return run_tool("run", forwarded),
        Task::Opt => return run_tool("opt", forwarded),
        Task::Test => {
            let mut test = cargo::command("test --workspace --config");
            test.arg(cargo::workspace()?.join(cargo::HOT_CRATES));
            if let Some(mlir) = Mlir::find_or_note("LLVM's back end is not tested") {
                mlir.configure(&mut test)
                    .args(["--features", cargo::NATIVE_FEATURE]);
            }
            cargo::run(test.args(forwarded))?;
        }
        Task::Lint => {
            cargo::run(&mut cargo::command("fmt --all --check"))?;
            cargo::run(&mut cargo::command("check --workspace"))?;
            // Alone, it has none of the features that the tools turn on.
            cargo::run(&mut cargo::command(
                "clippy --package laminir -- --deny warnings",
            ))?;
            let mut clippy = cargo::command("clippy --workspace --all-targets");
            if let Some(mlir) = Mlir::find_or_note("the code that needs it is not linted") {
                mlir.configure(&mut clippy).arg("--all-features");
            }
            cargo::run(clippy.args(["--", "--deny", "warnings"]))?;
        }
        Task::Doc => {
            let mut doc = cargo::command("doc --workspace --lib --no-deps");
            cargo::run(doc.env("RUSTDOCFLAGS", "--deny warnings"))?;
            println!(
                "{}",
                cargo::target()?.join("doc/laminir/index.html").display()
            );
        }
        Task::Bench(options) => bench::run(&options)?,
        Task::Fuzz(options) => fuzz::run(&options)?,
        Task::NewDialect { name } => new_dialect::add(&cargo::workspace()?, &name)?,
        Task::CheckOutside { checks } => outside::run(&checks)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Whether the arguments of `laminir`, with the files that they name with `@`, may ask for
/// `laminir-native`.
fn needs_mlir(arguments: &[OsString]) -> bool {
    let mut flags = String::new();
    for argument in arguments.iter().map(|argument| argument.to_string_lossy()) {
        let text = match argument.strip_prefix('@') {
            Some(file) => fs::read_to_string(file).unwrap_or_default(),
            None => argument.into_owned(),
        };
        let is_flag_or_pipeline = text.starts_with('-') || text.contains(['(', ' ', '\n']);
        if is_flag_or_pipeline || text == "cranelift" {
            flags += &text;
        }
    }
    flags.contains("upstream") || flags.contains("--native") && !flags.contains("cranelift")
}

/// The tensor dialects take long to compile, so they are left out for a file that never mentions them.
fn may_need_tensors(arguments: &[OsString]) -> bool {
    let words = || arguments.iter().map(|argument| argument.to_string_lossy());
    // Reading a pipe would take its text from the tool.
    let files: Vec<String> = words()
        .filter(|word| word.ends_with(".mlir") && Path::new(&**word).is_file())
        .filter_map(|file| fs::read_to_string(&*file).ok())
        .collect();
    let mentions = |text: &str| {
        ["tensor", "linalg", "buffer-", "bufferiz", "@"]
            .iter()
            .any(|it| text.contains(it))
    };
    let mentions_ops = |text: &String| {
        ["tensor", "linalg", "bufferization"]
            .iter()
            .any(|it| text.contains(it))
    };
    files.is_empty() || words().any(|word| mentions(&word)) || files.iter().any(mentions_ops)
}

/// Becomes `laminir SUBCOMMAND`, in the caller's directory.
fn run_tool(subcommand: &str, arguments: &[OsString]) -> Result<ExitCode> {
    let mlir = if needs_mlir(arguments) {
        Mlir::find()
    } else {
        None
    };
    let has_tensors = may_need_tensors(arguments);
    let tool = cargo::build_tool(Profile::Quick { has_tensors }, mlir)?;
    let error = replace_process(Command::new(&tool).arg(subcommand).args(arguments));
    Err(error).with_context(|| format!("cannot start {}", tool.display()))
}

/// Returns only to say why it could not.
#[cfg(unix)]
fn replace_process(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}

fn main() -> ExitCode {
    let (task, forwarded) = parse_arguments();
    run(task, &forwarded).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
