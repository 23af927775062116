//! Positions for the ops of a body, such that what may run after an op has a later one.
//!
//! Loops break that rule. So a read in a loop of a tensor from outside also counts as one at the end
//! of that loop: see [`Order::repeated_until`].

use laminir::prelude::*;
use laminir::{Point, Table};

use crate::flow::{blocks_in_order, edges_of};

/// A place in the order. Those of ops and blocks start after [`Order::START`].
pub type Position = u32;

/// How an op runs its regions.
#[derive(Clone, Copy, PartialEq, Default)]
enum Runs {
    /// Each at most once, in order.
    #[default]
    Once,
    /// At most one of them, once.
    OneOf,
    /// Any number of times, one after another.
    Repeatedly,
    /// Any number of times, and perhaps at once.
    InParallel,
}

/// A step of the sweep over a body.
#[derive(Clone, Copy)]
pub enum Event {
    Enter(Block),
    Op(Op),
    /// All the regions of the op are behind.
    Leave(Op),
}

#[derive(Default)]
pub struct Order {
    pub events: Vec<(Position, Event)>,
    starts: Table<Op, Position>,
    ends: Table<Op, Position>,
    runs: Table<Op, Runs>,
    block_starts: Table<Block, Position>,
    region_ends: Table<Region, Position>,
    /// For a block in a cycle of branches, the end of the last block of that.
    cycle_ends: Table<Block, Option<Position>>,
    last: Position,
}

impl Order {
    pub const START: Position = 1;

    pub fn new(body: &Body) -> Self {
        let mut order = Self {
            last: Self::START,
            ..Self::default()
        };
        for &region in body.regions(body.root()) {
            order.add_region(region, body);
        }
        order
    }

    fn add(&mut self, event: Event) -> Position {
        self.last += 1;
        self.events.push((self.last, event));
        self.last
    }

    fn add_region(&mut self, region: Region, body: &Body) {
        let blocks = blocks_in_order(region, body);
        let mut ends = Vec::new();
        for &block in &blocks {
            self.block_starts[block] = self.add(Event::Enter(block));
            for op in body.ops(block) {
                self.add_op(op, body);
            }
            self.last += 1;
            ends.push(self.last);
        }
        self.region_ends[region] = self.last;

        // From the last block back: the start and the end of the cycles that overlap here.
        let mut cycle: Option<(Position, Position)> = None;
        for (&block, end) in blocks.iter().zip(ends).rev() {
            let start = self.block_starts[block];
            cycle = cycle.filter(|&(first, _)| first <= start);
            let targets = body
                .block_successors(block)
                .iter()
                .map(|&next| self.block_starts[next]);
            if let Some(head) = targets.min().filter(|&head| head <= start) {
                cycle = Some(cycle.map_or((head, end), |(first, last)| (first.min(head), last)));
            }
            self.cycle_ends[block] = cycle.map(|(_, last)| last);
        }
    }

    fn add_op(&mut self, op: Op, body: &Body) {
        self.starts[op] = self.add(Event::Op(op));
        self.ends[op] = self.starts[op];
        if body.regions(op).is_empty() {
            return;
        }
        for &region in body.regions(op) {
            self.add_region(region, body);
        }
        self.ends[op] = self.add(Event::Leave(op));
        self.runs[op] = match edges_of(op, body) {
            _ if body.ask::<dyn LoopLike, _>(op, |it| it.is_parallel()) == Some(true) => {
                Runs::InParallel
            }
            Some(edges)
                if edges
                    .iter()
                    .any(|edge| self.is_backward(edge.from, edge.to)) =>
            {
                Runs::Repeatedly
            }
            Some(_) if body.is_conditional(op) => Runs::OneOf,
            Some(_) => Runs::Once,
            // The regions of a terminator are part of the end of an iteration.
            None if body.kind(op).has(Trait::Terminator) => Runs::Once,
            None => Runs::InParallel,
        };
    }

    /// The position of `op`, which is 0 for one that was built later.
    pub fn of(&self, op: Op) -> Position {
        self.starts[op]
    }

    /// Whether an edge closes a loop.
    pub fn is_backward(&self, from: Op, to: Point) -> bool {
        matches!(to, Point::Entry(block) if self.block_starts[block] <= self.starts[from])
    }

    /// Where the loop starts and ends that has `block` as its head.
    pub fn loop_span(&self, block: Block, body: &Body) -> (Position, Position) {
        match body
            .block_owner(block)
            .filter(|_| body.previous_block(block).is_none())
        {
            Some(op) => (self.starts[op], self.ends[op]),
            None => (
                self.block_starts[block],
                self.cycle_ends[block].expect("a branch leads back to it"),
            ),
        }
    }

    /// Where `value` is defined.
    pub fn definition(&self, value: Value, body: &Body) -> Position {
        match body.definition(value) {
            Definition::Result(op, _) => self.ends[op],
            Definition::Argument(block, _) => self.block_starts[block],
        }
    }

    /// The end of the outermost loop that may run `user` again with the same `value`.
    pub fn repeated_until(&self, value: Value, user: Op, body: &Body) -> Option<Position> {
        let home = body.defining_block(value)?;
        let mut until = None;
        for op in body.ancestors(user) {
            if op != user && matches!(self.runs[op], Runs::Repeatedly | Runs::InParallel) {
                until = Some(self.ends[op]);
            }
            let Some(block) = body.block_of(op).filter(|&block| block != home) else {
                break;
            };
            until = self.cycle_ends[block].or(until);
            if body.region_of(block) == body.region_of(home) {
                break;
            }
        }
        until
    }

    /// If `later` is in another branch of a conditional around `op`: the end of that conditional.
    pub fn end_of_alternatives(&self, op: Op, later: Position, body: &Body) -> Option<Position> {
        body.ancestors(op).find_map(|inner| {
            let region = body.parent_region(inner)?;
            let owner = body.owner_of(region)?;
            let is_there = self.region_ends[region] < later && later < self.ends[owner];
            (self.runs[owner] == Runs::OneOf && is_there).then_some(self.ends[owner])
        })
    }

    /// The innermost op around `op` that may run it several times at once.
    pub fn parallel_around(&self, op: Op, body: &Body) -> Option<Op> {
        body.ancestors(op)
            .skip(1)
            .find(|&outer| self.runs[outer] == Runs::InParallel)
    }

    /// A position in the innermost loop around `op`, before all that is new in each iteration.
    pub fn loop_start(&self, op: Op, body: &Body) -> Option<Position> {
        body.ancestors(op).find_map(|inner| {
            let block = body.block_of(inner)?;
            let owner = body.block_owner(block)?;
            let in_cycle = self.cycle_ends[block].map(|_| self.block_starts[block]);
            in_cycle.or((self.runs[owner] == Runs::Repeatedly).then_some(self.starts[owner]))
        })
    }
}
