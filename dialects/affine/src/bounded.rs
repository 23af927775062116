//! The ranges of results, for the dataflow analysis.

use laminir::prelude::*;

use crate::{Apply, DelinearizeIndex, MapOp, Max, Min};

/// The range of the one of a map's results that `choose` picks.
fn chosen_range(
    op: MapOp,
    choose: fn(i128, i128) -> i128,
    any: IntRange,
    of: RangeOf,
) -> Option<IntRange> {
    let inputs = op.operands.iter().map(|&value| of(value));
    let inputs: Vec<IntRange> = inputs.collect::<Option<_>>()?;
    let (low, high) = IntRange::of_map(op.map, &inputs, any)?
        .into_iter()
        .map(IntRange::signed)
        .reduce(|a, b| (choose(a.0, b.0), choose(a.1, b.1)))?;
    Some(any.wrapping(low, high))
}

impl RangeRule for Apply {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        chosen_range(self.into(), |only, _| only, any, of)
    }
}

impl RangeRule for Min {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        chosen_range(self.into(), i128::min, any, of)
    }
}

impl RangeRule for Max {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        chosen_range(self.into(), i128::max, any, of)
    }
}

impl RangeRule for DelinearizeIndex {
    fn range(&self, result: usize, any: IntRange, _: RangeOf, _: &Body) -> Option<IntRange> {
        // The outermost digit takes whatever the others leave.
        if result == 0 {
            return None;
        }
        let from_end = self.digits.len() - result;
        let radix = self.static_basis[self.static_basis.len().checked_sub(from_end)?];
        (radix != DYNAMIC).then(|| any.wrapping(0, i128::from(radix) - 1))
    }
}
