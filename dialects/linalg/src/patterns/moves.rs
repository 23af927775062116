//! Ops that only move elements, or do nothing at all.

use laminir::prelude::*;
use laminir_tensor as tensor;

use crate::edit::{is_castable, replace_casting};
use crate::{Broadcast, CopyElements, LinalgOp, Structure, Transpose};

patterns! {
    pub PATTERNS;
    /// An op with a loop of size 0 leaves its inits as they are.
    empty_loop;
    /// An op that yields each element of an operand at the same place is that operand.
    identity;
    /// Two transpositions are one.
    transpose_twice;
    /// Two broadcasts are one.
    broadcast_twice;
    /// What is broadcast is transposed first, while it is smaller.
    transpose_before_broadcast;
    /// The transposition of a constant splat is a constant.
    transpose_splat;
    /// The broadcast of a constant splat is a constant.
    broadcast_splat;
}

fn empty_loop(op: &View<LinalgOp>, rw: &mut Rewriter) -> Option<()> {
    require(op.static_sizes(rw).contains(&0))?;
    if op.is_on_tensors(rw) {
        rw.replace(op, op.inits.clone())
    } else {
        rw.erase(op)
    }
}

fn identity(op: &View<LinalgOp>, rw: &mut Rewriter) -> Option<()> {
    require(rw.first_op(op.block) == rw.last_op(op.block))?;
    let sources = (0..op.inits.len()).map(|init| copied_operand(op, init, rw));
    let sources: Vec<Value> = sources.collect::<Option<_>>()?;

    // A `linalg.copy` of tensors is how a program asks for the result to be in its init's buffer.
    let is_in_place = sources == op.inits;
    if op.is_on_tensors(rw) {
        require(is_in_place || !rw.is::<CopyElements>(op.id))?;
        replace_casting(rw, op.id, &sources)
    } else {
        require(is_in_place)?;
        rw.erase(op)
    }
}

/// The operand whose elements all go to the same places of this init.
fn copied_operand(op: &Structure, init: usize, body: &Body) -> Option<Value> {
    let yielded = op.yielded(body)[init];
    let position = body
        .arguments(op.block)
        .iter()
        .position(|&argument| argument == yielded)?;
    let map = &op.init_maps()[init];
    require(map.is_permutation() && op.maps[position] == *map)?;
    Some(op.operands()[position]).filter(|&source| is_castable(source, op.inits[init], body))
}

fn transpose_twice(op: &View<Transpose>, rw: &mut Rewriter) -> Option<()> {
    let inner = rw.producer::<Transpose>(op.input)?;
    let both: Vec<i64> = op
        .permutation
        .iter()
        .map(|&at| inner.permutation[at as usize])
        .collect();
    rw.update(
        op,
        rw.copy_of(op)
            .with(Transpose::INPUT, inner.input)
            .with(Transpose::PERMUTATION, &both),
    )
}

fn broadcast_twice(op: &View<Broadcast>, rw: &mut Rewriter) -> Option<()> {
    let inner = rw.producer::<Broadcast>(op.input)?;
    let kept = op.kept_dimensions(rw);
    let mut added = op.dimensions.to_vec();
    added.extend(inner.dimensions.iter().map(|&at| kept[at as usize] as i64));
    added.sort_unstable();
    rw.update(
        op,
        rw.copy_of(op)
            .with(Broadcast::INPUT, inner.input)
            .with(Broadcast::DIMENSIONS, &added),
    )
}

fn transpose_before_broadcast(op: &View<Transpose>, rw: &mut Rewriter) -> Option<()> {
    let broadcast = rw.producer::<Broadcast>(op.input)?;
    require(rw.has_one_use(op.input))?;
    let kept = broadcast.kept_dimensions(rw);
    let mut added = Vec::new();
    let mut order = Vec::new();
    for (place, &source) in (0..).zip(op.permutation) {
        match kept.iter().position(|&it| it as i64 == source) {
            Some(dimension) => order.push(dimension as i64),
            None => added.push(place),
        }
    }

    let mut input = broadcast.input;
    if !order.is_sorted() {
        let sizes = tensor::sizes_of(rw, input);
        let sizes: Vec<Mixed> = order.iter().map(|&it| sizes[it as usize]).collect();
        let room = rw.value(tensor::Empty::with_sizes(
            &sizes,
            rw.type_of(input).element(),
        ));
        let transposed = Transpose::build(rw, input, room, &order);
        input = rw.result(transposed);
    }
    let new = Broadcast::build(rw, input, op.init, &added);
    rw.replace(op, new)
}

fn transpose_splat(op: &View<Transpose>, rw: &mut Rewriter) -> Option<()> {
    let constant = resized_splat(op.input, *op.results.first()?, rw)?;
    rw.replace(op, constant)
}

fn broadcast_splat(op: &View<Broadcast>, rw: &mut Rewriter) -> Option<()> {
    let constant = resized_splat(op.input, *op.results.first()?, rw)?;
    rw.replace(op, constant)
}

/// If `source` is a constant splat, that in the type of `result`, which must be static.
pub(super) fn resized_splat(source: Value, result: Value, body: &Body) -> Option<Attribute> {
    let splat = body
        .constant(source)?
        .as_dense()
        .filter(|dense| dense.is_splat())?;
    let ty = body.type_of(result);
    require(ty.element_count().is_some() && ty.element() == splat.ty().element())?;
    Some(DenseElements::from_attributes(ty, [splat.element(0)?])?.into())
}
