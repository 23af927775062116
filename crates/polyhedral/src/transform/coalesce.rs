//! One loop in the place of a band.

use laminir::prelude::*;
use laminir_affine::{self as affine, Applied};

use super::edit::replace_with;
use super::interchange::is_rectangular;
use super::loops::{Loop, Range};
use super::{Attempt, TOO_LARGE, require};
use crate::synthesis::Synthesis;

/// Makes one loop of the perfectly nested loops `band`, and returns it. The order of the iterations stays.
pub fn coalesce(rw: &mut Rewriter, band: &[Op]) -> Attempt<Op> {
    let (loops, mut table) = (Loop::all_of(rw, band)?, Synthesis::table(band[0]));
    for (outer, inner) in loops.iter().zip(&loops[1..]) {
        let is_threaded = inner.inits == outer.carried
            && rw.operands(outer.end) == rw.results(inner.op)
            && outer.carried.iter().all(|&value| rw.has_one_use(value));
        require(is_threaded, "the loops do not just hand on what they carry")?;
        require(inner.has_total_bounds(), "a bound divides by a symbol")?;
    }
    let ranges: Vec<Range> = loops.iter().map(|own| table.range(own)).collect();
    ranges.iter().try_for_each(|range| range.start().map(drop))?;
    let trips: Vec<_> = loops.iter().map(|own| own.trips(rw)).collect();
    trips.iter().flatten().try_fold(1i64, |product, &trips| product.checked_mul(trips)).ok_or(TOO_LARGE)?;
    require(!trips.contains(&Some(0)), "a loop never runs")?;
    for (at, own) in loops.iter().enumerate().skip(1).filter(|&(at, _)| trips[at].is_none()) {
        let is_fixed = is_rectangular(&loops[..=at])
            && own.bound_operands().all(|value| affine::is_symbol(rw, own.op, value));
        require(is_fixed, "the trip count of an inner loop depends on a counter")?;
    }
    let new = replace_with(rw, band[0], |rw| {
        let mut counts = Vec::new();
        for (range, trips) in ranges.iter().zip(&trips).skip(1) {
            counts.push(match *trips {
                Some(trips) => trips.into(),
                None => count(&mut table, rw, range)?,
            });
        }
        let mut whole = ranges[0].numbers()?;
        whole
            .upper
            .iter_mut()
            .for_each(|end| *end = counts.iter().fold(end.clone(), |product, count| product * count));
        table.repeat(rw, &whole, &loops[0].inits, |table, rw, flat, carried| {
            let (mut rest, mut numbers) = (table.dimension(flat), Vec::new());
            for count in counts.iter().rev() {
                numbers.push(&rest % count);
                rest = rest.floor_div(count);
            }
            numbers.push(rest);
            let mut mapping = Mapping::default();
            for (own, number) in loops.iter().zip(numbers.into_iter().rev()) {
                let start = table.mapped_range(own, &mapping).start()?;
                mapping.insert(own.counter, table.index(rw, start + number * own.step));
            }
            let last = &loops[loops.len() - 1];
            Ok(last.copy_iteration(rw, mapping.get(last.counter), carried, &mapping))
        })
    })?;
    Ok(new[new.len() - 1])
}

/// A symbol for the number of iterations. It is never negative, or two empty loops would make one that is not.
fn count(table: &mut Synthesis, rw: &mut Rewriter, range: &Range) -> Attempt<AffineExpr> {
    let Applied { map, operands } = table.applied(&range.numbers()?.upper);
    let least = rw.value(affine::Min::new(&map, &operands));
    let count =
        rw.value(affine::Max::new(&AffineMap::new(0, 1, [AffineExpr::symbol(0), 0.into()]), &[least]));
    Ok(table.symbol(count))
}
