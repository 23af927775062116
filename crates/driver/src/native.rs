//! The commands' way to native code: a backend in this program, or the `laminir-native` beside it.

use std::env;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, anyhow};
use laminir_core::__private::memory_cap;
use laminir_core::{Context, ContextBuilder};
use laminir_passes::backend::Backend;
use laminir_passes::{Pass, PassContext, PassInfo, PassOptions};

use crate::arguments;

/// Marks a tool that has only standard dialects, so that `laminir-native` can take its place.
struct HandOver;

/// Makes a tool with subcommands become `laminir-native` when it needs LLVM.
#[doc(hidden)]
pub fn hand_over_to_native(builder: ContextBuilder) -> ContextBuilder {
    builder
        .provide(HandOver)
        .provide(PassInfo::of::<Upstream>())
}

/// The backend of `context`. Without one the process may be replaced, so call this before reading
/// any input.
pub(crate) fn backend(context: &Context) -> Result<&dyn Backend> {
    context
        .provided::<Box<dyn Backend>>()
        .last()
        .map(Box::as_ref)
        .ok_or_else(|| hand_over(context))
}

/// Returns only to say why it could not.
fn hand_over(context: &Context) -> anyhow::Error {
    if context.provided::<HandOver>().next().is_none() {
        return anyhow!(
            "this tool has no native backend; the feature `native` of the crate `laminir` adds it"
        );
    }
    let beside = || {
        env::current_exe()
            .unwrap_or_default()
            .with_file_name("laminir-native")
    };
    let program = env::var_os("LAMINIR_NATIVE")
        .filter(|it| !it.is_empty())
        .map_or_else(beside, PathBuf::from);
    let mut command = Command::new(&program);
    command.args(arguments::words().unwrap_or_default());
    if memory_cap().is_some() {
        // The allocator would claim 1 GiB of the cap ahead, which neither LLVM nor the compiled
        // program can use.
        command.env("MIMALLOC_ARENA_RESERVE", "0");
    }
    match replace_process(&mut command) {
        error if error.kind() == io::ErrorKind::NotFound => anyhow!(
            "this needs MLIR 22 and {}, which is not there; in Laminir's sources, `cargo xtask setup` \
             installs the one and `cargo xtask build` then builds the other",
            program.display()
        ),
        error => anyhow!("cannot start {}: {error}", program.display()),
    }
}

#[cfg(unix)]
fn replace_process(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_process(_: &mut Command) -> io::Error {
    io::Error::new(
        io::ErrorKind::Unsupported,
        "native code needs a Unix system",
    )
}

/// Stands for the pass of this name in `laminir-native`.
#[derive(Default)]
struct Upstream {
    passes: String,
}

impl Pass for Upstream {
    const NAME: &str = "upstream";
    const SUMMARY: &str = "Run passes of upstream MLIR (needs laminir-native)";
    const SUITS_ANY_INDEX: bool = true;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "passes",
            "The passes, as inside builtin.module(...)",
            &mut self.passes,
        );
    }

    fn prepare(&mut self, context: &Context) -> Result<(), String> {
        Err(hand_over(context).to_string())
    }

    fn run(&self, _: &mut PassContext) -> laminir_core::Result {
        unreachable!("preparing it replaces the process, or fails")
    }
}
