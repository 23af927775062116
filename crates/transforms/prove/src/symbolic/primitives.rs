//! The [`Primitive`]s of arithmetic, on terms.

use laminir::Primitive;
use laminir::prelude::*;
use laminir_terms::Term;

use super::floats;
use super::numbers::evaluator;

/// Whether `bits` are a NaN of `ty`, which may be any scalar type.
pub(crate) fn is_nan(bits: Term, ty: Type) -> Term {
    if ty.is_float() {
        apply(Primitive::IsNan, &[(bits, ty)], Type::I1)
    } else {
        bits.terms().truth(false)
    }
}

/// The value of `primitive`, which has type `ty`.
pub(crate) fn apply<'t>(primitive: Primitive, operands: &[(Term<'t>, Type)], ty: Type) -> Term<'t> {
    let bits: Vec<Term> = operands.iter().map(|it| it.0).collect();
    let width = ty.width().expect("arithmetic is on numbers");
    on_integers(primitive, &bits, width)
        .or_else(|| floats::apply(primitive, operands, ty))
        .unwrap_or_else(|| {
            bits[0]
                .terms()
                .apply(&evaluator(primitive, operands, ty), &bits, width)
        })
}

fn on_integers<'t>(primitive: Primitive, operands: &[Term<'t>], width: u32) -> Option<Term<'t>> {
    use Primitive::*;
    let is_amount = |amount: Term<'t>| {
        let room = amount.width().max(32);
        amount
            .zext(room)
            .ult(amount.terms().integer(room, amount.width().into()))
    };
    let or_zero = |is_defined: Term<'t>, value: Term<'t>| is_defined.select(value, value.like(0));
    let unsigned = |divisor: Term<'t>, value| or_zero(!divisor.is_zero(), value);
    let signed = |a: Term<'t>, b: Term<'t>, value| {
        or_zero(!b.is_zero() & !(a.is_signed_min() & (!b).is_zero()), value)
    };
    Some(match (primitive, operands) {
        (Add, &[a, b]) => a + b,
        (Sub, &[a, b]) => a - b,
        (Mul, &[a, b]) => a * b,
        (SMulHigh, &[a, b]) => a.smul_high(b),
        (UMulHigh, &[a, b]) => a.umul_high(b),
        (SDiv, &[a, b]) => signed(a, b, a.sdiv(b)),
        (FloorSDiv, &[a, b]) => signed(a, b, a.floor_sdiv(b)),
        (CeilSDiv, &[a, b]) => signed(a, b, a.ceil_sdiv(b)),
        (SRem, &[a, b]) => signed(a, b, a.srem(b)),
        (UDiv, &[a, b]) => unsigned(b, a.udiv(b)),
        (CeilUDiv, &[a, b]) => unsigned(b, a.udiv(b) + (!a.urem(b).is_zero()).zext(width)),
        (URem, &[a, b]) => unsigned(b, a.urem(b)),
        (And, &[a, b]) => a & b,
        (Or, &[a, b]) => a | b,
        (Xor, &[a, b]) => a ^ b,
        (Not, &[a]) => !a,
        (Neg, &[a]) => -a,
        (Abs, &[a]) => a.abs(),
        (Shl, &[a, amount]) => a.shl(amount),
        (LShr, &[a, amount]) => a.lshr(amount),
        (AShr, &[a, amount]) => or_zero(is_amount(amount), a.ashr(amount)),
        (SMin | SMax | UMin | UMax, &[a, b]) => {
            let [a, b] = a.in_order(b);
            let is_less = if matches!(primitive, SMin | SMax) {
                a.slt(b)
            } else {
                a.ult(b)
            };
            if matches!(primitive, SMin | UMin) {
                is_less.select(a, b)
            } else {
                is_less.select(b, a)
            }
        }
        (LeadingZeros, &[a]) => a.leading_zeros(),
        (TrailingZeros, &[a]) => a.trailing_zeros(),
        (CountOnes, &[a]) => a.count_ones(),
        (Select, &[condition, a, b]) => (!condition.is_zero()).select(a, b),
        (Equals, &[a, b]) => a.equals(b),
        (SLess, &[a, b]) => a.slt(b),
        (ULess, &[a, b]) => a.ult(b),
        (IsZero, &[a]) => a.is_zero(),
        (IsAllOnes, &[a]) => a.equals(a.like(-1)),
        (IsSignedMin, &[a]) => a.is_signed_min(),
        (IsShiftAmount, &[a]) => is_amount(a),
        (SAddOverflows, &[a, b]) => a.sadd_overflows(b),
        (UAddOverflows, &[a, b]) => a.uadd_overflows(b),
        (SSubOverflows, &[a, b]) => a.ssub_overflows(b),
        (SMulOverflows, &[a, b]) => a.smul_overflows(b),
        (UMulOverflows, &[a, b]) => a.umul_overflows(b),
        (SExt, &[a]) => a.sext(width),
        (ZExt, &[a]) => a.zext(width),
        (Reinterpret, &[a]) if a.width() == width => a,
        _ => return None,
    })
}
