//! The fuzz targets. `cargo xtask fuzz` runs them under libFuzzer, and the tests run them on a few
//! seeded mutants.

mod arguments;
mod bytecode;
mod definitions;
mod mutation;
mod pipelines;
mod programs;
mod running;
mod samples;
mod targets;

use std::io;
use std::path::PathBuf;

use fastrand::Rng;
use laminir::{Context, Driver, RewriteCheck};
pub use programs::Compilers;
pub use samples::files as sample_files;

/// What to try to break. Every input is text.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Target {
    /// Any text is read and verified, or refused with an error that can be shown.
    Parser,
    /// Any pipeline is refused, or else prints as one that reads the same, and runs.
    Pipeline,
    /// A valid module reads back as the same IR from each of its forms.
    RoundTrip,
    /// A valid module reads back from its bytecode, and any damage to that is read or refused.
    Bytecode,
    /// Any IRDL is refused, or else loads as dialects that read modules and can be exported.
    Irdl,
    /// Any PDL is refused, or else gives patterns that can be applied.
    Pdl,
    /// Any `--input` is refused, or else passes through a function unchanged.
    Input,
    /// Passes keep a valid module valid, and keep what its functions do.
    Passes,
    /// A random program prints the same before passes, after them, and as native code.
    Programs,
}

impl Target {
    /// The target that `cargo xtask fuzz` knows as `name`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "parser" => Self::Parser,
            "pipeline" => Self::Pipeline,
            "round-trip" => Self::RoundTrip,
            "bytecode" => Self::Bytecode,
            "irdl" => Self::Irdl,
            "pdl" => Self::Pdl,
            "input" => Self::Input,
            "passes" => Self::Passes,
            "programs" => Self::Programs,
            _ => return None,
        })
    }

    /// Whether its samples come from files. The others make their own.
    pub fn reads_samples(self) -> bool {
        !matches!(self, Self::Pipeline | Self::Input | Self::Programs)
    }
}

/// How far an input got without showing a fault.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    /// It was rightly refused, or has undefined behaviour.
    Refused,
    /// It passed every check of the target.
    Checked,
}

/// The first line of an error names the kind of fault, and the rest describes this one.
type Verdict = Result<Outcome, String>;

/// A target with its samples.
pub struct Fuzzer {
    target: Target,
    samples: Vec<String>,
    context: Context,
    /// As `context`, but a pass fails if it changes what a function does.
    checking: Context,
    compilers: Compilers,
    runs: usize,
}

/// A context keeps all that it has read, so it is replaced after this many inputs.
const RUNS_OF_CONTEXT: usize = 1000;

fn contexts() -> (Context, Context) {
    let builder = Driver::standard()
        .context()
        .threads(1)
        .allow_unregistered(true)
        .remarks(true);
    let checking = RewriteCheck::default()
        .inputs(6)
        .only_passes(true)
        .install(builder.clone())
        .0;
    (builder.build(), checking.build())
}

impl Fuzzer {
    /// One with no samples yet.
    pub fn new(target: Target) -> Self {
        let (context, checking) = contexts();
        Self {
            target,
            samples: Vec::new(),
            context,
            checking,
            compilers: Compilers::default(),
            runs: 0,
        }
    }

    /// Replaces its samples with those in the `.mlir` files at or below `paths`, or with the target's own.
    pub fn read_samples(&mut self, paths: &[PathBuf]) -> io::Result<()> {
        let context = &self.context;
        self.samples = match self.target {
            Target::Pipeline => pipelines::samples(context),
            Target::Programs => vec![programs::draw(&mut Rng::with_seed(0))],
            Target::Input => arguments::samples(),
            Target::Irdl => definitions::dialect_samples(context, paths)?,
            Target::Pdl => definitions::pattern_samples(context, paths)?,
            Target::Bytecode => context.run(|| bytecode::samples(context, paths))?,
            Target::Parser => context.run(|| samples::modules(context, paths, false))?,
            Target::RoundTrip | Target::Passes => {
                context.run(|| samples::modules(context, paths, true))?
            }
        };
        Ok(())
    }

    /// Has these run the programs too.
    #[must_use]
    pub fn compilers(self, compilers: Compilers) -> Self {
        Self { compilers, ..self }
    }

    /// The inputs to start from.
    pub fn samples(&self) -> &[String] {
        &self.samples
    }

    /// An input much like `input`. For [`Target::Programs`] it is a new one.
    pub fn mutate(&self, input: &str, random: &mut Rng) -> String {
        match self.target {
            Target::Programs => programs::draw(random),
            Target::Bytecode => bytecode::mutate(input, &self.samples, random),
            Target::Input => arguments::mutate(input, &self.samples, random),
            _ => mutation::mutate(input, &self.samples, random),
        }
    }

    /// A fault is an error or a panic.
    pub fn check(&mut self, input: &str) -> Verdict {
        self.runs += 1;
        if self.runs.is_multiple_of(RUNS_OF_CONTEXT) {
            (self.context, self.checking) = contexts();
        }
        let context = &self.context;
        context.run(|| match self.target {
            Target::Parser => targets::parser(context, input),
            Target::Pipeline => pipelines::check(context, input),
            Target::RoundTrip => targets::round_trip(context, input),
            Target::Bytecode => bytecode::check(context, input),
            Target::Irdl | Target::Pdl => definitions::check(context, input),
            Target::Input => arguments::check(context, input),
            Target::Passes => targets::passes(context, &self.checking, input),
            Target::Programs => programs::check(context, input, &self.compilers),
        })
    }
}
