//! From `affine.for` to `affine.parallel`.

use laminir::prelude::*;
use laminir_affine as affine;

use super::legality::keep_all;
use super::loops::Loop;
use super::reduction::Reduction;
use super::{Attempt, refuse_unless};
use crate::{CallFacts, LoopAnalysis};

/// Makes the `affine.for` `op` an `affine.parallel`, which it returns. With `reduces`, it may carry
/// reductions.
pub fn parallelize(rw: &mut Rewriter, facts: &CallFacts, op: Op, reduces: bool) -> Attempt<Op> {
    let looping = Loop::of(rw, op)?;
    refuse_unless(reduces || looping.carried.is_empty(), "it carries values")?;
    let reductions = Reduction::all_of(rw, &looping)?;
    let types = rw.types_of(&looping.inits);
    let are_known = reductions
        .iter()
        .zip(&types)
        .all(|(reduction, &ty)| affine::can_reduce(reduction.kind, ty));
    refuse_unless(are_known, "'affine.parallel' has no such reduction")?;
    keep_all(&LoopAnalysis::new(rw, facts).nest(&[op])?, |dependence| {
        dependence.level == 0
    })?;

    for (at, reduction) in reductions.iter().enumerate() {
        rw.set_operand(looping.end, at, reduction.term);
        rw.erase(reduction.op);
    }
    rw.retain_arguments(looping.block, |at| at == 0);
    let Loop { lower, upper, .. } = &looping;
    let operands = looping.bound_operands().collect::<Vec<_>>();
    let parallel = affine::Parallel::new(
        reductions.iter().map(|reduction| reduction.kind).collect(),
        &lower.map,
        vec![lower.map.results().len()],
        &upper.map,
        vec![upper.map.results().len()],
        vec![looping.step],
        &operands,
        &types,
    );
    rw.focus(op);
    let parallel = rw.rebuild(op, parallel.with_attributes(rw.attributes(op)));
    let totals: Vec<Value> = reductions
        .iter()
        .enumerate()
        .map(|(at, reduction)| reduction.combine(rw, looping.inits[at], rw.results(parallel)[at]))
        .collect();
    rw.replace(op, totals);
    Ok(parallel)
}
