//! The cycles that a nest is expected to take in blocks of some shape.
//!
//! A core is taken to issue two loads or stores and two operations in each cycle, on whole vectors.

use foldhash::HashMap;
use laminir::Target;
use laminir::prelude::*;

use crate::nest::{Access, LoopSet, Nest, Node, NodeId};

/// The cycles before the sum of one iteration can take part in the next, with a margin.
const LATENCY: f64 = 5.0;
/// The cycles that it takes to start and end the reduction loops of a block.
const BLOCK_OVERHEAD: f64 = 12.0;
/// What a vector of a packed operand costs, in loads. Most come from the second cache.
const PANEL_COST: f64 = 2.5;
/// What a load of a stencil costs, since most of them cross a cache line.
const UNALIGNED_COST: f64 = 3.0;
/// How far apart, and among how many loads, neighbours are looked for.
const NEIGHBOUR_DISTANCE: i64 = 2;
const MAX_NEIGHBOURS: usize = 128;
/// What moving one lane on its own costs, in loads.
const LANE_COST: f64 = 1.5;
/// What coming to a new cache line for a few bytes costs, in loads.
const MISS_COST: f64 = 2.0;

/// The points that one copy of the code handles at once.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Shape {
    /// The loop that is unrolled into `rows` copies. It is a parallel one.
    pub row_loop: Option<usize>,
    pub rows: i64,
    /// The loop that is unrolled into `columns` vectors of `lanes`.
    pub column_loop: Option<usize>,
    pub columns: i64,
    pub lanes: i64,
}

/// The sizes of the blocks that cover a loop of `size`, which is `None` if it is not known: each as
/// its copies, the lanes of one, and how often it runs at a known size. The first is the largest.
pub(crate) fn tiers(size: Option<i64>, copies: i64, lanes: i64) -> Vec<(i64, i64, i64)> {
    let mut all = match size {
        Some(size) => {
            let rest = size % (copies * lanes);
            let whole = (copies, lanes, size / (copies * lanes));
            vec![whole, (rest / lanes, lanes, 1), (1, rest % lanes, 1)]
        }
        None if lanes == 1 => vec![(copies, 1, 1), (copies.min(2), 1, 1), (1, 1, 1)],
        None => vec![
            (copies, lanes, 1),
            (1, lanes, 1),
            (1, lanes.min(4), 1),
            (1, 1, 1),
        ],
    };
    all.retain(|&(copies, lanes, count)| copies * lanes * count > 0);
    all.dedup();
    all
}

/// A nest, with what every estimate needs to know of it.
pub(crate) struct Estimator<'a> {
    pub nest: &'a Nest,
    pub target: &'a Target,
    pub dependences: Vec<LoopSet>,
    pub reductions: LoopSet,
    /// The products that are part of a fused sum.
    fused: Vec<NodeId>,
    /// For a load and a loop, after how many iterations it reads what another load has.
    repeats: HashMap<(NodeId, usize), i64>,
}

#[derive(Default)]
struct Issue {
    memory: f64,
    arithmetic: f64,
}

impl Issue {
    /// The lesser of the two still takes its slots.
    fn cycles(&self) -> f64 {
        self.memory.max(self.arithmetic) / 2.0 + self.memory.min(self.arithmetic) / 16.0
    }
}

pub(crate) fn has(loops: LoopSet, position: Option<usize>) -> bool {
    position.is_some_and(|position| loops >> position & 1 == 1)
}

fn repeats(nest: &Nest) -> HashMap<(NodeId, usize), i64> {
    let load = |(id, (node, _)): (NodeId, &(Node, Type))| match node {
        Node::Load(access) if access.offset.is_none() => Some((access.clone(), id)),
        _ => None,
    };
    let loads = nest.nodes.iter().enumerate().filter_map(load);
    let loads: HashMap<Access, NodeId> = loads.take(MAX_NEIGHBOURS).collect();

    let mut repeats = HashMap::default();
    for (access, &id) in &loads {
        for position in nest.loops_where(false) {
            let is_read = |&distance: &i64| {
                let mut later = access.clone();
                for subscript in &mut later.subscripts {
                    *subscript = &*subscript + &(&subscript.step(position) * &distance.into());
                }
                loads.get(&later).is_some_and(|&other| other != id)
            };
            let nearest = (1..=NEIGHBOUR_DISTANCE).find(is_read);
            repeats.extend(nearest.map(|distance| ((id, position), distance)));
        }
    }
    repeats
}

impl<'a> Estimator<'a> {
    pub fn new(nest: &'a Nest, target: &'a Target) -> Self {
        let mut fused = Vec::new();
        for (id, (node, _)) in nest.nodes.iter().enumerate() {
            if let Some([.., addend]) = nest.as_fused(id).filter(|_| target.has_fma) {
                fused.extend(node.operands().iter().find(|&&it| it != addend));
            }
        }
        Self {
            nest,
            target,
            dependences: nest.dependences(),
            reductions: nest.loop_set(true),
            fused,
            repeats: repeats(nest),
        }
    }

    /// Whether the rows of a block would share loads, as those of a stencil do.
    pub fn has_neighbours(&self) -> bool {
        !self.repeats.is_empty()
    }

    /// The lanes of a vector along a loop, which are 1 unless all that changes along it has vectors.
    pub fn lanes(&self, position: usize) -> i64 {
        let mut widest = 2;
        for ((node, ty), &loops) in self.nest.nodes.iter().zip(&self.dependences) {
            if !has(loops, Some(position)) {
                continue;
            }
            let has_vectors = match node {
                Node::Compute(kind, ..) => kind.has(Trait::Elementwise),
                _ => true,
            };
            match ty.width().filter(|&width| has_vectors && width <= 64) {
                Some(width) => widest = widest.max(width.next_power_of_two() / 8),
                None => return 1,
            }
        }
        let stored = self.nest.stores.iter().map(|it| self.nest.nodes[it.1].1);
        match stored
            .map(Type::width)
            .try_fold(widest, |most, it| Some(most.max(it? / 8)))
        {
            Some(widest @ ..=8) => {
                (self.target.vector_bytes / i64::from(widest.next_power_of_two())).min(16)
            }
            _ => 1,
        }
    }

    /// Whether the elements of `access` along a loop can be moved as one vector.
    pub fn is_one_vector(&self, access: &Access, position: usize) -> bool {
        // A vector of other widths is laid out differently from as many elements.
        let width = self.nest.buffers[access.buffer].element.width();
        matches!(width, Some(8 | 16 | 32 | 64))
            && access.is_consecutive(position)
            && !access
                .offset
                .is_some_and(|it| has(self.dependences[it], Some(position)))
    }

    /// Whether the accumulators and the operands that they share fit the registers.
    pub fn fits_registers(&self, shape: &Shape) -> bool {
        let mut shared = [0, 0];
        for ((node, _), &loops) in self.nest.nodes.iter().zip(&self.dependences) {
            if matches!(node, Node::Load(_)) && loops & self.reductions != 0 {
                match [shape.row_loop, shape.column_loop].map(|it| has(loops, it)) {
                    [true, false] => shared[0] += shape.rows,
                    [false, true] => shared[1] += shape.columns,
                    _ => {}
                }
            }
        }
        let held = match shared {
            [0, columns] if shape.rows > 1 => columns,
            [rows, columns] => rows.min(columns),
        };
        let accumulators = shape.rows * shape.columns * self.nest.accumulators.len() as i64;
        let passing = if self.fused.is_empty() { 2 } else { 1 };
        accumulators + held + passing <= self.target.registers
    }

    /// The cycles of the whole nest, if the loads `packed` read consecutive elements.
    pub fn cycles(&self, shape: &Shape, packed: &[NodeId]) -> f64 {
        let cover = |position: Option<usize>, copies, lanes| {
            let size = position.map_or(1.0, |it| self.nest.loops[it].size.estimate());
            tiers(Some(size as i64), copies, lanes)
        };
        let unrolled = [shape.row_loop, shape.column_loop].into_iter().flatten();
        let unrolled = unrolled.fold(0, |all, position| all | 1 << position);
        let steps = self.nest.volume(self.reductions & !unrolled);
        let is_across_lanes = has(self.reductions, shape.column_loop);

        let mut total = 0.0;
        for (rows, _, row_blocks) in cover(shape.row_loop, shape.rows, 1) {
            let mut of_row = 0.0;
            for (columns, lanes, column_blocks) in
                cover(shape.column_loop, shape.columns, shape.lanes)
            {
                let block = Shape {
                    rows,
                    columns,
                    lanes,
                    ..*shape
                };
                let mut cycles = steps * self.step(&block, packed);
                if !is_across_lanes {
                    cycles += self.ends(&block);
                }
                of_row += cycles * column_blocks as f64;
            }
            if is_across_lanes {
                let shuffles = shape.columns + 2 * i64::from(shape.lanes.ilog2());
                of_row += self.ends(&Shape { rows, ..*shape }) + (rows * shuffles) as f64;
            }
            total += of_row * row_blocks as f64;
        }
        total * self.nest.volume(self.nest.loop_set(false) & !unrolled)
    }

    /// One iteration of the reduction loops.
    fn step(&self, shape: &Shape, packed: &[NodeId]) -> f64 {
        if self.reductions == 0 {
            return 0.0;
        }
        let issue = self.issue(shape, packed, true);
        let chain = LATENCY * self.nest.accumulators.len() as f64;
        issue.cycles().max(chain) + 0.25
    }

    /// What a block does before and after its reduction loops.
    fn ends(&self, shape: &Shape) -> f64 {
        let mut issue = self.issue(shape, &[], false);
        for (access, _) in &self.nest.stores {
            issue.memory += 2.0 * self.access(access, shape);
        }
        issue.cycles()
            + if self.reductions == 0 {
                0.5
            } else {
                BLOCK_OVERHEAD
            }
    }

    fn issue(&self, shape: &Shape, packed: &[NodeId], is_in_reduction: bool) -> Issue {
        let mut issue = Issue::default();
        for (id, (node, _)) in self.nest.nodes.iter().enumerate() {
            let loops = self.dependences[id];
            if (loops & self.reductions != 0) != is_in_reduction || loops == 0 {
                continue;
            }
            let copies = self.copies(loops, shape);
            let lanes = if has(loops, shape.column_loop) {
                shape.lanes
            } else {
                1
            };
            match node {
                Node::Load(_) if packed.contains(&id) => issue.memory += PANEL_COST * copies,
                Node::Load(access) => {
                    let repeat = shape.row_loop.and_then(|it| self.repeats.get(&(id, it)));
                    let rows = repeat.map_or(shape.rows, |&after| after.min(shape.rows));
                    let splits = if self.has_neighbours() {
                        UNALIGNED_COST
                    } else {
                        1.0
                    };
                    issue.memory += splits * self.access(access, &Shape { rows, ..*shape });
                }
                Node::Compute(..) if self.fused.contains(&id) => {}
                Node::Compute(kind, ..) if kind.has(Trait::LibraryCall) => {
                    issue.arithmetic += 30.0 * copies * lanes as f64;
                }
                Node::Compute(kind, ..) if kind.has(Trait::Expensive) => {
                    issue.arithmetic += 8.0 * copies
                }
                Node::Compute(..) | Node::Index(_) => issue.arithmetic += copies,
                _ => {}
            }
        }
        issue
    }

    fn copies(&self, loops: LoopSet, shape: &Shape) -> f64 {
        let along = |position, count: i64| if has(loops, position) { count } else { 1 };
        (along(shape.row_loop, shape.rows) * along(shape.column_loop, shape.columns)) as f64
    }

    /// All the copies of an access in a block, in loads.
    fn access(&self, access: &Access, shape: &Shape) -> f64 {
        let loops = access.loops(&self.dependences);
        let copies = self.copies(loops, shape);
        let Some(along) = shape.column_loop.filter(|&it| has(loops, Some(it))) else {
            return copies;
        };
        if self.is_one_vector(access, along) {
            return copies;
        }
        let last_reduction = self.reductions.checked_ilog2().map(|it| it as usize);
        let misses = if access.is_consecutive(along)
            || last_reduction.is_some_and(|it| access.is_consecutive(it))
        {
            0.0
        } else if shape.row_loop.is_some_and(|it| access.is_consecutive(it)) {
            MISS_COST / shape.rows as f64
        } else {
            MISS_COST
        };
        let moving = if shape.lanes > 1 { LANE_COST } else { 1.0 };
        copies * shape.lanes as f64 * (moving + misses)
    }
}
