//! The `cf` dialect: branches between the blocks of a region.

extern crate laminir_framework as laminir;

mod ops;
mod patterns;
mod semantics;

use laminir::prelude::*;
pub use ops::{Assert, Br, CondBr, Switch};
pub use patterns::CANONICALIZE;

/// Branches between blocks.
#[derive(Dialect)]
#[dialect(
    name = "cf",
    ops(Assert, Br, CondBr, Switch),
    requires(laminir_arith::ArithDialect),
    patterns(CANONICALIZE),
    setup = |context| context.provide(JumpBuilder(|block, arguments| Br::new(block, arguments).untyped()))
)]
pub struct CfDialect;
