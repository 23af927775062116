//! The `ub` dialect: values and places that a correct program never depends on.

extern crate laminir_framework as laminir;

mod ops;
mod semantics;

use laminir::prelude::*;
pub use ops::{Poison, PoisonValue, Unreachable, is_poison};

/// Poison and unreachable code.
#[derive(Dialect)]
#[dialect(name = "ub", ops(Poison, Unreachable), attributes(PoisonValue))]
#[dialect(constant = ops::materialize)]
pub struct UbDialect;
