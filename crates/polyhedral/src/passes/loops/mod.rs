//! The passes over affine loops. Each chooses loops for a call of [`transform`](crate::transform).

mod normalize;
mod parallelize;
mod tile;
mod unroll;
mod unroll_jam;

use laminir::prelude::*;
use laminir_affine as affine;
pub use normalize::AffineLoopNormalize;
pub use parallelize::AffineParallelize;
pub use tile::AffineLoopTile;
pub use unroll::AffineLoopUnroll;
pub use unroll_jam::AffineLoopUnrollJam;

use crate::CallFacts;
use crate::transform::Attempt;

pub(super) fn all() -> Vec<PassInfo> {
    vec![
        PassInfo::of::<AffineLoopNormalize>(),
        PassInfo::of::<AffineLoopTile>(),
        PassInfo::of::<AffineLoopUnroll>(),
        PassInfo::of::<AffineLoopUnrollJam>(),
        PassInfo::of::<AffineParallelize>(),
    ]
}

/// The most ops that copying a loop's body may make, unless an option says otherwise.
const SIZE_LIMIT: usize = 16_384;

/// Runs the work of a pass.
fn edit(cx: &mut PassContext, work: impl FnOnce(&mut Rewriter, &CallFacts)) -> Result {
    let facts = super::facts(cx);
    cx.rewrite(|rw| work(rw, &facts));
    Ok(())
}

/// Makes a remark of a refusal: that `op` is not `done`, and why.
fn report<T>(rw: &mut Rewriter, op: Op, done: &str, attempt: Attempt<T>) -> Option<T> {
    attempt.map_or_else(|refusal| rw.decline(op, format_args!("not {done}: {refusal}")), Some)
}

/// Whether the ops around `op` run in their order, so that others can go beside it.
fn is_in_order(body: &Body, op: Op) -> bool {
    body.parent_region(op).is_some_and(|region| body.is_ordered(region))
}

/// The `affine.for` loops, each before those in it.
fn loops(body: &Body) -> Vec<Op> {
    body.walk(body.root()).filter(|&op| body.is::<affine::For>(op) && is_in_order(body, op)).collect()
}

/// The `affine.for` loops that are in no other.
fn outermost_loops(body: &Body) -> Vec<Op> {
    let is_outermost = |&op: &Op| !body.ancestors(op).skip(1).any(|around| body.is::<affine::For>(around));
    loops(body).into_iter().filter(is_outermost).collect()
}

fn is_innermost(body: &Body, op: Op) -> bool {
    !body.walk(op).skip(1).any(|inner| body.is::<affine::For>(inner))
}
