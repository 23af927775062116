//! The `scf` dialect: structured loops and conditionals.

extern crate laminir_framework as laminir;

mod build;
mod control;
mod ops;
mod passes;
mod patterns;
mod semantics;

use laminir::prelude::*;
pub use ops::*;
pub use passes::{ConvertToCf, TO_CF, free_on_exit, make_sequential, move_to_heap};
pub use patterns::CANONICALIZE;

/// Structured loops and conditionals.
#[derive(Dialect)]
#[dialect(
    name = "scf",
    requires(laminir_cf::CfDialect),
    patterns(CANONICALIZE),
    passes(ConvertToCf)
)]
#[dialect(ops(For, While, Condition, If, IndexSwitch, ExecuteRegion, Yield))]
#[dialect(ops(Parallel, Reduce, ReduceReturn, Forall, InParallel))]
pub struct ScfDialect;
