//! Putting new code in the place of old, and tidying it.

use laminir::prelude::*;
use laminir_affine as affine;

use super::Attempt;

/// Replaces `old` with what `build` builds before it, and returns those ops. If `build` refuses,
/// they go instead.
pub(super) fn replace_with(
    rw: &mut Rewriter,
    old: Op,
    build: impl FnOnce(&mut Rewriter) -> Attempt<Vec<Value>>,
) -> Attempt<Vec<Op>> {
    let previous = rw.previous_op(old);
    rw.focus(old);
    let results = build(rw);
    let mut new: Vec<Op> = std::iter::successors(rw.previous_op(old), |&op| rw.previous_op(op))
        .take_while(|&op| Some(op) != previous)
        .collect();
    new.reverse();
    let results = results.inspect_err(|_| rw.erase_all(&new))?;
    rw.replace(old, &results);
    for result in results {
        mend_users(rw, result);
    }
    tidy(rw, &new);
    new.retain(|&op| rw.contains(op));
    Ok(new)
}

/// An `affine.apply` may take an opaque value as a symbol, but not the counter that has taken its
/// place.
pub(super) fn mend_users(rw: &mut Rewriter, value: Value) {
    let mut pending = vec![value];
    let mut seen = foldhash::HashSet::default();
    while let Some(value) = pending.pop() {
        if !rw.contains_value(value) || rw.type_of(value) != Type::INDEX {
            continue;
        }
        for op in rw.users(value).collect::<Vec<_>>() {
            if rw.contains(op) && rw.is::<affine::Apply>(op) && seen.insert(op) {
                pending.push(rw.result(op));
                simplify(rw, op);
            }
        }
    }
}

fn simplify(rw: &mut Rewriter, op: Op) {
    const STEPS: usize = 16;
    for _ in 0..STEPS {
        if !rw.contains(op) || affine::simplify_maps(op, rw).is_none() {
            break;
        }
    }
}

fn is_formula(body: &Body, op: Op) -> bool {
    body.is::<affine::Apply>(op) || body.is::<affine::Min>(op) || body.is::<affine::Max>(op)
}

/// Composes and simplifies the maps in `ops`, and erases the index arithmetic that this leaves
/// unused.
pub(super) fn tidy(rw: &mut Rewriter, ops: &[Op]) {
    let walk = |rw: &Rewriter| -> Vec<Op> {
        ops.iter()
            .filter(|&&op| rw.contains(op))
            .flat_map(|&op| rw.walk(op))
            .collect()
    };
    let all = walk(rw);
    for &op in &all {
        simplify(rw, op);
        if rw.contains(op)
            && is_formula(rw, op)
            && let Some(folds) = Folder::new(rw).fold(op)
        {
            rw.focus(op);
            rw.replace(op, folds);
        }
    }
    for op in all.into_iter().chain(walk(rw)).rev() {
        let is_index = |op| match *rw.results(op) {
            [only] => rw.type_of(only) == Type::INDEX && rw.constant(only).is_some(),
            _ => false,
        };
        if rw.contains(op) && (is_formula(rw, op) || is_index(op)) && rw.is_dead(op) {
            rw.erase(op);
        }
    }
}
