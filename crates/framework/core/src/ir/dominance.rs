//! Which ops and blocks are sure to have run before others.
//!
//! Dominators are found by Lengauer and Tarjan's algorithm, with path compression only. Each subtree
//! of the dominator tree then gets a range of numbers, so that a query compares two ranges.

use super::entries::{OpData, Owner};
use super::handles::Slot;
use super::{Block, Body, Op, Region, Table, Value};
use crate::Trait;

/// The dominator trees of all the regions of a body. It stays right while no block or branch
/// changes.
#[derive(Clone, Default)]
pub struct Dominance {
    /// Filled only for regions of several blocks.
    nodes: Table<Block, Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Block>,
    /// Its subtree has the numbers `number..number + size`. An unreachable block has size 0.
    number: u32,
    size: u32,
}

impl Body {
    /// Whether a value in `region` must be defined before it is used; if not, it is a graph.
    pub fn is_ordered(&self, region: Region) -> bool {
        self.only_block(region).is_none()
            || !self
                .owner_of(region)
                .is_some_and(|op| self.kind(op).might_have(Trait::GraphRegions))
    }
}

impl Dominance {
    /// Analyzes every region of `body`, in near-linear time.
    pub fn new(body: &Body) -> Self {
        let mut dominance = Self::default();
        body.branching_regions()
            .filter_map(|region| body.entry(region))
            .for_each(|entry| dominance.add_tree(body, entry));
        dominance
    }

    fn add_tree(&mut self, body: &Body, entry: Block) {
        let (blocks, parents) = self.search_depth_first(body, entry);
        let dominators = self.find_dominators(body, &blocks, parents);
        self.number_subtrees(&blocks, &dominators);
    }

    /// The reachable blocks in depth-first order, and the position of the one that led to each.
    /// For now a node's `number` is its position, and its `size` marks it as visited.
    fn search_depth_first(&mut self, body: &Body, entry: Block) -> (Vec<Block>, Vec<usize>) {
        let mut blocks = Vec::new();
        let mut parents = Vec::new();
        let mut pending = vec![(entry, 0)];
        while let Some((block, parent)) = pending.pop() {
            if self.nodes[block].size > 0 || body.region_of(block) != body.region_of(entry) {
                continue;
            }
            let position = blocks.len();
            self.nodes[block] = Node {
                parent: None,
                number: position as u32,
                size: 1,
            };
            blocks.push(block);
            parents.push(parent);

            let successors = body.block_successors(block).iter().rev();
            pending.extend(successors.map(|&next| (next, position)));
        }
        (blocks, parents)
    }

    /// The position of the immediate dominator of each of `blocks`.
    fn find_dominators(&self, body: &Body, blocks: &[Block], parents: Vec<usize>) -> Vec<usize> {
        let count = blocks.len();
        let mut forest = Forest {
            ancestor: parents.clone(),
            best: (0..count).collect(),
            semi: (0..count).collect(),
            path: Vec::new(),
        };
        let mut dominators = parents;
        // The nodes that each node is the semidominator of.
        let mut buckets = vec![Vec::new(); count];

        for node in (0..count).rev() {
            for waiting in std::mem::take(&mut buckets[node]) {
                let lowest = forest.lowest(waiting, node);
                dominators[waiting] = if forest.semi[lowest] < node {
                    lowest
                } else {
                    node
                };
            }
            if node == 0 {
                break;
            }

            for from in body.predecessors(blocks[node]) {
                let position = self.nodes[from].number as usize;
                let is_reachable = blocks.get(position) == Some(&from);
                if is_reachable {
                    let lowest = forest.lowest(position, node);
                    forest.semi[node] = forest.semi[node].min(forest.semi[lowest]);
                }
            }
            buckets[forest.semi[node]].push(node);
        }

        // Where the semidominator is not the answer, the node shares that of the one found above.
        for node in 1..count {
            if dominators[node] != forest.semi[node] {
                dominators[node] = dominators[dominators[node]];
            }
        }
        dominators
    }

    /// A dominator comes earlier in `blocks`, so two sweeps give the subtrees their ranges.
    fn number_subtrees(&mut self, blocks: &[Block], dominators: &[usize]) {
        let count = blocks.len();
        let mut sizes = vec![1; count];
        for node in (1..count).rev() {
            sizes[dominators[node]] += sizes[node];
        }

        self.nodes[blocks[0]].size = sizes[0];
        let mut next_free = vec![1; count];
        for node in 1..count {
            let number = next_free[dominators[node]];
            next_free[dominators[node]] += sizes[node];
            next_free[node] = number + 1;
            self.nodes[blocks[node]] = Node {
                parent: Some(blocks[dominators[node]]),
                number,
                size: sizes[node],
            };
        }
    }

    /// Whether control can get to `block` from the entry of its region.
    pub fn is_reachable(&self, body: &Body, block: Block) -> bool {
        body.previous_block(block).is_none() || self.nodes[block].size > 0
    }

    /// The closest other block that every path to `block` goes through.
    pub fn immediate_dominator(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    /// The reachable blocks of `region`, each followed at once by all those that it dominates.
    pub fn pre_order(&self, body: &Body, region: Region) -> Vec<Block> {
        let mut blocks: Vec<Block> = body
            .blocks(region)
            .filter(|&block| self.is_reachable(body, block))
            .collect();
        blocks.sort_by_key(|&block| self.nodes[block].number);
        blocks
    }

    /// The positions in [`pre_order`](Self::pre_order) of `block` and of the blocks that it
    /// dominates. There are none for an unreachable block, or for the only one of its region.
    pub fn subtree(&self, block: Block) -> std::ops::Range<u32> {
        let Node { number, size, .. } = self.nodes[block];
        number..number + size
    }

    /// Whether every path to `block` goes through `dominator`, a block of the same region.
    #[inline]
    pub fn block_dominates(&self, dominator: Block, block: Block) -> bool {
        let outer = self.nodes[dominator];
        let inner = self.nodes[block];
        dominator == block
            || inner.size == 0
            || (outer.number..outer.number + outer.size).contains(&inner.number)
    }

    /// Whether `op` may use `value`.
    #[inline]
    pub fn is_available(&self, body: &Body, value: Value, op: Op) -> bool {
        match body.value(value).owner.unpack() {
            Owner::Op(definer, _) => self.has_finished(body, &body.ops[definer], op),
            Owner::Block(block, _) => self.reaches(body, block, op, |_| true),
            Owner::Nobody => false,
        }
    }

    /// Whether `first` has always finished when `second` starts. In a graph region, order does not
    /// matter.
    #[inline]
    pub fn precedes(&self, body: &Body, first: Op, second: Op) -> bool {
        self.has_finished(body, body.op(first), second)
    }

    #[inline]
    fn has_finished(&self, body: &Body, first: &OpData, second: Op) -> bool {
        let Some(block) = first.block else {
            return false;
        };
        let is_graph = || {
            let region = body.region_of(body.blocks.handle(block));
            region.is_some_and(|region| !body.is_ordered(region))
        };
        self.reaches(body, block, second, |sibling| {
            first.order < sibling.order || is_graph()
        })
    }

    /// Whether `block` dominates `op`; `in_block` decides where `op`, or an op around it, is in
    /// `block`.
    #[inline]
    fn reaches(
        &self,
        body: &Body,
        block: Slot<Block>,
        op: Op,
        in_block: impl FnOnce(&OpData) -> bool,
    ) -> bool {
        let handle = |block| body.blocks.handle(block);
        let home = body.blocks[block].region;
        let mut op = body.op(op);
        while let Some(around) = op.block {
            if around == block {
                return in_block(op) || !self.is_reachable(body, handle(block));
            }
            let region = body.blocks[around].region;
            if region == home {
                return self.block_dominates(handle(block), handle(around));
            }
            let Some(parent) = region.and_then(|region| body.regions[region].op) else {
                break;
            };
            op = &body.ops[parent];
        }
        false
    }
}

/// The part of the depth-first tree that has been processed, by depth-first number.
struct Forest {
    ancestor: Vec<usize>,
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The node of least semidominator on the tree path to `node`, among those numbered above
    /// `current`.
    fn lowest(&mut self, node: usize, current: usize) -> usize {
        let mut top = node;
        while top > current && self.ancestor[top] > current {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below];
            if self.semi[self.best[above]] < self.semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.best[node]
    }
}
