//! Which write to a slot reaches each block of one region.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use laminir_core::{Block, Dominance, Op};

/// Where the content of a slot comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Uninitialized,
    Store(Op),
    /// A new argument of this block, which branches pass.
    Merge(Block),
    /// A new argument of this entry block, which the op around it passes.
    Entry(Block),
    /// A new result of this op, in whose regions the slot is written.
    Result(Op),
}

/// The content of a slot at the borders of the blocks of a region. `None` stands for what it holds
/// when the region is entered.
pub(super) struct Contents<'a> {
    dominance: &'a Dominance,
    joins: HashSet<Block>,
    /// The content at the end of the blocks that have these [numbers](Dominance::subtree) and later
    /// ones, up to the next entry.
    from_number: Vec<(u32, Option<Source>)>,
}

impl<'a> Contents<'a> {
    /// The slot exists from `home` on, contents meet in `joins`, and `written` is what some blocks
    /// leave in it.
    pub fn new(
        dominance: &'a Dominance,
        home: Block,
        mut joins: Vec<Block>,
        mut written: HashMap<Block, Source>,
    ) -> Self {
        joins.retain(|&join| join != home && dominance.block_dominates(home, join));
        for &join in &joins {
            written.entry(join).or_insert(Source::Merge(join));
        }
        let mut trees: Vec<(Range<u32>, Option<Source>)> = written
            .into_iter()
            .map(|(block, source)| (dominance.subtree(block), Some(source)))
            .collect();
        trees.sort_unstable_by_key(|tree| tree.0.start);
        trees.push((u32::MAX..u32::MAX, None));

        let mut from_number = Vec::new();
        let mut open = Vec::<(u32, Option<Source>)>::new();
        for (numbers, source) in trees {
            while let Some((end, _)) = open.pop_if(|tree| tree.0 <= numbers.start) {
                from_number.push((end, open.last().and_then(|tree| tree.1)));
            }
            from_number.push((numbers.start, source));
            open.push((numbers.end, source));
        }
        Self {
            dominance,
            joins: joins.into_iter().collect(),
            from_number,
        }
    }

    pub fn at_start(&self, block: Block) -> Option<Source> {
        if self.joins.contains(&block) {
            return Some(Source::Merge(block));
        }
        let above = self
            .dominance
            .subtree(self.dominance.immediate_dominator(block)?);
        let earlier = self
            .from_number
            .partition_point(|entry| entry.0 <= above.start);
        self.from_number[..earlier].last()?.1
    }
}
