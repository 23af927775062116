//! Comparisons and selects.

use std::cmp::Ordering::{Equal, Greater, Less};

use laminir::prelude::*;

use super::casts::{bits_of, has_full_range, precision};
use crate::*;

patterns! {
    pub(super) CHOICES;
    constant_to_the_right: op @ CmpI(test, x, y) if rw.constant(x).is_some() && rw.constant(y).is_none()
        => rw.copy_of(op).with(CmpI::PREDICATE, test.swapped()).with(CmpI::LHS, y).with(CmpI::RHS, x);
    not_cmpi: XOrI(CmpI(test, x, y), 1) => CmpI(test.inverse(), x, y);
    compare_converted_integer;

    select_not: Select(XOrI(condition, 1), a, b) => Select(condition, b, a);
    select_true_twice: Select(condition, Select(condition, a, _), b) => Select(condition, a, b);
    select_false_twice: Select(condition, a, Select(condition, _, b)) => Select(condition, a, b);
    select_false_true: Select(condition, 0, one @ Constant(1)) if rw.type_of(condition) == rw.type_of(one.result)
        => XOrI(condition, one.result);
    select_one_zero: op @ Select(condition, 1, 0) if is_wide_scalar(op.result, rw) => ExtUI(condition, rw.type_of(op.result));
    select_zero_one: op @ Select(condition, 0, 1) if is_wide_scalar(op.result, rw)
        => ExtUI(XOrI(condition, Constant(Attribute::bool(true))), rw.type_of(op.result));
}

fn is_wide_scalar(value: Value, body: &Body) -> bool {
    body.type_of(value).is_integer() && bits_of(value, body) > 1
}

/// An integer that a float holds exactly is compared with a constant as an integer.
fn compare_converted_integer(op: &View<CmpF>, rw: &mut Rewriter) -> Option<()> {
    let bound = rw
        .constant(op.rhs)?
        .as_float()
        .filter(|bound| !bound.is_nan())?;
    let signed = rw.producer::<SIToFP>(op.lhs).map(|cast| (cast.input, true));
    let (x, is_signed) = signed.or_else(|| Some((rw.producer::<UIToFP>(op.lhs)?.input, false)))?;
    let bits = bits_of(x, rw);
    let precision = precision(op.lhs, rw);
    // Rounding keeps the order, so it does no harm either where it happens only beyond the bound.
    let is_near = bound.to_int(precision, true).is_some();
    if !has_full_range(op.lhs, rw) || bits - u32::from(is_signed) > precision && !is_near {
        return None;
    }
    let floor = bound.round_to_integral(Rounding::Downward);
    let [less, equal, greater] =
        [Less, Equal, Greater].map(|order| op.predicate.holds(Some(order)));
    let Some(limit) = floor.to_int(bits, is_signed) else {
        return rw.replace(
            op,
            integer_like(
                op.result,
                if bound.is_negative() { greater } else { less }.into(),
                rw,
            )?,
        );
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
