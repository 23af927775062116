//! One loop in the place of a band.

use laminir::prelude::*;
use laminir_affine::{self as affine, Applied};
use laminir_arith as arith;
use laminir_scf as scf;

use super::edit::replace_with;
use super::interchange::is_rectangular;
use super::legality::is_silent;
use super::loops::{Loop, Range};
use super::room::Source;
use super::{Attempt, Refusal, TOO_LARGE, refuse_unless};
use crate::headroom::Headroom;
use crate::nest::limits_around;
use crate::recurrence::Interval;
use crate::synthesis::{Synthesis, count_trips};
use crate::{CallFacts, Recurrences};

/// Makes one loop of the perfectly nested loops `band`, and returns it. The order of the iterations
/// stays.
pub fn coalesce(rw: &mut Rewriter, band: &[Op]) -> Attempt<Op> {
    let loops = Loop::all_of(rw, band)?;
    let mut table = Synthesis::table(band[0]);
    for (outer, inner) in loops.iter().zip(&loops[1..]) {
        refuse_unless(
            is_threaded(rw, &outer.carried, &inner.inits, inner.op, outer.end),
            NOT_THREADED,
        )?;
        refuse_unless(inner.has_total_bounds(), "a bound divides by a symbol")?;
    }
    let ranges: Vec<Range> = loops.iter().map(|level| table.range(level)).collect();
    for range in &ranges {
        range.start()?;
    }
    let trips = known_trips(rw, &loops)?;

    let numbers = ranges
        .iter()
        .zip(&trips)
        .map(|(range, &trips)| range.numbers_given(trips));
    let numbers = numbers.collect::<Attempt<Vec<_>>>()?;
    let attributes: Vec<_> = loops
        .iter()
        .rev()
        .flat_map(|level| &level.attributes)
        .copied()
        .collect();

    let new = replace_with(rw, band[0], |rw| {
        let facts = CallFacts::default();
        let source = Source {
            op: band[0],
            ranges: &ranges,
            is_rectangular: is_rectangular(&loops),
        };
        let room = table.make_room(rw, &facts, &source, |room| {
            room.all_fit(numbers.iter().flat_map(Range::bounds))
        })?;

        let mut flat_range = numbers[0].clone();
        if !does_product_fit(&room, &numbers) {
            // The iterations of a nest that finishes can be counted, but an empty loop may end at
            // any number.
            let is_fixed = loops[0]
                .bound_operands()
                .all(|value| affine::is_symbol(rw, band[0], value));
            let is_count = match &flat_range.upper[..] {
                [end] => room.fitting(end).is_some_and(|end| end.low >= 0),
                _ => false,
            };
            if !is_silent(rw, &facts, band[0]) || !(is_fixed || is_count) {
                return Err(Refusal::of_overflow());
            }
            if !is_count {
                flat_range.upper = vec![count(&mut table, rw, &flat_range)];
            }
        }
        let counts: Vec<_> = numbers[1..]
            .iter()
            .map(|numbers| count(&mut table, rw, numbers))
            .collect();
        for end in &mut flat_range.upper {
            *end = counts
                .iter()
                .fold(end.clone(), |product, count| product * count);
        }

        // The counters are the digits of the flat one, with the counts as radices.
        let iteration = |table: &mut Synthesis, rw: &mut Rewriter, flat, carried: &[Value]| {
            let mut rest = table.dimension(flat);
            let mut numbers = Vec::new();
            for count in counts.iter().rev() {
                numbers.push(&rest % count);
                rest = rest.floor_div(count);
            }
            numbers.push(rest);

            let mut mapping = Mapping::default();
            for (level, number) in loops.iter().zip(numbers.into_iter().rev()) {
                let start = table.mapped_range(level, &mapping).start()?;
                mapping.insert(level.counter, table.index(rw, start + number * level.step));
            }
            let last = &loops[loops.len() - 1];
            Ok(last.copy_iteration(rw, mapping.get(last.counter), carried, &mapping))
        };
        table.repeat(rw, &flat_range, &attributes, &loops[0].inits, iteration)
    })?;
    Ok(new[new.len() - 1])
}

/// The trips of each loop, where they are constant. Those of the other inner loops must be the
/// same in all iterations of the outer ones.
fn known_trips(body: &Body, loops: &[Loop]) -> Attempt<Vec<Option<i64>>> {
    let trips: Vec<_> = loops.iter().map(|level| level.trips(body)).collect();
    trips
        .iter()
        .flatten()
        .try_fold(1i64, |product, &trips| product.checked_mul(trips))
        .ok_or(TOO_LARGE)?;
    refuse_unless(!trips.contains(&Some(0)), "a loop never runs")?;

    for (at, level) in loops.iter().enumerate().skip(1) {
        if trips[at].is_none() {
            let is_fixed = is_rectangular(&loops[..=at])
                && level
                    .bound_operands()
                    .all(|value| affine::is_symbol(body, level.op, value));
            refuse_unless(is_fixed, NOT_FIXED)?;
        }
    }
    Ok(trips)
}

/// Whether each end of the first of `numbers`, times the iterations of the others, is sure to fit.
fn does_product_fit(room: &Headroom, numbers: &[Range]) -> bool {
    let interval = |end| room.fitting(end).unwrap_or(Interval::INDEX);
    let mut inner = Interval::only(1);
    for range in &numbers[1..] {
        let most = range
            .upper
            .iter()
            .map(|end| interval(end).high)
            .min()
            .unwrap_or(0);
        inner = inner.times(Interval {
            low: 0,
            high: most.max(0),
        });
    }
    numbers[0]
        .upper
        .iter()
        .all(|end| interval(end).times(inner).is_within(Interval::INDEX))
}

/// How many `numbers` there are. It is never negative, or two empty loops would make one that is
/// not.
fn count(table: &mut Synthesis, rw: &mut Rewriter, numbers: &Range) -> AffineExpr {
    if let [only] = &numbers.upper[..]
        && let Some(count) = only.as_constant()
    {
        return count.max(0).into();
    }
    let Applied { map, operands } = table.applied(&numbers.upper);
    let least = rw.value(affine::Min::new(&map, &operands));
    let count = rw.value(affine::Max::new(
        &AffineMap::new(0, 1, [AffineExpr::symbol(0), 0.into()]),
        &[least],
    ));
    table.symbol(count)
}

/// Makes one loop of the `scf.for` `op` and as many of those perfectly nested in it as it can, and
/// returns it.
pub fn coalesce_scf(rw: &mut Rewriter, op: Op) -> Attempt<Op> {
    let mut band = vec![ScfLoop::of(rw, op)?];
    band.push(ScfLoop::inside(rw, &band)?);
    while let Ok(inner) = ScfLoop::inside(rw, &band) {
        band.push(inner);
    }
    if !does_total_fit(rw, &band) && !is_silent(rw, &CallFacts::default(), op) {
        return Err(Refusal::of_overflow());
    }

    rw.focus(op);
    let zero = rw.index(0);
    let one = rw.index(1);
    let inits = &band[0].op.inits;
    let mut count = |ScfLoop { op, .. }: &ScfLoop| {
        // The step of a loop that is never reached may be anything.
        let step = rw.folded(arith::MaxSI::new(op.step, one));
        count_trips(rw, [op.lower, op.upper, step])
    };
    let counts: Vec<Value> = band.iter().map(&mut count).collect();
    let total = counts.iter().fold(one, |product, &count| {
        rw.folded(arith::MulI::new(count, product))
    });

    let types = rw.types_of(inits);
    let attributes: Vec<_> = band
        .iter()
        .rev()
        .flat_map(|level| rw.attributes(level.op.id))
        .copied()
        .collect();
    let new = rw.build(scf::For::new(zero, total, one, inits, &types).with_attributes(&attributes));

    rw.block(
        rw.regions(new)[0],
        &[&[Type::INDEX], &types[..]].concat(),
        |rw, arguments| {
            let mut rest = arguments[0];
            let mut mapping = Mapping::default();
            for (at, level) in band.iter().enumerate().rev() {
                let mut number = rest;
                if at > 0 {
                    number = rw.folded(arith::RemSI::new(rest, counts[at]));
                    rest = rw.folded(arith::DivSI::new(rest, counts[at]));
                }
                let distance = rw.folded(arith::MulI::new(number, level.op.step));
                mapping.insert(
                    rw.arguments(level.block)[0],
                    rw.folded(arith::AddI::new(distance, level.op.lower)),
                );
            }
            let last = band[band.len() - 1].block;
            mapping.insert_all(&rw.arguments(last)[1..], &arguments[1..]);
            for inner in rw.ops(last).collect::<Vec<_>>() {
                rw.clone_op(None, inner, &mut mapping);
            }
        },
    );
    rw.replace(op, new);
    Ok(new)
}

/// Whether the product of the trip counts of `band` is sure to fit.
fn does_total_fit(body: &Body, band: &[ScfLoop]) -> bool {
    let values = Recurrences::with_limits(body, limits_around(body, band[0].op.id));
    let interval = |value| values.interval(&values.of(value));
    let mut total = Interval::only(1);
    for ScfLoop { op, .. } in band {
        let longest = (interval(op.upper).high - interval(op.lower).low).max(0);
        let shortest_step = interval(op.step).low.max(1);
        total = total.times(Interval {
            low: 0,
            high: (longest + shortest_step - 1) / shortest_step,
        });
    }
    total.is_within(Interval::INDEX)
}

struct ScfLoop {
    op: View<scf::For>,
    block: Block,
}

impl ScfLoop {
    fn of(body: &Body, op: Op) -> Attempt<Self> {
        let op = body.cast::<scf::For>(op).ok_or("it is not an 'scf.for'")?;
        // The product of narrow trip counts may not fit their type.
        refuse_unless(
            body.type_of(op.lower) == Type::INDEX && !op.unsigned,
            "a counter is unsigned, or not an index",
        )?;
        refuse_unless(
            body.constant_int(op.step).is_none_or(|step| step > 0),
            "a step is not positive",
        )?;
        Ok(Self {
            block: body
                .only_block(op.body)
                .ok_or("its body is not one block")?,
            op,
        })
    }

    /// The loop that can join `band`.
    fn inside(body: &Body, band: &[Self]) -> Attempt<Self> {
        let block = band[band.len() - 1].block;
        let [first, end] = body.ops(block).take(3).collect::<Vec<_>>()[..] else {
            return Err("the loops are not perfectly nested".into());
        };
        let inner = Self::of(body, first)?;
        refuse_unless(
            is_threaded(
                body,
                &body.arguments(block)[1..],
                &inner.op.inits,
                first,
                end,
            ),
            NOT_THREADED,
        )?;
        let is_fixed = |&value: &Value| !body.is_defined_inside(value, band[0].op.id);
        refuse_unless(
            [inner.op.lower, inner.op.upper, inner.op.step]
                .iter()
                .all(is_fixed),
            NOT_FIXED,
        )?;
        Ok(inner)
    }
}

const NOT_THREADED: &str = "the loops do not just hand on what they carry";
const NOT_FIXED: &str = "the trip count of an inner loop depends on a counter";

/// Whether a loop gives the values that it has `carried` only to `inner`, as `inits`, and `end`s
/// with its results.
fn is_threaded(body: &Body, carried: &[Value], inits: &[Value], inner: Op, end: Op) -> bool {
    inits == carried
        && body.operands(end) == body.results(inner)
        && carried.iter().all(|&value| body.has_one_use(value))
}
