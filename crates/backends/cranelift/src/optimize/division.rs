//! Division by a constant, as a multiplication by its scaled reciprocal.
//!
//! The method is that of Granlund and Montgomery, "Division by Invariant Integers using
//! Multiplication". The result cannot trap, so it may also leave a loop.

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::{InstBuilder, Opcode, Value};

use super::edit::{integer, unsigned};

/// `opcode` is a quotient or remainder of at most 64 bits.
pub fn divide_by_constant(
    cursor: &mut FuncCursor,
    opcode: Opcode,
    dividend: Value,
    divisor: i64,
) -> Option<Value> {
    let ty = cursor.func.dfg.value_type(dividend);
    if divisor == 0 {
        return None;
    }
    if opcode == Opcode::Urem && unsigned(ty, divisor).is_power_of_two() {
        let mask = integer(cursor, ty, divisor.wrapping_sub(1));
        return Some(cursor.ins().band(dividend, mask));
    }

    let quotient = if matches!(opcode, Opcode::Udiv | Opcode::Urem) {
        unsigned_quotient(cursor, dividend, unsigned(ty, divisor))
    } else {
        let quotient = signed_quotient(cursor, dividend, divisor.unsigned_abs());
        if divisor < 0 {
            cursor.ins().ineg(quotient)
        } else {
            quotient
        }
    };
    if matches!(opcode, Opcode::Udiv | Opcode::Sdiv) {
        return Some(quotient);
    }
    let divisor = integer(cursor, ty, divisor);
    let product = cursor.ins().imul(quotient, divisor);
    Some(cursor.ins().isub(dividend, product))
}

fn unsigned_quotient(cursor: &mut FuncCursor, dividend: Value, divisor: u64) -> Value {
    let ty = cursor.func.dfg.value_type(dividend);
    let log = divisor.ilog2();
    if divisor.is_power_of_two() {
        return cursor.ins().ushr_imm_u(dividend, i64::from(log));
    }

    // The reciprocal has one bit more than the type. Adding the dividend stands for that bit.
    let excess = (2u128 << log) - u128::from(divisor);
    let reciprocal = (excess << ty.bits()) / u128::from(divisor) + 1;
    let reciprocal = integer(cursor, ty, reciprocal as i64);
    let high = cursor.ins().umulhi(dividend, reciprocal);
    let difference = cursor.ins().isub(dividend, high);
    let half = cursor.ins().ushr_imm_u(difference, 1);
    let mean = cursor.ins().iadd(high, half);
    cursor.ins().ushr_imm_u(mean, i64::from(log))
}

/// Rounds toward zero.
fn signed_quotient(cursor: &mut FuncCursor, dividend: Value, divisor: u64) -> Value {
    let ty = cursor.func.dfg.value_type(dividend);
    let log = divisor.ilog2();
    if divisor == 1 {
        return dividend;
    }
    let sign = cursor.ins().sshr_imm_u(dividend, i64::from(ty.bits() - 1));
    if divisor.is_power_of_two() {
        let bias = cursor.ins().ushr_imm_u(sign, i64::from(ty.bits() - log));
        let biased = cursor.ins().iadd(dividend, bias);
        return cursor.ins().sshr_imm_u(biased, i64::from(log));
    }

    // The reciprocal has its top bit set, and so reads as negative. Adding the dividend corrects that.
    let reciprocal = (1u128 << (ty.bits() + log)) / u128::from(divisor) + 1;
    let reciprocal = integer(cursor, ty, reciprocal as i64);
    let high = cursor.ins().smulhi(dividend, reciprocal);
    let corrected = cursor.ins().iadd(high, dividend);
    let floor = cursor.ins().sshr_imm_u(corrected, i64::from(log));
    cursor.ins().isub(floor, sign)
}
