//! Another order for the loops of a band, and skewing, which makes more orders legal.

use laminir::Constraint;
use laminir::prelude::*;
use laminir_affine as affine;

use super::context::{Surroundings, negative};
use super::edit::{replace_with, tidy};
use super::legality::{keep_all, may_reverse};
use super::loops::{Loop, Range, coefficient, outermost_of_band, substituted};
use super::room::Source;
use super::simplify::prune_bounds;
use super::{Attempt, TOO_LARGE, refuse_unless};
use crate::headroom::Headroom;
use crate::synthesis::Synthesis;
use crate::{CallFacts, LoopAnalysis, Nest, Recurrences};

/// The most inequalities that the bounds of a band may be found from.
const MAX_ROWS: usize = 64;

/// Makes `band[order[k]]` the `k`th of the perfectly nested loops `band`, and returns the new
/// outermost loop.
///
/// The source never reaches the bounds inside an empty loop, so they may be anything. Where such a
/// bound comes to the outside, the new loops go into an `affine.if` that tests whether the loops
/// which it has passed run at all.
pub fn interchange(
    rw: &mut Rewriter,
    facts: &CallFacts,
    band: &[Op],
    order: &[usize],
) -> Attempt<Op> {
    reorder(rw, facts, band, order, true)
}

/// As [`interchange`]. Unless it `tests_entry`, the new loops stay in the block of the old.
pub(super) fn reorder(
    rw: &mut Rewriter,
    facts: &CallFacts,
    band: &[Op],
    order: &[usize],
    tests_entry: bool,
) -> Attempt<Op> {
    let loops = Loop::all_of(rw, band)?;
    refuse_unless(
        order.len() == band.len() && (0..band.len()).all(|at| order.contains(&at)),
        "the order is not a permutation of the loops",
    )?;
    if order.is_sorted() {
        return Ok(band[0]);
    }
    check_order(
        &LoopAnalysis::new(rw, facts).nest(&band[..1])?,
        &loops,
        order,
    )?;

    let mut table = Synthesis::table(band[0]);
    let counters: Vec<_> = loops
        .iter()
        .map(|level| table.dimension(level.counter))
        .collect();
    let old_ranges: Vec<_> = loops.iter().map(|level| table.range(level)).collect();
    let is_rectangular = is_rectangular(&loops);
    let ranges = if is_rectangular {
        old_ranges.clone()
    } else {
        rescanned(&old_ranges, &counters, order)?
    };
    let tests = if tests_entry && is_rectangular {
        entry_tests(rw, &table, &loops, &ranges, order)
    } else {
        Vec::new()
    };
    let plan = Plan {
        loops: &loops,
        counters,
        ranges,
    };

    let has_room = |mut room: Headroom| {
        room.all_fit(tests.iter().map(|test| &test.expr))
            && (is_rectangular
                || order
                    .iter()
                    .all(|&level| room.enter(&plan.counters[level], &plan.ranges[level])))
    };
    rw.focus(outermost_of_band(rw, band[0]));
    let source = Source {
        op: band[0],
        ranges: &old_ranges,
        is_rectangular,
    };
    table.make_room(rw, facts, &source, has_room)?;

    let new = replace_with(rw, band[0], |rw| {
        plan.build(&mut table, rw, order, &Mapping::default())
    })?[0];
    if !tests.is_empty() {
        rw.focus(new);
        let branch = table.branch(rw, &tests, &[]);
        let end = rw.block(rw.regions(branch)[0], &[], |rw, _| {
            rw.build(affine::Yield::new(&[]))
        });
        rw.move_op(new, InsertPoint::Before(end));
    }
    if !is_rectangular {
        for op in super::band(rw, new).into_iter().take(band.len()) {
            prune_bounds(rw, op);
        }
    }
    Ok(new)
}

/// What must hold for the loops to run that an inner one of unknown length passes on its way out.
fn entry_tests(
    body: &Body,
    table: &Synthesis,
    loops: &[Loop],
    ranges: &[Range],
    order: &[usize],
) -> Vec<Constraint> {
    let values = Recurrences::new(body);
    let around = Surroundings::of(&values, loops[0].op);
    let mut tests = Vec::new();
    for (place, &leader) in order.iter().enumerate() {
        if loops[leader]
            .bound_operands()
            .all(|value| body.constant(value).is_some())
        {
            continue;
        }
        let known: Vec<Constraint> = order[..=place]
            .iter()
            .flat_map(|&level| ranges[level].entry_tests())
            .collect();
        let passed = order[place + 1..].iter().filter(|&&level| level < leader);
        for test in passed.flat_map(|&level| ranges[level].entry_tests()) {
            let may_fail = around.may_hold(table, &[&known[..], &[negative(&test.expr)]].concat());
            if may_fail && !tests.contains(&test) {
                tests.push(test);
            }
        }
    }
    tests
}

pub(super) fn is_rectangular(loops: &[Loop]) -> bool {
    loops
        .iter()
        .flat_map(Loop::bound_operands)
        .all(|value| loops.iter().all(|level| level.counter != value))
}

/// Checks that `loops` may run in `order`. Their counters are the first levels of the accesses in
/// them.
pub(super) fn check_order(nest: &Nest, loops: &[Loop], order: &[usize]) -> Attempt {
    refuse_unless(
        loops.iter().all(|level| level.carried.is_empty()),
        "the loops carry values",
    )?;
    refuse_unless(
        loops[1..].iter().all(Loop::has_total_bounds),
        "a bound divides by a symbol",
    )?;
    keep_all(nest, |dependence| {
        let leads = order.iter().map(|&level| dependence.pairs.lead(level));
        dependence.level < loops.len() && may_reverse(nest, &dependence.pairs, leads, false)
    })
}

/// Ranges that give the same points when the loops are in `order`, by Fourier-Motzkin elimination.
fn rescanned(ranges: &[Range], counters: &[AffineExpr], order: &[usize]) -> Attempt<Vec<Range>> {
    refuse_unless(
        ranges.iter().all(|range| range.step == 1),
        "the loops have steps, and bounds that use their counters",
    )?;
    // Each row is at least zero.
    let mut rows = Vec::new();
    for (range, counter) in ranges.iter().zip(counters) {
        rows.extend(range.lower.iter().map(|start| counter - start));
        rows.extend(range.upper.iter().map(|end| end - counter - 1));
    }

    let mut new = ranges.to_vec();
    for &level in order.iter().rev() {
        let mut below = Vec::new();
        let mut above = Vec::new();
        for row in std::mem::take(&mut rows) {
            let factor = coefficient(&row, &counters[level])
                .ok_or("a bound is not linear in the counters around it")?;
            refuse_unless(factor.unsigned_abs() < 1 << 16, TOO_LARGE)?;
            let rest = substituted(&row, &counters[level], &0.into());
            match factor {
                0 => rows.push(rest),
                1.. => below.push((factor, rest)),
                _ => above.push((-factor, rest)),
            }
        }
        new[level].lower = below
            .iter()
            .map(|(factor, rest)| (rest * -1).ceil_div(*factor))
            .collect();
        new[level].upper = above
            .iter()
            .map(|(factor, rest)| rest.floor_div(*factor) + 1)
            .collect();

        // Each pair of a lower and an upper bound constrains the outer loops.
        for (low_factor, low) in &below {
            for (high_factor, high) in &above {
                rows.push(low * *high_factor + high * *low_factor);
            }
        }
        refuse_unless(
            rows.len() <= MAX_ROWS && !below.is_empty() && !above.is_empty(),
            "the loops have too many bounds",
        )?;
    }
    Ok(new)
}

struct Plan<'a> {
    loops: &'a [Loop],
    counters: Vec<AffineExpr>,
    ranges: Vec<Range>,
}

impl Plan<'_> {
    fn build(
        &self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        order: &[usize],
        outer: &Mapping,
    ) -> Attempt<Vec<Value>> {
        let Some((&level, further)) = order.split_first() else {
            let last = &self.loops[self.loops.len() - 1];
            return Ok(last.copy_iteration(rw, outer.get(last.counter), &[], outer));
        };
        let mut range = self.ranges[level].clone();
        for (looping, old) in self.loops.iter().zip(&self.counters) {
            let new = table.dimension(outer.get(looping.counter));
            for bound in range.lower.iter_mut().chain(&mut range.upper) {
                *bound = substituted(bound, old, &new);
            }
        }
        table.repeat(
            rw,
            &range,
            &self.loops[level].attributes,
            &[],
            |table, rw, counter, _| {
                let mut mapping = outer.clone();
                mapping.insert(self.loops[level].counter, counter);
                self.build(table, rw, further, &mapping)
            },
        )
    }
}

/// For each loop of `band`, how many accesses jump through memory if it is the innermost: those
/// whose subscripts, other than the last, move with it.
pub(crate) fn stride_costs(body: &Body, facts: &CallFacts, band: &[Op]) -> Attempt<Vec<usize>> {
    let loops = Loop::all_of(body, band)?;
    let analysis = LoopAnalysis::new(body, facts);
    let nest = analysis.nest(&band[..1])?;
    let cost = |level: usize| {
        let jumps = |access: &&crate::Access| {
            let rank = nest.array(access).map_or(0, |array| array.1);
            let counter = access.levels[level].atom;
            let mut rows = (1..rank).filter_map(|dimension| nest.subscript(access, dimension - 1));
            rows.any(|subscript| subscript.atoms().any(|atom| atom == counter))
        };
        nest.accesses().iter().filter(jumps).count()
    };
    Ok((0..loops.len()).map(cost).collect())
}

/// Adds `factor` times the counter of `outer` to that of `inner`, which is in it. The order of the
/// iterations stays.
pub fn skew(rw: &mut Rewriter, outer: Op, inner: Op, factor: i64) -> Attempt {
    let outer = Loop::of(rw, outer)?;
    let inner = Loop::of(rw, inner)?;
    let mut path = rw
        .ancestors(inner.op)
        .skip(1)
        .take_while(|&op| rw.implements::<dyn RegionFlow>(op));
    refuse_unless(
        path.any(|op| op == outer.op),
        "the one loop is not in the other",
    )?;
    drop(path);
    let mut table = Synthesis::table(inner.op);
    let shift = table.dimension(outer.counter) * factor;
    let old_ranges = [table.range(&inner)];
    let mut range = old_ranges[0].clone();
    for bound in range.lower.iter_mut().chain(&mut range.upper) {
        *bound = &*bound + &shift;
    }
    rw.focus(outermost_of_band(rw, inner.op));
    let source = Source {
        op: inner.op,
        ranges: &old_ranges,
        is_rectangular: true,
    };
    table.make_room(rw, &CallFacts::default(), &source, |room| {
        room.all_fit(range.bounds())
    })?;
    table.set_range(rw, &inner, &range);
    let old = table.dimension(inner.counter) - shift;
    table.redefine(rw, inner.counter, old);
    tidy(rw, &[inner.op]);
    Ok(())
}

/// The least factor for a [`skew`] of `band[inner]` by `band[outer]` after which no dependence that
/// the outer loop carries goes backward in the inner one.
pub fn skew_factor(
    body: &Body,
    facts: &CallFacts,
    band: &[Op],
    outer: usize,
    inner: usize,
) -> Attempt<i64> {
    const MAX_FACTOR: i64 = 4;
    let loops = Loop::all_of(body, band)?;
    let analysis = LoopAnalysis::new(body, facts);
    refuse_unless(
        outer < inner && inner < loops.len(),
        "the one loop is not in the other",
    )?;
    refuse_unless(
        loops.iter().all(|level| level.carried.is_empty()),
        "the loops carry values",
    )?;
    let nest = analysis.nest(&band[..1])?;
    let check = |factor: i64| {
        keep_all(&nest, |crate::Dependence { level, pairs, .. }| {
            *level == outer
                && pairs.may_be_negative(
                    &(pairs.lead(inner) + pairs.lead(outer) * factor),
                    nest.budget(),
                )
        })
        .map(|()| factor)
    };
    (0..MAX_FACTOR)
        .find_map(|factor| check(factor).ok())
        .map_or_else(|| check(MAX_FACTOR), Ok)
}
