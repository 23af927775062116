//! Where paths from some blocks meet other paths.
//!
//! The dominance frontiers of all blocks together can be quadratic in size, so they are not stored.
//! The edges are sorted by the dominator tree instead. Those that leave the subtree of a block are
//! then a range, in which a tree of minima finds one edge to each block of the frontier without
//! looking at the others.

use std::ops::Range;

use foldhash::HashMap;
use laminir_core::{Block, Body, Dominance, Region};

/// The dominance frontiers of the blocks of a body.
pub struct Frontiers(HashMap<Region, Edges>);

struct Edges {
    /// The [number](Dominance::subtree) of the source of each edge, in order, and its target.
    all: Vec<(u32, Block)>,
    /// A binary tree of minima, with a leaf for each edge. An edge shows its target to be in the
    /// frontier of each dominator of its source whose number is at least that.
    least: Vec<u32>,
}

impl Frontiers {
    /// Analyzes `body`, in near-linear time.
    pub fn new(body: &Body, dominance: &Dominance) -> Self {
        Self(
            body.branching_regions()
                .map(|region| (region, Edges::new(body, dominance, region)))
                .collect(),
        )
    }

    /// The frontiers of `blocks`, which are reachable and of one region, the frontiers of those,
    /// and so on. These are the blocks where a variable that `blocks` assign may need an argument.
    /// The time that it takes is about that of listing them.
    pub fn iterated(&mut self, body: &Body, dominance: &Dominance, blocks: &[Block]) -> Vec<Block> {
        let region = blocks.first().and_then(|&block| body.region_of(block));
        let Some(edges) = region.and_then(|region| self.0.get_mut(&region)) else {
            return Vec::new();
        };
        let mut pending = blocks.to_vec();
        let mut taken = Vec::new();
        let mut found = Vec::new();
        let mut is_found = foldhash::HashSet::default();
        while let Some(block) = pending.pop() {
            let numbers = dominance.subtree(block);
            let position = |number| edges.all.partition_point(|edge| edge.0 < number);
            let leaving = position(numbers.start)..position(numbers.end);
            while let Some(edge) = edges.find(1, 0..edges.least.len() / 2, &leaving, numbers.start)
            {
                taken.push((edge, edges.set(edge, u32::MAX)));
                let target = edges.all[edge].1;
                if is_found.insert(target) {
                    found.push(target);
                    pending.push(target);
                }
            }
        }
        for (edge, key) in taken {
            edges.set(edge, key);
        }
        found
    }
}

impl Edges {
    fn new(body: &Body, dominance: &Dominance, region: Region) -> Self {
        let mut all = Vec::new();
        let mut keys = Vec::new();
        let mut latest = HashMap::default();
        for block in dominance.pre_order(body, region) {
            let number = dominance.subtree(block).start;
            for &target in body.block_successors(block) {
                // A block that dominates the target is too high, and one that holds an earlier edge
                // has that.
                let dominator = dominance
                    .immediate_dominator(target)
                    .map(|above| dominance.subtree(above).start);
                keys.push(
                    dominator
                        .max(latest.insert(target, number))
                        .map_or(0, |above| above + 1),
                );
                all.push((number, target));
            }
        }
        let mut edges = Self {
            least: vec![u32::MAX; 2 * all.len().next_power_of_two()],
            all,
        };
        for (edge, key) in keys.into_iter().enumerate() {
            edges.set(edge, key);
        }
        edges
    }

    /// Returns the key that `edge` had.
    fn set(&mut self, edge: usize, key: u32) -> u32 {
        let mut node = self.least.len() / 2 + edge;
        let old = std::mem::replace(&mut self.least[node], key);
        while node > 1 {
            node /= 2;
            self.least[node] = self.least[2 * node].min(self.least[2 * node + 1]);
        }
        old
    }

    /// One of the `wanted` edges with a key of at most `most`, among the `leaves` of `node`.
    fn find(
        &self,
        node: usize,
        leaves: Range<usize>,
        wanted: &Range<usize>,
        most: u32,
    ) -> Option<usize> {
        if self.least[node] > most || leaves.end <= wanted.start || wanted.end <= leaves.start {
            return None;
        } else if leaves.len() == 1 {
            return Some(leaves.start);
        }
        let middle = leaves.start.midpoint(leaves.end);
        (self.find(2 * node, leaves.start..middle, wanted, most))
            .or_else(|| self.find(2 * node + 1, middle..leaves.end, wanted, most))
    }
}
