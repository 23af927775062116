//! The passes over affine loops. Each chooses loops for a call of [`transform`](crate::transform).

mod coalesce;
mod distribute;
mod fuse;
mod hoist;
mod interchange;
mod normalize;
mod parallelize;
mod scalars;
mod simplify;
mod skew;
mod stretches;
mod tile;
mod unroll;
mod unroll_jam;
mod vectorize;

use laminir::prelude::*;
use laminir_affine as affine;

use super::LoopPass;
use crate::surrounding_guards::is_in_fallback;
use crate::transform::Attempt;

pub(super) fn all() -> Vec<PassInfo> {
    vec![
        coalesce::AffineLoopCoalescing::info(),
        distribute::AffineLoopDistribute::info(),
        hoist::AffineLoopInvariantCodeMotion::info(),
        interchange::AffineLoopInterchange::info(),
        skew::AffineLoopSkew::info(),
        scalars::AffineScalarReplacement::info(),
        simplify::AffineSimplifyStructures::info(),
        vectorize::AffineSuperVectorize::info(),
        fuse::AffineLoopFusion::info(),
        normalize::AffineLoopNormalize::info(),
        tile::AffineLoopTile::info(),
        PassInfo::of::<unroll::AffineLoopUnroll>(),
        PassInfo::of::<unroll_jam::AffineLoopUnrollJam>(),
        parallelize::AffineParallelize::info(),
    ]
}

/// The most ops that copying a loop's body may make, unless an option says otherwise.
const SIZE_LIMIT: usize = 16_384;

/// How much [weight](Body::weight) a pass may add to a body by copying the bodies of its loops.
struct Room {
    for_one_loop: usize,
    for_body: usize,
}

impl Room {
    /// `limit` is the most ops for one loop. A module has room for a number of such loops.
    fn new(cx: &PassContext, limit: usize) -> Self {
        const SPARE_LOOPS: usize = 64;
        Self {
            for_one_loop: limit,
            for_body: cx.room_to_grow(limit.saturating_mul(SPARE_LOOPS)),
        }
    }

    /// Lets `copy` work on the loop `op`, and tells it the most weight that the copies may have.
    fn spend<T>(
        &mut self,
        rw: &mut Rewriter,
        op: Op,
        copy: impl FnOnce(&mut Rewriter, usize) -> T,
    ) -> T {
        let before = rw.op_count();
        let weight = rw.weight(op);
        let ops = rw.walk(op).count();
        let outcome = copy(rw, self.for_one_loop.min(self.for_body));
        let added = rw.op_count().saturating_sub(before).saturating_mul(weight) / ops;
        self.for_body = self.for_body.saturating_sub(added);
        outcome
    }
}

/// Makes a remark of a refusal: that `op` is not `done`, and why.
fn report<T>(rw: &mut Rewriter, op: Op, done: &str, attempt: Attempt<T>) -> Option<T> {
    attempt.map_or_else(
        |refusal| rw.decline(op, format_args!("not {done}: {refusal}")),
        Some,
    )
}

/// Whether the ops around `op` run in their order, so that others can go beside it.
fn is_in_order(body: &Body, op: Op) -> bool {
    body.parent_region(op)
        .is_some_and(|region| body.is_ordered(region))
}

/// Whether a pass may rebuild the loop `op`. What a guard falls back on stays as it is.
fn is_open(body: &Body, op: Op) -> bool {
    is_in_order(body, op) && !is_in_fallback(body, op)
}

/// The `affine.for` loops, each before those in it.
fn loops(body: &Body) -> Vec<Op> {
    body.walk(body.root())
        .filter(|&op| body.is::<affine::For>(op) && is_open(body, op))
        .collect()
}

/// The `affine.for` loops that are in no other.
fn outermost_loops(body: &Body) -> Vec<Op> {
    let is_outermost = |&op: &Op| {
        !body
            .ancestors(op)
            .skip(1)
            .any(|around| body.is::<affine::For>(around))
    };
    loops(body).into_iter().filter(is_outermost).collect()
}

fn is_innermost(body: &Body, op: Op) -> bool {
    !body
        .walk(op)
        .skip(1)
        .any(|inner| body.is::<affine::For>(inner))
}

/// The perfectly nested loops from `op` inward, but no more than a pass should take at once.
fn band(body: &Body, op: Op) -> Vec<Op> {
    const MOST: usize = 16;
    crate::transform::band(body, op)
        .into_iter()
        .take(MOST)
        .collect()
}

/// Each longest run of perfectly nested `affine.for` loops, before those in it.
fn bands(body: &Body) -> Vec<Vec<Op>> {
    let mut seen = foldhash::HashSet::default();
    let new_band = |op| {
        let band = (!seen.contains(&op)).then(|| band(body, op))?;
        seen.extend(band.iter().copied());
        Some(band)
    };
    loops(body).into_iter().filter_map(new_band).collect()
}

/// The blocks whose ops run in their order, each before those in it.
fn blocks(body: &Body) -> Vec<Block> {
    let regions = body
        .walk(body.root())
        .flat_map(|op| body.regions(op))
        .filter(|&&region| body.is_ordered(region));
    let is_kept = |&block: &Block| {
        body.first_op(block)
            .is_some_and(|first| is_in_fallback(body, first))
    };
    regions
        .flat_map(|&region| body.blocks(region))
        .filter(|block| !is_kept(block))
        .collect()
}
