//! The ranges of integer results.

mod bounds;

use bounds::*;
use laminir::prelude::*;

use crate::*;

pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<AddI, dyn RangeRule>()
        .attach::<SubI, dyn RangeRule>()
        .attach::<MulI, dyn RangeRule>()
        .attach::<ShLI, dyn RangeRule>()
        .attach::<ShRSI, dyn RangeRule>()
        .attach::<ShRUI, dyn RangeRule>()
        .attach::<DivSI, dyn RangeRule>()
        .attach::<DivUI, dyn RangeRule>()
        .attach::<FloorDivSI, dyn RangeRule>()
        .attach::<CeilDivSI, dyn RangeRule>()
        .attach::<CeilDivUI, dyn RangeRule>()
        .attach::<RemSI, dyn RangeRule>()
        .attach::<RemUI, dyn RangeRule>()
        .attach::<AndI, dyn RangeRule>()
        .attach::<OrI, dyn RangeRule>()
        .attach::<XOrI, dyn RangeRule>()
        .attach::<MaxSI, dyn RangeRule>()
        .attach::<MaxUI, dyn RangeRule>()
        .attach::<MinSI, dyn RangeRule>()
        .attach::<MinUI, dyn RangeRule>()
        .attach::<CmpI, dyn RangeRule>()
        .attach::<ExtSI, dyn RangeRule>()
        .attach::<ExtUI, dyn RangeRule>()
        .attach::<TruncI, dyn RangeRule>()
        .attach::<IndexCast, dyn RangeRule>()
        .attach::<IndexCastUI, dyn RangeRule>()
        .attach::<Select, dyn RangeRule>()
}

/// The operand that a commutative op yields. `yields_first` tells that from the ranges of the two.
fn either_operand(
    lhs: Value,
    rhs: Value,
    of: RangeOf,
    yields_first: fn(IntRange, IntRange) -> bool,
) -> Option<Value> {
    let left = of(lhs)?;
    let right = of(rhs)?;
    if yields_first(left, right) {
        Some(lhs)
    } else {
        yields_first(right, left).then_some(rhs)
    }
}

impl RangeRule for AddI {
    fn range(&self, _: usize, _: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let b = of(self.rhs)?;
        wrapping(
            of(self.lhs)?,
            [b.signed(), b.unsigned()],
            self.overflow,
            i128::checked_add,
        )
    }
}

impl RangeRule for SubI {
    fn range(&self, _: usize, _: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let b = of(self.rhs)?;
        wrapping(
            of(self.lhs)?,
            [b.signed(), b.unsigned()],
            self.overflow,
            i128::checked_sub,
        )
    }
}

impl RangeRule for MulI {
    fn range(&self, _: usize, _: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let b = of(self.rhs)?;
        wrapping(
            of(self.lhs)?,
            [b.signed(), b.unsigned()],
            self.overflow,
            i128::checked_mul,
        )
    }
}

impl RangeRule for ShLI {
    fn range(&self, _: usize, _: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let b = of(self.rhs)?;
        wrapping(
            of(self.lhs)?,
            [factors(b); 2],
            self.overflow,
            i128::checked_mul,
        )
    }
}

impl RangeRule for ShRSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let dividend = of(self.lhs)?.signed();
        quotient(any, dividend, factors(of(self.rhs)?), floor)
    }
}

impl RangeRule for ShRUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let dividend = of(self.lhs)?.unsigned();
        quotient(any, dividend, factors(of(self.rhs)?), floor)
    }
}

impl RangeRule for DivSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let dividend = of(self.lhs)?.signed();
        quotient(any, dividend, of(self.rhs)?.signed(), |a, b| a / b)
    }
}

impl RangeRule for DivUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let dividend = of(self.lhs)?.unsigned();
        quotient(any, dividend, of(self.rhs)?.unsigned(), floor)
    }
}

impl RangeRule for FloorDivSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let dividend = of(self.lhs)?.signed();
        quotient(any, dividend, of(self.rhs)?.signed(), floor)
    }
}

impl RangeRule for CeilDivSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let dividend = of(self.lhs)?.signed();
        quotient(any, dividend, of(self.rhs)?.signed(), ceiling)
    }
}

impl RangeRule for CeilDivUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let dividend = of(self.lhs)?.unsigned();
        quotient(any, dividend, of(self.rhs)?.unsigned(), ceiling)
    }
}

impl RangeRule for RemSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        remainder(any, of(self.lhs)?.signed(), of(self.rhs)?.signed())
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        is_reduced(of(self.lhs)?.signed(), of(self.rhs)?.signed()).then_some(self.lhs)
    }
}

impl RangeRule for RemUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        remainder(any, of(self.lhs)?.unsigned(), of(self.rhs)?.unsigned())
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        is_reduced(of(self.lhs)?.unsigned(), of(self.rhs)?.unsigned()).then_some(self.lhs)
    }
}

impl RangeRule for AndI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let a = of(self.lhs)?;
        let b = of(self.rhs)?;
        let (a_set, a_may) = known_bits(a);
        let (b_set, b_may) = known_bits(b);
        let greatest = (a_may & b_may).min(a.unsigned().1).min(b.unsigned().1);
        Some(any.wrapping(a_set & b_set, greatest))
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        either_operand(self.lhs, self.rhs, of, |a, mask| {
            known_bits(a).1 & !known_bits(mask).0 == 0
        })
    }
}

impl RangeRule for OrI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let a = of(self.lhs)?;
        let b = of(self.rhs)?;
        let (a_set, a_may) = known_bits(a);
        let (b_set, b_may) = known_bits(b);
        let least = (a_set | b_set).max(a.unsigned().0).max(b.unsigned().0);
        Some(any.wrapping(least, a_may | b_may))
    }
}

impl RangeRule for XOrI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let a = of(self.lhs)?;
        let b = of(self.rhs)?;
        let (a_set, a_may) = known_bits(a);
        let (b_set, b_may) = known_bits(b);
        let varying = (a_set ^ a_may) | (b_set ^ b_may);
        Some(any.wrapping((a_set ^ b_set) & !varying, (a_set ^ b_set) | varying))
    }
}

impl RangeRule for MaxSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        extreme(
            any,
            of(self.lhs)?.signed(),
            of(self.rhs)?.signed(),
            i128::max,
        )
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        either_operand(self.lhs, self.rhs, of, |a, b| a.signed().0 >= b.signed().1)
    }
}

impl RangeRule for MaxUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        extreme(
            any,
            of(self.lhs)?.unsigned(),
            of(self.rhs)?.unsigned(),
            i128::max,
        )
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        either_operand(self.lhs, self.rhs, of, |a, b| {
            a.unsigned().0 >= b.unsigned().1
        })
    }
}

impl RangeRule for MinSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        extreme(
            any,
            of(self.lhs)?.signed(),
            of(self.rhs)?.signed(),
            i128::min,
        )
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        either_operand(self.lhs, self.rhs, of, |a, b| a.signed().1 <= b.signed().0)
    }
}

impl RangeRule for MinUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        extreme(
            any,
            of(self.lhs)?.unsigned(),
            of(self.rhs)?.unsigned(),
            i128::min,
        )
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        either_operand(self.lhs, self.rhs, of, |a, b| {
            a.unsigned().1 <= b.unsigned().0
        })
    }
}

impl RangeRule for CmpI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        let a = of(self.lhs)?;
        let b = of(self.rhs)?;
        let must = is_sure(self.predicate, a, b);
        let may = must || !is_sure(self.predicate.inverse(), a, b);
        Some(any.wrapping(must.into(), may.into()))
    }
}

impl RangeRule for ExtSI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        Some(resized(any, of(self.input)?, IntRange::signed))
    }
}

impl RangeRule for ExtUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        Some(resized(any, of(self.input)?, IntRange::unsigned))
    }
}

impl RangeRule for TruncI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        Some(resized(any, of(self.input)?, IntRange::signed))
    }
}

impl RangeRule for IndexCast {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        Some(resized(any, of(self.input)?, IntRange::signed))
    }
}

impl RangeRule for IndexCastUI {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        Some(resized(any, of(self.input)?, IntRange::unsigned))
    }
}

impl RangeRule for Select {
    fn range(&self, _: usize, _: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        self.equal_operand(of)
            .map_or_else(|| Some(of(self.if_true)?.union(of(self.if_false)?)), of)
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        Some(if of(self.condition)?.as_constant()?.is_zero() {
            self.if_false
        } else {
            self.if_true
        })
    }
}
