//! Conversions between floats or pointers and the integers that are not of 32 or 64 bits.

use laminir_framework::{Type, Value};
use laminir_llvm::IntPredicate::{Ne, Slt};

use super::division::negate_if_negative;
use crate::code::Code;
use crate::legalize::emit::Emitter;
use crate::legalize::sweep::Instruction;
use crate::shapes::{is_vector, lane_bits};

pub fn expand(e: &mut Emitter, instruction: &Instruction) -> Option<Value> {
    use Code::*;
    let &Instruction {
        code,
        ref operands,
        ty,
        ..
    } = instruction;
    let source = *operands.first().filter(|_| !is_vector(ty))?;
    let is_signed = matches!(code, SIToFP | FPToSI);
    Some(match (code, e.bits(source), lane_bits(ty)) {
        (SIToFP | UIToFP, 32 | 64, _)
        | (FPToSI | FPToUI, _, 32 | 64)
        | (IntToPtr | PtrToInt, 64, 64) => return None,
        (SIToFP | UIToFP, 65.., _) => wide_to_float(e, source, is_signed, ty, 64),
        (SIToFP | UIToFP | IntToPtr, ..) => {
            let word = e.resize(source, 64, is_signed);
            e.cast(if code == IntToPtr { code } else { SIToFP }, word, ty)
        }
        (FPToSI | FPToUI, _, 65..) => float_to_wide(e, source, ty),
        (FPToSI | FPToUI | PtrToInt, _, width) => {
            let word = e.cast(
                if code == PtrToInt { code } else { FPToSI },
                source,
                Type::I64,
            );
            e.resize(word, width, false)
        }
        _ => return None,
    })
}

/// Converts an integer of at least 64 bits by way of its highest `kept` bits. The last of those is
/// set if any further one is, so that a later rounding to fewer bits still sees which side of a tie
/// the number is on.
pub fn wide_to_float(
    e: &mut Emitter,
    integer: Value,
    is_signed: bool,
    ty: Type,
    kept: u32,
) -> Value {
    let width = e.bits(integer);
    let magnitude = if is_signed {
        negate_if_negative(e, integer, integer)
    } else {
        integer
    };
    let zeros = e.count_zeros(Code::Ctlz, magnitude);
    let zeros = e.resize(zeros, 64, false);
    let most_dropped = e.int(Type::I64, (width - kept).into());
    let dropped = e.binary(Code::USubSat, most_dropped, zeros);

    let amount = e.resize(dropped, width, false);
    let top = e.lshr(magnitude, amount);
    let restored = e.shl(top, amount);
    let is_inexact = e.icmp(Ne, restored, magnitude);
    let [top, sticky] = [top, is_inexact].map(|part| e.resize(part, 64, false));
    let top = e.or(top, sticky);
    let rounded = e.cast(Code::UIToFP, top, ty);

    // Even the greatest power of two makes an infinity of a number whose bits have been dropped.
    let (bias, fraction_bits) = if ty == Type::F32 {
        (127, 23)
    } else {
        (1023, 52)
    };
    let exponent = e.binary(Code::UMin, dropped, bias);
    let biased = e.add(exponent, bias);
    let scale = e.shl(biased, fraction_bits);
    let scale = e.resize(scale, lane_bits(ty), false);
    let scale = e.reinterpret(scale, ty);
    let result = e.fmul(rounded, scale);
    if !is_signed {
        return result;
    }

    let is_negative = e.icmp(Slt, integer, 0);
    let negated = e.unary(Code::FNeg, result);
    e.select(is_negative, negated, result)
}

/// Shifts the significand by the exponent.
fn float_to_wide(e: &mut Emitter, float: Value, ty: Type) -> Value {
    const FRACTION_BITS: u32 = 52;
    /// The biased exponent at which the last bit of the significand is worth 1.
    const UNIT_EXPONENT: i64 = 1075;
    let double = e.cast(Code::FPExt, float, Type::F64);
    let bits = e.integer_of(double);
    let exponent = e.lshr(bits, FRACTION_BITS);
    let exponent = e.and(exponent, 0x7ff);
    let fraction = e.and(bits, (1i64 << FRACTION_BITS) - 1);
    let significand = e.or(fraction, 1i64 << FRACTION_BITS);

    let unit = e.int(Type::I64, UNIT_EXPONENT);
    let down = e.binary(Code::USubSat, unit, exponent);
    let down = e.binary(Code::UMin, down, 63);
    let up = e.binary(Code::USubSat, exponent, unit);
    let whole = e.lshr(significand, down);
    let [whole, up] = [whole, up].map(|word| e.cast(Code::ZExt, word, ty));
    let magnitude = e.shl(whole, up);
    negate_if_negative(e, magnitude, bits)
}
