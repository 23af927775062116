//! The intrinsics on `f32` and `f64` that are neither an instruction nor in the C library.

use laminir_framework::{Int, Type, Value};
use laminir_llvm::{self as llvm, FloatPredicate, IntPredicate};

use crate::code::Code;
use crate::legalize::emit::Emitter;
use crate::legalize::sweep::Instruction;
use crate::shapes::{is_vector, lane_bits};

pub fn expand(e: &mut Emitter, instruction: &Instruction) -> Option<Value> {
    use Code::*;
    let &Instruction {
        op,
        code,
        ref operands,
        ty,
    } = instruction;
    let lhs = *operands.first()?;
    let rhs = *operands.last()?;
    Some(match code {
        MaxNum | MinNum => {
            // A NaN gives way to the other operand.
            let [lhs, rhs] = [(lhs, rhs), (rhs, lhs)].map(|(own, other)| {
                let is_nan = e.fcmp(FloatPredicate::Une, own, own);
                e.select(is_nan, other, own)
            });
            e.binary(if code == MaxNum { Maximum } else { Minimum }, lhs, rhs)
        }
        CopySign if is_vector(ty) => copy_sign(e, lhs, rhs),
        LRound | LLRound | LRint | LLRint => {
            let whole = e.unary(
                if matches!(code, LRound | LLRound) {
                    Round
                } else {
                    RoundEven
                },
                lhs,
            );
            e.cast(FPToSI, whole, ty)
        }
        Ldexp if e.ty(rhs) != Type::I32 => {
            let exponent = e.resize(rhs, e.bits(rhs).max(32), true);
            let exponent = e.binary(SMin, exponent, i32::MAX);
            let exponent = e.binary(SMax, exponent, i32::MIN);
            let exponent = e.resize(exponent, 32, true);
            e.op(code, &[lhs, exponent], ty)
        }
        PowI => integer_power(e, lhs, rhs),
        IsFpClass => is_in_class(e, lhs, e.view::<llvm::IsFpClass>(op).classes),
        _ => return None,
    })
}

pub fn copy_sign(e: &mut Emitter, magnitude: Value, sign: Value) -> Value {
    let ty = e.ty(magnitude);
    let [magnitude, sign] = [magnitude, sign].map(|float| e.integer_of(float));
    let magnitude = e.and(magnitude, Int::signed_max(lane_bits(ty)));
    let sign = e.and(sign, Int::signed_min(lane_bits(ty)));
    let bits = e.or(magnitude, sign);
    e.reinterpret(bits, ty)
}

/// Squares and multiplies, from the lowest bit of the exponent up.
fn integer_power(e: &mut Emitter, base: Value, exponent: Value) -> Value {
    let one = e.float(e.ty(base), 1.0);
    let is_negative = e.icmp(IntPredicate::Slt, exponent, 0);
    let negated = e.negate(exponent);
    let magnitude = e.select(is_negative, negated, exponent);

    let [power, ..] = e.repeat([one, base, magnitude], |e, [power, square, bits]| {
        let is_odd = e.resize(bits, 1, false);
        let product = e.fmul(power, square);
        let next = [
            e.select(is_odd, product, power),
            e.fmul(square, square),
            e.lshr(bits, 1),
        ];
        (e.icmp(IntPredicate::Ne, next[2], 0), next)
    });
    let reciprocal = e.binary(Code::FDiv, one, power);
    e.select(is_negative, reciprocal, power)
}

/// Each of the ten classes is a range of the bits, read as a number. NaNs have either sign.
fn is_in_class(e: &mut Emitter, float: Value, classes: i32) -> Value {
    let format = e.ty(float).as_float().expect("vectors have been split");
    let sign = 1u64 << (format.width() - 1);
    let least_normal = 1u64 << (format.precision() - 1);
    let infinity = sign - least_normal;
    let least_quiet = infinity + least_normal / 2;
    let positive = [
        0..1,
        1..least_normal,
        least_normal..infinity,
        infinity..infinity + 1,
    ];
    let negative = positive
        .clone()
        .map(|range| sign + range.start..sign + range.end);
    let nans = [infinity + 1..least_quiet, least_quiet..sign];

    let bits = e.integer_of(float);
    let magnitude = e.and(bits, (sign - 1) as i64);
    let mut result = e.zero(Type::I1);
    for (class, range) in nans
        .into_iter()
        .chain(negative.into_iter().rev())
        .chain(positive)
        .enumerate()
    {
        if classes >> class & 1 == 1 {
            let distance = e.sub(if class < 2 { magnitude } else { bits }, range.start as i64);
            let is_inside = e.icmp(
                IntPredicate::Ult,
                distance,
                (range.end - range.start) as i64,
            );
            result = e.or(result, is_inside);
        }
    }
    result
}
