//! Strength reduction: `i * stride` in a counted loop becomes a variable of its own, which grows by
//! `step * stride` in each iteration.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Function, Inst, InstBuilder, InstructionData, Opcode, Value};

use super::counted::CountedLoop;
use super::edit::{at_end, constant, replace};

/// Each takes a register or two for the whole loop.
const MOST_VARIABLES: usize = 4;

/// An address can shift its index this far for nothing.
const FREE_SHIFT: i64 = 3;

pub fn reduce(function: &mut Function, counted: CountedLoop) {
    let start = counted.initial_values(function)[counted.counter_index];
    let mut variables = 0;
    for inst in counted.work(function) {
        if variables == MOST_VARIABLES {
            break;
        }
        let Some(stride) = stride(function, &counted, inst) else {
            continue;
        };
        variables += 1;

        let variable = counted.add_parameter(function, I64);
        let mut cursor = at_end(function, counted.preheader);
        let initial = cursor.ins().imul(start, stride);
        let increment = cursor.ins().imul_imm_s(stride, counted.step);
        let next = at_end(function, counted.body)
            .ins()
            .iadd(variable, increment);
        counted.pass_parameter(function, initial, next);
        replace(function, inst, variable);
    }
}

/// What `inst` multiplies the counter by, if that is invariant and costs an instruction.
fn stride(function: &mut Function, counted: &CountedLoop, inst: Inst) -> Option<Value> {
    let InstructionData::Binary {
        opcode,
        args: [lhs, rhs],
    } = function.dfg.insts[inst]
    else {
        return None;
    };
    match opcode {
        Opcode::Imul if lhs == counted.counter && counted.is_invariant(function, rhs) => Some(rhs),
        Opcode::Imul if rhs == counted.counter && counted.is_invariant(function, lhs) => Some(lhs),
        Opcode::Ishl if lhs == counted.counter => {
            let amount = constant(function, rhs)? & 63;
            (amount > FREE_SHIFT).then(|| {
                at_end(function, counted.preheader)
                    .ins()
                    .iconst(I64, 1 << amount)
            })
        }
        _ => None,
    }
}
