//! The lists of `string.safepoint`. A rewrite takes what it removes off them, and leaves what it
//! keeps alive to `list_live_roots`.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir::{Flow, Marks};

use crate::*;

/// The uses of `value` other than being listed.
pub fn reads(value: Value, body: &Body) -> impl Iterator<Item = Use> {
    body.uses(value)
        .filter(|found| !body.is::<Safepoint>(found.op))
}

/// The op that reads `value`, if it is read once.
pub fn only_reader(value: Value, body: &Body) -> Option<Op> {
    let mut reads = reads(value, body);
    reads
        .next()
        .filter(|_| reads.next().is_none())
        .map(|found| found.op)
}

/// Takes `values` off all lists.
pub fn unlist(values: &[Value], rw: &mut Rewriter) {
    let uses = values.iter().flat_map(|&value| rw.uses(value));
    let listings: Vec<Use> = uses.filter(|found| rw.is::<Safepoint>(found.op)).collect();
    rw.erase_operands(listings);
}

pub fn unlist_unread_roots(_: &WholeBody<Safepoint>, rw: &mut Rewriter) -> Option<()> {
    let mut dead = HashSet::default();
    let mut unread = Vec::new();
    for op in rw.walk(rw.root()).collect::<Vec<_>>().into_iter().rev() {
        let is_unread = |&value: &Value| {
            is_managed(rw.type_of(value)) && reads(value, rw).all(|found| dead.contains(&found.op))
        };
        if !rw.results(op).is_empty() && rw.results(op).iter().all(is_unread) && rw.is_removable(op)
        {
            dead.insert(op);
            unread.extend(
                rw.results(op)
                    .iter()
                    .filter(|&&value| rw.users(value).any(|user| rw.is::<Safepoint>(user))),
            );
        }
    }
    unread.first()?;
    unlist(&unread, rw);
    Some(())
}

pub fn list_live_roots(_: &WholeBody<Safepoint>, rw: &mut Rewriter) -> Option<()> {
    complete_lists(rw)
}

/// Has the lists completed after every pass, since any may make a string live for longer.
pub fn register_upkeep(context: ContextBuilder) -> ContextBuilder {
    context.provide(Upkeep::of::<Safepoint>(|rw| _ = complete_lists(rw)))
}

fn complete_lists(rw: &mut Rewriter) -> Option<()> {
    let body: &Body = rw;
    let safepoints: Vec<Op> = body
        .walk(body.root())
        .filter(|&op| body.is::<Safepoint>(op))
        .collect();
    safepoints.first()?;
    let flow = Flow::new(body);
    let marks = Marks::new(body, &flow, safepoints.iter().copied());
    let mut live = HashMap::<Op, Vec<Value>>::default();
    for value in body
        .values_in(body.root())
        .filter(|&value| is_managed(body.type_of(value)))
    {
        _ = marks.while_live::<()>(
            value,
            reads(value, body).map(|found| found.op),
            |safepoint| {
                live.entry(safepoint).or_default().push(value);
                ControlFlow::Continue(())
            },
        );
    }
    let relist = |op: Op| {
        let mut roots = [rw.operands(op), &live.remove(&op).unwrap_or_default()].concat();
        let mut seen = HashSet::default();
        roots.retain(|&root| seen.insert(root));
        rw.update(op, rw.blueprint(op).with_operands(&roots))
    };
    safepoints
        .into_iter()
        .filter_map(relist)
        .reduce(|(), ()| ())
}
