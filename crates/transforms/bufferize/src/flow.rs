//! How values move along branches, and into and out of regions.

use laminir::prelude::*;
use laminir::{Dominance, Point};

/// A step of control, on which some operands of an op become block arguments or results.
pub struct Edge {
    pub from: Op,
    pub to: Point,
    /// The position of the first operand that is sent.
    pub first: usize,
    /// What receives that operand, and each of those after it.
    pub receivers: Vec<Value>,
}

impl Edge {
    fn of_last(from: Op, to: Point, count: usize, body: &Body) -> Self {
        let values = to.values(body);
        Self {
            from,
            to,
            first: body.operands(from).len() - count,
            receivers: values[values.len() - count..].to_vec(),
        }
    }

    /// Each operand that is sent, and its receiver.
    pub fn pairs(&self) -> impl Iterator<Item = (Use, Value)> {
        let uses = (self.first..).map(|index| Use {
            op: self.from,
            index,
        });
        uses.zip(self.receivers.iter().copied())
    }
}

/// The edges to the successors of a branch, or those into, between and out of the regions of an op.
/// `None` if the op does not tell them.
pub fn edges_of(op: Op, body: &Body) -> Option<Vec<Edge>> {
    if !body.successors(op).is_empty() {
        let branch = body.interface::<dyn Branch>(op)?;
        let edge = |(number, &block): (usize, &Block)| Edge {
            from: op,
            to: Point::Entry(block),
            first: branch.forwarded(number).start,
            receivers: body.arguments(block).to_vec(),
        };
        return Some(body.successors(op).iter().enumerate().map(edge).collect());
    }
    if body.kind(op).has(Trait::Predicating) {
        let end = body.region_exits(*body.regions(op).first()?).next()?;
        return Some(vec![Edge::of_last(
            end,
            Point::After(op),
            body.results(op).len(),
            body,
        )]);
    }
    let transfers = body.ask::<dyn RegionFlow, _>(op, |flow| flow.transfers(body, op))?;
    let edge = |transfer: RegionTransfer| {
        let to = transfer
            .to
            .and_then(|region| body.entry(region))
            .map_or(Point::After(op), Point::Entry);
        Edge::of_last(transfer.from, to, transfer.count, body)
    };
    Some(transfers.into_iter().map(edge).collect())
}

/// The reachable blocks of `region` in reverse post-order: only an edge that closes a cycle leads
/// back to an earlier one.
pub fn blocks_in_order(region: Region, body: &Body) -> Vec<Block> {
    let Some(entry) = body.entry(region) else {
        return Vec::new();
    };
    if body.next_block(entry).is_none() {
        return vec![entry];
    }
    let mut seen = foldhash::HashSet::from_iter([entry]);
    let mut order = Vec::new();
    let mut stack = vec![(entry, body.block_successors(entry).iter())];
    while let Some((block, successors)) = stack.last_mut() {
        // The last successor is searched first, so the first one comes first.
        match successors.next_back() {
            Some(&next) if seen.insert(next) => {
                stack.push((next, body.block_successors(next).iter()))
            }
            Some(_) => {}
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Erases the blocks that control cannot reach, where values need not be defined before their uses.
pub fn erase_unreachable_blocks(rw: &mut Rewriter) {
    if rw.branching_regions().next().is_none() {
        return;
    }
    let dominance = Dominance::new(rw);
    let holders: Vec<Op> = rw
        .walk(rw.root())
        .filter(|&op| !rw.regions(op).is_empty())
        .collect();
    for op in holders.into_iter().rev() {
        let blocks = rw
            .regions(op)
            .iter()
            .flat_map(|&region| rw.blocks(region).skip(1));
        let dead: Vec<Block> = blocks
            .filter(|&block| !dominance.is_reachable(rw, block))
            .collect();
        if !dead.is_empty() {
            rw.erase_blocks(&dead);
        }
    }
}

/// The value that is used.
pub fn used(operand: Use, body: &Body) -> Value {
    body.operands(operand.op)[operand.index]
}
