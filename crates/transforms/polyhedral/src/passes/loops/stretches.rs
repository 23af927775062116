//! Neighbouring loops that can go into one guard, with the ops between them.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;

use crate::model::is_free;

/// The most loops in one stretch.
const MAX_LOOPS: usize = 64;

/// The stretches of `block` that start with an `affine.for`, and end with another, or with the
/// deallocations after it.
///
/// A value from the top level of a function stops being a symbol in a guard, so an op that may
/// define one ends a stretch. If it is free to move, it goes before the stretch instead.
pub(super) fn stretches(rw: &mut Rewriter, block: Block) -> Vec<Vec<Op>> {
    let mut all: Vec<Vec<Op>> = Vec::new();
    let mut current: Vec<Op> = Vec::new();
    let mut members = HashSet::default();
    // The ops that must go before the stretch, if another loop joins it.
    let mut early: Vec<Op> = Vec::new();
    let mut loops = 0;
    for op in rw.ops(block).collect::<Vec<_>>() {
        let is_loop = rw.is::<affine::For>(op);
        let defines_symbol = rw
            .results(op)
            .iter()
            .any(|&result| leads_to_index(rw, result));
        let needs_member = |&value: &Value| {
            rw.defining_op(value)
                .is_some_and(|source| members.contains(&source))
        };
        if current.is_empty() && !is_loop {
            continue;
        }
        if defines_symbol && is_free(rw, op) && !rw.operands(op).iter().any(needs_member) {
            early.push(op);
            continue;
        }

        let can_join = is_loop || !defines_symbol && !rw.kind(op).needs_parent();
        if is_loop {
            for op in early.drain(..) {
                rw.move_op(op, InsertPoint::Before(current[0]));
            }
        }
        if can_join {
            current.push(op);
            members.insert(op);
            loops += usize::from(is_loop);
        }
        if !can_join || defines_symbol || loops == MAX_LOOPS {
            all.push(std::mem::take(&mut current));
            members.clear();
            early.clear();
            loops = 0;
        }
    }
    all.push(current);

    all.retain(|stretch| {
        stretch
            .iter()
            .filter(|&&op| rw.is::<affine::For>(op))
            .count()
            > 1
    });
    for stretch in &mut all {
        let after_loops = stretch
            .iter()
            .rposition(|&op| rw.is::<affine::For>(op))
            .map_or(0, |last| last + 1);
        let frees = stretch[after_loops..]
            .iter()
            .take_while(|&&op| rw.is::<memref::Dealloc>(op))
            .count();
        stretch.truncate(after_loops + frees);
    }
    all
}

/// Whether `value` is an index, or one is computed from it.
fn leads_to_index(body: &Body, value: Value) -> bool {
    let mut pending = vec![value];
    let mut seen = HashSet::default();
    while let Some(value) = pending.pop() {
        if body.type_of(value) == Type::INDEX {
            return true;
        }
        let computations = body
            .users(value)
            .filter(|&user| body.is_effect_free(user) && seen.insert(user));
        pending.extend(computations.flat_map(|user| body.results(user)));
    }
    false
}
