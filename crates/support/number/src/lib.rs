//! Integers of any width and every floating-point format of MLIR.
//!
//! The parser, the printer, the folders and the interpreter all compute with these types, so they
//! agree on every value. Machine-sized values take a path that never allocates.
//!
//! ```
//! use laminir_number::{Float, FloatFormat, Int};
//!
//! let sum = Int::new(7, 60).add(&Int::new(7, 10));
//! assert_eq!(sum.to_string(), "-58");
//!
//! let third = Float::one(FloatFormat::F16) / Float::from_f64(FloatFormat::F16, 3.0);
//! assert_eq!(third.to_string(), "3.332520e-01");
//! ```

mod float;
mod int;

pub use float::{Float, FloatFormat, Rounding};
pub use int::Int;
