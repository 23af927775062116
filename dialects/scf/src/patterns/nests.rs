//! The bounds and shared tensors of parallel nests.

use laminir::prelude::*;

use super::{regions_around, retained};
use crate::*;

patterns! {
    pub PATTERNS;
    /// A nest that holds only another, whose bounds do not depend on it, is one nest.
    merge_parallel_nests;
    /// A bound or step that is a constant moves into the op's static lists.
    constant_bounds;
    /// A shared tensor that no update mentions stays as it came.
    unwritten_outputs;
}

fn merge_parallel_nests(op: &View<Parallel>, rw: &mut Rewriter) -> Option<()> {
    let outer_block = block(op.body, rw);
    let last = terminator(op.body, rw);
    let inner = rw.cast::<Parallel>(rw.first_op(outer_block)?)?;
    let is_rectangular = rw
        .operands(inner.id)
        .iter()
        .all(|&bound| rw.defining_block(bound) != Some(outer_block));
    // The inner steps need be positive only if the outer loop runs, but those of one loop always
    // must.
    let is_positive = |step| rw.constant_int(step).is_some_and(|step| step > 0);
    let has_safe_steps = inner
        .steps
        .iter()
        .all(|&step| is_positive(step) || op.steps.contains(&step));
    if rw.next_op(inner.id) != Some(last)
        || !is_rectangular
        || !has_safe_steps
        || !op.inits.is_empty()
        || !inner.inits.is_empty()
    {
        return None;
    }
    let counters: Vec<Value> = inner
        .steps
        .iter()
        .map(|_| rw.add_argument(outer_block, Type::INDEX))
        .collect();
    rw.splice_block(block(inner.body, rw), InsertPoint::Before(last), &counters);
    // Where both loops have an attribute of one name, that of the outer one stays.
    let attributes = [rw.attributes(inner.id), rw.attributes(op.id)].concat();
    rw.erase(&inner);
    let merged = rw
        .copy_of(op)
        .with_attributes(&attributes)
        .with(Parallel::LOWER, &[&op.lower[..], &inner.lower].concat())
        .with(Parallel::UPPER, &[&op.upper[..], &inner.upper].concat())
        .with(Parallel::STEPS, &[&op.steps[..], &inner.steps].concat());
    rw.update(op, merged)
}

fn constant_bounds(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    let bounds = op
        .bounds()
        .map(|list| list.iter().map(|bound| bound.folded(rw)).collect());
    rw.update(op, Forall::rebounded(op, bounds, rw))
}

fn unwritten_outputs(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    let block = block(op.body, rw);
    let rank = op.static_steps.len();
    let updates = rw.cast::<InParallel>(terminator(op.body, rw))?.updates;
    let shared = rw.arguments(block)[rank..].to_vec();
    let is_update = |user| regions_around(user, rw).any(|region| region == updates);
    let is_written: Vec<bool> = shared
        .iter()
        .map(|&tensor| rw.users(tensor).any(is_update))
        .collect();
    require(is_written.contains(&false))?;
    for index in (0..shared.len()).filter(|&index| !is_written[index]) {
        rw.replace_uses(shared[index], op.outputs[index]);
        rw.replace_uses(op.results[index], op.outputs[index]);
    }
    rw.retain_arguments(block, |index| index < rank || is_written[index - rank]);
    rw.set(op, Forall::OUTPUTS, &retained(&op.outputs, &is_written));
    rw.retain_results(op, |index| is_written[index]);
    Some(())
}
