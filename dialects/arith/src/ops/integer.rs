//! Ops on two integers of one type.

use laminir::prelude::*;

use super::{IntLike, integer_like, poison};
use crate::Overflow;

/// Declares `plain` ops, `wrapping` ones with overflow flags, and `exact` ones that may promise to
/// lose no bit.
macro_rules! integer_ops {
    ($($(#[$meta:meta])* $shape:ident $name:ident |$op:pat_param, $a:ident, $b:ident| $compute:expr
        $(, identities = $identities:expr)?;)*) => {$(
        integer_ops!(@$shape $name $(#[$meta])* #[op(fold = |op, f| poison([op.lhs, op.rhs], f)
            $(.or_else(|| ($identities)(op.lhs, op.rhs, f)))?)]);

        impl Arithmetic for $name {
            #[inline(always)]
            fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
                let ($op, $a, $b) = (self, operands[0].int(), operands[1].int());
                $compute.into()
            }
        }
    )*};
    (@plain $name:ident $(#[$meta:meta])*) => {
        integer_ops!(@declare $name $(#[$meta])* "$lhs `,` $rhs attr-dict `:` type($result)" {});
    };
    (@wrapping $name:ident $(#[$meta:meta])*) => {
        integer_ops!(@declare $name $(#[$meta])* "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)" {
            /// The ways to wrap that give poison.
            #[op(name = "overflowFlags", default)]
            pub overflow: Prop<Flags<Overflow>>,
        });
    };
    (@exact $name:ident $(#[$meta:meta])*) => {
        integer_ops!(@declare $name $(#[$meta])* "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($result)" {
            /// Whether a remainder gives poison.
            #[op(name = "isExact")]
            pub exact: Flag,
        });
    };
    (@declare $name:ident $(#[$meta:meta])* $format:literal { $($properties:tt)* }) => {
        #[derive(Op)]
        $(#[$meta])*
        #[op(format = $format, traits(SameType, Elementwise), implements(Arithmetic))]
        pub struct $name {
            /// The left operand.
            pub lhs: Operand<IntLike>,
            /// The right operand.
            pub rhs: Operand<IntLike>,
            $($properties)*
            /// The outcome.
            pub result: Output<IntLike>,
        }
    };
}

integer_ops! {
    /// The sum.
    #[op(name = "arith.addi", traits(Pure, Commutative))]
    wrapping AddI |op, a, b| wrap(a.add(b), op.overflow, || a.sadd_overflow(b).1, || a.uadd_overflow(b).1), identities = fold_add;
    /// The difference.
    #[op(name = "arith.subi", traits(Pure))]
    wrapping SubI |op, a, b| wrap(a.sub(b), op.overflow, || a.ssub_overflow(b).1, || a.usub_overflow(b).1), identities = fold_sub;
    /// The low half of the product.
    #[op(name = "arith.muli", traits(Pure, Commutative), names = name_product)]
    wrapping MulI |op, a, b| wrap(a.mul(b), op.overflow, || a.smul_overflow(b).1, || a.umul_overflow(b).1),
        identities = |a, b, f| unit_or_sink(a, b, f, Int::is_one, Int::is_zero);

    /// The signed quotient, rounded toward zero.
    #[op(name = "arith.divsi", traits(NoEffects, Expensive), speculatable = |op, body| is_safe_divisor(op.rhs, true, body))]
    exact DivSI |op, a, b| divide(a.sdiv(b), b, || op.exact && has_remainder(a.srem(b))),
        identities = |a, b, f| fold_divide(a, b, f, Some(Overflow::Nsw));
    /// The unsigned quotient, rounded down.
    #[op(name = "arith.divui", traits(NoEffects, Expensive), speculatable = |op, body| is_safe_divisor(op.rhs, false, body))]
    exact DivUI |op, a, b| divide(a.udiv(b), b, || op.exact && has_remainder(a.urem(b))),
        identities = |a, b, f| fold_divide(a, b, f, Some(Overflow::Nuw));
    /// The signed quotient, rounded up.
    #[op(name = "arith.ceildivsi", traits(NoEffects, Expensive), speculatable = |op, body| is_safe_divisor(op.rhs, true, body))]
    plain CeilDivSI |_, a, b| divide(a.ceil_sdiv(b), b, || false), identities = |a, b, f| fold_divide(a, b, f, None);
    /// The unsigned quotient, rounded up.
    #[op(name = "arith.ceildivui", traits(NoEffects, Expensive), speculatable = |op, body| is_safe_divisor(op.rhs, false, body))]
    plain CeilDivUI |_, a, b| divide(a.ceil_udiv(b), b, || false), identities = |a, b, f| fold_divide(a, b, f, None);
    /// The signed quotient, rounded down.
    #[op(name = "arith.floordivsi", traits(NoEffects, Expensive), speculatable = |op, body| is_safe_divisor(op.rhs, true, body))]
    plain FloorDivSI |_, a, b| divide(a.floor_sdiv(b), b, || false), identities = |a, b, f| fold_divide(a, b, f, None);
    /// The remainder of `arith.divsi`, which has the sign of the dividend.
    #[op(name = "arith.remsi", traits(NoEffects, Expensive), speculatable = |op, body| is_safe_divisor(op.rhs, true, body))]
    plain RemSI |_, a, b| divide(a.sdiv(b).and(a.srem(b)), b, || false), identities = fold_remainder;
    /// The remainder of `arith.divui`.
    #[op(name = "arith.remui", traits(NoEffects, Expensive), speculatable = |op, body| is_safe_divisor(op.rhs, false, body))]
    plain RemUI |_, a, b| divide(a.urem(b), b, || false), identities = fold_remainder;

    /// The bits that are set in both.
    #[op(name = "arith.andi", traits(Pure, Commutative, Idempotent))]
    plain AndI |_, a, b| a.and(b), identities = fold_and;
    /// The bits that are set in either.
    #[op(name = "arith.ori", traits(Pure, Commutative, Idempotent))]
    plain OrI |_, a, b| a.or(b), identities = fold_or;
    /// The bits that are set in just one.
    #[op(name = "arith.xori", traits(Pure, Commutative))]
    plain XOrI |_, a, b| a.xor(b), identities = fold_xor;

    /// A shift to the left. An amount of the width or more gives poison.
    #[op(name = "arith.shli", traits(Pure))]
    wrapping ShLI |op, a, b| a.shl(b).map_or(Computed::Poison(None), |r| {
        wrap(r.clone(), op.overflow, || r.ashr(b).as_ref() != Some(a), || r.lshr(b).as_ref() != Some(a))
    }), identities = right_zero;
    /// A shift to the right that copies the sign. An amount of the width or more gives poison.
    #[op(name = "arith.shrsi", traits(Pure))]
    exact ShRSI |op, a, b| shift_right(a.ashr(b), a, b, op.exact), identities = right_zero;
    /// A shift to the right that brings in zeros. An amount of the width or more gives poison.
    #[op(name = "arith.shrui", traits(Pure))]
    exact ShRUI |op, a, b| shift_right(a.lshr(b), a, b, op.exact), identities = right_zero;

    /// The signed maximum.
    #[op(name = "arith.maxsi", traits(Pure, Commutative, Idempotent))]
    plain MaxSI |_, a, b| a.smax(b), identities = |a, b, f| unit_or_sink(a, b, f, Int::is_signed_min, Int::is_signed_max);
    /// The unsigned maximum.
    #[op(name = "arith.maxui", traits(Pure, Commutative, Idempotent))]
    plain MaxUI |_, a, b| a.umax(b), identities = |a, b, f| unit_or_sink(a, b, f, Int::is_zero, Int::is_all_ones);
    /// The signed minimum.
    #[op(name = "arith.minsi", traits(Pure, Commutative, Idempotent))]
    plain MinSI |_, a, b| a.smin(b), identities = |a, b, f| unit_or_sink(a, b, f, Int::is_signed_max, Int::is_signed_min);
    /// The unsigned minimum.
    #[op(name = "arith.minui", traits(Pure, Commutative, Idempotent))]
    plain MinUI |_, a, b| a.umin(b), identities = |a, b, f| unit_or_sink(a, b, f, Int::is_all_ones, Int::is_zero);
}

#[inline(always)]
fn poison_if(is_poison: bool, value: Int) -> Computed {
    if is_poison {
        Computed::Poison(Some(Number::Int(value)))
    } else {
        value.into()
    }
}

#[inline(always)]
pub(super) fn wrap(
    value: Int,
    flags: Flags<Overflow>,
    signed: impl FnOnce() -> bool,
    unsigned: impl FnOnce() -> bool,
) -> Computed {
    poison_if(
        flags.contains(Overflow::Nsw) && signed() || flags.contains(Overflow::Nuw) && unsigned(),
        value,
    )
}

fn divide(value: Option<Int>, divisor: &Int, is_poison: impl FnOnce() -> bool) -> Computed {
    match value {
        Some(value) => poison_if(is_poison(), value),
        None if divisor.is_zero() => Computed::Undefined("divides by zero"),
        None => Computed::Undefined("divides the least integer by -1, which overflows"),
    }
}

fn has_remainder(remainder: Option<Int>) -> bool {
    remainder.is_some_and(|remainder| !remainder.is_zero())
}

fn shift_right(shifted: Option<Int>, value: &Int, amount: &Int, is_exact: bool) -> Computed {
    shifted.map_or(Computed::Poison(None), |shifted| {
        poison_if(
            is_exact && shifted.shl(amount).as_ref() != Some(value),
            shifted,
        )
    })
}

fn is_safe_divisor(divisor: Value, is_signed: bool, body: &Body) -> bool {
    let divisor = body.constant(divisor).and_then(Attribute::as_int);
    divisor.is_some_and(|divisor| !(divisor.is_zero() || is_signed && divisor.is_all_ones()))
}

/// `a` if `b` is the op's identity, and `b` if it absorbs everything.
#[inline(always)]
fn unit_or_sink(
    a: Value,
    b: Value,
    f: &Folder,
    is_unit: fn(&Int) -> bool,
    is_sink: fn(&Int) -> bool,
) -> Option<Fold> {
    let constant = f.constant(b)?.as_int()?;
    is_unit(&constant)
        .then_some(a)
        .or(is_sink(&constant).then_some(b))
        .map(Fold::from)
}

#[inline(always)]
/// `a`, if `b` is zero.
fn right_zero(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    f.constant(b)?.is_zero().then_some(a.into())
}

/// If `value` is a `T` that has `known` as one of its two operands, the other.
#[inline(always)]
fn other_operand<T: OpClass>(value: Value, known: Value, f: &Folder) -> Option<Value> {
    match *f.operands(f.defining_op(value).filter(|&op| f.is::<T>(op))?) {
        [other, same] | [same, other] if same == known => Some(other),
        _ => None,
    }
}

fn fold_add(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    let undone = |difference, added| {
        f.producer::<SubI>(difference)
            .filter(|sub| sub.rhs == added)
            .map(|sub| sub.lhs.into())
    };
    right_zero(a, b, f)
        .or_else(|| undone(a, b))
        .or_else(|| undone(b, a))
}

fn fold_sub(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    if a == b {
        return integer_like(a, 0, f).map(Fold::from);
    }
    let twice = || {
        f.producer::<SubI>(b)
            .filter(|inner| inner.lhs == a)
            .map(|inner| inner.rhs)
    };
    right_zero(a, b, f).or_else(|| {
        other_operand::<AddI>(a, b, f)
            .or_else(twice)
            .map(Fold::from)
    })
}

/// `x / 1`, and `(x * y) / y` where the product has the flag `no_wrap`.
fn fold_divide(a: Value, b: Value, f: &Folder, no_wrap: Option<Overflow>) -> Option<Fold> {
    if f.constant(b).is_some_and(Attribute::is_one) {
        return Some(a.into());
    }
    f.producer::<MulI>(a)?
        .overflow
        .contains(no_wrap?)
        .then(|| other_operand::<MulI>(a, b, f))?
        .map(Fold::from)
}

fn fold_remainder(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    f.constant(b)?
        .is_one()
        .then(|| integer_like(a, 0, f))?
        .map(Fold::from)
}

fn are_complements(a: Value, b: Value, f: &Folder) -> bool {
    let mask = other_operand::<XOrI>(a, b, f).or_else(|| other_operand::<XOrI>(b, a, f));
    mask.and_then(|mask| f.constant(mask))
        .is_some_and(Attribute::is_all_ones)
}

/// `x op (x op y)` is `x op y`.
fn absorbed<T: OpClass>(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    other_operand::<T>(a, b, f)
        .map(|_| a)
        .or_else(|| other_operand::<T>(b, a, f).map(|_| b))
        .map(Fold::from)
}

fn fold_and(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    if are_complements(a, b, f) {
        return integer_like(a, 0, f).map(Fold::from);
    }
    unit_or_sink(a, b, f, Int::is_all_ones, Int::is_zero).or_else(|| absorbed::<AndI>(a, b, f))
}

fn fold_or(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    if are_complements(a, b, f) {
        return integer_like(a, -1, f).map(Fold::from);
    }
    unit_or_sink(a, b, f, Int::is_zero, Int::is_all_ones).or_else(|| absorbed::<OrI>(a, b, f))
}

fn fold_xor(a: Value, b: Value, f: &Folder) -> Option<Fold> {
    if a == b {
        return integer_like(a, 0, f).map(Fold::from);
    }
    right_zero(a, b, f).or_else(|| {
        other_operand::<XOrI>(a, b, f)
            .or_else(|| other_operand::<XOrI>(b, a, f))
            .map(Fold::from)
    })
}

/// A constant multiple of the hardware's vector scale is called `%c4_vscale`.
fn name_product(op: &View<MulI>, namer: &mut ResultNamer) {
    let body = namer.body();
    let is_scale = |value| {
        body.defining_op(value)
            .is_some_and(|op| body.kind(op).name() == "vector.vscale")
    };
    for (scale, factor) in [(op.lhs, op.rhs), (op.rhs, op.lhs)] {
        if let Some(factor) = is_scale(scale).then(|| body.constant_int(factor)).flatten() {
            return namer.name(op.result, format_args!("c{factor}_vscale"));
        }
    }
}
