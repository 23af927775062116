//! Simpler maps, and fewer bounds and conditions.

use laminir::Constraint;
use laminir::prelude::*;
use laminir_affine as affine;

use super::context::{Surroundings, negative, non_negative};
use super::edit::tidy;
use super::loops::Loop;
use crate::Recurrences;
use crate::synthesis::{Synthesis, set_attributes};

/// The most bounds or constraints of one op that are compared with each other.
const MAX_TESTS: usize = 32;

/// Simplifies the affine ops in `scope`: composes their maps, drops the bounds and the constraints
/// that follow from the others and from what is around them, and erases what never runs or is never
/// used.
pub fn simplify(rw: &mut Rewriter, scope: Op) {
    let is_affine = |rw: &Rewriter, op: Op| {
        rw.contains(op)
            && rw.implements::<dyn AffineOperands>(op)
            && rw
                .parent_region(op)
                .is_some_and(|region| rw.is_ordered(region))
    };
    let all = |rw: &Rewriter| {
        rw.walk(scope)
            .filter(|&op| op != scope && is_affine(rw, op))
            .collect::<Vec<_>>()
    };
    let is_outermost = |&op: &Op| {
        !rw.ancestors(op)
            .skip(1)
            .take_while(|&around| around != scope)
            .any(|around| is_affine(rw, around))
    };
    let outermost: Vec<Op> = all(rw).into_iter().filter(is_outermost).collect();
    tidy(rw, &outermost);
    for op in all(rw) {
        if rw.contains(op) {
            prune_bounds(rw, op);
        }
        if rw.contains(op) {
            prune_condition(rw, op);
        }
        if rw.contains(op) {
            erase_if_never_run(rw, op);
        }
    }
    for op in all(rw).into_iter().rev() {
        if rw.contains(op) && rw.is_dead(op) {
            rw.erase(op);
        }
    }
}

/// Drops the bounds of an `affine.for` that never decide.
pub(super) fn prune_bounds(rw: &mut Rewriter, op: Op) {
    let (Ok(looping), mut table) = (Loop::of(rw, op), Synthesis::table(op)) else {
        return;
    };
    let old = table.range(&looping);
    let values = Recurrences::new(rw);
    if !(3..=MAX_TESTS).contains(&(old.lower.len() + old.upper.len())) {
        return;
    }
    let mut range = old.clone();
    let around = Surroundings::of(&values, op);
    for (bounds, sign) in [(&mut range.lower, -1), (&mut range.upper, 1)] {
        for at in (0..bounds.len()).rev() {
            let bound = bounds.remove(at);
            let decides: Vec<_> = bounds
                .iter()
                .map(|other| negative(&((&bound - other) * sign)))
                .collect();
            if bounds.is_empty() || around.may_hold(&table, &decides) {
                bounds.insert(at, bound);
            }
        }
    }
    if range != old {
        table.set_range(rw, &looping, &range);
    }
}

fn erase_if_never_run(rw: &mut Rewriter, op: Op) {
    let (Ok(looping), mut table) = (Loop::of(rw, op), Synthesis::table(op)) else {
        return;
    };
    let range = table.range(&looping);
    if range.lower.len() + range.upper.len() <= MAX_TESTS
        && !Surroundings::of(&Recurrences::new(rw), op).may_run(&table, &range)
    {
        rw.replace(op, &looping.inits);
    }
}

/// Drops the constraints of an `affine.if` that never decide, and the op itself if its outcome is
/// known.
fn prune_condition(rw: &mut Rewriter, op: Op) -> Option<()> {
    let branch = rw.cast::<affine::If>(op)?;
    let mut table = Synthesis::table(op);
    let set = branch.condition;
    let values = Recurrences::new(rw);
    let old = Some(set.constraints()).filter(|all| all.len() <= MAX_TESTS)?;
    let map = AffineMap::new(
        set.num_dims(),
        set.num_symbols(),
        old.iter().map(|test| test.expr.clone()),
    );
    let exprs = table.import(&map, &branch.operands, &Mapping::default());
    let mut tests: Vec<_> = exprs
        .into_iter()
        .zip(old)
        .map(|(expr, test)| Constraint { expr, ..*test })
        .collect();

    let around = Surroundings::of(&values, op);
    let may_hold = around.may_hold(&table, &tests);
    for at in (0..tests.len()).rev().filter(|_| may_hold) {
        let test = tests.remove(at);
        let mut failures = [negative(&test.expr)]
            .into_iter()
            .chain(test.is_equality.then(|| non_negative(&test.expr - 1)));
        if failures.any(|failure| around.may_hold(&table, &[&tests[..], &[failure]].concat())) {
            tests.insert(at, test);
        }
    }
    if !may_hold || tests.is_empty() {
        tests = vec![non_negative(if may_hold { 0 } else { -1 }.into())];
    } else if tests.len() == old.len() {
        return None;
    }

    rw.focus(op);
    let new = table.branch(rw, &tests, &rw.types_of(&branch.results));
    let attributes = rw.attributes(op).to_vec();
    set_attributes(rw, new, &attributes);
    for (source, target) in rw
        .regions(op)
        .to_vec()
        .into_iter()
        .zip(rw.regions(new).to_vec())
    {
        rw.move_blocks(source, target, None);
    }
    rw.replace(op, new);
    affine::simplify_maps(new, rw)
}
