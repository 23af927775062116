//! What a back end offers: it runs a module, or compiles it to a file.

use std::io::{self, Write};

use laminir_core::{Body, Result};

/// What `run --native` and `build` call. [Provide](laminir_core::ContextBuilder::provide) it as a
/// `Box<dyn Backend>`.
pub trait Backend: Send + Sync {
    /// What `--backend` calls it.
    fn name(&self) -> &'static str;

    /// Runs the function `entry`. The outer error is that of writing to `output`.
    fn run(&self, module: Body, entry: &str, output: &mut dyn Write) -> io::Result<Result>;

    /// The contents of a file for the processor `cpu`, or else for this one.
    fn build(&self, module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>>;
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
