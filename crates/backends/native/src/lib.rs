//! What the back ends share: from a module of any dialects to one that a [`CodeGenerator`] compiles,
//! and from its code to a run, a file or a function to call.
//!
//! A module takes these steps, in `prepare`:
//!
//! 1. What the entry function or the exports do not use is dropped.
//! 2. Each dialect's `Lowering` runs, and parallel loops are cut into chunks.
//! 3. All is lowered to `llvm`, as by `--convert-to-llvm`.
//! 4. The runtime is added. It is written in MLIR, so the result needs only the C library.
#![cfg(unix)]

extern crate laminir_framework as laminir;

mod backend;
mod c_library;
#[cfg(feature = "cranelift")]
mod cranelift;
mod embed;
mod executable;
mod generator;
mod prepare;
mod process;
mod runtime;
mod weights;

pub use backend::{NativeBackend, register};
#[cfg(feature = "cranelift")]
pub use cranelift::Cranelift;
pub use embed::{
    Argument, Arguments, Array, Buffer, Compiled, HostFunction, Jit, Passed, Results, Scalar,
    Shaped,
};
pub use generator::{Code, CodeGenerator, Format, Imports};
pub use weights::Weights;
