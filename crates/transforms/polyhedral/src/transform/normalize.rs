//! Counters that go from zero in steps of one.

use laminir::Counter;
use laminir::prelude::*;
use laminir_affine as affine;

use super::Attempt;
use super::edit::tidy;
use super::loops::{Loop, Range, outermost_of_band, trip_count};
use super::room::Source;
use crate::CallFacts;
use crate::headroom::Headroom;
use crate::synthesis::Synthesis;

/// Makes the counters of an `affine.for` or an `affine.parallel` go from zero in steps of one.
pub fn normalize(rw: &mut Rewriter, op: Op) -> Attempt {
    let mut table = Synthesis::table(op);
    let counters = rw
        .interface::<dyn LoopLike>(op)
        .ok_or("it is not a loop")?
        .counters(rw);
    let mut range_of = |counter: &Counter| {
        let [lower, upper] = [&counter.lower, &counter.upper]
            .map(|bound| table.import(&bound.map, &bound.operands, &Mapping::default()));
        match counter.step {
            Mixed::Static(step) if step > 0 => Ok(Range { lower, upper, step }),
            _ => Err("its step is not a positive constant".into()),
        }
    };
    let ranges = counters
        .iter()
        .map(&mut range_of)
        .collect::<Attempt<Vec<_>>>()?;
    if ranges
        .iter()
        .all(|range| range.step == 1 && range.lower == [0.into()])
    {
        return Ok(());
    }

    let trips = trip_count(rw, op);
    let numbers = ranges
        .iter()
        .map(|range| range.numbers_given(trips))
        .collect::<Attempt<Vec<_>>>()?;
    rw.focus(outermost_of_band(rw, op));
    let source = Source {
        op,
        ranges: &ranges,
        is_rectangular: ranges.len() == 1,
    };
    let has_room = |room: Headroom| room.all_fit(numbers.iter().flat_map(Range::bounds));
    table.make_room(rw, &CallFacts::default(), &source, has_room)?;

    if let Some(parallel) = rw.cast::<affine::Parallel>(op) {
        use affine::Parallel;
        let lower = AffineMap::new(0, 0, numbers.iter().map(|_| 0.into()));
        let upper = table.applied(
            &numbers
                .iter()
                .flat_map(|range| range.upper.clone())
                .collect::<Vec<_>>(),
        );
        let changed = rw
            .copy_of(&parallel)
            .with(Parallel::LOWER_MAP, &lower)
            .with(Parallel::LOWER_GROUPS, vec![1; ranges.len()]);
        let changed = changed
            .with(Parallel::UPPER_MAP, &upper.map)
            .with(Parallel::OPERANDS, &upper.operands);
        rw.update(op, changed.with(Parallel::STEPS, vec![1; ranges.len()]));
    } else {
        let looping = Loop::of(rw, op)?;
        table.set_range(rw, &looping, &numbers[0]);
    }

    for (counter, range) in counters.iter().zip(&ranges) {
        let old = range.start()? + table.dimension(counter.value) * range.step;
        table.redefine(rw, counter.value, old);
    }
    tidy(rw, &[op]);
    Ok(())
}
