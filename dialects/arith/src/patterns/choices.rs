//! Comparisons and selects.

use std::cmp::Ordering::{Equal, Greater, Less};

use laminir::prelude::*;

use super::casts::format_of;
use crate::*;

patterns! {
    pub(super) CHOICES;
    /// A constant goes on the right of a comparison, where other rules look for it.
    constant_to_the_right: op @ CmpI(test, x, y) where is_constant(x) && !is_constant(y)
        => rw.copy_of(op).with(CmpI::PREDICATE, test.swapped()).with(CmpI::LHS, y).with(CmpI::RHS, x);
    /// The negation of a comparison is the opposite comparison.
    not_cmpi: XOrI(CmpI(test, x, y), 1) => CmpI(test.inverse(), x, y);
    /// An integer that a float holds exactly is compared with a constant as an integer.
    compare_converted_integer;

    /// A negated condition swaps the sides.
    select_not: Select(XOrI(condition, 1), a, b) => Select(condition, b, a);
    /// Where the first side is chosen, the condition is true for that too.
    select_true_twice: Select(condition, Select(condition, a, _), b) => Select(condition, a, b);
    /// Where the second side is chosen, the condition is false for that too.
    select_false_twice: Select(condition, a, Select(condition, _, b)) => Select(condition, a, b);
    /// A choice of false or true is the negated condition.
    select_false_true: Select(condition, 0, one @ 1) where type_of(condition) == type_of(one)
        => XOrI(condition, one);
    /// A choice of one or zero is the widened condition.
    select_one_zero: op @ Select(condition, 1, 0) where is_integer(op) && width(op) > 1
        => ExtUI(condition, _);
    /// A choice of zero or one is the negated condition, widened.
    select_zero_one: op @ Select(condition, 0, 1) where is_integer(op) && width(op) > 1
        => ExtUI(XOrI(condition, const { true as condition }), _);
}

fn compare_converted_integer(op: &View<CmpF>, rw: &mut Rewriter) -> Option<()> {
    let bound = rw
        .constant(op.rhs)?
        .as_float()
        .filter(|bound| !bound.is_nan())?;
    let signed = rw.producer::<SIToFP>(op.lhs).map(|cast| (cast.input, true));
    let (x, is_signed) = signed.or_else(|| Some((rw.producer::<UIToFP>(op.lhs)?.input, false)))?;
    let bits = width(rw.type_of(x));
    let format = format_of(op.lhs, rw);
    let precision = format.precision();
    // The narrow formats end before the last integer that their precision is enough for.
    require(format.width() >= 16)?;
    // Rounding keeps the order, so it does no harm either where it happens only beyond the bound.
    let is_near = bound.to_int(precision, true).is_some();
    require(is_near || bits - u32::from(is_signed) <= precision)?;

    let floor = bound.round_to_integral(Rounding::Downward);
    let [less, equal, greater] =
        [Less, Equal, Greater].map(|order| op.predicate.holds(Some(order)));
    let Some(limit) = floor.to_int(bits, is_signed) else {
        let holds = if bound.is_negative() { greater } else { less };
        return rw.replace(op, integer_like(op.result, holds.into(), rw)?);
    };
    // An integer that equals the floor of a fraction is less than the fraction.
    let equal = if floor.compare(bound) == Some(Equal) {
        equal
    } else {
        less
    };
    use IntPredicate::*;
    let [signed, unsigned] = match (less, equal, greater) {
        (true, false, false) => [Slt, Ult],
        (true, true, false) => [Sle, Ule],
        (false, true, true) => [Sge, Uge],
        (false, false, true) => [Sgt, Ugt],
        (false, true, false) => [Eq, Eq],
        (true, false, true) => [Ne, Ne],
        _ => return rw.replace(op, integer_like(op.result, less.into(), rw)?),
    };
    let limit = rw.literal(Attribute::int(rw.type_of(x), limit));
    rw.replace(
        op,
        CmpI::new(if is_signed { signed } else { unsigned }, x, limit),
    )
}
