//! The ops of `math` that LLVM has no exact instruction for.

use laminir::prelude::*;
use laminir_arith::*;
use laminir_math::*;

use super::build::{each_lane, foreign, real, repeat};
use super::floats::{compute_in, format_of};
use super::{LIBM_PREFIX, Rule, Runtime};

pub(super) const RULES: &[Rule] = &[
    sine_and_cosine,
    elementary,
    clamp,
    classify,
    float_power,
    integer_power,
];

/// The functions that the C library has under the name of their op.
const ELEMENTARY: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",
    "erfc", "exp", "exp2", "expm1", "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh",
];

fn sine_and_cosine(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let angle = rw.cast::<SinCos>(op)?.operand;
    let both = vec![rw.value(Sin::new(angle)), rw.value(Cos::new(angle))];
    rw.replace(op, both)
}

fn elementary(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let name = match rw.kind(op).name().strip_prefix("math.")? {
        "powf" => Some("pow"),
        "sqrt" | "rsqrt" => None,
        name => Some(*ELEMENTARY.iter().find(|&&known| known == name)?),
    };
    let format = format_of(rw, rw.result(op))?;
    let suffix = match format {
        FloatFormat::F32 => "f",
        FloatFormat::F64 => "",
        FloatFormat::F80 => "l",
        FloatFormat::F128 => "f128",
        _ => return compute_in(Type::F32, op, rw),
    };
    let function = format!("{LIBM_PREFIX}{}{suffix}", name?);
    let operands = rw.operands(op).to_vec();
    let result = each_lane(rw, &operands, |rw, lane| {
        runtime.value(rw, &function, lane, Type::float(format))
    });
    rw.replace(op, result)
}

fn clamp(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let op = rw.cast::<ClampF>(op)?;
    let capped = rw.value(MinimumF::new(op.value, op.max));
    rw.replace(&op, MaximumF::new(capped, op.min))
}

fn classify(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    require(
        rw.is::<IsNaN>(op) || rw.is::<IsInf>(op) || rw.is::<IsFinite>(op) || rw.is::<IsNormal>(op),
    )?;
    let operand = rw.operands(op)[0];
    let ty = rw.type_of(operand);
    let format = format_of(rw, operand)?;
    if rw.is::<IsNaN>(op) {
        return rw.replace(op, CmpF::new(FloatPredicate::Uno, operand, operand));
    }
    let magnitude = rw.value(AbsF::new(operand));
    let largest = rw.literal(Attribute::float(ty, Float::largest(format, false)));
    let predicate = if rw.is::<IsInf>(op) {
        FloatPredicate::Ogt
    } else {
        FloatPredicate::Ole
    };
    let mut answer = rw.value(CmpF::new(predicate, magnitude, largest));
    if rw.is::<IsNormal>(op) {
        // An `f80` stores its leading bit.
        let bits = if format == FloatFormat::F80 { 0b11 } else { 1 } << (format.precision() - 1);
        let least = rw.literal(Attribute::float(ty, Float::from_bits(format, bits)));
        let is_large_enough = rw.value(CmpF::new(FloatPredicate::Oge, magnitude, least));
        answer = rw.value(AndI::new(answer, is_large_enough));
    }
    rw.replace(op, answer)
}

fn float_power(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let op = rw.cast::<FPowI>(op)?;
    let result = each_lane(rw, &[op.lhs, op.rhs], |rw, lane| {
        let one = real(rw, rw.type_of(lane[0]), 1.0);
        let (power, is_negative) = power(lane[0], lane[1], one, MulF::new, rw);
        let inverse = rw.value(DivF::new(one, power));
        rw.value(Select::new(is_negative, inverse, power))
    });
    rw.replace(&op, result)
}

fn integer_power(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let op = rw.cast::<IPowI>(op)?;
    let result = each_lane(rw, &[op.lhs, op.rhs], |rw, lane| {
        let [zero, one] = [0, 1].map(|number| rw.integer(rw.type_of(lane[0]), number));
        let (power, is_negative) = power(lane[0], lane[1], one, MulI::new, rw);
        let magnitude = rw.value(AbsI::new(lane[0]));
        let is_unit = rw.value(CmpI::new(IntPredicate::Eq, magnitude, one));
        let inverse = rw.value(Select::new(is_unit, power, zero));
        rw.value(Select::new(is_negative, inverse, power))
    });
    rw.replace(&op, result)
}

/// `base` to the magnitude of `exponent` by repeated squaring, and whether `exponent` is negative.
fn power<T>(
    base: Value,
    exponent: Value,
    one: Value,
    multiply: fn(Value, Value) -> NewOp<T>,
    rw: &mut Rewriter,
) -> (Value, Value) {
    // In 64 bits or more, so that a count of bits fits.
    let bits = rw
        .type_of(exponent)
        .width()
        .expect("it is an integer")
        .max(64);
    let ty = Type::integer(bits);
    let exponent = match rw.type_of(exponent) {
        Type::INDEX => rw.value(IndexCast::new(exponent, ty)),
        other if other != ty => rw.value(ExtSI::new(exponent, ty)),
        _ => exponent,
    };
    // A power of poison is poison, but a loop on it would be undefined.
    let exponent = rw.value(foreign("llvm.freeze", &[exponent], &[ty]));
    let zero = rw.integer(ty, 0);
    let width = rw.integer(ty, bits.into());
    let magnitude = rw.value(AbsI::new(exponent));
    let zeros = rw.value(Ctlz::new(magnitude));
    let count = rw.value(SubI::new(width, zeros));
    let power = repeat(rw, [zero, count], &[one, base], |rw, bit, carried| {
        let [power, square] = [carried[0], carried[1]];
        let shifted = rw.value(ShRUI::new(magnitude, bit));
        let is_set = rw.value(TruncI::new(shifted, Type::I1));
        let product = rw.value(multiply(power, square));
        vec![
            rw.value(Select::new(is_set, product, power)),
            rw.value(multiply(square, square)),
        ]
    });
    (
        power[0],
        rw.value(CmpI::new(IntPredicate::Slt, exponent, zero)),
    )
}
