//! The order of ops in blocks and of blocks in regions, and what is inside what.

use std::iter::successors;

use super::handles::{Slot, Tagged};
use super::{Block, Body, Op, Region, Value};

/// A place for an op.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InsertPoint {
    /// Just before this op.
    Before(Op),
    /// Just after this op.
    After(Op),
    /// First in this block.
    Start(Block),
    /// Last in this block.
    End(Block),
}

/// The gap in order numbers between ops that are appended.
const STRIDE: u64 = 1 << 30;
/// Where the numbers of a block start, which leaves room for ops that are put in front.
const FIRST: u64 = 1 << 60;

impl Body {
    /// The block that holds `op`.
    #[inline]
    pub fn block_of(&self, op: Op) -> Option<Block> {
        Some(self.blocks.handle(self.op(op).block?))
    }

    /// The region that holds `block`.
    #[inline]
    pub fn region_of(&self, block: Block) -> Option<Region> {
        Some(self.regions.handle(self.block(block).region?))
    }

    /// The op that `region` belongs to.
    #[inline]
    pub fn owner_of(&self, region: Region) -> Option<Op> {
        Some(self.ops.handle(self.region(region).op?))
    }

    /// The op in one of whose regions `block` is.
    #[inline]
    pub fn block_owner(&self, block: Block) -> Option<Op> {
        let region = self.block(block).region?;
        Some(self.ops.handle(self.regions[region].op?))
    }

    /// The region directly around `op`.
    #[inline]
    pub fn parent_region(&self, op: Op) -> Option<Region> {
        let block = self.op(op).block?;
        Some(self.regions.handle(self.blocks[block].region?))
    }

    /// The op directly around `op`. The root has none.
    #[inline]
    pub fn parent_op(&self, op: Op) -> Option<Op> {
        let block = self.op(op).block?;
        let region = self.blocks[block].region?;
        Some(self.ops.handle(self.regions[region].op?))
    }

    /// `op`, and then each op around it, up to the root.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        successors(Some(op), |&op| self.parent_op(op))
    }

    /// Whether `value` is defined in a region of `op`, at any depth.
    pub fn is_defined_inside(&self, value: Value, op: Op) -> bool {
        let owner = self
            .defining_block(value)
            .and_then(|block| self.block_owner(block));
        owner.is_some_and(|owner| self.ancestors(owner).any(|ancestor| ancestor == op))
    }

    /// The op after `op` in its block.
    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        Some(self.ops.handle(self.op(op).next?))
    }

    /// The op before `op` in its block.
    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        Some(self.ops.handle(self.op(op).previous?))
    }

    /// The first op of `block`.
    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        Some(self.ops.handle(self.block(block).first_op?))
    }

    /// The last op of `block`, which in most blocks is the terminator.
    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        Some(self.ops.handle(self.block(block).last_op?))
    }

    /// The ops of `block`, in order.
    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> + Clone {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// The first block of `region`.
    #[inline]
    pub fn entry(&self, region: Region) -> Option<Block> {
        Some(self.blocks.handle(self.region(region).first_block?))
    }

    /// The block of a region that has exactly one.
    pub fn only_block(&self, region: Region) -> Option<Block> {
        let data = self.region(region);
        self.entry(region)
            .filter(|_| data.first_block == data.last_block)
    }

    /// The last block of `region`.
    pub fn last_block(&self, region: Region) -> Option<Block> {
        Some(self.blocks.handle(self.region(region).last_block?))
    }

    /// The block after `block` in its region.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        Some(self.blocks.handle(self.block(block).next?))
    }

    /// The block before `block` in its region.
    pub fn previous_block(&self, block: Block) -> Option<Block> {
        Some(self.blocks.handle(self.block(block).previous?))
    }

    /// The blocks of `region`, in order.
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> + Clone {
        successors(self.entry(region), |&block| self.next_block(block))
    }

    /// Whether `first` comes before `second`, an op of the same block. Takes constant time.
    #[inline]
    pub fn is_before(&self, first: Op, second: Op) -> bool {
        let first = self.op(first);
        let second = self.op(second);
        debug_assert!(first.block == second.block);
        first.order < second.order
    }

    /// The block of `point`, and the op that follows it there.
    #[inline]
    pub fn resolve(&self, point: InsertPoint) -> (Block, Option<Op>) {
        let block_of = |op| {
            self.block_of(op)
                .unwrap_or_else(|| self.has_no_neighbours(op))
        };
        match point {
            InsertPoint::Before(op) => (block_of(op), Some(op)),
            InsertPoint::After(op) => (block_of(op), self.next_op(op)),
            InsertPoint::Start(block) => (block, self.first_op(block)),
            InsertPoint::End(block) => (block, None),
        }
    }

    #[cold]
    fn has_no_neighbours(&self, op: Op) -> ! {
        let kind = self.kind(op);
        if Some(op) != self.root {
            panic!("nothing can go beside this '{kind}', since it is in no block");
        }
        panic!(
            "nothing can go beside this '{kind}', since it is the root of its body; to build inside \
             it, go to one of its blocks, to replace it call `rebuild`, and to add a symbol beside \
             it call `declare` or `define`"
        )
    }

    /// Puts `op` at `point`, taking it from where it is, if anywhere.
    #[inline]
    pub fn move_op(&mut self, op: Op, point: InsertPoint) {
        let (block, next) = self.resolve(point);
        if next == Some(op) {
            return;
        }
        self.check_block(block);
        self.detach_op(op);
        self.link_op(op.slot(), block.slot(), next.map(Op::slot));
        self.index_symbol(op);
    }

    /// Puts `op`, which is in no block, before `next` or else at the end of `block`.
    #[inline]
    fn link_op(&mut self, op: Slot<Op>, block: Slot<Block>, next: Option<Slot<Op>>) {
        let previous = match next {
            Some(next) => self.ops[next].previous.replace(op),
            None => self.blocks[block].last_op.replace(op),
        };
        let high = next.map(|next| self.ops[next].order);
        let low = match previous {
            Some(previous) => {
                let data = &mut self.ops[previous];
                data.next = Some(op);
                data.order
            }
            None => {
                self.blocks[block].first_op = Some(op);
                high.map_or(FIRST, |high| high.saturating_sub(2 * STRIDE))
            }
        };

        let gap = high.map_or(STRIDE, |high| ((high - low) / 2).min(STRIDE));
        let data = &mut self.ops[op];
        data.block = Some(block);
        data.previous = previous;
        data.next = next;
        data.order = low + gap;
        if gap == 0 {
            self.spread_order(op, low);
        }
    }

    /// Renumbers the ops from `first` on, evenly above `low`. It stops at the first op, say the
    /// n-th, whose number is more than n² above: that keeps the amortized cost of an insertion
    /// logarithmic.
    #[cold]
    fn spread_order(&mut self, first: Slot<Op>, low: u64) {
        let mut count = 1;
        let mut step = STRIDE;
        for op in successors(self.ops[first].next, |&op| self.ops[op].next) {
            let room = self.ops[op].order - low;
            if room > (count + 1) * (count + 1) {
                step = room / (count + 1);
                break;
            }
            count += 1;
        }
        let mut op = first;
        for position in 1..=count {
            let data = &mut self.ops[op];
            data.order = low + position * step;
            op = data.next.unwrap_or(op);
        }
    }

    /// Takes `op` out of its block, if it is in one, without erasing it.
    #[inline]
    pub fn detach_op(&mut self, op: Op) {
        if let Some(block) = self.op(op).block {
            self.unindex_symbol(op);
            self.unlink_op(op.slot(), block);
        }
    }

    fn unlink_op(&mut self, op: Slot<Op>, block: Slot<Block>) {
        let data = &mut self.ops[op];
        data.block = None;
        let previous = data.previous.take();
        let next = data.next.take();
        match previous {
            Some(previous) => self.ops[previous].next = next,
            None => self.blocks[block].first_op = next,
        }
        match next {
            Some(next) => self.ops[next].previous = previous,
            None => self.blocks[block].last_op = previous,
        }
    }

    /// Puts `block` in `region`, before `next` or else last, taking it from where it is, if
    /// anywhere.
    pub fn move_block(&mut self, block: Block, region: Region, next: Option<Block>) {
        if next == Some(block) {
            return;
        }
        self.detach_block(block);
        let slot = block.slot();
        let previous = match next {
            Some(next) => self.block_mut(next).previous.replace(slot),
            None => self.region_mut(region).last_block.replace(slot),
        };
        match previous {
            Some(previous) => self.blocks[previous].next = Some(slot),
            None => self.region_mut(region).first_block = Some(slot),
        }
        let data = self.block_mut(block);
        data.region = Some(region.slot());
        data.previous = previous;
        data.next = next.map(Block::slot);
    }

    pub(super) fn detach_block(&mut self, block: Block) {
        let data = self.block_mut(block);
        let Some(region) = data.region.take() else {
            return;
        };
        let previous = data.previous.take();
        let next = data.next.take();
        match previous {
            Some(previous) => self.blocks[previous].next = next,
            None => self.regions[region].first_block = next,
        }
        match next {
            Some(next) => self.blocks[next].previous = previous,
            None => self.regions[region].last_block = previous,
        }
    }
}
