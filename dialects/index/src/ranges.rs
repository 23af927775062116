//! The ranges of the results, which are those of the counterparts in `arith`.

use laminir::prelude::*;
use laminir_arith as arith;

use crate::ops::{Or, *};

/// For each op, the counterpart whose rule it has, and the fields that only that has.
macro_rules! range_rules {
    ($($ours:ident($($field:ident),*) => $theirs:ident { $($more:ident: $value:expr),* };)*) => {
        $(impl RangeRule for $ours {
            fn range(&self, result: usize, any: IntRange, of: RangeOf, body: &Body) -> Option<IntRange> {
                arith::$theirs { $($field: self.$field,)* $($more: $value),* }.range(result, any, of, body)
            }
        })*

        pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
            context$(.attach::<$ours, dyn RangeRule>())*.attach::<Cmp, dyn RangeRule>()
        }
    };
}

range_rules! {
    Add(lhs, rhs, result) => AddI { overflow: Flags::NONE };
    Sub(lhs, rhs, result) => SubI { overflow: Flags::NONE };
    Mul(lhs, rhs, result) => MulI { overflow: Flags::NONE };
    MaxS(lhs, rhs, result) => MaxSI {};
    MaxU(lhs, rhs, result) => MaxUI {};
    MinS(lhs, rhs, result) => MinSI {};
    MinU(lhs, rhs, result) => MinUI {};
    Shl(lhs, rhs, result) => ShLI { overflow: Flags::NONE };
    ShrS(lhs, rhs, result) => ShRSI { exact: false };
    ShrU(lhs, rhs, result) => ShRUI { exact: false };
    And(lhs, rhs, result) => AndI {};
    Or(lhs, rhs, result) => OrI {};
    XOr(lhs, rhs, result) => XOrI {};
    DivS(lhs, rhs, result) => DivSI { exact: false };
    DivU(lhs, rhs, result) => DivUI { exact: false };
    CeilDivS(lhs, rhs, result) => CeilDivSI {};
    CeilDivU(lhs, rhs, result) => CeilDivUI {};
    FloorDivS(lhs, rhs, result) => FloorDivSI {};
    RemS(lhs, rhs, result) => RemSI {};
    RemU(lhs, rhs, result) => RemUI {};
    CastS(input, output) => IndexCast {};
    CastU(input, output) => IndexCastUI {};
}

impl RangeRule for Cmp {
    fn range(&self, result: usize, any: IntRange, of: RangeOf, body: &Body) -> Option<IntRange> {
        let counterpart = arith::CmpI {
            predicate: self.predicate.in_arith(),
            lhs: self.lhs,
            rhs: self.rhs,
            result: self.result,
        };
        counterpart.range(result, any, of, body)
    }
}
