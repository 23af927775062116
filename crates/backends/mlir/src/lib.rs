//! The bridge to upstream MLIR, through `melior`. It needs the feature `mlir`, and MLIR 22.
//!
//! A module crosses as bytecode where that loses nothing. Otherwise it crosses as generic text with
//! its locations, so any op can, whichever side knows it.
//!
// What follows, the example included, exists only with the feature.
#![cfg(feature = "mlir")]
//! ```
//! # use laminir_framework::Context;
//! let mut module = Context::default().parse("in.mlir", "%0 = unrealized_conversion_cast to i32")?;
//! let bridge = laminir_mlir::Bridge::new();
//! let mut theirs = bridge.export(&module)?;
//! bridge.run_passes(&mut theirs, "cse")?;
//! module = bridge.import(&theirs, module.context())?;
//! assert_eq!(module.to_string(), "module {\n}\n");
//! # Ok::<(), laminir_framework::Diagnostic>(())
//! ```

extern crate laminir_framework as laminir;

mod binary;
mod bridge;
mod diagnostics;
mod pass;
mod text;

pub use bridge::Bridge;
pub use melior;
pub use pass::Upstream;
