//! Sums and products.

use laminir::prelude::*;

use crate::*;

patterns! {
    pub(super) SUMS;
    /// Two constants that are added become one.
    add_add: AddI(AddI(x, Constant(a)), Constant(b)) => AddI(x, const { a + b });
    /// `(x - a) + b` has one constant.
    add_sub_constant: AddI(SubI(x, Constant(a)), Constant(b)) => AddI(x, const { b - a });
    /// `(a - x) + b` has one constant.
    add_constant_sub: AddI(SubI(Constant(a), x), Constant(b)) => SubI(const { a + b }, x);
    /// Adding a negation is subtracting.
    add_negated: AddI(x, MulI(y, -1)) => SubI(x, y);
    /// Two constant factors become one.
    mul_mul: MulI(MulI(x, Constant(a)), Constant(b)) => MulI(x, const { a * b });

    /// `(x + a) - b` has one constant.
    sum_less_constant: SubI(AddI(x, Constant(a)), Constant(b)) => AddI(x, const { a - b });
    /// `b - (x + a)` has one constant.
    constant_less_sum: SubI(Constant(b), AddI(x, Constant(a))) => SubI(const { b - a }, x);
    /// Two constants that are subtracted become one.
    sub_twice: SubI(SubI(x, Constant(a)), Constant(b)) => SubI(x, const { a + b });
    /// `(a - x) - b` has one constant.
    negation_less_constant: SubI(SubI(Constant(a), x), Constant(b)) => SubI(const { a - b }, x);
    /// `b - (x - a)` has one constant.
    constant_less_difference: SubI(Constant(b), SubI(x, Constant(a))) => SubI(const { a + b }, x);
    /// `b - (a - x)` has one constant.
    constant_less_negation: SubI(Constant(b), SubI(Constant(a), x)) => AddI(x, const { b - a });
    /// A difference less its minuend is the negated subtrahend.
    difference_less_minuend: SubI(SubI(x, y), x) => SubI(const { 0 }, y);

    /// A sum whose carry is not used is a plain one.
    unused_carry: op @ AddUIExtended(x, y) where is_unused(op.overflow) => [AddI(x, y), _];
    /// A product whose high half is not used is a plain one.
    unused_signed_high: op @ MulSIExtended(x, y) where is_unused(op.high) => [MulI(x, y), _];
    /// A product whose high half is not used is a plain one.
    unused_unsigned_high: op @ MulUIExtended(x, y) where is_unused(op.high) => [MulI(x, y), _];

    /// The signs of two negated factors cancel.
    mul_negations: op @ MulF(NegF(x), NegF(y)) => MulF(x, y).with(MulF::FASTMATH, op.fastmath);
    /// The signs of a negated dividend and divisor cancel.
    div_negations: op @ DivF(NegF(x), NegF(y)) => DivF(x, y).with(DivF::FASTMATH, op.fastmath);
    /// A product with zero is zero, if the flags rule out NaN and waive the sign.
    mul_zero: op @ MulF(_, zero)
        where is_zero(zero) && has(op.fastmath, FastMath::Nnan) && has(op.fastmath, FastMath::Nsz)
        => zero;
}
