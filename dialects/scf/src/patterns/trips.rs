//! Loops that are known to run never, once or at least once.

use laminir::prelude::*;
use laminir_arith::{AddI, Overflow};

use super::{retained, yielded};
use crate::*;

patterns! {
    pub PATTERNS;
    /// A loop that never runs gives its initial values, and one that runs once is its body.
    short_for;
    /// A counter that takes one value is that value, and a nest that never runs goes.
    short_parallel;
    /// A counter that takes one value is that value, and a nest that never runs goes.
    short_forall;
}

/// How often a loop runs.
#[derive(Clone, Copy, PartialEq)]
enum Trips {
    Never,
    Once,
    AtLeastOnce,
    Unknown,
}

impl Trips {
    /// Of a counter with this lower bound, upper bound and step. The arithmetic is wider than their
    /// type.
    fn of([lower, upper, step]: [Fold; 3], unsigned: bool, body: &Body) -> Self {
        let exact = |bound| {
            let constant = match bound {
                Fold::Value(value) => body.constant(value)?.as_int()?,
                Fold::Constant(constant) => constant.as_int()?,
            };
            Some(if unsigned { Int::zext } else { Int::sext }(
                &constant,
                constant.width() + 2,
            ))
        };
        // What `upper` adds to `lower`, if it promises not to wrap.
        let addend = || {
            let Fold::Value(upper) = upper else {
                return None;
            };
            let sum = body.producer::<AddI>(upper)?;
            let is_exact = sum.overflow.contains(if unsigned {
                Overflow::Nuw
            } else {
                Overflow::Nsw
            });
            (is_exact && Fold::from(sum.lhs) == lower).then_some(Fold::from(sum.rhs))
        };
        let from_zero = || exact(lower)?.is_zero().then_some(upper);
        let span = (|| Some(exact(upper)?.sub(&exact(lower)?)))().or_else(|| exact(addend()?));
        match (span, exact(step)) {
            _ if lower == upper => Self::Never,
            (Some(span), _) if span.is_zero() || span.is_negative() => Self::Never,
            (_, Some(step)) if step.is_zero() || step.is_negative() => Self::Unknown,
            (Some(span), Some(step)) if span.cmp_signed(&step).is_le() => Self::Once,
            (Some(_), _) => Self::AtLeastOnce,
            // A step is positive.
            _ if from_zero().or_else(addend) == Some(step) => Self::Once,
            _ => Self::Unknown,
        }
    }
}

fn short_for(op: &View<For>, rw: &mut Rewriter) -> Option<()> {
    match Trips::of(
        [op.lower, op.upper, op.step].map(Fold::from),
        op.unsigned,
        rw,
    ) {
        Trips::Never => rw.replace(op, &op.inits),
        Trips::Once if rw.can_dissolve_scope(op.id) => {
            let arguments = [&[op.lower], &op.inits[..]].concat();
            let results =
                rw.splice_block(block(op.body, rw), InsertPoint::Before(op.id), &arguments);
            rw.replace(op, results)
        }
        Trips::Once | Trips::AtLeastOnce => {
            let mut changed = None;
            for (&result, last) in op.results.iter().zip(yielded(op.body, rw)) {
                if !rw.is_unused(result) && !rw.is_defined_inside(last, op.id) {
                    rw.replace_uses(result, last);
                    changed = Some(());
                }
            }
            changed
        }
        Trips::Unknown => None,
    }
}

/// For each counter of a nest, whether it may take several values. `None` if the nest never runs.
fn varying<T: Into<Fold> + Copy>(bounds: [&[T]; 3], body: &Body) -> Option<Vec<bool>> {
    let trips = (0..bounds[0].len())
        .map(|index| Trips::of(bounds.map(|list| list[index].into()), false, body));
    trips
        .map(|trips| (trips != Trips::Never).then_some(trips != Trips::Once))
        .collect()
}

/// Gives each counter that does not vary its only value. `None` if none of them was used.
fn fix_counters(block: Block, varies: &[bool], lower: &[Mixed], rw: &mut Rewriter) -> Option<()> {
    let mut changed = None;
    for index in (0..varies.len()).filter(|&index| !varies[index]) {
        let counter = rw.arguments(block)[index];
        if !rw.is_unused(counter) {
            let value = rw.index_value(lower[index]);
            rw.replace_uses(counter, value);
            changed = Some(());
        }
    }
    changed
}

fn short_parallel(op: &View<Parallel>, rw: &mut Rewriter) -> Option<()> {
    let Some(varies) = varying([&op.lower, &op.upper, &op.steps], rw) else {
        return rw.replace(op, &op.inits);
    };
    if !varies.contains(&true) {
        if !rw.can_dissolve_scope(op.id) {
            return None;
        }
        let results = op.inline_iteration(&op.lower, &op.inits, rw);
        return rw.replace(op, results);
    }
    require(varies.contains(&false))?;
    let block = block(op.body, rw);
    let lower = op.lower.iter().map(|&bound| Mixed::Dynamic(bound));
    fix_counters(block, &varies, &lower.collect::<Vec<_>>(), rw);
    rw.retain_arguments(block, |index| varies[index]);
    let [lower, upper, steps] =
        [&op.lower, &op.upper, &op.steps].map(|list| retained(list, &varies));
    rw.update(
        op,
        rw.copy_of(op)
            .with(Parallel::LOWER, &lower)
            .with(Parallel::UPPER, &upper)
            .with(Parallel::STEPS, &steps),
    )
}

fn short_forall(op: &View<Forall>, rw: &mut Rewriter) -> Option<()> {
    let bounds = op.bounds();
    let block = block(op.body, rw);
    let Some(varies) = varying(bounds.each_ref().map(Vec::as_slice), rw) else {
        return rw.replace(op, &op.outputs);
    };
    let fixed = fix_counters(block, &varies, &bounds[0], rw);
    // A counter that is spread over hardware stays, and so do writes to shared tensors.
    let is_mapped = op.mapping.is_some_and(|mapping| !mapping.is_empty());
    let is_nest = varies.contains(&true);
    let must_stay = || op.has_updates(rw) || !rw.can_dissolve_scope(op.id);
    if is_mapped
        || if is_nest {
            !varies.contains(&false)
        } else {
            must_stay()
        }
    {
        return fixed;
    }
    rw.retain_arguments(block, |index| varies.get(index) != Some(&false));
    if is_nest {
        return rw.update(
            op,
            Forall::rebounded(op, bounds.map(|list| retained(&list, &varies)), rw),
        );
    }
    rw.splice_block(block, InsertPoint::Before(op.id), &op.outputs);
    rw.replace(op, &op.outputs)
}
