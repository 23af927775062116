//! The commands' way to native code: a backend in this program, or the `laminir-native` beside it.

use std::env;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, anyhow};
use laminir_core::__private::memory_cap;
use laminir_core::{Body, Context, ContextBuilder, Diagnostic};
use laminir_passes::backend::Backend;
use laminir_passes::{AllowFastMath, Pass, PassContext, PassInfo, PassOptions, Pipeline, Target};

use crate::arguments;

const CRANELIFT: &str = "cranelift";
const LLVM: &str = "llvm";

/// Marks a tool that has only standard dialects, so that `laminir-native` can take its place.
struct HandOver;

/// Makes a tool with subcommands become `laminir-native` when it needs LLVM.
#[doc(hidden)]
pub fn hand_over_to_native(builder: ContextBuilder) -> ContextBuilder {
    builder
        .provide(HandOver)
        .provide(PassInfo::of::<Upstream>())
}

/// The flag that chooses a code generator.
#[derive(clap::Args)]
pub(crate) struct BackendFlag {
    /// The code generator [default: LAMINIR_BACKEND, or else llvm where it is installed]
    #[arg(long, value_name = "NAME", value_parser = [CRANELIFT, LLVM])]
    backend: Option<String>,
}

/// The flag that trades exact floats for speed.
#[derive(clap::Args)]
pub(crate) struct FastMathFlag {
    /// Let float ops be fused, reassociated and approximated
    #[arg(long)]
    fast_math: bool,
}

impl FastMathFlag {
    pub fn configure(&self, builder: ContextBuilder) -> ContextBuilder {
        if self.fast_math {
            builder.provide(AllowFastMath)
        } else {
            builder
        }
    }

    pub fn apply(&self, mut module: Body) -> Result<Body, Vec<Diagnostic>> {
        if self.fast_math {
            let context = module.context().clone();
            let pipeline = Pipeline::parse(&context, "builtin.module(fast-math)");
            let pipeline = pipeline.map_err(|error| vec![error.to_diagnostic(&context)])?;
            pipeline
                .run(&mut module)
                .into_result()
                .map_err(|error| vec![error])?;
        }
        Ok(module)
    }
}

impl BackendFlag {
    /// Tunes the context for what the chosen backend can use of `target`. See [`choose`](Self::choose).
    pub fn configure(&self, builder: ContextBuilder, target: Target) -> Result<ContextBuilder> {
        let usable = self.choose(&builder.clone().build())?.usable(target);
        #[cfg(feature = "progress")]
        let builder = crate::progress::configure(builder);
        Ok(builder.provide(usable))
    }

    pub fn is_given(&self) -> bool {
        self.backend.is_some()
    }

    /// The chosen backend of `context`. The process may be replaced by one that has it, so call this
    /// before reading any input.
    pub fn choose<'a>(&self, context: &'a Context) -> Result<&'a dyn Backend> {
        let from_environment = || {
            env::var("LAMINIR_BACKEND")
                .ok()
                .filter(|name| !name.is_empty())
        };
        let asked = self.backend.clone().or_else(from_environment);
        let provided = || context.provided::<Box<dyn Backend>>().map(Box::as_ref);
        let named = |name: &str| provided().filter(|backend| backend.name() == name).last();
        match asked.as_deref() {
            Some(LLVM) => named(LLVM).ok_or_else(|| hand_over(context)),
            Some(CRANELIFT) => named(CRANELIFT)
                .ok_or_else(|| anyhow!("this tool has no Cranelift; the feature `cranelift` of the crate `laminir` adds it")),
            Some(other) => Err(anyhow!("LAMINIR_BACKEND is '{other}', but must be '{CRANELIFT}' or '{LLVM}'")),
            None if context.provided::<HandOver>().next().is_some() && is_helper_installed() => Err(hand_over(context)),
            None => named(LLVM).or_else(|| provided().last()).ok_or_else(|| {
                anyhow!("this tool has no native backend; the feature `cranelift` or `native` of the crate `laminir` adds one")
            }),
        }
    }
}

/// The program that `LAMINIR_NATIVE` names.
fn named_helper() -> Option<PathBuf> {
    env::var_os("LAMINIR_NATIVE")
        .filter(|it| !it.is_empty())
        .map(PathBuf::from)
}

fn helper_beside() -> PathBuf {
    env::current_exe()
        .unwrap_or_default()
        .with_file_name("laminir-native")
}

fn is_helper_installed() -> bool {
    named_helper().is_some() || helper_beside().is_file()
}

/// Returns only to say why it could not.
fn hand_over(context: &Context) -> anyhow::Error {
    if context.provided::<HandOver>().next().is_none() {
        return anyhow!(
            "this tool has no LLVM; the feature `native` of the crate `laminir` adds it"
        );
    }
    let program = named_helper().unwrap_or_else(helper_beside);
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
