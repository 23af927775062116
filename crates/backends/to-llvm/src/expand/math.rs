//! The ops of `math` that LLVM has no exact instruction for.

use laminir::prelude::*;
use laminir_arith::*;
use laminir_llvm as llvm;
use laminir_math::*;
use laminir_scf::For;

use super::lanes::{compute_in, each_lane, format_of, real};
use crate::runtime::{self, libm};

patterns! {
    pub PATTERNS;
    sine_and_cosine: SinCos(angle) => [Sin(angle), Cos(angle)];
    clamp: ClampF(value, least, most) => MaximumF(MinimumF(value, most), least);
    elementary;
    binary_function;
    remainder;
    classify;
    float_power;
    integer_power;
}

fn elementary(op: &View<ElementaryOp>, rw: &mut Rewriter) -> Option<()> {
    let is_reciprocal = rw.is::<Rsqrt>(op.id);
    if !is_reciprocal && !rw.is::<Sqrt>(op.id) {
        return call_libm(rw.kind(op.id).name().strip_prefix("math.")?, op.id, rw);
    }
    if format_of(rw, op.result)?.width() < 32 {
        return compute_in(Type::F32, op.id, rw);
    }
    require(is_reciprocal)?;
    let one = real(rw, rw.type_of(op.result), 1.0);
    let root = rw.value(Sqrt::new(op.operand).with(Sqrt::FASTMATH, op.fastmath));
    rw.replace(op, DivF::new(one, root).with(DivF::FASTMATH, op.fastmath))
}

fn binary_function(op: &View<BinaryFunctionOp>, rw: &mut Rewriter) -> Option<()> {
    require(!rw.is::<CopySign>(op.id))?;
    call_libm(
        if rw.is::<PowF>(op.id) { "pow" } else { "atan2" },
        op.id,
        rw,
    )
}

/// LLVM would call `fmod` too, but by a name that a function of the module could take.
fn remainder(op: &View<RemF>, rw: &mut Rewriter) -> Option<()> {
    call_libm("fmod", op.id, rw)
}

/// Replaces `op` by the function of the C library that has this name for `double`.
fn call_libm(name: &str, op: Op, rw: &mut Rewriter) -> Option<()> {
    let format = format_of(rw, rw.result(op))?;
    let Some(function) = libm::function_for(name, format) else {
        return compute_in(Type::F32, op, rw);
    };
    let operands = rw.operands(op).to_vec();
    let result = each_lane(rw, &operands, |rw, lane| {
        runtime::value(rw, &function, lane, Type::float(format))
    });
    rw.replace(op, result)
}

fn classify(op: &View<ClassifyOp>, rw: &mut Rewriter) -> Option<()> {
    let operand = op.operand;
    let ty = rw.type_of(operand);
    let format = format_of(rw, operand)?;
    if rw.is::<IsNaN>(op.id) {
        return rw.replace(op, CmpF::new(FloatPredicate::Uno, operand, operand));
    }
    let magnitude = rw.value(AbsF::new(operand));
    let largest = rw.literal(Attribute::float(ty, Float::largest(format, false)));
    let predicate = if rw.is::<IsInf>(op.id) {
        FloatPredicate::Ogt
    } else {
        FloatPredicate::Ole
    };
    let mut answer = rw.value(CmpF::new(predicate, magnitude, largest));
    if rw.is::<IsNormal>(op.id) {
        // An `f80` stores its leading bit.
        let bits = if format == FloatFormat::F80 { 0b11 } else { 1 } << (format.precision() - 1);
        let least = rw.literal(Attribute::float(ty, Float::from_bits(format, bits)));
        let is_large_enough = rw.value(CmpF::new(FloatPredicate::Oge, magnitude, least));
        answer = rw.value(AndI::new(answer, is_large_enough));
    }
    rw.replace(op, answer)
}

fn float_power(op: &View<FPowI>, rw: &mut Rewriter) -> Option<()> {
    let result = each_lane(rw, &[op.lhs, op.rhs], |rw, lane| {
        let one = real(rw, rw.type_of(lane[0]), 1.0);
        let (power, is_negative) = power(lane[0], lane[1], rw);
        let inverse = rw.value(DivF::new(one, power));
        rw.value(Select::new(is_negative, inverse, power))
    });
    rw.replace(op, result)
}

fn integer_power(op: &View<IPowI>, rw: &mut Rewriter) -> Option<()> {
    let result = each_lane(rw, &[op.lhs, op.rhs], |rw, lane| {
        let [zero, one] = [0, 1].map(|number| rw.integer(rw.type_of(lane[0]), number));
        let (power, is_negative) = power(lane[0], lane[1], rw);
        let magnitude = rw.value(AbsI::new(lane[0]));
        let is_unit = rw.value(CmpI::new(IntPredicate::Eq, magnitude, one));
        let inverse = rw.value(Select::new(is_unit, power, zero));
        rw.value(Select::new(is_negative, inverse, power))
    });
    rw.replace(op, result)
}

/// `base` to the magnitude of `exponent`, and whether `exponent` is negative.
fn power(base: Value, exponent: Value, rw: &mut Rewriter) -> (Value, Value) {
    let mut exponent = rw.converted(exponent);
    if rw.type_of(exponent).width() < Some(64) {
        // So that a count of its bits fits.
        exponent = rw.value(ExtSI::new(exponent, Type::I64));
    }
    // A power of poison is poison, but a loop on it would be undefined.
    let exponent = rw.value(llvm::Freeze::new(exponent));
    let magnitude = rw.value(AbsI::new(exponent));

    let [ty, exponent_type] = [base, exponent].map(|value| rw.type_of(value));
    let name = format!("power.{ty}.{exponent_type}");
    runtime::define(
        rw,
        &name,
        Type::function([ty, exponent_type], [ty]),
        by_squaring,
    );
    let power = runtime::value(rw, &name, &[base, magnitude], ty);

    let zero = rw.integer(exponent_type, 0);
    (
        power,
        rw.value(CmpI::new(IntPredicate::Slt, exponent, zero)),
    )
}

/// The code of a function that raises its first argument to its unsigned second.
fn by_squaring(rw: &mut Rewriter, arguments: &[Value]) -> Value {
    let [base, exponent] = [arguments[0], arguments[1]];
    let [ty, exponent_type] = [base, exponent].map(|value| rw.type_of(value));
    let multiply = |rw: &mut Rewriter, lhs, rhs| match ty.is_float() {
        true => rw.value(MulF::new(lhs, rhs)),
        false => rw.value(MulI::new(lhs, rhs)),
    };
    let one = if ty.is_float() {
        real(rw, ty, 1.0)
    } else {
        rw.integer(ty, 1)
    };

    let width = exponent_type.width().expect("it is an integer");
    let [first, step, width] = [0, 1, width.into()].map(|number| rw.integer(exponent_type, number));
    let zeros = rw.value(Ctlz::new(exponent));
    let count = rw.value(SubI::new(width, zeros));
    let [power, _] = For::build_with_step(
        rw,
        first..count,
        step,
        [one, base],
        |rw, bit, [power, square]| {
            let shifted = rw.value(ShRUI::new(exponent, bit));
            let is_set = rw.value(TruncI::new(shifted, Type::I1));
            let product = multiply(rw, power, square);
            [
                rw.value(Select::new(is_set, product, power)),
                multiply(rw, square, square),
            ]
        },
    );
    power
}
