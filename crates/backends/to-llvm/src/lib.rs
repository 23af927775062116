//! Lowers the standard dialects to `llvm`, with upstream's ABI, as one [`Conversion`](laminir_framework::Conversion).
//!
//! | Module | Holds |
//! |---|---|
//! | `types`, `descriptor`, `unranked`, `rows` | What types and their values become. |
//! | `expand` | Patterns to simpler standard ops. |
//! | `lower` | Patterns to `llvm`. |
//! | `runtime` | The functions that lowered code calls, which need only the C library. |
//! | `steps`, `passes` | The order of the work, and the flags for all or a part of it. |
//!
//! A dialect joins by implementing [`ToLlvm`].

extern crate laminir_framework as laminir;

mod build;
mod constants;
mod descriptor;
mod expand;
mod indices;
mod limits;
mod lower;
mod passes;
mod rows;
mod runtime;
mod steps;
mod symbols;
mod tidy;
mod types;
mod unranked;

pub use build::{Build, Wrapping};
pub use descriptor::{Descriptor, DescriptorParts};
pub use passes::{ConvertToLlvm, register};
pub use steps::ToLlvm;
pub use types::type_converter;

/// What a back end needs to run the steps of the lowering, and to add a runtime of its own.
pub mod backend {
    pub use crate::build::leaf_types;
    pub use crate::lower::functions::{C_INTERFACE, C_INTERFACE_PREFIX};
    pub use crate::runtime::{Failures, IMPLICIT_IMPORTS, PREFIX};
    pub use crate::steps::Lowerer;
    pub use crate::symbols::*;
}
