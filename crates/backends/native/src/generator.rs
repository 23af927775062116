//! What a back end adds: machine code for a module of the `llvm` dialect.

use std::ffi::c_void;

use laminir::{Body, Result, Target};

/// Gives the address of a symbol that a module declares.
pub type Imports<'a> = &'a dyn Fn(&str) -> Option<*const c_void>;

/// Compiles a module that has only ops of `llvm`.
pub trait CodeGenerator: Sync {
    /// What `--backend` calls it.
    fn name(&self) -> &'static str;

    /// What its code can use of a processor.
    fn usable(&self, target: Target) -> Target {
        target
    }

    /// Compiles `module` for this processor, and loads it into this process.
    fn load(&self, module: Body, imports: Imports) -> Result<Box<dyn Code>>;

    /// The contents of a file for the processor `cpu`, or else for this one.
    fn write(&self, module: Body, format: Format, cpu: Option<&str>) -> Result<Vec<u8>>;
}

/// Code and data that stay loaded until this is dropped.
pub trait Code: Send + Sync {
    /// The address of an exported symbol.
    fn address(&self, name: &str) -> Option<*const c_void>;
}

/// A kind of file that holds code.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    /// LLVM IR, as text.
    LlvmIr,
    /// The processor's assembly language.
    Assembly,
    /// A position-independent object file.
    Object,
}
