//! Sums and products.

use laminir::prelude::*;

use crate::*;

patterns! {
    pub(super) SUMS;
    add_add: AddI(AddI(x, Constant(a)), Constant(b)) => AddI(x, Constant(both(Int::add, a, b)?));
    add_sub_constant: AddI(SubI(x, Constant(a)), Constant(b)) => AddI(x, Constant(both(Int::sub, b, a)?));
    add_constant_sub: AddI(SubI(Constant(a), x), Constant(b)) => SubI(Constant(both(Int::add, a, b)?), x);
    add_negated: AddI(x, MulI(y, -1)) => SubI(x, y);
    mul_mul: MulI(MulI(x, Constant(a)), Constant(b)) => MulI(x, Constant(both(Int::mul, a, b)?));

    sum_less_constant: SubI(AddI(x, Constant(a)), Constant(b)) => AddI(x, Constant(both(Int::sub, a, b)?));
    constant_less_sum: SubI(Constant(b), AddI(x, Constant(a))) => SubI(Constant(both(Int::sub, b, a)?), x);
    sub_twice: SubI(SubI(x, Constant(a)), Constant(b)) => SubI(x, Constant(both(Int::add, a, b)?));
    negation_less_constant: SubI(SubI(Constant(a), x), Constant(b)) => SubI(Constant(both(Int::sub, a, b)?), x);
    constant_less_difference: SubI(Constant(b), SubI(x, Constant(a))) => SubI(Constant(both(Int::add, a, b)?), x);
    constant_less_negation: SubI(Constant(b), SubI(Constant(a), x)) => AddI(x, Constant(both(Int::sub, b, a)?));
    difference_less_minuend: SubI(SubI(x, y), x) => SubI(Constant(integer_like(x, 0, rw)?), y);

    unused_carry: op @ AddUIExtended(x, y) if rw.is_unused(op.overflow) => [rw.value(AddI::new(x, y)); 2];
    unused_signed_high: op @ MulSIExtended(x, y) if rw.is_unused(op.high) => [rw.value(MulI::new(x, y)); 2];
    unused_unsigned_high: op @ MulUIExtended(x, y) if rw.is_unused(op.high) => [rw.value(MulI::new(x, y)); 2];

    mul_negations: op @ MulF(NegF(x), NegF(y)) => MulF(x, y).with(MulF::FASTMATH, op.fastmath);
    div_negations: op @ DivF(NegF(x), NegF(y)) => DivF(x, y).with(DivF::FASTMATH, op.fastmath);
    mul_zero: MulF { rhs: zero @ Constant(value), fastmath, .. }
        if value.as_float().is_some_and(Float::is_zero) && fastmath.contains(FastMath::Nnan) && fastmath.contains(FastMath::Nsz)
        => zero.result;
}

fn both(compute: fn(&Int, &Int) -> Int, a: Attribute, b: Attribute) -> Option<Attribute> {
    Some(Attribute::int(
        a.ty().filter(|ty| ty.is_foldable())?,
        compute(&a.as_int()?, &b.as_int()?),
    ))
}
