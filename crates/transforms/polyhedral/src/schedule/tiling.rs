//! Orders and tiles the loops of one band, for the registers and the caches.

use std::ops::Range;

use laminir::Target;
use laminir::prelude::*;

use super::check::lanes_are_free;
use super::cost::{Chain, Work};
use super::graph::{Graph, among, components};
use super::sizes::{Length, length};
use super::{Kernel, KernelShape, Node, Placement, Threshold};
use crate::model::{Description, Edge};

/// A choice must be this much better than a simpler one.
const MARGIN: f64 = 0.8;
/// The iterations of a kernel, and the rows of blocks, that one packed panel serves.
const PANEL_DEPTH: i64 = 128;
const PANEL_ROWS: i64 = 256;
/// The fewest iterations of a kernel that pay for going through its results column by column.
const LEAST_PANEL_DEPTH: i64 = 8;
/// The steps, and the rows, of the tile of a kernel that one thread takes from a wavefront.
const KERNEL_WAVE: [i64; 2] = [8, 128];
/// The rows that a kernel streams through at once.
const STREAMS: i64 = 8;

pub(super) struct Band<'a> {
    pub body: &'a Body,
    pub model: &'a Description,
    pub graph: Graph<'a>,
    /// In the order that they have at one point.
    pub members: Vec<(usize, Placement)>,
    pub dimensions: Range<usize>,
    pub edges: &'a [Edge],
}

/// The loops of `band`, what they gain, and from which sizes on.
pub(super) fn plan(band: &Band) -> (Node, Vec<String>, Vec<Threshold>) {
    let main_groups = band.main_groups();
    let order = band
        .members
        .iter()
        .map(|member| member.0)
        .collect::<Vec<_>>();
    let works: Vec<Work> = main_groups.iter().map(|main| band.work(main)).collect();
    let main_edges: Vec<Edge> = main_groups
        .iter()
        .flat_map(|main| among(band.edges, main))
        .collect();
    let chains: Vec<Chain> = band
        .dimensions
        .clone()
        .map(|dimension| band.chain(&main_edges, &order, dimension))
        .collect();
    let chain = |dimension: usize| chains[dimension - band.dimensions.start];

    // The innermost loop is the cheapest, and that of the source wins a near tie.
    let plain_cost = |dimension| {
        works
            .iter()
            .map(|work| work.plain_cost(dimension, chain(dimension)))
            .sum::<f64>()
    };
    let source = band.innermost_of_source(main_groups[0][0]);
    let weighted =
        |&dimension: &usize| plain_cost(dimension) * if dimension == source { MARGIN } else { 1.0 };
    let inner = band
        .dimensions
        .clone()
        .min_by(|a, b| weighted(a).total_cmp(&weighted(b)))
        .unwrap_or(source);
    let name = |dimension| band.name(main_groups[0][0], dimension);

    let loops: Vec<usize> = band
        .dimensions
        .clone()
        .filter(|&candidate| candidate != inner)
        .chain([inner])
        .collect();
    let mut tiles = band.tiles(&works[0], &main_groups[0], &loops);
    // Where the plain loop streams through vectors, only the caches are left to gain from, or a
    // panel.
    let is_stencil =
        tiles.len() == loops.len() && chain(inner) == Chain::None && works[0].is_contiguous(inner);

    // The kernels that beat the plain loops, the cheapest first.
    let mut kernels = Vec::new();
    for shape in band.shapes(&works) {
        if is_stencil && (!works[0].has_panel(&shape) || band.is_skewed()) {
            continue;
        }
        let cost: f64 = works
            .iter()
            .map(|work| work.kernel_cost(&shape, chain(shape.along)))
            .sum();
        if cost < plain_cost(inner) * MARGIN {
            let weighted = cost / MARGIN.powf(shape.dimensions().len() as f64 / 2.0);
            kernels.push((weighted, shape));
        }
    }
    kernels.sort_by(|a, b| a.0.total_cmp(&b.0));

    let legal_kernel = |&(_, shape): &(f64, KernelShape)| {
        let packed = works
            .iter()
            .any(|work| work.has_panel(&shape))
            .then_some(PANEL_DEPTH);
        let kernel = Kernel {
            shape,
            order: order.clone(),
            main_groups: main_groups.clone(),
            packed,
        };
        let others = band
            .dimensions
            .clone()
            .filter(|candidate| !shape.dimensions().contains(candidate));
        let edges = band.graph.at_point(&main_edges, others);
        lanes_are_free(band.graph, &kernel, &edges).then_some(kernel)
    };

    let mut gains = Vec::from_iter(band.is_skewed().then(|| "skewed".to_owned()));
    if let Some(kernel) = kernels.iter().find_map(legal_kernel) {
        gains.extend(gains_of_kernel(&kernel, name));
        let thresholds = band.thresholds(&kernel);
        let is_swept = band.dimensions.len() > 2 && kernel.shape.along + 1 == band.dimensions.end;
        let mut node = band.around_kernel(kernel);
        if is_swept && band.has_wavefront() {
            gains.push("in wavefronts".into());
            node = band.in_wavefronts(KERNEL_WAVE, node);
        }
        return (node, gains, thresholds);
    }

    let mut thresholds = Vec::new();
    if tiles.len() == loops.len() && band.is_skewed() {
        match band.outgrows_cache(&works[0], main_groups[0][0]) {
            Length::TooShort => tiles.clear(),
            length => {
                thresholds.extend(length.threshold());
                if inner == source && inner + 1 == band.dimensions.end && band.has_wavefront() {
                    gains.push("tiled through time, in wavefronts".into());
                    return (band.time_tiled(works[0].bytes), gains, thresholds);
                }
            }
        }
    }

    if inner == source && tiles.is_empty() {
        gains.clear();
    }
    if inner != source {
        gains.push(format!("interchanged to put {} innermost", name(inner)));
    }
    if !tiles.is_empty() {
        let sizes: Vec<String> = tiles.iter().map(|(_, size)| size.to_string()).collect();
        gains.push(format!("tiled by {}", sizes.join(" x ")));
    }
    let mut node = band.points(&order, &loops, band.edges);
    for (dimension, size) in tiles.into_iter().rev() {
        node = Node::around(dimension, size, node);
    }
    (node, gains, thresholds)
}

/// What `kernel` does, in words. `name` gives the name of a dimension.
fn gains_of_kernel(kernel: &Kernel, name: impl Fn(usize) -> String) -> Vec<String> {
    let mut gains = Vec::new();
    if let Some((dimension, columns)) = kernel.shape.vector {
        let lanes = kernel.shape.lanes;
        gains.push(format!(
            "vectorized along {} by {columns} x {lanes}",
            name(dimension)
        ));
    }
    if let Some((dimension, copies)) = kernel.shape.jam {
        gains.push(format!(
            "unrolled and jammed along {} by {copies}",
            name(dimension)
        ));
    }
    if kernel.packed.is_some() {
        gains.push("tiled, with operands packed".into());
    }
    gains
}

impl Band<'_> {
    pub fn placement(&self, statement: usize) -> &Placement {
        &self
            .members
            .iter()
            .find(|member| member.0 == statement)
            .expect("it is in the band")
            .1
    }

    fn work(&self, statements: &[usize]) -> Work<'_> {
        Work::new(
            self.body,
            &statements
                .iter()
                .map(|&member| (&self.model.statements[member], self.placement(member)))
                .collect::<Vec<_>>(),
        )
    }

    fn name(&self, statement: usize, dimension: usize) -> String {
        self.model.display(
            &self.model.statements[statement],
            &self.graph.rows[statement][dimension],
        )
    }

    pub fn is_skewed(&self) -> bool {
        self.members.iter().any(|member| {
            self.graph.rows[member.0]
                .iter()
                .any(|row| row.terms().nth(1).is_some())
        })
    }

    /// The dimension that follows the innermost loop that `statement` had.
    fn innermost_of_source(&self, statement: usize) -> usize {
        let counter = self.model.parameters.len() + self.dimensions.end - 1;
        self.dimensions
            .clone()
            .rfind(|&dimension| self.graph.rows[statement][dimension].coefficient(counter) != 0)
            .unwrap_or(self.dimensions.end - 1)
    }

    /// The statements that have all the dimensions, grouped with those that they share points with.
    fn main_groups(&self) -> Vec<Vec<usize>> {
        let variables = self.model.parameters.len() + self.dimensions.end;
        let mut main_groups = Vec::<Vec<usize>>::new();
        for (member, placement) in self
            .members
            .iter()
            .filter(|member| self.model.statements[member.0].loops.len() == self.dimensions.end)
        {
            let meets = |&other: &usize| {
                placement
                    .domain(variables)
                    .intersection(&self.placement(other).domain(variables))
                    .is_empty(self.graph.budget)
                    != Ok(true)
            };
            match main_groups.iter_mut().find(|main| main.iter().any(meets)) {
                Some(main) => main.push(*member),
                None => main_groups.push(vec![*member]),
            }
        }
        main_groups
    }

    /// Whether, as the innermost loop, `dimension` has a cycle of dependences.
    fn chain(&self, edges: &[Edge], order: &[usize], dimension: usize) -> Chain {
        let rest = self.graph.at_point(
            edges,
            self.dimensions
                .clone()
                .filter(|&candidate| candidate != dimension),
        );
        let is_tied = rest.iter().any(|edge| edge.source == edge.target)
            || components(order, &rest, |_| 0).len() < order.len();
        if is_tied { Chain::Tied } else { Chain::None }
    }

    /// Of two that cost the same, the one with the later dimensions comes first.
    fn shapes(&self, works: &[Work]) -> Vec<KernelShape> {
        let choices = |is_open: bool| {
            [None].into_iter().chain(
                self.dimensions
                    .clone()
                    .rev()
                    .filter(move |_| is_open)
                    .map(Some),
            )
        };
        let is_plain =
            works.iter().all(|work| work.is_plain) && !self.edges.iter().any(|edge| edge.is_opaque);
        let mut shapes = Vec::new();
        let is_elementwise = is_plain
            && works
                .iter()
                .all(|work| work.is_elementwise && work.lanes() == works[0].lanes());
        for along in self.dimensions.clone().rev() {
            for (vector, jam) in choices(is_elementwise)
                .flat_map(|vector| choices(is_plain).map(move |jam| (vector, jam)))
            {
                shapes.extend(
                    (vector != jam && ![vector, jam].contains(&Some(along)))
                        .then(|| works[0].shape(along, jam, vector)),
                );
            }
        }
        let fills = |dimension: usize, size: i64| {
            self.extent(dimension).is_none_or(|extent| extent >= size)
        };
        shapes.retain(|shape| {
            shape
                .jam
                .is_none_or(|unrolled| fills(unrolled.0, unrolled.1))
                && shape
                    .vector
                    .is_none_or(|unrolled| fills(unrolled.0, shape.lanes))
        });
        shapes
    }

    /// How many values `dimension` has, if constants say so.
    fn extent(&self, dimension: usize) -> Option<i64> {
        let variable = self.model.parameters.len() + dimension;
        let of = |(_, placement): &(usize, Placement)| {
            let room = |sign| {
                placement
                    .constraints
                    .iter()
                    .filter(|row| row.terms().eq([(variable, sign)]))
                    .map(|row| row.constant())
                    .min()
            };
            room(1)?.checked_add(room(-1)?)?.checked_add(1)
        };
        self.members
            .iter()
            .map(of)
            .try_fold(0, |most, length| Some(length?.max(most)))
    }

    /// A kernel that packs needs a whole block of rows, and some depth.
    fn thresholds(&self, kernel: &Kernel) -> Vec<Threshold> {
        let (Some(_), Some(jam)) = (kernel.packed, kernel.shape.jam) else {
            return Vec::new();
        };
        let parameters = self.model.parameters.len();
        let constraints = &self.placement(kernel.main_groups[0][0]).constraints;
        let threshold = |(dimension, trips)| {
            length(constraints, parameters, parameters + dimension, trips).threshold()
        };
        [jam, (kernel.shape.along, LEAST_PANEL_DEPTH)]
            .into_iter()
            .filter_map(threshold)
            .collect()
    }

    /// Whether the arrays that a stencil sweeps in each step are too large for the cache that its
    /// tiles would fit, if they are about as long in each dimension. Only then do those pay.
    fn outgrows_cache(&self, work: &Work, statement: usize) -> Length {
        let rank = self.dimensions.len() - 1;
        let target = Target::of(self.body.context());
        let cache_bytes = if rank == 1 {
            target.l1_bytes
        } else {
            target.l2_bytes
        };
        let elements = cache_bytes / work.bytes / 2;
        let side = (elements as f64).powf(1.0 / rank as f64) as i64;
        let parameters = self.model.parameters.len();
        let domain: Vec<_> = self.model.statements[statement]
            .domain
            .half_spaces()
            .collect();
        length(
            &domain,
            parameters,
            parameters + self.dimensions.start + 1,
            side,
        )
    }

    fn around_kernel(&self, kernel: Kernel) -> Node {
        let KernelShape {
            along, jam, vector, ..
        } = kernel.shape;
        let is_streaming = vector.is_some_and(|unrolled| {
            self.work(&kernel.main_groups[0])
                .is_transposed(unrolled.0, along)
        });
        let mut tiles: Vec<(usize, i64)> = self
            .dimensions
            .clone()
            .filter(|candidate| !kernel.shape.dimensions().contains(candidate))
            .map(|candidate| (candidate, 1))
            .collect();
        match (kernel.packed, jam) {
            (Some(depth), Some((jam, _))) => tiles.extend([(jam, PANEL_ROWS), (along, depth)]),
            (_, Some(block)) if !is_streaming => tiles.push(block),
            _ if is_streaming => tiles.extend(jam.into_iter().chain([(along, STREAMS)])),
            _ => tiles.extend(
                vector.map(|(dimension, columns)| (dimension, columns * kernel.shape.lanes)),
            ),
        }
        tiles
            .into_iter()
            .rfold(Node::Kernel(kernel), |body, (dimension, size)| {
                Node::around(dimension, size, body)
            })
    }

    /// The sizes of the tiles of plain `loops`, if any pay.
    fn tiles(&self, work: &Work, main: &[usize], loops: &[usize]) -> Vec<(usize, i64)> {
        let inner = loops[loops.len() - 1];
        let outer = &loops[..loops.len() - 1];
        // Whether an outer loop of the source comes back to all of a large array.
        let revisits = |&statement: &usize| {
            let member = &self.model.statements[statement];
            let stays =
                |steps: &[Option<i64>]| steps.iter().filter(|&&step| step == Some(0)).count();
            let mut steps = member
                .references
                .iter()
                .map(|reference| &reference.steps[self.dimensions.clone()]);
            let is_large = |steps: &&[Option<i64>]| stays(steps) == 1 && steps[0] == Some(0);
            if outer.len() == 1 {
                steps.all(|step| is_large(&step))
            } else {
                steps.any(|step| is_large(&step))
            }
        };
        let sizes: &[i64] = match outer.len() {
            0 => &[],
            count if main.iter().all(revisits) && work.is_contiguous(inner) => match count {
                1 => &[64, 1024],
                2 => &[16, 8, 1024],
                _ => &[8, 4, 8, 1024],
            },
            _ => {
                let across = outer
                    .iter()
                    .rfind(|&&candidate| work.is_transposed(candidate, inner));
                return across.map_or(Vec::new(), |&candidate| vec![(candidate, 32), (inner, 32)]);
            }
        };
        loops[loops.len() - sizes.len()..]
            .iter()
            .copied()
            .zip(sizes.iter().copied())
            .collect()
    }

    /// Plain loops, in which statements that do not have the same points are distributed where they
    /// can be.
    pub fn points(&self, statements: &[usize], loops: &[usize], edges: &[Edge]) -> Node {
        let Some((&dimension, inner)) = loops.split_first() else {
            return Node::sequence(
                statements
                    .iter()
                    .map(|&member| Node::Statement(member))
                    .collect(),
            );
        };
        let groups = components(statements, edges, |_| 0);
        let are_alike = |a: &Vec<usize>, b: &Vec<usize>| {
            self.placement(a[0]).constraints == self.placement(b[0]).constraints
        };
        let child = |groups: &[Vec<usize>]| {
            let members_here: Vec<usize> = statements
                .iter()
                .copied()
                .filter(|member| groups.iter().any(|group| group.contains(member)))
                .collect();
            Node::around(
                dimension,
                1,
                self.points(
                    &members_here,
                    inner,
                    &self
                        .graph
                        .within(&among(edges, &members_here), dimension, 1),
                ),
            )
        };
        Node::sequence(groups.chunk_by(are_alike).map(child).collect())
    }
}
