//! Code that estimates the work of a parallel loop just before it runs.
//!
//! Each loop counts as its middle iteration times its trip count, which is right for triangles and
//! tiles too.

use std::collections::HashMap;

use laminir::prelude::*;
use laminir_arith::*;
use laminir_scf::{For, Parallel, While};

use super::callees::{Callees, callee, work_of};

/// The ops that pay for handing a chunk to another thread: some microseconds' worth.
pub(super) const WORK_PER_CHUNK: f64 = 30_000.0;
/// For a loop whose bounds depend on what the parallel loop computes.
const UNKNOWN_TRIPS: f64 = 100.0;
/// How many ops lie at most between a bound and what it is computed from.
const MAX_DEPTH: usize = 32;

/// The ops that the whole loop runs, and those of one iteration, as `f64`.
pub(super) fn estimate(
    op: &View<Parallel>,
    callees: &Callees,
    rw: &mut Rewriter,
) -> (Value, Value) {
    let mut estimator = Estimator {
        outer: op.id,
        callees,
        samples: HashMap::new(),
    };
    let trips = estimator.trips(op.id, rw);
    let each = estimator.regions(op.id, rw);
    let total = rw.value(MulF::new(trips, each));
    // A sample may be poison, if the program would never have computed it.
    [total, each]
        .map(|value| rw.value(laminir_llvm::Freeze::new(value)))
        .into()
}

struct Estimator<'a> {
    outer: Op,
    callees: &'a Callees,
    /// What values inside the loop are in the middle iteration, where that can be computed before
    /// it.
    samples: HashMap<Value, Option<Value>>,
}

impl Estimator<'_> {
    /// The work of running each block of `op` once.
    fn regions(&mut self, op: Op, rw: &mut Rewriter) -> Value {
        let blocks = rw.regions(op).iter().flat_map(|&region| rw.blocks(region));
        let mut fixed = 0.0;
        let mut terms = Vec::new();
        for inner in blocks.flat_map(|block| rw.ops(block)).collect::<Vec<_>>() {
            fixed += callee(inner, rw).map_or(work_of(inner, rw) as f64, |name| {
                self.callees
                    .size(name)
                    .map_or(WORK_PER_CHUNK, |size| size as f64)
            });
            if !rw.regions(inner).is_empty() {
                let trips = self.trips(inner, rw);
                let each = self.regions(inner, rw);
                terms.push(rw.value(MulF::new(trips, each)));
            }
        }
        let fixed = real(rw, fixed);
        terms
            .into_iter()
            .fold(fixed, |sum, term| rw.value(AddF::new(sum, term)))
    }

    /// How often `op` runs its regions. Its counters get their samples.
    fn trips(&mut self, op: Op, rw: &mut Rewriter) -> Value {
        let levels = if let Some(op) = rw.cast::<Parallel>(op) {
            (0..op.steps.len())
                .map(|level| [op.lower[level], op.upper[level], op.steps[level]])
                .collect()
        } else {
            Vec::from_iter(rw.cast::<For>(op).map(|op| [op.lower, op.upper, op.step]))
        };
        let mut product = real(
            rw,
            if rw.is::<While>(op) {
                UNKNOWN_TRIPS
            } else {
                1.0
            },
        );
        for (level, bounds) in levels.into_iter().enumerate() {
            let counter =
                rw.arguments(rw.entry(rw.regions(op)[0]).expect("a loop has a block"))[level];
            let trips = match bounds.map(|bound| self.sample(bound, MAX_DEPTH, rw)) {
                [Some(lower), Some(upper), Some(step)] => {
                    // As an unsigned number, the span fits even where the bounds are at opposite
                    // ends.
                    let one = rw.integer(rw.type_of(lower), 1);
                    let end = match rw.cast::<For>(op).is_some_and(|op| op.unsigned) {
                        true => rw.value(MaxUI::new(upper, lower)),
                        false => rw.value(MaxSI::new(upper, lower)),
                    };
                    let span = rw.value(SubI::new(end, lower));
                    let divisor = rw.value(MaxUI::new(step, one));
                    let half = rw.value(ShRUI::new(span, one));
                    self.samples
                        .insert(counter, Some(rw.value(AddI::new(lower, half))));
                    let [span, divisor] = [span, divisor].map(|value| to_real(value, rw));
                    let ratio = rw.value(DivF::new(span, divisor));
                    rw.value(laminir_math::Ceil::new(ratio))
                }
                _ => real(rw, UNKNOWN_TRIPS),
            };
            product = rw.value(MulF::new(product, trips));
        }
        product
    }

    fn sample(&mut self, value: Value, depth: usize, rw: &mut Rewriter) -> Option<Value> {
        if !rw.is_defined_inside(value, self.outer) {
            return Some(value);
        }
        if let Some(&known) = self.samples.get(&value) {
            return known;
        }
        self.samples.insert(value, None);
        let is_safe =
            |&op: &Op| rw.regions(op).is_empty() && rw.is_effect_free(op) && rw.is_speculatable(op);
        let op = rw.defining_op(value).filter(is_safe)?;
        let mut mapping = Mapping::default();
        for operand in rw.operands(op).to_vec() {
            mapping.insert(operand, self.sample(operand, depth.checked_sub(1)?, rw)?);
        }
        rw.clone_op(None, op, &mut mapping);
        self.samples.insert(value, Some(mapping.get(value)));
        Some(mapping.get(value))
    }
}

fn to_real(mut integer: Value, rw: &mut Rewriter) -> Value {
    if rw.type_of(integer) == Type::INDEX {
        integer = rw.value(IndexCast::new(integer, Type::I64));
    }
    rw.value(UIToFP::new(integer, Type::F64))
}

pub(super) fn real(rw: &mut Rewriter, number: f64) -> Value {
    rw.literal(Attribute::float(Type::F64, number.into()))
}
