//! Arithmetic on `f16` and `bf16`, through `f32`.
//!
//! An `f32` has more than twice their precision, so rounding a sum, product, quotient or root first
//! to it and then again gives the same bits as rounding once. That does not hold for a fused
//! multiply-add or for a conversion. Those round to an `f64` whose last bit says whether it is exact.

use laminir_framework::{Int, Type, Value};
use laminir_llvm::FloatPredicate::One;
use laminir_llvm::IntPredicate::{Slt, Uge, Ugt, Ult};

use super::conversions::wide_to_float;
use super::floats::copy_sign;
use crate::code::Code;
use crate::legalize::emit::{Emitter, Values};
use crate::legalize::sweep::Instruction;

/// The fields of an IEEE format.
struct Format {
    width: u32,
    fraction_bits: u32,
    bias: i64,
}

impl Format {
    fn of(ty: Type) -> Format {
        let format = ty.as_float().expect("the type is a float");
        let exponent_bits = format.width() - format.precision();
        Format {
            width: format.width(),
            fraction_bits: format.precision() - 1,
            bias: (1 << (exponent_bits - 1)) - 1,
        }
    }

    /// The bits of 2 to this power.
    fn power_of_two(&self, exponent: i64) -> i64 {
        (exponent + self.bias) << self.fraction_bits
    }

    fn infinity(&self) -> i64 {
        self.power_of_two(self.bias + 1)
    }
}

fn is_small(ty: Type) -> bool {
    ty.is_float() && ty.width() == Some(16)
}

pub fn expand(e: &mut Emitter, instruction: &Instruction) -> Option<Value> {
    use Code::*;
    let &Instruction {
        op,
        code,
        ref operands,
        ty,
    } = instruction;
    let first = *operands.first()?;
    if !is_small(ty) && !is_small(e.ty(first)) {
        return None;
    }
    Some(match code {
        Bitcast | IsFpClass => return None,
        FNeg | FAbs => {
            let bits = e.integer_of(first);
            let bits = if code == FNeg {
                e.xor(bits, Int::signed_min(16))
            } else {
                e.and(bits, Int::signed_max(16))
            };
            e.reinterpret(bits, ty)
        }
        CopySign => copy_sign(e, first, operands[1]),
        FPExt => {
            let single = widen(e, first);
            e.cast(FPExt, single, ty)
        }
        FPTrunc => narrow(e, first, ty),
        SIToFP | UIToFP => {
            let double = match e.bits(first) {
                ..=52 => e.cast(code, first, Type::F64),
                width => {
                    let integer = e.resize(first, width.max(64), code == SIToFP);
                    wide_to_float(e, integer, code == SIToFP, Type::F64, 52)
                }
            };
            narrow(e, double, ty)
        }
        Fma | FMulAdd => {
            let [lhs, rhs, addend] =
                [0, 1, 2].map(|index| e.cast(FPExt, operands[index], Type::F64));
            let exact_product = e.fmul(lhs, rhs);
            let sum = add_rounding_to_odd(e, exact_product, addend);
            narrow(e, sum, ty)
        }
        _ => {
            let widened = |&operand: &Value| {
                if is_small(e.ty(operand)) {
                    widen(e, operand)
                } else {
                    operand
                }
            };
            let operands: Values = operands.iter().map(widened).collect();
            if !is_small(ty) {
                return Some(e.like(op, &operands, ty));
            }
            let single = e.like(op, &operands, Type::F32);
            narrow(e, single, ty)
        }
    })
}

/// The `f32` of the same value.
fn widen(e: &mut Emitter, small: Value) -> Value {
    let from = Format::of(e.ty(small));
    let to = Format::of(Type::F32);
    let bits = e.integer_of(small);
    let bits = e.resize(bits, 32, false);
    let aligned = e.shl(bits, 16);
    if from.bias == to.bias {
        return e.reinterpret(aligned, Type::F32);
    }

    let magnitude = e.and(bits, 0x7fff);
    let moved = e.shl(magnitude, to.fraction_bits - from.fraction_bits);
    let normal = e.add(moved, to.power_of_two(-from.bias));
    let special = e.or(moved, to.infinity());
    let is_special = e.icmp(Uge, magnitude, from.infinity());
    let large = e.select(is_special, special, normal);

    // A subnormal number counts units of the least one.
    let units = e.cast(Code::SIToFP, magnitude, Type::F32);
    let subnormal = e.fmul(
        units,
        to.power_of_two(1 - from.bias - i64::from(from.fraction_bits)),
    );
    let subnormal = e.integer_of(subnormal);
    let is_subnormal = e.icmp(Ult, magnitude, 1i64 << from.fraction_bits);
    let magnitude = e.select(is_subnormal, subnormal, large);

    let sign = e.and(aligned, Int::signed_min(32));
    let bits = e.or(magnitude, sign);
    e.reinterpret(bits, Type::F32)
}

/// Rounds an `f32` or `f64` to the nearest `ty`, and a tie to the even one.
fn narrow(e: &mut Emitter, float: Value, ty: Type) -> Value {
    let from = Format::of(e.ty(float));
    let to = Format::of(ty);
    let dropped = from.fraction_bits - to.fraction_bits;
    let bits = e.integer_of(float);
    let magnitude = e.and(bits, Int::signed_max(from.width));

    // Just under half a unit is added, and the rest of it if the last bit that stays is odd.
    let kept = e.lshr(magnitude, dropped);
    let is_odd = e.and(kept, 1);
    let rebiased = e.add(
        magnitude,
        (1i64 << (dropped - 1)) - 1 - from.power_of_two(-to.bias),
    );
    let rounded = e.add(rebiased, is_odd);
    let normal = e.lshr(rounded, dropped);
    let normal = e.binary(Code::UMin, normal, to.infinity());

    // Adding a number whose last bit is worth the least subnormal lets the processor round.
    let anchor = from.power_of_two(1 - to.bias + i64::from(dropped));
    let absolute = e.unary(Code::FAbs, float);
    let anchored = e.fadd(absolute, anchor);
    let anchored = e.integer_of(anchored);
    let subnormal = e.sub(anchored, anchor);
    let is_subnormal = e.icmp(Ult, magnitude, from.power_of_two(1 - to.bias));
    let number = e.select(is_subnormal, subnormal, normal);

    let payload = e.and(kept, (1i64 << to.fraction_bits) - 1);
    let quiet_nan = e.or(payload, to.infinity() | 1 << (to.fraction_bits - 1));
    let is_nan = e.icmp(Ugt, magnitude, from.infinity());
    let result = e.select(is_nan, quiet_nan, number);

    let sign = e.lshr(bits, from.width - 16);
    let sign = e.and(sign, 0x8000);
    let result = e.or(result, sign);
    let result = e.resize(result, 16, false);
    e.reinterpret(result, ty)
}

/// The sum of two `f64`, or if that is inexact, whichever neighbour has its last bit set.
fn add_rounding_to_odd(e: &mut Emitter, lhs: Value, rhs: Value) -> Value {
    // Knuth's TwoSum gives the error exactly.
    let sum = e.fadd(lhs, rhs);
    let rhs_share = e.fsub(sum, lhs);
    let lhs_share = e.fsub(sum, rhs_share);
    let lhs_error = e.fsub(lhs, lhs_share);
    let rhs_error = e.fsub(rhs, rhs_share);
    let error = e.fadd(lhs_error, rhs_error);

    let [sum_bits, error_bits] = [sum, error].map(|float| e.integer_of(float));
    let signs = e.xor(sum_bits, error_bits);
    let is_too_large = e.icmp(Slt, signs, 0);
    let step = e.resize(is_too_large, 64, false);
    let truncated = e.sub(sum_bits, step);
    let odd = e.or(truncated, 1);

    let zero = e.zero(Type::F64);
    let is_inexact = e.fcmp(One, error, zero);
    let bits = e.select(is_inexact, odd, sum_bits);
    e.reinterpret(bits, Type::F64)
}
