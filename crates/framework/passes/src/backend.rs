//! What a back end offers: it runs a module, or compiles it to a file.

use std::io::{self, Write};
use std::time::Duration;

use laminir_core::{Body, OwnedAttribute, Result};

use crate::Target;

/// What `run --native` and `build` call. [Provide](laminir_core::ContextBuilder::provide) it as a
/// `Box<dyn Backend>`.
pub trait Backend: Send + Sync {
    /// What `--backend` calls it.
    fn name(&self) -> &'static str;

    /// What its code can use of a processor.
    fn usable(&self, target: Target) -> Target {
        target
    }

    /// Runs a function. The outer error is that of writing to `output`.
    fn run(
        &self,
        module: Body,
        call: Invocation,
        output: &mut dyn Write,
    ) -> io::Result<Result<Completion>>;

    /// The contents of a file for the processor `cpu`, or else for this one.
    fn build(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>>;
}

/// A call of a function, with its data.
///
/// An argument or a result is a `dense` constant of a tensor type with static sizes. That of a number
/// has rank 0.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// The name of the function.
    pub entry: &'a str,
    /// One for each parameter, with its element type and a shape that it admits.
    pub arguments: &'a [OwnedAttribute],
    /// Whether the results are read. They must then be numbers, or shaped types of those.
    pub wants_results: bool,
    /// How often the call is made, and timed. With `None` it is made once.
    pub repetitions: Option<u32>,
}

impl<'a> Invocation<'a> {
    /// One call with no arguments, whose results are ignored.
    pub fn of(entry: &'a str) -> Self {
        Self {
            entry,
            arguments: &[],
            wants_results: false,
            repetitions: None,
        }
    }
}

/// What an [`Invocation`] has given.
#[derive(Default)]
pub struct Completion {
    /// Those of the last call, if they were wanted.
    pub results: Vec<OwnedAttribute>,
    /// The time of the fastest call, if repetitions were asked for.
    pub best: Duration,
}

/// What a module can be compiled to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Product<'a> {
    /// LLVM IR, as text, that exports the public functions.
    LlvmIr,
    /// As `LlvmIr`, in the processor's assembly language.
    Assembly,
    /// As `LlvmIr`, as an object file.
    Object,
    /// A program that runs the function of this name.
    Executable(&'a str),
}
