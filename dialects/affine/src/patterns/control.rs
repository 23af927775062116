//! Loops and conditions.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir::{Bounds, Constraint, simplify_flow};

use crate::applied::Applied;
use crate::ranges::Ranges;
use crate::simplify::{Choice, simplified, simplified_choice, without_unused};
use crate::{For, If, Parallel, Yield};

patterns! {
    pub PATTERNS;
    /// A loop that never runs gives its initial values.
    never_entered: op @ For { .. } if op.trip_count() == Some(0) => &op.inits;
    /// The bounds take in constants and `affine.apply`s, and drop what cannot decide them.
    simplify_bounds;
    /// The bounds take in constants and `affine.apply`s.
    simplify_parallel_bounds;
    /// Drops the constraints that always hold, and the whole `if` once its outcome is known.
    simplify_condition;
    /// An `else` that does nothing goes.
    drop_empty_else;
    /// Unused and repeated results and arguments go, and those that never change are their first
    /// value.
    simplify_flow::<For>;
    /// Unused and repeated results and arguments go, and those that never change are their first
    /// value.
    simplify_flow::<If>;
}

pub(super) fn simplify_bounds(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    let lower = simplified_choice(
        rw,
        op.id,
        op.lower_map,
        &op.lower_operands,
        Choice::Greatest,
    );
    let upper = simplified_choice(rw, op.id, op.upper_map, &op.upper_operands, Choice::Least);
    let changed = rw
        .copy_of(op)
        .with(For::LOWER_MAP, &lower.map)
        .with(For::LOWER_OPERANDS, &lower.operands);
    rw.update(
        op,
        changed
            .with(For::UPPER_MAP, &upper.map)
            .with(For::UPPER_OPERANDS, &upper.operands),
    )
}

pub(super) fn simplify_parallel_bounds(op: &View<Parallel>, rw: &mut Rewriter) -> Option<()> {
    let (lower, upper) = op.bound_operands();
    let lower = simplified(rw, op.id, op.lower_map, lower);
    let upper = simplified(rw, op.id, op.upper_map, upper);
    let changed = rw
        .copy_of(op)
        .with(Parallel::LOWER_MAP, &lower.map)
        .with(Parallel::UPPER_MAP, &upper.map);
    rw.update(
        op,
        changed.with(
            Parallel::OPERANDS,
            &[lower.operands, upper.operands].concat(),
        ),
    )
}

pub(super) fn simplify_condition(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let set = op.condition;
    let exprs = set
        .constraints()
        .iter()
        .map(|constraint| constraint.expr.clone());
    let Applied { map, operands } = simplified(
        rw,
        op.id,
        &AffineMap::new(set.num_dims(), set.num_symbols(), exprs),
        &op.operands,
    );

    // Only the constraints that the ranges of the operands do not decide stay.
    let ranges = Ranges::of(rw, &operands, map.num_dims());
    let mut open = Vec::new();
    let mut seen = HashSet::default();
    for (expr, &Constraint { is_equality, .. }) in map.results().iter().zip(set.constraints()) {
        match decide(ranges.bounds(expr), is_equality) {
            Some(false) => return take_branch(op, op.else_region, rw),
            None if seen.insert((expr, is_equality)) => open.push((expr.clone(), is_equality)),
            _ => {}
        }
    }
    if open.is_empty() {
        return take_branch(op, op.then_region, rw);
    }

    let (exprs, equalities): (Vec<_>, Vec<_>) = open.into_iter().unzip();
    let Applied { map, operands } = without_unused(
        AffineMap::new(map.num_dims(), map.num_symbols(), exprs),
        operands,
    );
    let constraints = map
        .results()
        .iter()
        .cloned()
        .zip(equalities)
        .map(|(expr, is_equality)| Constraint { expr, is_equality });
    let set = IntegerSet::new(map.num_dims(), map.num_symbols(), constraints);
    rw.update(
        op,
        rw.copy_of(op)
            .with(If::CONDITION, &set)
            .with(If::OPERANDS, &operands),
    )
}

/// Whether an expression within `bounds` is zero, or else at least zero, if the bounds tell.
fn decide(bounds: Bounds, is_equality: bool) -> Option<bool> {
    let accepted = Bounds::new(0, is_equality.then_some(0));
    let always = bounds.lower.is_some_and(|lower| accepted.contains(lower))
        && (!is_equality || bounds.upper == Some(0));
    let never = if is_equality {
        !bounds.contains(0)
    } else {
        bounds.upper.is_some_and(|upper| upper < 0)
    };
    (always || never).then_some(always)
}

fn take_branch(op: &View<If>, region: Region, rw: &mut Rewriter) -> Option<()> {
    let Some(block) = rw.entry(region) else {
        return rw.erase(op);
    };
    let end = rw.cast::<Yield>(rw.last_op(block)?)?;
    rw.erase(&end);
    rw.inline_block(block, InsertPoint::Before(op.id), &[]);
    rw.replace(op, &end.values)
}

fn drop_empty_else(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let block = rw
        .entry(op.else_region)
        .filter(|&block| op.results.is_empty() && rw.first_op(block) == rw.last_op(block))?;
    rw.erase_blocks(&[block]);
    Some(())
}
