//! Perfect nests whose bounds do not depend on each other, such as products and convolutions. They
//! are planned and generated as those of tensors are, by [`laminir_kernels`].

mod read;

use std::ops::Range;

use laminir::Target;
use laminir::prelude::*;
use laminir_kernels::Plan;
use laminir_presburger::Linear;

pub(crate) use self::read::Bound;
use super::graph::Graph;
use super::sizes::{Length, length};
use super::{Node, Placement, Threshold};
use crate::Atom;
use crate::model::{Description, Edge, Statement};

/// The iterations of a reduction that one packed tile serves.
const TILE_DEPTH: i64 = 256;
/// The fewest terms of a sum, and the fewest rows, that pay for blocks and for packing.
const LEAST_DEPTH: i64 = 8;
const LEAST_ROWS: i64 = 4;

#[derive(Clone)]
pub(crate) struct Rectangle {
    /// In the order that they have at one point.
    pub statements: Vec<usize>,
    /// Each is the counter of that level, but for a skew by the dimensions before them all.
    pub dimensions: Range<usize>,
    /// Those that keep their order. No dependence crosses any other.
    pub reductions: Vec<usize>,
    /// The loops around the nest, each as a dimension and a size. Of the reductions, only the first
    /// can have one.
    pub tiles: Vec<(usize, i64)>,
    pub bound: Bound,
    pub plan: Plan,
}

/// What a buffer of a nest stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    Memref(Value),
    Temporary(usize),
}

/// What a parameter of a nest stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Input {
    /// The first value of the counter that a dimension follows.
    Start(usize),
    /// How many it has.
    Size(usize),
    Atom(Atom),
    Value(Value),
}

/// What constants say of a loop.
#[derive(Clone, Copy)]
struct Extent {
    start: Option<i64>,
    size: Option<i64>,
    is_reduction: bool,
}

impl Rectangle {
    /// The loops of `group` from `level` on, if they are a rectangle whose points share operands.
    /// Also returns from which sizes on that pays.
    pub(super) fn of(
        body: &Body,
        model: &Description,
        graph: Graph,
        group: &[usize],
        level: usize,
        edges: &[Edge],
    ) -> Option<(Self, Vec<Threshold>)> {
        let members: Vec<&Statement> = group.iter().map(|&it| &model.statements[it]).collect();
        let first = members[0];
        let is_alike = |it: &&Statement| {
            (&it.loops, &it.domain) == (&first.loops, &first.domain) && it.tests.is_empty()
        };
        require(members.iter().all(is_alike) && !edges.iter().any(|edge| edge.is_opaque))?;

        let dimensions = level..first.loops.len();
        let (parallel, reductions): (Vec<usize>, Vec<usize>) = dimensions
            .clone()
            .partition(|&dimension| graph.is_parallel(edges, dimension));
        require(parallel.len() >= 2 && shares_operands(model, &members, &parallel, &reductions))?;

        let parameters = model.parameters.len();
        let rows: Vec<Linear> = first.domain.half_spaces().collect();
        require(are_independent(&rows, parameters + level))?;
        let extent = |it| Extent::of(&rows, parameters + it, reductions.contains(&it));
        let mut extents: Vec<Extent> = dimensions.clone().map(extent).collect();

        let target = Target::of(body.context());
        let planned = |extents: &[Extent]| {
            let bound = read::read(body, model, &members, level, extents)?;
            Some((Plan::choose(&bound.nest, &target), bound))
        };
        let (mut plan, mut bound) = planned(&extents)?;
        require(plan.lanes() > 1)?;

        let mut least = Vec::new();
        if let [only] = reductions[..] {
            least.push((only, LEAST_DEPTH));
        }
        let mut tiles = Vec::new();
        if let (Some(columns), [.., last]) = (plan.packed_columns(), &reductions[..]) {
            least.extend(plan.row_loop().map(|rows| (level + rows, LEAST_ROWS)));
            let element_bytes = target.vector_bytes / plan.lanes();
            let most_columns = target.l2_bytes / 2 / TILE_DEPTH / element_bytes;
            let width = (most_columns / plan.width()).max(1) * plan.width();
            tiles.push((level + columns, width));
            tiles.extend((reductions.len() == 1).then_some((*last, TILE_DEPTH)));
            tiles.retain(|&(it, size)| extents[it - level].size.is_none_or(|all| all > 2 * size));
            for &(dimension, _) in &tiles {
                extents[dimension - level].start = None;
                extents[dimension - level].size = None;
            }
            (plan, bound) = planned(&extents)?;
        }

        let mut thresholds = Vec::new();
        for (dimension, trips) in least {
            match length(&rows, parameters, parameters + dimension, trips) {
                Length::TooShort => return None,
                length => thresholds.extend(length.threshold()),
            }
        }
        let rectangle = Self {
            statements: group.to_vec(),
            dimensions,
            reductions,
            tiles,
            bound,
            // Threads that are started in a deep loop have too little to do.
            plan: plan.with_threads(level <= 1),
        };
        Some((rectangle, thresholds))
    }

    /// What one step of a stencil does in a tile: the loops of `statement` from `level` on.
    pub(super) fn of_sweep(
        body: &Body,
        model: &Description,
        graph: Graph,
        (statement, placement): (usize, &Placement),
        level: usize,
        edges: &[Edge],
    ) -> Option<Self> {
        let member = &model.statements[statement];
        let dimensions = level..graph.rows[statement].len();
        require(member.loops.len() == dimensions.end && member.tests.is_empty())?;
        require(edges.is_empty())?;

        let first = model.parameters.len() + level;
        let follows_counter = |dimension: usize| {
            let inner = placement.counters[dimension]
                .terms()
                .filter(|it| it.0 >= first);
            inner.eq([(model.parameters.len() + dimension, 1)])
        };
        let is_fixed = |counter: &Linear| counter.terms().all(|it| it.0 < first);
        require(dimensions.clone().all(follows_counter))?;
        require(placement.counters[..level].iter().all(is_fixed))?;
        require(are_independent(&placement.constraints, first))?;

        let unknown = Extent {
            start: None,
            size: None,
            is_reduction: false,
        };
        let bound = read::read(
            body,
            model,
            &[member],
            level,
            &vec![unknown; dimensions.len()],
        )?;
        let plan = Plan::choose(&bound.nest, &Target::of(body.context()));
        require(plan.lanes() > 1)?;
        Some(Self {
            statements: vec![statement],
            dimensions,
            reductions: Vec::new(),
            tiles: Vec::new(),
            bound,
            plan: plan.with_threads(false),
        })
    }

    /// Plain loops that need what it does of the dependences: the parallel ones, and then the others.
    pub fn plain(&self) -> Node {
        let statements = self.statements.iter().map(|&it| Node::Statement(it));
        let mut node = Node::sequence(statements.collect());
        for &dimension in self.reductions.iter().rev() {
            node = Node::around(dimension, 1, node);
        }
        for dimension in self.dimensions.clone().rev() {
            if !self.reductions.contains(&dimension) {
                node = Node::parallel(dimension, node);
            }
        }
        node
    }
}

/// Whether each of `rows` bounds at most one of the variables from `first` on, with the factor 1.
fn are_independent(rows: &[Linear], first: usize) -> bool {
    rows.iter().all(|row| {
        let terms = row.terms().filter(|it| it.0 >= first);
        terms.map(|it| it.1.abs()).sum::<i64>() <= 1
    })
}

/// Whether each result has several terms, and an operand of those serves several results. A block
/// then keeps both in registers.
fn shares_operands(
    model: &Description,
    members: &[&Statement],
    parallel: &[usize],
    reductions: &[usize],
) -> bool {
    let references = || members.iter().flat_map(|it| &it.references);
    let writes: Vec<usize> = references()
        .filter(|it| it.is_write)
        .map(|it| it.array)
        .collect();
    let is_unrolled_sum = writes.len() > 1 && writes.iter().all(|&it| it == writes[0]);
    let is_shared = |place: &Vec<Linear>| {
        let moves = |dimension: &usize| {
            let variable = model.parameters.len() + dimension;
            place.iter().any(|row| row.coefficient(variable) != 0)
        };
        !parallel.iter().all(moves) && (is_unrolled_sum || reductions.iter().any(moves))
    };
    references()
        .filter_map(|it| it.place.as_ref())
        .any(is_shared)
}

impl Extent {
    fn of(rows: &[Linear], variable: usize, is_reduction: bool) -> Self {
        let constant_bound = |sign: i64| {
            let mut bounds = rows
                .iter()
                .filter(|it| it.coefficient(variable).signum() == sign);
            let only = bounds
                .next()
                .filter(|it| it.terms().eq([(variable, sign)]))?;
            bounds.next().is_none().then(|| -sign * only.constant())
        };
        let start = constant_bound(1);
        let last = constant_bound(-1);
        Self {
            start,
            size: start
                .zip(last)
                .map(|(start, last)| (last - start + 1).max(0)),
            is_reduction,
        }
    }
}
