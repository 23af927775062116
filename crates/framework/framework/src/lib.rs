//! All of Laminir that a dialect is written with. The `laminir` crate is this, the standard
//! dialects and the driver. Those dialects cannot depend on it, so they say
//! `extern crate laminir_framework as laminir;`.

pub use laminir_analysis::*;
pub use laminir_bytecode as bytecode;
pub use laminir_core::*;
pub use laminir_interpreter as interpreter;
pub use laminir_interpreter::{
    Datum, Decoder, Fault, Interpreter, Machine, Sampler, Semantics, Slot, Step,
};
pub use laminir_passes::*;
pub use laminir_rewrite::*;
pub use segments::segment_start;

pub mod prelude;
mod segments;

/// What generated code refers to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use laminir_core::__private::*;
    pub use laminir_rewrite::__private::*;
}
