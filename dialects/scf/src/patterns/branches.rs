//! Ops that run one region once: deciding which, and what that region may then assume.

use laminir::prelude::*;
use laminir_arith::{Select, XOrI};

use super::{is_idle, regions_around, yielded};
use crate::passes::lower_execute_region;
use crate::*;

patterns! {
    pub PATTERNS;
    /// A constant decides which region runs, and that takes the op's place.
    decide_if;
    /// A constant decides which region runs, and that takes the op's place.
    decide_switch;
    /// The region takes the op's place, where its parent can hold its blocks.
    inline_execute_region;
    /// An `else` that does nothing goes.
    drop_idle_else;
    /// A negated condition swaps the arms.
    swap_negated_arms;
    /// Each arm sees the condition as a constant.
    propagate_condition;
    /// A result that neither arm computes is a choice between two values. Nothing leaves the arms.
    results_to_selects;
}

/// Replaces `op` with one of its regions, which has at most one block.
fn run_only(op: Op, region: Region, rw: &mut Rewriter) -> Option<()> {
    let results = rw
        .entry(region)
        .map(|block| rw.splice_block(block, InsertPoint::Before(op), &[]));
    rw.replace(op, results.unwrap_or_default())
}

fn decide_if(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    run_only(
        op.id,
        if rw.constant(op.condition)?.as_bool()? {
            op.then
        } else {
            op.otherwise
        },
        rw,
    )
}

fn decide_switch(op: &View<IndexSwitch>, rw: &mut Rewriter) -> Option<()> {
    let index = rw.constant_int(op.index)?;
    let case = op.cases.iter().position(|&case| case == index);
    run_only(
        op.id,
        case.map_or(op.default, |case| op.case_regions[case]),
        rw,
    )
}

fn inline_execute_region(op: &View<ExecuteRegion>, rw: &mut Rewriter) -> Option<()> {
    let parent = rw.parent_op(op.id).filter(|_| !op.no_inline)?;
    if rw.only_block(op.body).is_some() {
        return rw
            .is::<Yield>(terminator(op.body, rw))
            .then(|| run_only(op.id, op.body, rw))?;
    }
    let admits_branches =
        rw.is::<ExecuteRegion>(parent) || rw.interface::<dyn FunctionLike>(parent).is_some();
    admits_branches.then(|| lower_execute_region(op, rw))?
}

fn drop_idle_else(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let block = rw.entry(op.otherwise)?;
    (op.results.is_empty() && is_idle(op.otherwise, rw)).then(|| rw.erase_blocks(&[block]))
}

/// The truth value that `condition` is the opposite of.
pub(super) fn negated(condition: Value, body: &Body) -> Option<Value> {
    let not = body.producer::<XOrI>(condition)?;
    body.constant(not.rhs)?.is_one().then_some(not.lhs)
}

fn swap_negated_arms(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let condition = negated(op.condition, rw)?;
    let otherwise = rw.entry(op.otherwise)?;
    rw.move_blocks(op.then, op.otherwise, None);
    rw.move_block(otherwise, op.then, None);
    rw.set(op, If::CONDITION, condition)
}

/// The uses of `value` inside `region`, found from its uses unless it has many.
fn uses_within(value: Value, region: Region, body: &Body) -> Vec<Use> {
    const FEW: usize = 16;
    if body.uses(value).nth(FEW).is_none() {
        let is_within = |found: &Use| regions_around(found.op, body).any(|around| around == region);
        return body.uses(value).filter(is_within).collect();
    }
    let ops = body
        .blocks(region)
        .flat_map(|block| body.ops(block))
        .flat_map(|op| body.walk(op));
    let uses = ops.flat_map(|op| (0..body.operands(op).len()).map(move |index| Use { op, index }));
    uses.filter(|found| body.operands(found.op)[found.index] == value)
        .collect()
}

/// Each arm knows the condition.
fn propagate_condition(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    if rw.has_one_use(op.condition) || rw.constant(op.condition).is_some() {
        return None;
    }
    let mut changed = None;
    for (arm, truth) in [(op.then, true), (op.otherwise, false)] {
        for found in uses_within(op.condition, arm, rw) {
            let known = rw.literal(Attribute::bool(truth));
            changed = rw.set_operand(found.op, found.index, known);
        }
    }
    changed
}

fn results_to_selects(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let mut changed = None;
    for ((&result, a), b) in op
        .results
        .iter()
        .zip(yielded(op.then, rw))
        .zip(yielded(op.otherwise, rw))
    {
        if !rw.is_unused(result)
            && !rw.is_defined_inside(a, op.id)
            && !rw.is_defined_inside(b, op.id)
        {
            let choice = rw.folded(Select::new(op.condition, a, b));
            rw.replace_uses(result, choice);
            changed = Some(());
        }
    }
    changed
}
