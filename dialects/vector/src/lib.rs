//! The `vector` dialect. It has `vector.print`.

extern crate laminir_framework as laminir;

mod ops;
mod semantics;

use laminir::prelude::*;
pub use ops::*;

/// Operations on vectors.
#[derive(Dialect)]
#[dialect(name = "vector", ops(Print), attributes(Punctuation))]
pub struct VectorDialect;
