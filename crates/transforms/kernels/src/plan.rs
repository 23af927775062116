//! Chooses the shape of a block, the operands to pack, and the order of the loops around it.

use laminir::Target;

use crate::cost::{Estimator, Shape, has};
use crate::nest::{Access, Nest, Node, NodeId};

const MAX_ROWS: i64 = 8;
const MAX_COLUMNS: i64 = 8;
/// The most nodes of all the copies in a block.
const MAX_BLOCK_NODES: i64 = 800;
/// What each further copy must gain, for the code that it adds.
const COPY_PENALTY: f64 = 0.002;
/// The cycles that it takes to pack one element at run time.
const PACKING_CYCLES: f64 = 1.5;
/// The blocks of rows that go through all the panels together.
const BLOCKS_IN_TILE: i64 = 48;

/// How a [`Nest`] is to run.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Plan {
    pub(crate) shape: Shape,
    /// The loops around a block, the outermost first.
    pub(crate) levels: Vec<Level>,
    /// The loads that are to read a copy, in the order that the blocks read it.
    pub(crate) packed: Vec<NodeId>,
    pub(crate) has_threads: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Level {
    Plain(usize),
    /// Tiles of this many rows.
    RowTiles(i64),
    Rows,
    Columns,
}

impl Plan {
    /// The plan that is expected to be fastest. [Merge the loops](Nest::merge_loops) first, and
    /// [pack](Self::pack) afterwards.
    pub fn choose(nest: &Nest, target: &Target) -> Self {
        let estimator = Estimator::new(nest, target);
        let mut best = (f64::INFINITY, SINGLE_POINT, Vec::new());
        for shape in shapes(&estimator) {
            let (packed, packing_cycles) = choose_packed(&estimator, &shape);
            let cycles = estimator.cycles(&shape, &packed) + packing_cycles;
            let weighted = cycles * (1.0 + COPY_PENALTY * (shape.rows * shape.columns) as f64);
            if weighted < best.0 {
                best = (weighted, shape, packed);
            }
        }
        let (_, shape, packed) = best;
        Self {
            levels: levels(&estimator, &shape),
            shape,
            packed,
            has_threads: true,
        }
    }

    /// The same, with parallel loops only if `has_threads`.
    #[must_use]
    pub fn with_threads(self, has_threads: bool) -> Self {
        Self {
            has_threads,
            ..self
        }
    }

    /// Whether it may have parallel loops.
    pub fn has_threads(&self) -> bool {
        self.has_threads
    }

    /// The lanes of its vectors.
    pub fn lanes(&self) -> i64 {
        self.shape.lanes
    }

    /// The columns of a whole block, counting each lane.
    pub fn width(&self) -> i64 {
        self.shape.columns * self.shape.lanes
    }

    /// The loop that is unrolled into the rows of a block.
    pub fn row_loop(&self) -> Option<usize> {
        self.shape.row_loop
    }

    /// The loop of the columns, if an operand is yet to be packed along it.
    pub fn packed_columns(&self) -> Option<usize> {
        self.shape.column_loop.filter(|_| !self.packed.is_empty())
    }
}

impl std::fmt::Display for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Shape {
            rows,
            columns,
            lanes,
            ..
        } = self.shape;
        write!(f, "blocks of {rows} x {columns} vectors of {lanes}")
    }
}

const SINGLE_POINT: Shape = Shape {
    row_loop: None,
    rows: 1,
    column_loop: None,
    columns: 1,
    lanes: 1,
};

/// Of two that cost the same, the one with the later loops comes first.
fn shapes(estimator: &Estimator) -> Vec<Shape> {
    let nest = estimator.nest;
    let mut parallel = nest.loops_where(false);
    parallel.reverse();
    let last_reduction = nest
        .loops_where(true)
        .pop()
        .filter(|_| nest.combiner().is_some());
    let panels = nest.stores.iter().find_map(|store| store.0.panels.as_ref());
    let size = |position: usize| nest.loops[position].size.estimate() as i64;

    let mut shapes = Vec::new();
    for column_loop in parallel.iter().copied().chain(last_reduction) {
        let row_loops = parallel.iter().filter(|&&it| it != column_loop);
        let mut rows = vec![(None, 1)];
        for &row_loop in row_loops {
            rows.extend((2..=MAX_ROWS.min(size(row_loop))).map(|count| (Some(row_loop), count)));
        }
        for lanes in [estimator.lanes(column_loop), 1] {
            let most_columns = MAX_COLUMNS.min(size(column_loop) / lanes).max(1);
            for columns in 1..=most_columns {
                shapes.extend(rows.iter().map(|&(row_loop, rows)| Shape {
                    row_loop,
                    rows,
                    column_loop: Some(column_loop),
                    columns,
                    lanes,
                }));
            }
        }
    }

    shapes.retain(|shape| {
        let copies = shape.rows * shape.columns;
        let is_small = copies == 1 || copies * nest.nodes.len() as i64 <= MAX_BLOCK_NODES;
        let stays_in_panel = panels.is_none_or(|it| {
            shape.column_loop == Some(it.along) && it.width % (shape.columns * shape.lanes) == 0
        });
        // Without a reduction, only the shared loads of a few copies are to be gained.
        let is_useful = match estimator.reductions {
            0 if estimator.has_neighbours() => shape.columns == 1 && 4 % shape.rows == 0,
            0 => shape.columns <= 2,
            _ => true,
        };
        is_small && stays_in_panel && is_useful && (copies == 1 || estimator.fits_registers(shape))
    });
    shapes
}

/// The loads in the reduction loops that change along the columns.
fn column_operands<'a>(estimator: &Estimator<'a>, shape: &Shape) -> Vec<(NodeId, &'a Access)> {
    let mut all = Vec::new();
    for (id, (node, _)) in estimator.nest.nodes.iter().enumerate() {
        let loops = estimator.dependences[id];
        if let Node::Load(access) = node
            && loops & estimator.reductions != 0
            && has(loops & !estimator.reductions, shape.column_loop)
        {
            all.push((id, access));
        }
    }
    all
}

/// The bytes that the load `node` reads for all the columns.
fn bytes_of_panels(estimator: &Estimator, shape: &Shape, node: NodeId) -> f64 {
    let columns = shape.column_loop.map_or(0, |position| 1 << position);
    let loops = estimator.dependences[node] & (estimator.reductions | columns);
    let element_bytes = estimator.nest.nodes[node].1.element_bytes().unwrap_or(8);
    estimator.nest.volume(loops) * element_bytes as f64
}

/// The loads that gain from being packed, and the cycles that packing them takes.
fn choose_packed(estimator: &Estimator, shape: &Shape) -> (Vec<NodeId>, f64) {
    let nest = estimator.nest;
    let mut packed = Vec::new();
    let mut cycles = 0.0;
    for (id, access) in column_operands(estimator, shape) {
        let buffer = &nest.buffers[access.buffer];
        let loops = estimator.dependences[id];
        let elements = nest.volume(loops);
        // The copy of a sliding window would be many times the size.
        let is_compact = buffer
            .length
            .as_ref()
            .is_some_and(|it| elements <= it.estimate());
        let is_whole_bytes = matches!(buffer.element.width(), Some(8 | 16 | 32 | 64));
        if !is_compact || !is_whole_bytes || access.offset.is_some() || shape.lanes == 1 {
            continue;
        }

        let uses = nest.volume(nest.loop_set(false) & !loops);
        let is_strided = !shape
            .column_loop
            .is_some_and(|it| access.is_consecutive(it));
        let leaves_cache = bytes_of_panels(estimator, shape, id) > estimator.target.l1_bytes as f64;
        if nest.is_known_ahead(id) {
            packed.push(id);
        } else if is_strided && uses >= 4.0 {
            packed.push(id);
            cycles += elements * PACKING_CYCLES;
        } else if leaves_cache && uses >= 24.0 {
            packed.push(id);
            cycles += elements * PACKING_CYCLES / shape.lanes as f64;
        }
    }
    (packed, cycles)
}

/// Rows go outside columns, unless what they all read does not stay in the second cache. Then each
/// panel of that serves many rows before the next is read.
fn levels(estimator: &Estimator, shape: &Shape) -> Vec<Level> {
    let nest = estimator.nest;
    let mut others = nest.loops_where(false);
    let has_columns = others.iter().any(|&it| shape.column_loop == Some(it));
    others.retain(|&it| ![shape.row_loop, shape.column_loop].contains(&Some(it)));
    let rows = shape.row_loop.map(|_| Level::Rows);

    let is_large_and_shared = |&(id, _): &(NodeId, &Access)| {
        bytes_of_panels(estimator, shape, id) > estimator.target.l2_bytes as f64 / 2.0
            && !has(estimator.dependences[id], shape.row_loop)
    };
    let large = column_operands(estimator, shape)
        .into_iter()
        .find(is_large_and_shared);
    let (Some((operand, _)), Some(row_loop)) = (large, shape.row_loop) else {
        let plain = others.into_iter().map(Level::Plain);
        return plain
            .chain(rows)
            .chain(has_columns.then_some(Level::Columns))
            .collect();
    };

    let changes_operand = |&position: &usize| has(estimator.dependences[operand], Some(position));
    let (batches, sharing): (Vec<usize>, Vec<usize>) =
        others.into_iter().partition(changes_operand);
    let tile = BLOCKS_IN_TILE * shape.rows;
    let row_count = nest.loops[row_loop].size.as_constant();
    let mut levels: Vec<Level> = batches.into_iter().map(Level::Plain).collect();
    if row_count.is_none_or(|count| count > 2 * tile) {
        levels.push(Level::RowTiles(tile));
    }
    levels.push(Level::Columns);
    levels.extend(sharing.into_iter().map(Level::Plain));
    levels.push(Level::Rows);
    levels
}
