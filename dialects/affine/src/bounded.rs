//! The ranges of results, for the dataflow analysis.

use laminir::prelude::*;

use crate::{Apply, DelinearizeIndex, Max, Min};

pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
    (context
        .attach::<Apply, dyn RangeRule>()
        .attach::<DelinearizeIndex, dyn RangeRule>())
    .attach::<Min, dyn RangeRule>()
    .attach::<Max, dyn RangeRule>()
}

macro_rules! map_rules {
    ($($name:ident $choose:expr;)*) => {$(
        impl RangeRule for $name {
            fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
                let inputs: Vec<IntRange> = self.operands.iter().map(|&value| of(value)).collect::<Option<_>>()?;
                let results = IntRange::of_map(self.map, &inputs, any)?.into_iter().map(IntRange::signed);
                let (low, high) = results.reduce(|a, b| ($choose(a.0, b.0), $choose(a.1, b.1)))?;
                Some(any.wrapping(low, high))
            }
        }
    )*};
}

map_rules! {
    Apply i128::min;
    Min i128::min;
    Max i128::max;
}

impl RangeRule for DelinearizeIndex {
    fn range(&self, result: usize, any: IntRange, _: RangeOf, _: &Body) -> Option<IntRange> {
        let from_end = self.digits.len() - result;
        let radix = self.static_basis[self
            .static_basis
            .len()
            .checked_sub(from_end)
            .filter(|_| result > 0)?];
        (radix != DYNAMIC).then(|| any.wrapping(0, i128::from(radix) - 1))
    }
}
