//! Division of integers of more than 64 bits: one instruction if both operands are small, and else
//! a loop that finds one bit of the quotient at a time.

use laminir_framework::{Type, Value};
use laminir_llvm::IntPredicate::{Eq, Ne, Slt, Uge};
use smallvec::smallvec;

use crate::code::Code;
use crate::legalize::emit::Emitter;

pub fn divide(e: &mut Emitter, code: Code, dividend: Value, divisor: Value) -> Value {
    if matches!(code, Code::UDiv | Code::URem) {
        return divide_unsigned(e, code, dividend, divisor);
    }
    let [magnitude, divisor_magnitude] =
        [dividend, divisor].map(|operand| negate_if_negative(e, operand, operand));
    if code == Code::SRem {
        let remainder = divide_unsigned(e, Code::URem, magnitude, divisor_magnitude);
        return negate_if_negative(e, remainder, dividend);
    }
    let quotient = divide_unsigned(e, Code::UDiv, magnitude, divisor_magnitude);
    let sign = e.xor(dividend, divisor);
    negate_if_negative(e, quotient, sign)
}

/// `value`, negated if `sign` is negative.
pub fn negate_if_negative(e: &mut Emitter, value: Value, sign: Value) -> Value {
    let is_negative = e.icmp(Slt, sign, 0);
    let negated = e.negate(value);
    e.select(is_negative, negated, value)
}

fn divide_unsigned(e: &mut Emitter, code: Code, dividend: Value, divisor: Value) -> Value {
    let ty = e.ty(dividend);
    let either = e.or(dividend, divisor);
    let high = e.lshr(either, 64);
    let are_small = e.icmp(Eq, high, 0);
    let results = e.choose(are_small, &[ty], |e, are_small| {
        if !are_small {
            let (quotient, remainder) = long_division(e, dividend, divisor);
            return smallvec![if code == Code::UDiv {
                quotient
            } else {
                remainder
            }];
        }
        let [dividend, divisor] =
            [dividend, divisor].map(|operand| e.cast(Code::Trunc, operand, Type::I64));
        let result = e.binary(code, dividend, divisor);
        smallvec![e.cast(Code::ZExt, result, ty)]
    });
    results[0]
}

/// The dividend's bits leave `bits` at the top, while the quotient's enter at the bottom.
fn long_division(e: &mut Emitter, dividend: Value, divisor: Value) -> (Value, Value) {
    let ty = e.ty(dividend);
    let width = e.bits(dividend);
    let nonzero = e.or(dividend, 1);
    let skipped = e.count_zeros(Code::Ctlz, nonzero);
    let initial = [
        e.shl(dividend, skipped),
        e.zero(ty),
        e.cast(Code::Trunc, skipped, Type::I64),
    ];

    let [quotient, remainder, _] = e.repeat(initial, |e, [bits, remainder, done]| {
        let next_bit = e.lshr(bits, width - 1);
        let doubled = e.add(remainder, remainder);
        let partial = e.or(doubled, next_bit);
        let fits = e.icmp(Uge, partial, divisor);
        let reduced = e.sub(partial, divisor);
        let remainder = e.select(fits, reduced, partial);

        let shifted = e.add(bits, bits);
        let digit = e.cast(Code::ZExt, fits, ty);
        let bits = e.or(shifted, digit);
        let done = e.add(done, 1);
        (e.icmp(Ne, done, width), [bits, remainder, done])
    });
    (quotient, remainder)
}
