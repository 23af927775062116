//! Visiting ops. Only `find_all` enters nested bodies, and no walk uses the call stack.

use rayon::prelude::*;

use super::entries::OpData;
use super::{Block, Body, Op};
use crate::threads::finely;

/// An op and all the ops inside it, each before those that it holds.
pub struct Walk<'a> {
    body: &'a Body,
    root: Op,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    Start,
    At { op: Op, descend: bool },
    Done,
}

impl Walk<'_> {
    /// Passes over the regions of the op that was returned last.
    pub fn skip_regions(&mut self) {
        if let State::At { descend, .. } = &mut self.state {
            *descend = false;
        }
    }

    #[inline(never)]
    fn inside_or_after(&self, op: Op) -> Option<Op> {
        self.body.first_inside(op, 0).or_else(|| self.after(op))
    }

    #[inline(never)]
    fn after(&self, mut op: Op) -> Option<Op> {
        while op != self.root {
            if let Some(next) = self
                .body
                .next_op(op)
                .or_else(|| self.body.first_after(self.body.block_of(op)?))
            {
                return Some(next);
            }
            op = self.body.parent_op(op)?;
        }
        None
    }
}

impl Iterator for Walk<'_> {
    type Item = Op;

    #[inline]
    fn next(&mut self) -> Option<Op> {
        let next = match self.state {
            State::Start => Some(self.root),
            State::At { op, descend: true } => match self.body.op(op) {
                OpData { rare: None, .. } if op == self.root => None,
                OpData {
                    rare: None,
                    next: Some(next),
                    ..
                } => Some(self.body.ops.handle(*next)),
                _ => self.inside_or_after(op),
            },
            State::At { op, descend: false } => self.after(op),
            State::Done => None,
        };
        self.state = next.map_or(State::Done, |op| State::At { op, descend: true });
        next
    }
}

impl Body {
    /// The values that are defined in the regions of `op`, at any depth. For each op of a
    /// [`walk`](Self::walk) come its results, and then the arguments of its blocks.
    pub fn values_in(&self, op: Op) -> impl Iterator<Item = crate::Value> {
        self.walk(op).flat_map(move |inner| {
            let blocks = self
                .regions(inner)
                .iter()
                .flat_map(|&region| self.blocks(region));
            let results = if inner == op {
                &[]
            } else {
                self.results(inner)
            };
            results
                .iter()
                .chain(blocks.flat_map(|block| self.arguments(block)))
                .copied()
        })
    }

    /// `op` and all the ops inside it, in the order of the text.
    pub fn walk(&self, op: Op) -> Walk<'_> {
        Walk {
            body: self,
            root: op,
            state: State::Start,
        }
    }

    /// All that `find` gives for the ops of this body and of those nested in it, in the order of the
    /// text. It sees an op that has its own body as the root of that, and nested bodies in parallel.
    pub fn find_all<R: Send>(&self, find: &(impl Fn(Op, &Body) -> Option<R> + Sync)) -> Vec<R> {
        let ops = self.walk(self.root());
        if !self.may_hold_nested() {
            return ops.filter_map(|op| find(op, self)).collect();
        }
        let ops: Vec<Op> = ops.collect();
        let find_in = |&op: &Op| match self.nested(op) {
            Some(nested) => nested.find_all(find),
            None => Vec::from_iter(find(op, self)),
        };
        self.context()
            .run(|| finely(ops.par_iter()).flat_map_iter(find_in).collect())
    }

    /// All the ops inside `op` and then `op`, each after those that it holds.
    pub fn walk_post_order(&self, op: Op) -> impl Iterator<Item = Op> {
        let innermost = |mut op| {
            while let Some(first) = self.first_inside(op, 0) {
                op = first;
            }
            op
        };
        std::iter::successors(Some(innermost(op)), move |&done| {
            if done == op {
                return None;
            }
            let sibling = self
                .next_op(done)
                .or_else(|| self.first_after(self.block_of(done)?));
            sibling.map(innermost).or_else(|| self.parent_op(done))
        })
    }

    /// The first op in the regions of `op`, from its region number `start` on.
    #[inline]
    fn first_inside(&self, op: Op, start: usize) -> Option<Op> {
        self.regions(op)[start..]
            .iter()
            .find_map(|&region| self.blocks(region).find_map(|block| self.first_op(block)))
    }

    /// The first op that follows those of `block` inside the same op.
    fn first_after(&self, block: Block) -> Option<Op> {
        let mut later =
            std::iter::successors(self.next_block(block), |&block| self.next_block(block));
        later.find_map(|block| self.first_op(block)).or_else(|| {
            let region = self.region(self.region_of(block)?);
            self.first_inside(self.ops.handle(region.op?), region.index as usize + 1)
        })
    }
}
