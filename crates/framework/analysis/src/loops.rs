//! The loops of a body, whether they are ops or are made of branches.

use std::ops::Range;

use laminir_core::{Block, Body, Dominance, LoopLike, Op, Region, Table, Use};

/// What makes a [`Loop`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum LoopHead {
    /// A [`LoopLike`] op. The loop is its regions.
    Op(Op),
    /// A block that is branched to from blocks that it dominates. The loop is all the blocks on the
    /// way.
    Block(Block),
}

/// One of [`Loops`].
#[derive(Debug)]
pub struct Loop {
    head: LoopHead,
    parent: Option<usize>,
    /// Its own number in a pre-order of the tree of loops, and those of the loops in it.
    numbers: Range<usize>,
    /// In a pre-order of the dominator tree.
    followers: Vec<Block>,
}

impl Loop {
    /// What makes it a loop.
    pub fn head(&self) -> LoopHead {
        self.head
    }
}

/// The tree of all the loops of a body. A cycle of branches that can be entered in two places is no
/// loop.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func @f(%again: i1) {
///     cf.br ^outer
///   ^outer:
///     affine.for %i = 0 to 8 {}
///     cf.cond_br %again, ^outer, ^exit
///   ^exit:
///     return
/// }")?;
/// let function = module.nested(module.nested_ops()[0]).unwrap();
///
/// let loops = Loops::new(function, &Dominance::new(function));
/// let [outer, inner] = loops.all() else { panic!() };
/// assert_eq!(loops.parent(inner).map(Loop::head), Some(outer.head()));
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct Loops {
    /// Each comes after those around it.
    all: Vec<Loop>,
    innermost: Table<Block, Option<usize>>,
    /// The place of each reachable block in a pre-order of the dominator tree of its region.
    ranks: Table<Block, Option<usize>>,
}

impl Loops {
    /// Analyzes `body`, in near-linear time.
    pub fn new(body: &Body, dominance: &Dominance) -> Self {
        let mut loops = Self {
            all: Vec::new(),
            innermost: Table::default(),
            ranks: Table::default(),
        };
        let mut followers = Vec::new();
        for op in body
            .walk(body.root())
            .filter(|&op| !body.regions(op).is_empty())
        {
            let mut around = body.block_of(op).and_then(|block| loops.innermost[block]);
            if body.implements::<dyn LoopLike>(op) {
                around = Some(loops.push(LoopHead::Op(op), around));
            }
            for &region in body.regions(op) {
                if body.entry(region) != body.last_block(region) {
                    followers.extend(loops.add_natural(body, dominance, region, around));
                }
                for block in body.blocks(region) {
                    loops.innermost[block] = loops.innermost[block].or(around);
                }
            }
        }
        loops.number();
        for block in followers {
            let mut left = dominance
                .immediate_dominator(block)
                .and_then(|parent| loops.innermost[parent]);
            while let Some(index) = left.filter(|&index| !loops.contains(&loops.all[index], block))
            {
                loops.all[index].followers.push(block);
                left = loops.all[index].parent;
            }
        }
        loops
    }

    fn push(&mut self, head: LoopHead, parent: Option<usize>) -> usize {
        self.all.push(Loop {
            head,
            parent,
            numbers: 0..1,
            followers: Vec::new(),
        });
        self.all.len() - 1
    }

    /// Returns the reachable blocks, dominators first.
    fn add_natural(
        &mut self,
        body: &Body,
        dominance: &Dominance,
        region: Region,
        around: Option<usize>,
    ) -> Vec<Block> {
        let order = dominance.pre_order(body, region);
        let first = self.all.len();
        for (rank, &block) in order.iter().enumerate() {
            self.ranks[block] = Some(rank);
        }
        let inner_predecessors = |block, header| {
            body.predecessors(block).filter(move |&from| {
                dominance.is_reachable(body, from) && dominance.block_dominates(header, from)
            })
        };
        let headers: Vec<Block> = order
            .iter()
            .copied()
            .filter(|&block| inner_predecessors(block, block).next().is_some())
            .collect();
        for &header in headers.iter() {
            self.push(LoopHead::Block(header), around);
        }
        // Inner loops are found first. Each then stands for all its blocks, as in a union-find.
        let mut outermost: Vec<usize> = (0..headers.len()).collect();
        for (index, &header) in headers.iter().enumerate().rev() {
            self.innermost[header] = Some(first + index);
            let mut pending: Vec<Block> = inner_predecessors(header, header).collect();
            while let Some(block) = pending.pop() {
                let Some(known) = self.innermost[block] else {
                    self.innermost[block] = Some(first + index);
                    pending.extend(inner_predecessors(block, header));
                    continue;
                };
                let mut inner = known - first;
                while outermost[inner] != inner {
                    inner = std::mem::replace(&mut outermost[inner], index);
                }
                if inner != index {
                    (outermost[inner], self.all[first + inner].parent) =
                        (index, Some(first + index));
                    pending.extend(inner_predecessors(headers[inner], header));
                }
            }
        }
        order
    }

    fn number(&mut self) {
        let mut sizes = vec![1; self.all.len()];
        for (index, inner) in self.all.iter().enumerate().rev() {
            if let Some(parent) = inner.parent {
                sizes[parent] += sizes[index];
            }
        }
        let mut next_inside = vec![0; sizes.len()];
        let mut next_outside = 0;
        for (index, each) in self.all.iter_mut().enumerate() {
            let next = each
                .parent
                .map_or(&mut next_outside, |parent| &mut next_inside[parent]);
            each.numbers = *next..*next + sizes[index];
            *next = each.numbers.end;
            next_inside[index] = each.numbers.start + 1;
        }
    }

    /// All the loops, each after those around it.
    pub fn all(&self) -> &[Loop] {
        &self.all
    }

    /// The innermost loop that holds `block`.
    pub fn innermost(&self, block: Block) -> Option<&Loop> {
        self.innermost[block].map(|index| &self.all[index])
    }

    /// The loop directly around `inner`.
    pub fn parent(&self, inner: &Loop) -> Option<&Loop> {
        inner.parent.map(|index| &self.all[index])
    }

    /// Whether `block` is in `outer`, at any depth.
    pub fn contains(&self, outer: &Loop, block: Block) -> bool {
        self.innermost(block)
            .is_some_and(|inner| outer.numbers.contains(&inner.numbers.start))
    }

    /// Whether `block` is the head of a loop.
    pub fn is_header(&self, block: Block) -> bool {
        self.innermost(block)
            .is_some_and(|inner| inner.head == LoopHead::Block(block))
    }

    /// The branches that lead to `header` from outside its loop, each with the number of that
    /// successor.
    pub fn entries(&self, body: &Body, header: Block) -> Vec<Use> {
        let is_inside = |op| {
            self.innermost(header)
                .zip(body.block_of(op))
                .is_some_and(|(headed, from)| self.contains(headed, from))
        };
        body.block_uses(header)
            .filter(|edge| !is_inside(edge.op))
            .collect()
    }

    /// The branch that is the only way into the loop of `header`, if it can go nowhere else.
    pub fn only_entry(&self, body: &Body, header: Block) -> Option<Op> {
        let [Use { op, .. }] = self.entries(body, header)[..] else {
            return None;
        };
        (body.successors(op).len() == 1).then_some(op)
    }

    /// The first block after a loop of branches that control always passes on its way to `user`, an
    /// op outside the loop that its header dominates. `None` for a loop op, and for unreachable
    /// code.
    pub fn follower(&self, body: &Body, left: &Loop, user: Op) -> Option<Block> {
        let region = body.region_of(*left.followers.first()?);
        let mut blocks = std::iter::successors(body.block_of(user), |&block| {
            body.block_of(body.block_owner(block)?)
        });
        let rank = self.ranks[blocks.find(|&block| body.region_of(block) == region)?]?;
        let earlier = left
            .followers
            .partition_point(|&follower| self.ranks[follower] <= Some(rank));
        left.followers[..earlier].last().copied()
    }
}
