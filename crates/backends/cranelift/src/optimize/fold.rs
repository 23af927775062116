//! Simplifies one instruction, by looking at the definitions of its operands.

use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Function, Inst, InstBuilder, InstructionData, Opcode, Type, Value};

use super::division::divide_by_constant;
use super::edit::{Access, binary, constant, definition, integer, set_address, unsigned};

/// A simpler value for the result of `inst`, built at `cursor`. It may also reorder the operands of
/// `inst`, or move a constant from its address to its offset.
pub fn fold(cursor: &mut FuncCursor, inst: Inst) -> Option<Value> {
    match cursor.func.dfg.insts[inst] {
        InstructionData::Binary { opcode, .. } => fold_binary(cursor, inst, opcode),
        InstructionData::Unary { opcode, arg } => {
            let ty = cursor
                .func
                .dfg
                .value_type(cursor.func.dfg.first_result(inst));
            fold_unary(cursor, opcode, arg, ty)
        }
        InstructionData::IntCompare {
            cond,
            args: [lhs, rhs],
            ..
        } => {
            let holds = compare(
                cond,
                constant(cursor.func, lhs)?,
                constant(cursor.func, rhs)?,
            );
            let ty = cursor
                .func
                .dfg
                .value_type(cursor.func.dfg.first_result(inst));
            Some(integer(cursor, ty, holds.into()))
        }
        InstructionData::Ternary {
            args: [_, yes, no],
            opcode: Opcode::Select,
        } if yes == no => Some(yes),
        InstructionData::Ternary {
            args: [condition, yes, no],
            opcode: Opcode::Select,
        } => Some(if constant(cursor.func, condition)? == 0 {
            no
        } else {
            yes
        }),
        InstructionData::Ternary {
            args,
            opcode: Opcode::Bitselect,
        } => minimum_or_maximum(cursor, args),
        InstructionData::BinaryImm8 {
            opcode: Opcode::Extractlane,
            arg,
            imm,
        } => known_lane(cursor.func, arg, imm),
        InstructionData::LoadNoOffset {
            opcode: Opcode::Bitcast,
            arg,
            ..
        } => {
            let InstructionData::LoadNoOffset {
                opcode: Opcode::Bitcast,
                arg: source,
                ..
            } = definition(cursor.func, arg)?
            else {
                return None;
            };
            let dfg = &cursor.func.dfg;
            (dfg.value_type(source) == dfg.value_type(dfg.first_result(inst))).then_some(source)
        }
        InstructionData::Load { .. } | InstructionData::Store { .. } => {
            fold_offset(cursor.func, inst);
            None
        }
        _ => None,
    }
}

fn is_word(ty: Type) -> bool {
    ty.is_int() && ty.bits() <= 64
}

/// `value` as `x + c`.
fn constant_sum(function: &Function, value: Value) -> Option<(Value, i64)> {
    let [base, addend] = binary(function, value, Opcode::Iadd)?;
    Some((base, constant(function, addend)?))
}

fn fold_offset(function: &mut Function, inst: Inst) -> Option<()> {
    let access = Access::of(function, inst)?;
    let (base, addend) = constant_sum(function, access.address)?;
    let offset = access.offset.checked_add(addend.try_into().ok()?)?;
    set_address(function, inst, base, offset);
    Some(())
}

fn fold_binary(cursor: &mut FuncCursor, inst: Inst, opcode: Opcode) -> Option<Value> {
    use Opcode::*;
    let operands = cursor.func.dfg.inst_args(inst);
    let [mut lhs, mut rhs] = [operands[0], operands[1]];
    let ty = cursor.func.dfg.value_type(lhs);
    if !is_word(ty) {
        return None;
    }

    let commutes = matches!(
        opcode,
        Iadd | Imul | Band | Bor | Bxor | Smin | Smax | Umin | Umax
    );
    if commutes && constant(cursor.func, lhs).is_some() {
        std::mem::swap(&mut lhs, &mut rhs);
        cursor.func.dfg.inst_args_mut(inst).swap(0, 1);
    }
    match (constant(cursor.func, lhs), constant(cursor.func, rhs)) {
        (Some(lhs), Some(rhs)) => Some(integer(cursor, ty, evaluate(opcode, ty, lhs, rhs)?)),
        (_, Some(number)) => fold_with_constant(cursor, opcode, lhs, number),
        _ if lhs == rhs && matches!(opcode, Isub | Bxor) => Some(integer(cursor, ty, 0)),
        _ if lhs == rhs && matches!(opcode, Band | Bor | Smin | Smax | Umin | Umax) => Some(lhs),
        _ => None,
    }
}

fn fold_with_constant(
    cursor: &mut FuncCursor,
    opcode: Opcode,
    lhs: Value,
    number: i64,
) -> Option<Value> {
    use Opcode::*;
    let ty = cursor.func.dfg.value_type(lhs);
    Some(match (opcode, number, definition(cursor.func, lhs)) {
        (Iadd | Isub | Bor | Bxor | Ishl | Ushr | Sshr, 0, _) | (Imul, 1, _) | (Band, -1, _) => lhs,
        (Imul | Band, 0, _) | (Bor, -1, _) => integer(cursor, ty, number),
        (
            Band,
            1,
            Some(InstructionData::IntCompare { .. } | InstructionData::FloatCompare { .. }),
        ) => lhs,
        (Bxor, 1, Some(InstructionData::IntCompare { cond, args, .. })) => {
            cursor.ins().icmp(cond.complement(), args[0], args[1])
        }
        (Isub, ..) => {
            let negated = integer(cursor, ty, number.wrapping_neg());
            cursor.ins().iadd(lhs, negated)
        }
        (Iadd, ..) => {
            let (base, inner) = constant_sum(cursor.func, lhs)?;
            let sum = integer(cursor, ty, inner.wrapping_add(number));
            cursor.ins().iadd(base, sum)
        }
        (Imul, -1, _) => cursor.ins().ineg(lhs),
        (Imul, ..) if unsigned(ty, number).is_power_of_two() => {
            let amount = integer(cursor, ty, number.trailing_zeros().into());
            cursor.ins().ishl(lhs, amount)
        }
        (Sdiv | Udiv | Srem | Urem, ..) => divide_by_constant(cursor, opcode, lhs, number)?,
        _ => return None,
    })
}

fn evaluate(opcode: Opcode, ty: Type, lhs: i64, rhs: i64) -> Option<i64> {
    let [unsigned_lhs, unsigned_rhs] = [lhs, rhs].map(|number| unsigned(ty, number));
    let amount = rhs as u32 % ty.bits();
    Some(match opcode {
        Opcode::Iadd => lhs.wrapping_add(rhs),
        Opcode::Isub => lhs.wrapping_sub(rhs),
        Opcode::Imul => lhs.wrapping_mul(rhs),
        Opcode::Band => lhs & rhs,
        Opcode::Bor => lhs | rhs,
        Opcode::Bxor => lhs ^ rhs,
        Opcode::Ishl => lhs << amount,
        Opcode::Sshr => lhs >> amount,
        Opcode::Ushr => (unsigned_lhs >> amount) as i64,
        Opcode::Smin => lhs.min(rhs),
        Opcode::Smax => lhs.max(rhs),
        Opcode::Umin => unsigned_lhs.min(unsigned_rhs) as i64,
        Opcode::Umax => unsigned_lhs.max(unsigned_rhs) as i64,
        Opcode::Sdiv => lhs.checked_div(rhs)?,
        Opcode::Srem => lhs.checked_rem(rhs)?,
        Opcode::Udiv => unsigned_lhs.checked_div(unsigned_rhs)? as i64,
        Opcode::Urem => unsigned_lhs.checked_rem(unsigned_rhs)? as i64,
        _ => return None,
    })
}

/// Extending both by their sign keeps their unsigned order too.
fn compare(condition: IntCC, lhs: i64, rhs: i64) -> bool {
    match condition {
        IntCC::Equal => lhs == rhs,
        IntCC::SignedLessThan => lhs < rhs,
        IntCC::SignedGreaterThan => lhs > rhs,
        IntCC::UnsignedLessThan => (lhs as u64) < rhs as u64,
        IntCC::UnsignedGreaterThan => lhs as u64 > rhs as u64,
        _ => !compare(condition.complement(), lhs, rhs),
    }
}

fn fold_unary(cursor: &mut FuncCursor, opcode: Opcode, operand: Value, ty: Type) -> Option<Value> {
    if opcode == Opcode::Ireduce
        && let Some(InstructionData::Unary {
            opcode: Opcode::Uextend | Opcode::Sextend,
            arg,
        }) = definition(cursor.func, operand)
        && cursor.func.dfg.value_type(arg) == ty
    {
        return Some(arg);
    }

    let number = constant(cursor.func, operand).filter(|_| is_word(ty))?;
    let result = match opcode {
        Opcode::Ireduce | Opcode::Sextend => number,
        Opcode::Uextend => unsigned(cursor.func.dfg.value_type(operand), number) as i64,
        Opcode::Ineg => number.wrapping_neg(),
        Opcode::Bnot => !number,
        _ => return None,
    };
    Some(integer(cursor, ty, result))
}

/// `a < b ? a : b` on vectors of integers is one instruction.
fn minimum_or_maximum(cursor: &mut FuncCursor, [mask, yes, no]: [Value; 3]) -> Option<Value> {
    use IntCC::*;
    let InstructionData::IntCompare { cond, args, .. } = definition(cursor.func, mask)? else {
        return None;
    };
    let condition = match args {
        _ if !cursor.func.dfg.value_type(yes).is_vector() => return None,
        _ if args == [yes, no] => cond,
        _ if args == [no, yes] => cond.swap_args(),
        _ => return None,
    };
    Some(match condition {
        SignedLessThan | SignedLessThanOrEqual => cursor.ins().smin(yes, no),
        SignedGreaterThan | SignedGreaterThanOrEqual => cursor.ins().smax(yes, no),
        UnsignedLessThan | UnsignedLessThanOrEqual => cursor.ins().umin(yes, no),
        UnsignedGreaterThan | UnsignedGreaterThanOrEqual => cursor.ins().umax(yes, no),
        Equal | NotEqual => return None,
    })
}

fn known_lane(function: &Function, mut vector: Value, lane: u8) -> Option<Value> {
    for _ in 0..=function.dfg.value_type(vector).lane_count() {
        match definition(function, vector)? {
            InstructionData::Unary {
                opcode: Opcode::Splat,
                arg,
            } => return Some(arg),
            InstructionData::Unary {
                opcode: Opcode::ScalarToVector,
                arg,
            } if lane == 0 => return Some(arg),
            InstructionData::TernaryImm8 { args, imm, .. } if imm == lane => return Some(args[1]),
            InstructionData::TernaryImm8 { args, .. } => vector = args[0],
            _ => return None,
        }
    }
    None
}
