//! Canonicalizations. Those that hold for any branch are written once, against [`Branch`].

use std::collections::HashSet;

use laminir::prelude::*;
use laminir_arith::Select;
use laminir_ub::Unreachable;

use crate::{Assert, Br, CondBr, Switch};

patterns! {
    /// The canonicalizations of `cf`.
    pub CANONICALIZE;
    /// An assertion of `true` goes.
    assert_true;
    /// A block that only one branch reaches joins the block of that.
    merge_blocks;
    /// A constant decides which edge is taken.
    decide::<CondBr>;
    /// A constant decides which edge is taken.
    decide::<Switch>;
    /// An edge to a block that only branches on goes to where that does.
    skip_empty_blocks::<Br>;
    /// An edge to a block that only branches on goes to where that does.
    skip_empty_blocks::<CondBr>;
    /// An edge to a block that only branches on goes to where that does.
    skip_empty_blocks::<Switch>;
    /// Two edges to one block are one edge. If they are its only ones, selects make up for
    /// different arguments.
    same_destination;
    /// An edge to `ub.unreachable` is never taken.
    avoid_unreachable;
    /// A block that is reached only by one edge of a branch knows that branch's condition.
    repeated_condition;
    /// A block that only one edge reaches sees the condition as a constant.
    propagate_condition;
    /// Drops the cases that repeat an earlier value, or that do what the default does.
    drop_needless_cases;
    /// A block that is reached only by one edge of a switch knows what the flag is, or what it is
    /// not.
    repeated_switch;
}

fn assert_true(op: &View<Assert>, rw: &mut Rewriter) -> Option<()> {
    require(rw.constant(op.condition)?.is_one())?;
    rw.erase(op)
}

/// The edge into `block`, if there is just one and it does not come from the block itself.
fn only_edge(block: Block, body: &Body) -> Option<Use> {
    let mut edges = body.block_uses(block);
    edges
        .next()
        .filter(|edge| edges.next().is_none() && body.block_of(edge.op) != Some(block))
}

fn merge_blocks(op: &View<Br>, rw: &mut Rewriter) -> Option<()> {
    only_edge(op.dest, rw)?;
    // Only in an unreachable cycle can a block pass on the arguments of its successor.
    if op
        .arguments
        .iter()
        .any(|&argument| rw.defining_block(argument) == Some(op.dest))
    {
        return None;
    }
    let end = InsertPoint::End(rw.block_of(op.id)?);
    rw.erase(op);
    rw.inline_block(op.dest, end, &op.arguments);
    Some(())
}

/// Replaces `op` with a plain branch along one of its edges.
fn take_edge<T: Branch>(op: &View<T>, successor: usize, rw: &mut Rewriter) -> Option<()> {
    rw.replace(
        op,
        Br::new(
            rw.successors(op.id)[successor],
            &rw.operands(op.id)[op.forwarded(successor)],
        ),
    )
}

fn decide<T: Branch>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    take_edge(op, op.taken(&Folder::new(rw))?, rw)
}

/// The branch that is all there is in `block`, if nothing else uses the block's arguments.
fn lone_branch(block: Block, body: &Body) -> Option<View<Br>> {
    let branch = body.cast::<Br>(body.first_op(block)?)?;
    body.arguments(block)
        .iter()
        .all(|&argument| body.users(argument).all(|user| user == branch.id))
        .then_some(branch)
}

/// Where an edge leads, and with what, if its block only branches on.
fn next_target(dest: Block, arguments: &[Value], body: &Body) -> Option<(Block, Vec<Value>)> {
    let next = lone_branch(dest, body)?;
    let pass_on = |&value: &Value| match body.definition(value) {
        Definition::Argument(block, index) if block == dest => arguments[index],
        _ => value,
    };
    Some((next.dest, next.arguments.iter().map(pass_on).collect()))
}

/// Makes each block of the chain of lone branches from `first` go straight to its end, so that the
/// next edge into the chain need not follow it. `None` if there is no chain, or it never ends.
fn shorten_chain(first: Block, rw: &mut Rewriter) -> Option<()> {
    let mut chain = vec![lone_branch(first, rw)?];
    let mut seen = HashSet::new();
    while let Some(next) = lone_branch(chain.last()?.dest, rw) {
        seen.insert(next.id).then(|| chain.push(next))?;
    }
    for link in chain.iter().rev().skip(1) {
        if let Some((dest, arguments)) = next_target(link.dest, &link.arguments, rw) {
            rw.update(
                link,
                link.with_forwarded(rw, link.id, &[arguments])
                    .with_successors(&[dest]),
            );
        }
    }
    Some(())
}

fn skip_empty_blocks<T: Branch>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    rw.successors(op.id)
        .iter()
        .find(|&&dest| lone_branch(dest, rw).is_some())?;
    let successors = rw.successors(op.id).to_vec();
    let skips: Vec<bool> = successors
        .iter()
        .map(|&dest| shorten_chain(dest, rw).is_some())
        .collect();
    let edge = |(index, &dest): (usize, &Block)| {
        let arguments = &rw.operands(op.id)[op.forwarded(index)];
        next_target(dest, arguments, rw)
            .filter(|_| skips[index])
            .unwrap_or_else(|| (dest, arguments.to_vec()))
    };
    let (dests, arguments): (Vec<Block>, Vec<Vec<Value>>) =
        successors.iter().enumerate().map(edge).unzip();
    rw.update(
        op,
        op.with_forwarded(rw, op.id, &arguments)
            .with_successors(&dests),
    )
}

fn same_destination(op: &View<CondBr>, rw: &mut Rewriter) -> Option<()> {
    let is_alone = || rw.block_uses(op.true_dest).all(|edge| edge.op == op.id);
    if op.true_dest != op.false_dest || op.true_arguments != op.false_arguments && !is_alone() {
        return None;
    }
    let pairs = op.true_arguments.iter().zip(&op.false_arguments);
    let merged: Vec<Value> = pairs
        .map(|(&a, &b)| {
            if a == b {
                a
            } else {
                rw.value(Select::new(op.condition, a, b))
            }
        })
        .collect();
    rw.replace(op, Br::new(op.true_dest, &merged))
}

fn avoid_unreachable(op: &View<CondBr>, rw: &mut Rewriter) -> Option<()> {
    let is_dead_end = |&dest: &Block| {
        rw.first_op(dest)
            .is_some_and(|first| rw.is::<Unreachable>(first))
    };
    take_edge(
        op,
        1 - rw.successors(op.id).iter().position(is_dead_end)?,
        rw,
    )
}

fn repeated_condition(op: &View<CondBr>, rw: &mut Rewriter) -> Option<()> {
    let edge = only_edge(rw.block_of(op.id)?, rw)?;
    (rw.cast::<CondBr>(edge.op)?.condition == op.condition)
        .then(|| take_edge(op, edge.index, rw))?
}

fn propagate_condition(op: &View<CondBr>, rw: &mut Rewriter) -> Option<()> {
    if rw.has_one_use(op.condition) {
        return None;
    }
    let mut changed = None;
    for (dest, truth) in [(op.true_dest, true), (op.false_dest, false)] {
        let uses_in = |user: Op| {
            rw.operands(user)
                .iter()
                .enumerate()
                .filter(|(_, value)| **value == op.condition)
                .map(move |(index, _)| (user, index))
        };
        let uses: Vec<(Op, usize)> = only_edge(dest, rw)
            .into_iter()
            .flat_map(|_| rw.ops(dest))
            .flat_map(uses_in)
            .collect();
        for (user, index) in uses {
            let known = rw.literal(Attribute::bool(truth));
            changed = rw.set_operand(user, index, known);
        }
    }
    changed
}

fn keep_cases(
    op: &View<Switch>,
    rw: &mut Rewriter,
    mut keep: impl FnMut(&(Int, Block, Vec<Value>)) -> bool,
) -> Option<()> {
    let mut cases = op.cases();
    cases.retain(|case| keep(case));
    if cases.is_empty() {
        return take_edge(op, 0, rw);
    }
    let fewer = Switch::with_cases(
        op.flag,
        rw.type_of(op.flag),
        (op.default_dest, &op.default_arguments),
        &cases,
    );
    require(cases.len() < op.case_dests.len())?;
    rw.update(op, fewer.with_attributes(rw.attributes(op.id)))
}

fn drop_needless_cases(op: &View<Switch>, rw: &mut Rewriter) -> Option<()> {
    let mut seen = HashSet::new();
    keep_cases(op, rw, |(value, dest, arguments)| {
        seen.insert(value.clone()) && (*dest, arguments) != (op.default_dest, &op.default_arguments)
    })
}

fn repeated_switch(op: &View<Switch>, rw: &mut Rewriter) -> Option<()> {
    let edge = only_edge(rw.block_of(op.id)?, rw)?;
    // A view would copy the lists of the earlier switch, for each of its many cases.
    require(rw.is::<Switch>(edge.op) && rw.operands(edge.op)[0] == op.flag)?;
    let earlier = rw.attribute(edge.op, "case_values")?.as_dense()?;
    if let Some(case) = edge.index.checked_sub(1) {
        let flag = earlier.int(case)?;
        return take_edge(
            op,
            op.cases()
                .iter()
                .position(|case| case.0 == flag)
                .map_or(0, |index| index + 1),
            rw,
        );
    }
    let ruled_out: HashSet<Int> = (0..earlier.len())
        .filter_map(|case| earlier.int(case))
        .collect();
    keep_cases(op, rw, |case| !ruled_out.contains(&case.0))
}
