//! The `cf` dialect: branches between the blocks of a region.

extern crate laminir_framework as laminir;

mod ops;
mod patterns;
mod semantics;

use laminir::JumpBuilder;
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
    implements(JumpBuilder)
)]
pub struct CfDialect;

impl JumpBuilder for CfDialect {
    fn jump(&self, target: Block, arguments: &[Value]) -> NewOp {
        Br::new(target, arguments).untyped()
    }
}
