//! The ops of `scf`, and the `scf.yield` that most of their regions end with.

mod branches;
mod for_loop;
mod forall;
mod parallel;
mod while_loop;

pub use branches::{ExecuteRegion, If, IndexSwitch};
pub use for_loop::For;
pub use forall::{Forall, InParallel};
use laminir::prelude::*;
pub use parallel::{Parallel, Reduce, ReduceReturn};
pub use while_loop::{Condition, While};

/// Ends a region, handing values to the next iteration or to the op around it.
#[derive(Op)]
#[op(name = "scf.yield", format = "attr-dict ($values^ `:` type($values))?")]
#[op(
    traits(Pure, ReturnLike),
    parent(ExecuteRegion, For, If, IndexSwitch, While)
)]
pub struct Yield {
    /// The values.
    pub values: Vec<Operand>,
}

/// The block of a region that a valid op never leaves empty.
pub(crate) fn block(region: Region, body: &Body) -> Block {
    body.entry(region).expect("the region has a block")
}

/// The op that ends the block of such a region.
pub(crate) fn terminator(region: Region, body: &Body) -> Op {
    body.last_op(block(region, body))
        .expect("the block has a terminator")
}

/// Checks that every `scf.yield` directly in `region` yields values of these types.
fn verify_yields(region: Region, types: &[Type], v: &Verifier) -> Result {
    v.blocks(region)
        .filter_map(|block| v.cast::<Yield>(v.last_op(block)?))
        .try_for_each(|found| {
            v.expect_types("what it yields", &found.values, types)
                .map_err(|error| error.note(v.location(&found), "it yields here"))
        })
}
