//! Editing blocks and regions.

use laminir_core::{Block, Body, InsertPoint, Mapping, Op, Region, Type, Value};

use super::Rewriter;

impl Rewriter<'_> {
    /// Creates an empty region, for an op with a variadic number of them. See
    /// `NewOp::with_regions`.
    pub fn create_region(&mut self) -> Region {
        self.body.create_region()
    }

    /// Creates a block with arguments of these types in `region`, before `next` or else last.
    pub fn create_block(&mut self, region: Region, next: Option<Block>, types: &[Type]) -> Block {
        let block = self.body.append_block(region, types, self.location);
        self.body.move_block(block, region, next);
        self.note_container(self.owner_of(region));
        block
    }

    /// Appends to `region` a block with arguments of these types, and lets `fill` build in it.
    pub fn block<R>(
        &mut self,
        region: Region,
        types: &[Type],
        fill: impl FnOnce(&mut Self, &[Value]) -> R,
    ) -> R {
        let block = self.create_block(region, None, types);
        let arguments = self.arguments(block).to_vec();
        self.at(InsertPoint::End(block), |rw| fill(rw, &arguments))
    }

    /// Gives `block` one more argument.
    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        self.note_container(self.block_owner(block));
        self.body.add_argument(block, ty, self.location)
    }

    /// Erases the arguments of `block` whose positions fail `keep`. They must be unused.
    pub fn retain_arguments(&mut self, block: Block, keep: impl FnMut(usize) -> bool) {
        self.note_container(self.block_owner(block));
        self.body.retain_arguments(block, keep);
    }

    /// Cuts a block in two at `point`, and returns the part before and the part after. The first
    /// has the arguments and the predecessors, and lacks a terminator.
    ///
    /// Either part may be the old block: only the shorter is moved, so that cutting one long block
    /// at many places takes near-linear time.
    pub fn split_block(&mut self, point: InsertPoint) -> (Block, Block) {
        let (block, next) = self.resolve(point);
        let region = self
            .region_of(block)
            .expect("a block that is split is in a region");
        let last_before = next.map_or(self.last_op(block), |next| self.previous_op(next));
        let mut ahead = std::iter::successors(next, |&op| self.next_op(op));
        let mut head_cost = std::iter::successors(last_before, |&op| self.previous_op(op))
            .chain(self.block_uses(block).map(|edge| edge.op))
            .map(drop)
            .chain(self.arguments(block).iter().map(drop));
        let is_head_shorter = head_cost.all(|_| ahead.next().is_some()) && next.is_some();
        drop(head_cost);
        if !is_head_shorter {
            let tail = self.create_block(region, self.next_block(block), &[]);
            self.body.move_ops(next, InsertPoint::End(tail));
            return (block, tail);
        }
        let head = self.create_block(region, Some(block), &[]);
        while let Some(first) = self.first_op(block).filter(|&first| Some(first) != next) {
            self.body.move_op(first, InsertPoint::End(head));
        }
        self.body.move_arguments(block, head);
        self.redirect(block, head);
        (head, block)
    }

    /// Makes every branch to `old` go to `new`.
    pub fn redirect(&mut self, old: Block, new: Block) {
        for edge in self.block_uses(old).collect::<Vec<_>>() {
            self.set_successor(edge.op, edge.index, new);
        }
    }

    /// Changes one successor of `op`.
    pub fn set_successor(&mut self, op: impl Into<Op>, index: usize, block: Block) {
        let op = op.into();
        self.body.set_successor(op, index, block);
        self.note_modified(op);
    }

    /// Moves the ops of `block` to `point`, with `arguments` standing for its own, and erases it.
    /// It must have no predecessors.
    pub fn inline_block(&mut self, block: Block, point: InsertPoint, arguments: &[Value]) {
        assert!(
            self.arguments(block).len() == arguments.len(),
            "each argument of an inlined block needs a value"
        );
        for (index, &value) in arguments.iter().enumerate() {
            self.replace_uses(self.arguments(block)[index], value);
        }
        if self.log.is_listing {
            self.log.modified.extend(self.body.ops(block));
        }
        self.body.move_ops(self.first_op(block), point);
        self.erase_blocks(&[block]);
    }

    /// As [`inline_block`](Self::inline_block), but erases the block's terminator and returns its
    /// operands.
    pub fn splice_block(
        &mut self,
        block: Block,
        point: InsertPoint,
        arguments: &[Value],
    ) -> Vec<Value> {
        let terminator = self.last_op(block).expect("the block has a terminator");
        self.inline_block(block, point, arguments);
        let values = self.operands(terminator).to_vec();
        self.erase(terminator);
        values
    }

    /// Moves `block` into `region`, before `next` or else last.
    pub fn move_block(&mut self, block: Block, region: Region, next: Option<Block>) {
        self.note_container(self.block_owner(block));
        self.body.move_block(block, region, next);
        self.note_container(self.owner_of(region));
    }

    /// Moves all the blocks of `source` into `target`, before `next` or else last.
    pub fn move_blocks(&mut self, source: Region, target: Region, next: Option<Block>) {
        for block in self.blocks(source).collect::<Vec<_>>() {
            self.move_block(block, target, next);
        }
    }

    /// Appends copies of the blocks of `original` to `target`. See [`Body::clone_blocks`].
    pub fn clone_blocks(
        &mut self,
        source: Option<&Body>,
        original: Region,
        target: Region,
        mapping: &mut Mapping,
    ) {
        let last = self.last_block(target);
        self.body.clone_blocks(source, original, target, mapping);
        self.note_container(self.owner_of(target));
        if self.log.is_listing {
            let body = &*self.body;
            let first = last.map_or(body.entry(target), |last| body.next_block(last));
            let copies = std::iter::successors(first, |&block| body.next_block(block));
            self.log.created.extend(
                copies
                    .flat_map(|block| body.ops(block))
                    .flat_map(|op| body.walk(op)),
            );
        }
    }

    /// Erases blocks that only they themselves branch to, and whose values only they use.
    pub fn erase_blocks(&mut self, blocks: &[Block]) {
        for &block in blocks {
            self.note_container(self.block_owner(block));
            for op in self.ops(block).collect::<Vec<_>>() {
                self.before_erasing(op);
            }
        }
        self.body.erase_blocks(blocks);
    }
}
