//! Arithmetic that reports an overflow or saturates, from the plain kind. It works on vectors too.

use laminir_framework::{Int, Value};
use laminir_llvm::IntPredicate::{Ne, Slt, Ult};

use super::emit::Emitter;
use crate::code::Code;

/// The wrapped result of one of the `*Overflow` codes, and whether it differs from the true one.
pub fn checked(e: &mut Emitter, code: Code, lhs: Value, rhs: Value) -> (Value, Value) {
    match code {
        Code::UAddOverflow => {
            let sum = e.add(lhs, rhs);
            (sum, e.icmp(Ult, sum, lhs))
        }
        Code::USubOverflow => (e.sub(lhs, rhs), e.icmp(Ult, lhs, rhs)),
        Code::SAddOverflow | Code::SSubOverflow => {
            let is_sum = code == Code::SAddOverflow;
            let result = e.binary(if is_sum { Code::Add } else { Code::Sub }, lhs, rhs);
            // It is less than `lhs` just if `rhs` is negative, for a sum, unless it has wrapped.
            let has_moved = if is_sum {
                e.icmp(Slt, result, lhs)
            } else {
                e.icmp(Slt, lhs, result)
            };
            let is_negative = e.icmp(Slt, rhs, 0);
            (result, e.xor(has_moved, is_negative))
        }
        _ => {
            let is_signed = code == Code::SMulOverflow;
            let width = e.bits(lhs);
            let [lhs, rhs] = [lhs, rhs].map(|factor| e.resize(factor, 2 * width, is_signed));
            let exact = e.mul(lhs, rhs);
            let product = e.resize(exact, width, is_signed);
            let extended = e.resize(product, 2 * width, is_signed);
            (product, e.icmp(Ne, extended, exact))
        }
    }
}

/// The result of one of the `*Sat` codes.
pub fn saturated(e: &mut Emitter, code: Code, lhs: Value, rhs: Value) -> Value {
    let (wrapped, overflows) = match code {
        Code::UAddSat => checked(e, Code::UAddOverflow, lhs, rhs),
        Code::USubSat => checked(e, Code::USubOverflow, lhs, rhs),
        Code::SAddSat => checked(e, Code::SAddOverflow, lhs, rhs),
        Code::SSubSat => checked(e, Code::SSubOverflow, lhs, rhs),
        _ => {
            let shifted = e.shl(lhs, rhs);
            let back = e.binary(
                if code == Code::SShlSat {
                    Code::AShr
                } else {
                    Code::LShr
                },
                shifted,
                rhs,
            );
            (shifted, e.icmp(Ne, back, lhs))
        }
    };
    match code {
        Code::UAddSat | Code::UShlSat => e.select(overflows, -1, wrapped),
        Code::USubSat => e.select(overflows, 0, wrapped),
        _ => {
            let width = e.bits(lhs);
            let sign = e.ashr(lhs, width - 1);
            let limit = e.xor(sign, Int::signed_max(width));
            e.select(overflows, limit, wrapped)
        }
    }
}
