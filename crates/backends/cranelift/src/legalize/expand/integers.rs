//! Integer intrinsics, and arithmetic on odd widths.

use laminir_framework::{Int, Value};
use laminir_llvm::{self as llvm, IntPredicate};

use super::division::divide;
use crate::code::Code;
use crate::legalize::emit::{Emitter, Values};
use crate::legalize::overflow::saturated;
use crate::legalize::sweep::Instruction;
use crate::shapes::{container_bits, is_vector};

pub fn expand(e: &mut Emitter, instruction: &Instruction) -> Option<Value> {
    use Code::*;
    use IntPredicate::{Sgt, Slt, Ugt, Ult};
    let &Instruction {
        code,
        ref operands,
        ty,
        ..
    } = instruction;
    let lhs = *operands.first()?;
    let rhs = *operands.last()?;
    let width = e.bits(lhs);
    Some(match code {
        SAddSat | UAddSat | SSubSat | USubSat if is_vector(ty) && width <= 16 => return None,
        SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat => saturated(e, code, lhs, rhs),
        Fshl | Fshr => funnel_shift(e, code, lhs, operands[1], operands[2]),
        SCmp | UCmp => {
            let predicates = if code == SCmp { [Sgt, Slt] } else { [Ugt, Ult] };
            let [greater, less] = predicates.map(|predicate| {
                let holds = e.icmp(predicate, lhs, rhs);
                e.cast(ZExt, holds, ty)
            });
            e.sub(greater, less)
        }
        PtrMask => {
            let address = e.integer_of(lhs);
            let mask = e.resize(rhs, 64, true);
            let masked = e.and(address, mask);
            e.reinterpret(masked, ty)
        }
        _ if is_vector(e.ty(lhs)) || !e.ty(lhs).is_integer() => return None,
        _ if container_bits(width) != width => return widened(e, instruction),
        _ if width <= 64 => return None,
        SDiv | UDiv | SRem | URem => divide(e, code, lhs, rhs),
        Abs => {
            let negated = e.negate(lhs);
            let is_negative = e.icmp(Slt, lhs, 0);
            e.select(is_negative, negated, lhs)
        }
        SMin | SMax | UMin | UMax => {
            let predicate = match code {
                SMin => Slt,
                SMax => Sgt,
                UMin => Ult,
                _ => Ugt,
            };
            let wins = e.icmp(predicate, lhs, rhs);
            e.select(wins, lhs, rhs)
        }
        _ => return None,
    })
}

/// Computes in the container of an odd integer.
fn widened(e: &mut Emitter, instruction: &Instruction) -> Option<Value> {
    use Code::*;
    use IntPredicate::{Sge, Sgt, Sle, Slt};
    let &Instruction {
        op,
        code,
        ref operands,
        ty,
    } = instruction;
    let is_signed = match code {
        Add | Sub | Mul | Shl | LShr | UDiv | URem | UMin | UMax => false,
        Ctpop | Ctlz | Cttz | ByteSwap | BitReverse => false,
        AShr | SDiv | SRem | SMin | SMax | Abs => true,
        ICmp if matches!(
            e.body.cast::<llvm::ICmp>(op)?.predicate,
            Slt | Sle | Sgt | Sge
        ) =>
        {
            true
        }
        _ => return None,
    };
    let width = e.bits(operands[0]);
    let container = container_bits(width);
    let padding = container - width;
    let wide: Values = operands
        .iter()
        .map(|&operand| e.resize(operand, container, is_signed))
        .collect();

    let result = match code {
        ICmp => return Some(e.like(op, &wide, ty)),
        Ctlz => {
            let zeros = e.count_zeros(code, wide[0]);
            e.sub(zeros, padding)
        }
        Cttz => {
            let bounded = e.or(wide[0], Int::all_ones(width).zext(container).not());
            e.count_zeros(code, bounded)
        }
        ByteSwap | BitReverse => {
            let reversed = e.unary(code, wide[0]);
            e.lshr(reversed, padding)
        }
        Abs => e.like(op, &wide, e.ty(wide[0])),
        // Flags such as `nsw` would not hold for the wider op.
        _ => e.op(code, &wide, e.ty(wide[0])),
    };
    Some(e.resize(result, width, false))
}

fn funnel_shift(e: &mut Emitter, code: Code, high: Value, low: Value, amount: Value) -> Value {
    let width = e.bits(high);
    let (kept, other, forward, backward) = match code {
        Code::Fshl => (high, low, Code::Shl, Code::LShr),
        _ => (low, high, Code::LShr, Code::Shl),
    };
    if width == 1 {
        return kept;
    }
    let amount = if width.is_power_of_two() {
        e.and(amount, width - 1)
    } else {
        e.binary(Code::URem, amount, width)
    };
    let largest = e.int(e.ty(high), (width - 1).into());
    let complement = e.sub(largest, amount);

    let kept = e.binary(forward, kept, amount);
    // In two steps, since one by the whole width would be poison.
    let other = e.binary(backward, other, 1);
    let other = e.binary(backward, other, complement);
    e.or(kept, other)
}
