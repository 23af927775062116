//! The float ops of `arith` for which LLVM's instruction would give other bits than the interpreter.

use laminir::prelude::*;
use laminir_arith::*;
use laminir_math::{AbsI, Ctlz};

pub(crate) use super::lanes::convert;
use super::lanes::{format_of, like, real};
use super::narrow_floats::{self, round};

patterns! {
    pub PATTERNS;
    ignore_nan;
    wide_extremum;
    from_integer;
    ..narrow_floats::PATTERNS;
}

fn from_integer(op: &View<IntToFloatOp>, rw: &mut Rewriter) -> Option<()> {
    let is_signed = rw.is::<SIToFP>(op.id);
    let input = op.input;
    let ty = rw.type_of(op.output);
    let format = ty.element().as_float()?;
    let width = rw.type_of(input).element().width()?;
    if format.width() >= 32 {
        require(width > 128)?;
        let result = keeping_sign(input, is_signed, rw, |magnitude, rw| {
            from_huge(magnitude, format, rw)
        });
        return rw.replace(op, result);
    }
    let mut wide = if width <= f64::MANTISSA_DIGITS {
        like(rw, op.id, &[input], ty.with_element(Type::F64))
    } else {
        keeping_sign(input, is_signed, rw, to_odd_double)
    };
    if format == FloatFormat::BF16 && width > f32::MANTISSA_DIGITS {
        // LLVM would merge the two conversions into one, which it then does by way of `f32`.
        wide = round(wide, format, RoundingMode::ToNearestEven, rw);
    }
    let result = convert(rw, wide, ty.element());
    rw.replace(op, result)
}

/// `integer` as a float, given the conversion of an unsigned one.
fn keeping_sign(
    integer: Value,
    is_signed: bool,
    rw: &mut Rewriter,
    to_float: impl FnOnce(Value, &mut Rewriter) -> Value,
) -> Value {
    if !is_signed {
        return to_float(integer, rw);
    }
    let magnitude = rw.value(AbsI::new(integer));
    let zero = rw.integer(rw.type_of(integer), 0);
    let positive = to_float(magnitude, rw);
    let is_negative = rw.value(CmpI::new(IntPredicate::Slt, integer, zero));
    let negative = rw.value(NegF::new(positive));
    rw.value(Select::new(is_negative, negative, positive))
}

/// An unsigned integer of more than 128 bits, as its top 128 times a power of two. LLVM's own code
/// for these lets the exponent wrap, and gives an `f80` the wrong sign.
fn from_huge(magnitude: Value, format: FloatFormat, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(magnitude);
    let floats = ty.with_element(Type::float(format));
    let bits = ty.with_element(Type::integer(format.width()));
    // An `f80` stores its leading bit.
    let fraction_width = format.precision() - u32::from(format != FloatFormat::F80);
    let excess = ty.element().width().expect("it is an integer") - 128;
    let [excess, largest_exponent] = [
        excess.into(),
        (Float::one(format).to_bits() >> fraction_width) as i64,
    ]
    .map(|it| rw.integer(ty, it));
    let zeros = rw.value(Ctlz::new(magnitude));
    let spare = rw.value(MinUI::new(zeros, excess));
    let shift = rw.value(SubI::new(excess, spare));
    let top = rw.value(ShRUI::new(magnitude, shift));
    let restored = rw.value(ShLI::new(top, shift));
    let is_inexact = rw.value(CmpI::new(IntPredicate::Ne, restored, magnitude));
    let words = ty.with_element(Type::integer(128));
    let top = rw.value(TruncI::new(top, words));
    let sticky = rw.value(ExtUI::new(is_inexact, words));
    let top = rw.value(OrI::new(top, sticky));
    // Where the shift is capped, the product is infinite all the same.
    let exponent = rw.value(MinUI::new(shift, largest_exponent));
    let exponent = rw.value(TruncI::new(exponent, bits));
    let place = rw.integer(bits, fraction_width.into());
    let field = rw.value(ShLI::new(exponent, place));
    let one = real(rw, floats, 1.0);
    let one = rw.value(Bitcast::new(one, bits));
    let power = rw.value(AddI::new(one, field));
    let power = rw.value(Bitcast::new(power, floats));
    let rounded = rw.value(UIToFP::new(top, floats));
    rw.value(MulF::new(rounded, power))
}

/// The top bits of an unsigned integer as an `f64`, whose last bit is set if any was dropped. A
/// second rounding then gives what a single one would.
fn to_odd_double(magnitude: Value, rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(magnitude);
    let [one, ones, digits] =
        [1, -1, f64::MANTISSA_DIGITS.into()].map(|number| rw.integer(ty, number));
    let nonzero = rw.value(OrI::new(magnitude, one));
    let zeros = rw.value(Ctlz::new(nonzero));
    let low_ones = rw.value(ShRUI::new(ones, digits));
    let dropped_mask = rw.value(ShRUI::new(low_ones, zeros));
    let dropped = rw.value(AndI::new(magnitude, dropped_mask));
    let carry = rw.value(AddI::new(dropped, dropped_mask));
    let sticky = rw.value(OrI::new(magnitude, carry));
    let kept_mask = rw.value(XOrI::new(dropped_mask, ones));
    let kept = rw.value(AndI::new(sticky, kept_mask));
    rw.value(UIToFP::new(kept, ty.with_element(Type::F64)))
}

/// LLVM's `maxnum` and `minnum` choose freely between zeros, and need not ignore a signalling NaN.
fn ignore_nan(op: &View<FloatBinaryOp>, rw: &mut Rewriter) -> Option<()> {
    require(rw.is::<MaxNumF>(op.id) || rw.is::<MinNumF>(op.id))?;
    require(!op.fastmath.contains(FastMath::Nsz))?;
    let [lhs, rhs] = [op.lhs, op.rhs];
    let mut result = if rw.is::<MaxNumF>(op.id) {
        rw.value(MaximumF::new(lhs, rhs))
    } else {
        rw.value(MinimumF::new(lhs, rhs))
    };
    for (tested, other) in [(lhs, rhs), (rhs, lhs)] {
        let is_nan = rw.value(CmpF::new(FloatPredicate::Uno, tested, tested));
        result = rw.value(Select::new(is_nan, other, result));
    }
    rw.replace(op, result)
}

/// LLVM cannot generate code for the `maximum` and `minimum` of all formats wider than `f64`.
fn wide_extremum(op: &View<FloatBinaryOp>, rw: &mut Rewriter) -> Option<()> {
    let is_maximum = rw.is::<MaximumF>(op.id);
    require(is_maximum || rw.is::<MinimumF>(op.id))?;
    let [lhs, rhs] = [op.lhs, op.rhs];
    let width = format_of(rw, lhs)?.width();
    require(width > 64)?;
    // Of two equal numbers, only zeros differ, and only in their signs.
    let integers = rw.type_of(lhs).with_element(Type::integer(width));
    let [left, right] = [lhs, rhs].map(|operand| rw.value(Bitcast::new(operand, integers)));
    let tie = if is_maximum {
        rw.value(AndI::new(left, right))
    } else {
        rw.value(OrI::new(left, right))
    };
    let tie = rw.value(Bitcast::new(tie, rw.type_of(lhs)));
    let nan = rw.value(AddF::new(lhs, rhs));
    let wins = if is_maximum {
        FloatPredicate::Ogt
    } else {
        FloatPredicate::Olt
    };
    let mut result = rhs;
    for (predicate, value) in [
        (wins, lhs),
        (FloatPredicate::Oeq, tie),
        (FloatPredicate::Uno, nan),
    ] {
        let holds = rw.value(CmpF::new(predicate, lhs, rhs));
        result = rw.value(Select::new(holds, value, result));
    }
    rw.replace(op, result)
}
