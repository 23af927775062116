//! Keeping patterns away from values that are computed from themselves, which they would follow for
//! ever.
//!
//! Such values are valid in two places: graph regions and unreachable blocks. Each sweep finds the
//! ops there. A loop can also lose its way in during a sweep. Merging its header into its last
//! block would then make a new cycle, as `%i = %i + 1`, so the branch between the two waits for the
//! next sweep.

use laminir_core::{Block, Body, Op, Region, Table};

/// The tables hold handles, because the place of what is erased is soon reused.
#[derive(Default)]
pub(super) struct Cycles {
    skipped: Table<Op, Option<Op>>,
    /// The reachable blocks of branching regions, numbered in post-order. Only a loop's edge leads
    /// to a higher one.
    numbers: Table<Block, Option<(Block, u32)>>,
}

impl Cycles {
    /// `ops` are all those inside the root, each before those that it holds.
    pub fn find(body: &Body, ops: &[Op], has_graph: bool) -> Self {
        let mut cycles = Self::default();
        let mut has_unreachable = false;
        for region in body.branching_regions() {
            cycles.number_blocks(region, body);
            has_unreachable |= body
                .blocks(region)
                .any(|block| cycles.number(block).is_none());
        }
        if has_unreachable {
            cycles.skip_unreachable(ops, body);
        }
        if has_graph {
            cycles.skip_circular(ops, body);
        }
        cycles
    }

    /// Whether no fold or pattern may be tried on `op` in this sweep.
    #[inline]
    pub fn must_skip(&self, op: Op, body: &Body) -> bool {
        let uses_itself = body
            .results(op)
            .first()
            .is_some_and(|result| body.operands(op).contains(result));
        let is_only_way_back = |&target: &Block| {
            let from = body.block_of(op).and_then(|block| self.number(block));
            let goes_back = self
                .number(target)
                .is_some_and(|to| from.is_none_or(|from| from <= to));
            goes_back && body.block_uses(target).nth(1).is_none()
        };
        self.skipped[op] == Some(op)
            || uses_itself
            || body.successors(op).iter().any(is_only_way_back)
    }

    fn number(&self, block: Block) -> Option<u32> {
        self.numbers[block]
            .filter(|entry| entry.0 == block)
            .map(|entry| entry.1)
    }

    fn number_blocks(&mut self, region: Region, body: &Body) {
        let mut count = 0;
        let mut pending: Vec<(Block, bool)> = body
            .entry(region)
            .map(|entry| (entry, false))
            .into_iter()
            .collect();
        while let Some((block, is_finished)) = pending.pop() {
            if is_finished {
                self.numbers[block] = Some((block, count));
                count += 1;
            } else if self.numbers[block].is_none() {
                self.numbers[block] = Some((block, 0));
                pending.push((block, true));
                pending.extend(
                    body.block_successors(block)
                        .iter()
                        .map(|&next| (next, false)),
                );
            }
        }
    }

    fn skip_unreachable(&mut self, ops: &[Op], body: &Body) {
        for &op in ops {
            let is_lost =
                |block| body.previous_block(block).is_some() && self.number(block).is_none();
            let is_inside_lost = body
                .parent_op(op)
                .is_some_and(|parent| self.skipped[parent].is_some());
            if is_inside_lost || body.block_of(op).is_some_and(is_lost) {
                self.skipped[op] = Some(op);
            }
        }
    }

    /// Skips the ops that a topological sort leaves over. An op waits for its operands, and for the
    /// ops in it.
    fn skip_circular(&mut self, ops: &[Op], body: &Body) {
        let mut awaited = Table::<Op, usize>::default();
        for &op in ops {
            awaited[op] += body
                .operands(op)
                .iter()
                .filter_map(|&value| body.defining_op(value))
                .count();
            awaited[body.parent_op(op).expect("it is inside the root")] += 1;
        }
        let mut ready: Vec<Op> = ops.iter().copied().filter(|&op| awaited[op] == 0).collect();
        while let Some(op) = ready.pop() {
            let users = body
                .results(op)
                .iter()
                .flat_map(|&result| body.users(result));
            for waiting in users.chain(body.parent_op(op)) {
                awaited[waiting] -= 1;
                if awaited[waiting] == 0 {
                    ready.push(waiting);
                }
            }
        }
        for &op in ops.iter().filter(|&&op| awaited[op] > 0) {
            self.skipped[op] = Some(op);
        }
    }
}
