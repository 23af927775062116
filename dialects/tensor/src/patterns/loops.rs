//! Loops of `scf` that carry or share tensors.

use laminir::prelude::*;
use laminir_scf::{For, Forall};

use super::uncast;
use crate::*;

patterns! {
    pub PATTERNS;
    /// A loop that keeps the shape of a tensor carries it with its type from before a cast.
    carry_uncast;
    /// The iterations share a tensor with its type from before a cast.
    share_uncast;
    /// A shared tensor whose result is not used is not written.
    unused_output;
    /// A nest that runs once is its body, with ordinary insertions.
    single_iteration;
}

/// Gives `value` the type `ty`. Its users get a cast to the old type, which is built at `point`.
fn retype(value: Value, ty: Type, point: InsertPoint, rw: &mut Rewriter) -> Value {
    let old = rw.type_of(value);
    rw.set_type(value, ty);
    let cast = rw.at(point, |rw| rw.value(Cast::new(value, old)));
    rw.replace_uses_where(value, cast, |rw, used| {
        let is_update = rw.is::<ParallelInsertSlice>(used.op) && used.index == 1;
        Some(used.op) != rw.defining_op(cast) && !is_update
    });
    cast
}

/// Whether `tensor` is sure to have the shape of `original`, or else the static type `ty`.
fn keeps_shape(mut tensor: Value, original: Value, ty: Type, body: &Body) -> bool {
    while tensor != original && !Cast::forgets(body.type_of(tensor), ty) {
        let cast = body.producer::<Cast>(tensor).map(|cast| cast.source);
        let Some(earlier) = cast.or_else(|| tied_init(tensor, body)) else {
            return false;
        };
        tensor = earlier;
    }
    true
}

fn carry_uncast(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    let block = rw.entry(op.body)?;
    let end = rw.last_op(block)?;
    let (number, init) = (0..op.inits.len()).find_map(|number| {
        let init = uncast(op.inits[number], rw)?;
        let next = rw.operands(end)[number];
        keeps_shape(next, op.carried(rw)[number], rw.type_of(init), rw).then_some((number, init))
    })?;
    let ty = rw.type_of(init);
    rw.set_operand(op, 3 + number, init);
    retype(op.carried(rw)[number], ty, InsertPoint::Start(block), rw);
    retype(op.results[number], ty, InsertPoint::After(op.id), rw);
    let next = rw.at(InsertPoint::Before(end), |rw| {
        rw.value(Cast::new(rw.operands(end)[number], ty))
    });
    rw.set_operand(end, number, next)
}

/// The insertions into a shared tensor.
fn updates(shared: Value, body: &Body) -> impl Iterator<Item = View<ParallelInsertSlice>> {
    let as_dest = body.uses(shared).filter(|used| used.index == 1);
    as_dest.filter_map(|used| body.cast(used.op))
}

fn share_uncast(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    let block = rw.entry(op.body)?;
    let shared = rw.arguments(block)[op.static_steps.len()..].to_vec();
    let (number, output) = (0..shared.len()).find_map(|number| {
        let output = uncast(op.outputs[number], rw)?;
        let fits =
            |update: View<ParallelInsertSlice>| !update.slice().leaves(&tensor(output, rw).shape);
        updates(shared[number], rw)
            .all(fits)
            .then_some((number, output))
    })?;
    let ty = rw.type_of(output);
    retype(shared[number], ty, InsertPoint::Start(block), rw);
    retype(op.results[number], ty, InsertPoint::After(op.id), rw);
    rw.set_operand(op, rw.operands(op.id).len() - shared.len() + number, output)
}

/// The loop's own pattern then removes the tensor.
fn unused_output(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    let shared = &rw.arguments(rw.entry(op.body)?)[op.static_steps.len()..];
    let unused = shared
        .iter()
        .zip(op.results.iter())
        .filter(|(_, result)| rw.is_unused(**result));
    let dead: Vec<Op> = unused
        .flat_map(|(&tensor, _)| updates(tensor, rw))
        .map(|it| it.id)
        .collect();
    dead.first()?;
    rw.erase_all(&dead);
    Some(())
}

fn single_iteration(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    let [lower, upper, steps] = op.bounds();
    let runs_once = |at: usize| {
        let span = upper[at].as_static()?.checked_sub(lower[at].as_static()?)?;
        require(0 < span && span <= steps[at].as_static()?)
    };
    require((0..lower.len()).all(|at| runs_once(at).is_some()))?;
    require(op.mapping.is_none_or(<[_]>::is_empty) && rw.can_dissolve_scope(op.id))?;
    let block = rw.entry(op.body)?;
    let end = rw.last_op(block)?;
    let inner = rw.ops(rw.entry(rw.regions(end)[0])?);
    let updates: Vec<View<ParallelInsertSlice>> =
        inner.map(|it| rw.cast(it)).collect::<Option<_>>()?;

    let mut results = op.outputs.to_vec();
    for update in updates {
        let (_, number) = shared_output(update.dest, rw).expect("the op is valid");
        let insert = InsertSlice::with_slice(update.source, results[number], &update.slice());
        results[number] = rw.at(InsertPoint::Before(end), |rw| rw.value(insert));
    }
    let mut arguments: Vec<Value> = lower.iter().map(|&bound| rw.index_value(bound)).collect();
    arguments.extend(op.outputs.iter());
    rw.splice_block(block, InsertPoint::Before(op.id), &arguments);
    rw.replace(op, results)
}
