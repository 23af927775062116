//! Making one `scf.if` of several.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use laminir::AffineInputs;
use laminir::prelude::*;
use laminir_arith::Select;

use super::branches::negated;
use super::{is_idle, regions_around, yielded};
use crate::*;

patterns! {
    pub PATTERNS;
    /// Merges a whole run of neighbours that test one condition, so that no result is moved twice.
    merge_adjacent_ifs;
    /// `if a { if b { x } }` is `if a && b { x }`, if both ways of skipping `x` yield the same.
    merge_nested_ifs;
}

/// The arms of `op` that run if `condition` is true and if it is false, where that decides.
fn arms_under(condition: Value, op: Op, body: &Body) -> Option<(Op, [Region; 2])> {
    let found = body.cast::<If>(op)?;
    if found.condition == condition {
        return Some((op, [found.then, found.otherwise]));
    }
    let is_opposite = negated(found.condition, body) == Some(condition)
        || negated(condition, body) == Some(found.condition);
    is_opposite.then_some((op, [found.otherwise, found.then]))
}

/// Whether affine ops in the run may rely on a result of it to be a symbol, which it is only
/// outside the arms.
fn passes_on_symbols(run: &[(Op, [Region; 2])], body: &Body) -> bool {
    let members: HashSet<Op> = run.iter().map(|&(member, _)| member).collect();
    let may_be_symbol =
        |&&result: &&Value| body.type_of(result) == Type::INDEX || body.type_of(result).is_memref();
    let results = run
        .iter()
        .flat_map(|&(member, _)| body.results(member))
        .filter(may_be_symbol);
    let mut users = results.flat_map(|&result| body.users(result));
    let mut inner_ops = run.iter().flat_map(|&(member, _)| body.walk(member));

    AffineInputs::is_top_level(body, run[0].0)
        && users.any(|user| body.ancestors(user).any(|around| members.contains(&around)))
        && inner_ops.any(|op| body.implements::<dyn AffineOperands>(op))
}

fn merge_adjacent_ifs(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let neighbours = successors(Some(op.id), |&op| rw.previous_op(op));
    let (first, _) = neighbours
        .map_while(|other| arms_under(op.condition, other, rw))
        .last()?;
    let condition = rw.cast::<If>(first)?.condition;
    let run: Vec<_> = successors(Some(first), |&op| rw.next_op(op))
        .map_while(|other| arms_under(condition, other, rw))
        .collect();
    run.get(1)?;
    if passes_on_symbols(&run, rw) {
        return None;
    }

    // A later arm sees what the earlier arm on its side yields.
    let side_of: HashMap<Region, usize> = run
        .iter()
        .flat_map(|(_, arms)| [(arms[0], 0), (arms[1], 1)])
        .collect();
    for &(member, arms) in &run {
        let yields = arms.map(|arm| yielded(arm, rw));
        for (index, result) in rw.results(member).to_vec().into_iter().enumerate() {
            for found in rw.uses(result).collect::<Vec<_>>() {
                let side = regions_around(found.op, rw).find_map(|region| side_of.get(&region));
                side.and_then(|&side| rw.set_operand(found.op, found.index, yields[side][index]));
            }
        }
    }

    let results: Vec<Value> = run
        .iter()
        .flat_map(|&(member, _)| rw.results(member))
        .copied()
        .collect();
    rw.focus(first);
    let attributes: Vec<_> = run
        .iter()
        .rev()
        .flat_map(|&(member, _)| rw.attributes(member))
        .copied()
        .collect();
    let merged = rw.build(If::new(condition, &rw.types_of(&results)).with_attributes(&attributes));
    for side in 0..2 {
        let blocks: Vec<Block> = run
            .iter()
            .filter_map(|(_, arms)| rw.entry(arms[side]))
            .collect();
        rw.block(rw.regions(merged)[side], &[], |rw, _| {
            let end = rw.insertion_point();
            let values: Vec<Value> = blocks
                .iter()
                .flat_map(|&block| rw.splice_block(block, end, &[]))
                .collect();
            rw.build(Yield::new(&values));
        });
    }
    for (index, result) in results.into_iter().enumerate() {
        rw.replace_uses(result, rw.results(merged)[index]);
    }
    run.into_iter().try_for_each(|(member, _)| rw.erase(member))
}

fn merge_nested_ifs(op: &View<If>, rw: &mut Rewriter) -> Option<()> {
    let last = terminator(op.then, rw);
    let inner = rw
        .cast::<If>(rw.previous_op(last)?)
        .filter(|inner| rw.previous_op(inner.id).is_none())?;
    let skipped = yielded(inner.otherwise, rw);
    let when_skipped = |value| match rw.definition(value) {
        Definition::Result(owner, index) if owner == inner.id => skipped[index],
        _ => value,
    };
    let agree = rw
        .operands(last)
        .iter()
        .map(|&value| when_skipped(value))
        .eq(yielded(op.otherwise, rw));
    require(agree && is_idle(op.otherwise, rw) && is_idle(inner.otherwise, rw))?;

    // Where the outer test fails the inner may be poison, which `arith.andi` would pass on.
    let both = rw.folded(Select::new(op.condition, inner.condition, op.condition));
    let results = rw.splice_block(block(inner.then, rw), InsertPoint::Before(inner.id), &[]);
    rw.replace(&inner, results);
    rw.set(op, If::CONDITION, both);
    Some(())
}
