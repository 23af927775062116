//! Dead code that only a look at the control flow finds.

use foldhash::HashSet;
use laminir_core::{Block, Body, Branch, Definition, Op, Table, Value};

use crate::Rewriter;

impl Rewriter<'_> {
    /// Erases the blocks that no branches lead to from the entry of their region.
    pub fn erase_unreachable_blocks(&mut self) {
        erase_unreachable_blocks(self);
    }
}

pub(super) fn erase_unreachable_blocks(rw: &mut Rewriter) {
    let mut is_reached = Table::<Block, bool>::default();
    let regions: Vec<_> = rw.branching_regions().collect();
    let mut pending: Vec<Block> = regions
        .iter()
        .filter_map(|&region| rw.entry(region))
        .collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reached[block], true) {
            pending.extend(rw.block_successors(block));
        }
    }
    let lost = |region| {
        rw.blocks(region)
            .filter(|&block| !is_reached[block])
            .collect::<Vec<_>>()
    };
    for blocks in regions.into_iter().map(lost).collect::<Vec<_>>() {
        // The region may have gone with a block around it.
        if blocks
            .first()
            .is_some_and(|&block| rw.contains_block(block))
        {
            rw.erase_blocks(&blocks);
        }
    }
}

/// Erases those of `candidates` that have lost their last edge, and the blocks that only they lead
/// to.
///
/// Until they go, the blocks that they branch to seem to have other predecessors, so a chain of
/// branches that decide each other would take a sweep for each. It looks only at those blocks: a
/// cycle waits for the next sweep.
pub(super) fn erase_cut_off_blocks(rw: &mut Rewriter, mut candidates: Vec<Block>) {
    let mut lost = Vec::new();
    let mut is_lost = HashSet::default();
    while !candidates.is_empty() {
        let mut seen = HashSet::default();
        candidates.retain(|&block| {
            let is_from_lost = |from| is_lost.contains(&from);
            rw.contains_block(block)
                && seen.insert(block)
                && rw.predecessors(block).all(is_from_lost)
                && is_lost.insert(block)
        });
        lost.extend_from_slice(&candidates);
        candidates = candidates
            .iter()
            .flat_map(|&block| rw.block_successors(block))
            .copied()
            .collect();
    }
    let goes_too = |user| {
        let mut around = std::iter::successors(Some(user), |&op| rw.parent_op(op));
        around.any(|op| {
            rw.block_of(op)
                .is_some_and(|block| is_lost.contains(&block))
        })
    };
    let values = |&block: &Block| {
        rw.arguments(block)
            .iter()
            .chain(rw.ops(block).flat_map(|op| rw.results(op)))
    };
    if !lost.is_empty()
        && lost
            .iter()
            .flat_map(values)
            .all(|&value| rw.users(value).all(goes_too))
    {
        rw.erase_blocks(&lost);
    }
}

/// Erases the ops and block arguments that nothing with an effect depends on, cycles included.
pub(super) fn erase_dead_values(rw: &mut Rewriter) {
    let live = Liveness::new(rw);
    if live.covers(rw) {
        return;
    }
    let mut dead_ops = Vec::new();
    let mut blocks = Vec::new();
    let mut branches = Vec::new();
    let has_dead_argument = |block: Block| {
        rw.arguments(block)
            .iter()
            .any(|&argument| !live.values[argument])
    };
    let mut walk = rw.walk(rw.root());
    while let Some(op) = walk.next() {
        if !live.ops[op] {
            dead_ops.push(op);
            walk.skip_regions();
            continue;
        }
        blocks.extend(
            rw.regions(op)
                .iter()
                .flat_map(|&region| rw.blocks(region).skip(1))
                .filter(|&block| has_dead_argument(block)),
        );
        branches.extend(
            rw.successors(op)
                .iter()
                .any(|&block| has_dead_argument(block))
                .then_some(op),
        );
    }
    for op in branches {
        let branch = rw
            .interface::<dyn Branch>(op)
            .expect("only arguments that branches pass can be dead");
        let kept = |(index, &block): (usize, &Block)| {
            let pairs = rw.operands(op)[branch.forwarded(index)]
                .iter()
                .zip(rw.arguments(block));
            pairs
                .filter(|&(_, &argument)| live.values[argument])
                .map(|(&passed, _)| passed)
                .collect()
        };
        let arguments: Vec<Vec<Value>> = rw.successors(op).iter().enumerate().map(kept).collect();
        rw.update(op, branch.with_forwarded(rw, op, &arguments));
    }
    rw.erase_all(&dead_ops);
    for block in blocks {
        let arguments = rw.arguments(block).to_vec();
        rw.retain_arguments(block, |index| live.values[arguments[index]]);
    }
}

#[derive(Default)]
struct Liveness {
    ops: Table<Op, bool>,
    op_count: usize,
    values: Table<Value, bool>,
    pending: Vec<Value>,
    /// Where the operands for each edge start, with the branch, for the blocks that have arguments.
    edges: Table<Block, Vec<(Op, usize)>>,
}

impl Liveness {
    fn new(body: &Body) -> Self {
        let mut live = Self::default();
        body.walk(body.root())
            .filter(|&op| !body.is_removable(op))
            .for_each(|op| live.mark_op(body, op));
        while let Some(value) = live.pending.pop() {
            if std::mem::replace(&mut live.values[value], true) {
                continue;
            }
            match body.definition(value) {
                Definition::Result(op, _) => live.mark_op(body, op),
                Definition::Argument(block, position) => {
                    let passed = |&(op, start): &(Op, usize)| body.operands(op)[start + position];
                    live.pending.extend(live.edges[block].iter().map(passed));
                }
            }
        }
        live
    }

    /// Whether nothing is dead, as in the last sweep.
    fn covers(&self, body: &Body) -> bool {
        let targets = |region| body.blocks(region).skip(1);
        let blocks = body.branching_regions().flat_map(targets);
        let mut arguments = blocks.flat_map(|block| body.arguments(block));
        self.op_count == body.op_count() && arguments.all(|&argument| self.values[argument])
    }

    fn mark_op(&mut self, body: &Body, op: Op) {
        if std::mem::replace(&mut self.ops[op], true) {
            return;
        }
        self.op_count += 1;
        let operands = body.operands(op);
        let successors = body.successors(op);
        match (!successors.is_empty())
            .then(|| body.interface::<dyn Branch>(op))
            .flatten()
        {
            Some(branch) => {
                let mut is_forwarded = vec![false; operands.len()];
                for (index, &block) in successors.iter().enumerate() {
                    let forwarded = branch.forwarded(index);
                    self.edges[block].extend(forwarded.clone().next().map(|start| (op, start)));
                    is_forwarded[forwarded].fill(true);
                }
                self.pending.extend(
                    operands
                        .iter()
                        .zip(is_forwarded)
                        .filter(|(_, is_forwarded)| !is_forwarded)
                        .map(|(value, _)| value),
                );
            }
            None => {
                self.pending.extend(operands);
                self.pending
                    .extend(successors.iter().flat_map(|&block| body.arguments(block)));
            }
        }
    }
}
