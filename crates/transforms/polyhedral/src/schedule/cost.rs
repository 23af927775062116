//! The cycles that one point of a band is expected to take, on the [`Target`].

use crate::model::stored_value;
use laminir::Target;
use laminir::prelude::*;

use super::{KernelShape, Placement};
use crate::model::{Reference, Statement};

/// The size of a cache line.
const LINE: i64 = 64;
/// The widest vectors that a back end makes of a plain loop.
const PLAIN_VECTOR_BYTES: i64 = 32;
/// What bringing in one cache line costs.
const MISS: f64 = 4.0;

/// The work of some statements at one point.
pub(super) struct Work<'a> {
    /// No two are the same.
    references: Vec<(&'a Reference, &'a Placement)>,
    target: Target,
    /// Those of the widest element.
    pub bytes: i64,
    quick_ops: f64,
    slow_ops: f64,
    /// Whether each access is a load or a store at a known place.
    pub is_plain: bool,
    /// Whether each op has a form for vectors too.
    pub is_elementwise: bool,
}

/// How a loop ties its iterations together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chain {
    None,
    Tied,
}

impl<'a> Work<'a> {
    pub fn new(body: &Body, members: &[(&'a Statement, &'a Placement)]) -> Self {
        let mut work = Self {
            references: Vec::new(),
            target: Target::of(body.context()),
            bytes: 1,
            quick_ops: 0.0,
            slow_ops: 0.0,
            is_plain: true,
            is_elementwise: true,
        };
        for &(statement, placement) in members {
            work.is_plain &= statement.tests.is_empty();
            for reference in &statement.references {
                work.add_reference(reference, placement);
            }
            for &op in &statement.ops {
                let is_access = statement
                    .references
                    .iter()
                    .any(|reference| reference.op == op);
                work.add_op(body, op, is_access);
            }
        }
        work
    }

    /// Counts `reference`, unless an earlier one does the same to the same element.
    fn add_reference(&mut self, reference: &'a Reference, placement: &'a Placement) {
        let key = |access: &Reference, at: &Placement| {
            (access.array, access.is_write, at.subscripts(access))
        };
        let new = key(reference, placement);
        if !self
            .references
            .iter()
            .any(|&(other, at)| key(other, at) == new)
        {
            self.references.push((reference, placement));
        }
        self.is_plain &= reference.place.is_some();
    }

    fn add_op(&mut self, body: &Body, op: Op, is_access: bool) {
        let data: Vec<Value> = match stored_value(body, op) {
            Some(stored) => vec![stored],
            None if is_access => body.results(op).to_vec(),
            None => [body.results(op), body.operands(op)].concat(),
        };
        for ty in data.iter().map(|&value| body.type_of(value)) {
            let bytes = ty
                .element_bytes()
                .filter(|&bytes| ty.width().is_some() && bytes <= 8);
            // Vectors of other widths are laid out in memory differently from as many
            // elements.
            self.is_elementwise &=
                bytes.is_some_and(|bytes| !is_access || ty.width() == Some(8 * bytes as u32));
            self.bytes = self.bytes.max(bytes.unwrap_or(8));
        }
        if is_access {
            return;
        }

        let kind = body.kind(op);
        self.is_elementwise &= kind.has(Trait::Elementwise)
            && body.is_effect_free(op)
            && !kind.has(Trait::LibraryCall);
        let count = body.walk(op).count() as f64;
        if kind.has(Trait::Expensive) {
            self.slow_ops += count;
        } else {
            self.quick_ops += count;
        }
    }

    pub fn lanes(&self) -> i64 {
        (self.target.vector_bytes / self.bytes).min(16)
    }

    fn steps(&self, dimension: usize) -> impl Iterator<Item = (&Reference, Option<i64>)> {
        self.references
            .iter()
            .map(move |&(reference, placement)| (reference, placement.step(reference, dimension)))
    }

    /// Whether each access either stays or goes to the next element along `dimension`.
    pub fn is_contiguous(&self, dimension: usize) -> bool {
        self.steps(dimension)
            .all(|(_, step)| matches!(step, Some(0 | 1)))
    }

    /// Whether some access jumps along `inner`, and would not along `outer`.
    pub fn is_transposed(&self, outer: usize, inner: usize) -> bool {
        let is_near = |step: Option<i64>| step.is_some_and(|step| step.abs() * self.bytes < LINE);
        self.steps(outer)
            .zip(self.steps(inner))
            .any(|((_, across), (_, along))| {
                is_near(across) && across != Some(0) && !is_near(along)
            })
    }

    /// Whether an operand is used by each copy of `shape`, and so is worth packing.
    pub fn has_panel(&self, shape: &KernelShape) -> bool {
        self.references
            .iter()
            .any(|&(reference, placement)| is_panel(reference, placement, shape))
    }

    /// The shape that has these dimensions, and fills the registers.
    pub fn shape(&self, along: usize, jam: Option<usize>, vector: Option<usize>) -> KernelShape {
        let accumulators = self
            .steps(along)
            .filter(|(reference, step)| reference.is_write && *step == Some(0))
            .count() as i64;
        let is_small = self.quick_ops + self.slow_ops <= 12.0;
        let copies = if vector.is_none() && is_small && accumulators <= 1 {
            8
        } else {
            4
        };
        // A single row takes a cache line at a time.
        let columns_in_line = (LINE / self.target.vector_bytes).min(2);
        let columns = if jam.is_none() && is_small {
            columns_in_line
        } else {
            1
        };
        let mut shape = KernelShape {
            along,
            jam: jam.map(|dimension| (dimension, copies)),
            vector: vector.map(|dimension| (dimension, columns)),
            lanes: self.lanes(),
        };
        let is_loaded = |&(reference, placement): &(&Reference, &Placement)| {
            vector
                .is_none_or(|dimension| matches!(placement.step(reference, dimension), Some(0 | 1)))
                || is_panel(reference, placement, &shape)
        };
        if is_small && accumulators > 0 && self.references.iter().all(is_loaded) {
            // The other half of the registers is for operands.
            let registers = self.target.registers / 2;
            let vectors = if jam.is_some() {
                registers / copies
            } else {
                4 * columns_in_line
            };
            let columns = (vectors / accumulators).max(1);
            shape.vector = vector.map(|dimension| (dimension, 1 << columns.ilog2()));
        }
        shape
    }

    /// With `dimension` as the innermost loop, left to a later vectorizer.
    pub fn plain_cost(&self, dimension: usize, chain: Chain) -> f64 {
        let shape = KernelShape {
            along: dimension,
            jam: None,
            vector: None,
            lanes: 1,
        };
        let is_contiguous = self
            .steps(dimension)
            .all(|(_, step)| matches!(step, Some(-1..=1)));
        let is_vectorized =
            chain == Chain::None && is_contiguous && self.is_elementwise && !self.is_ambiguous();
        let lanes = if is_vectorized {
            self.lanes().min(PLAIN_VECTOR_BYTES / self.bytes) as f64
        } else {
            1.0
        };
        let (issue, misses) = self.iteration(&shape);
        (issue / lanes).max(self.latency(dimension, chain)) + misses
    }

    /// Whether a written array is also accessed at a distance that is not constant. A later
    /// vectorizer would have to compare the ranges that the two cover, which mostly overlap.
    fn is_ambiguous(&self) -> bool {
        let places = |&(access, at): &(&'a Reference, &'a Placement)| {
            access.place.iter().flatten().map(move |row| at.of(row))
        };
        let are_tangled = |a: &(&'a Reference, _), b: &(&'a Reference, _)| {
            a.0.is_write
                && a.0.array == b.0.array
                && places(a)
                    .zip(places(b))
                    .any(|(a, b)| (a - b).as_constant().is_none())
        };
        self.references
            .iter()
            .any(|a| self.references.iter().any(|b| are_tangled(a, b)))
    }

    pub fn kernel_cost(&self, shape: &KernelShape, chain: Chain) -> f64 {
        // With nothing to carry from row to row, memory is quicker read one row after the other.
        let crosses_rows = |(dimension, _): (usize, i64)| {
            self.is_contiguous(dimension) && self.is_transposed(dimension, shape.along)
        };
        if chain == Chain::None && shape.jam.is_none() && shape.vector.is_some_and(crosses_rows) {
            return f64::INFINITY;
        }
        let (issue, misses) = self.iteration(shape);
        let points = shape.jam.map_or(1, |unrolled| unrolled.1)
            * shape.vector.map_or(1, |unrolled| unrolled.1 * shape.lanes);
        (issue.max(self.latency(shape.along, chain)) + misses) / points as f64
    }

    fn latency(&self, along: usize, chain: Chain) -> f64 {
        let is_reduction = self
            .steps(along)
            .any(|(reference, step)| reference.is_write && step == Some(0))
            && self.quick_ops <= 6.0;
        match chain {
            Chain::None => 0.0,
            Chain::Tied if is_reduction => 4.0,
            Chain::Tied => 8.0 + 1.5 * self.quick_ops + 14.0 * self.slow_ops,
        }
    }

    /// The cycles that one iteration of a block takes to issue, and to wait for the caches.
    fn iteration(&self, shape: &KernelShape) -> (f64, f64) {
        let copies = shape.jam.map_or(1, |unrolled| unrolled.1) as f64;
        let columns = shape.vector.map_or(1, |unrolled| unrolled.1) as f64;
        let lanes = shape.lanes as f64;
        let mut memory = 0.0;
        let mut lines = 0.0;
        let share = |step: Option<i64>| {
            step.map_or(1.0, |step| {
                (step.abs() as f64 * self.bytes as f64 / LINE as f64).min(1.0)
            })
        };

        for &(reference, placement) in &self.references {
            let step = |unrolled: Option<(usize, i64)>| {
                unrolled.map_or(Some(0), |unrolled| placement.step(reference, unrolled.0))
            };
            let along = placement.step(reference, shape.along);
            let across = step(shape.jam);
            let within = step(shape.vector);
            let rows = if across == Some(0) { 1.0 } else { copies };
            let is_packed = is_panel(reference, placement, shape);
            let (ops, touched) = match within {
                _ if along == Some(0) => continue,
                Some(0) => (0.5, 1.0),
                _ if is_packed => (columns, 0.0),
                Some(1) => (columns, columns * share(Some(shape.lanes))),
                _ => (columns * lanes * 0.75, columns * lanes * share(within)),
            };
            memory += rows * ops * if reference.is_write { 2.0 } else { 1.0 };

            // Neighbours in one array mostly share their lines.
            let sharers = self
                .references
                .iter()
                .filter(|other| {
                    other.0.array == reference.array && other.1.step(other.0, shape.along) == along
                })
                .count();
            lines += (rows * share(across)).max(1.0) * touched * share(along) / sharers as f64;
        }

        let slow = if shape.vector.is_some() { 10.0 } else { 5.0 };
        let arithmetic = copies * columns * (self.quick_ops * 0.5 + self.slow_ops * slow);
        (f64::max(memory, arithmetic), lines * MISS)
    }
}

/// Whether all the copies of a block read the same vectors, which change with each iteration.
pub(crate) fn is_panel(reference: &Reference, placement: &Placement, shape: &KernelShape) -> bool {
    let stays = |dimension| placement.step(reference, dimension) == Some(0);
    let (Some((jam, _)), Some((vector, _))) = (shape.jam, shape.vector) else {
        return false;
    };
    !reference.is_write && stays(jam) && !stays(vector) && !stays(shape.along)
}
