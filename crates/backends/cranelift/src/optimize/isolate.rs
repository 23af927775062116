//! Gives a loop of one block its own copies of the values that it uses.
//!
//! Cranelift's register allocator treats a value's whole life as one, together with the block
//! parameters that it is passed to. If that life is long and spilled somewhere, it often reloads the
//! value in each iteration of an inner loop that has registers to spare. A copy that lives only in
//! the loop gets a register.
//!
//! An invariant's copy is passed as a parameter, or instruction selection would see through it.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::I128;
use cranelift_codegen::ir::{Function, InstBuilder, Value};
use foldhash::HashMap;

use super::counted::CountedLoop;
use super::edit::{Values, at_end, defining_block, edit_edges, instructions, terminator};

/// What x86-64 has, less the stack and frame pointers.
const INTEGER_REGISTERS: usize = 14;

/// Of each kind, for what the body computes.
const SPARE_REGISTERS: usize = 2;

/// The loop has been [rotated](super::rotate).
pub fn run(function: &mut Function, counted: CountedLoop, vector_registers: usize) {
    copy_initial_values(function, counted);
    copy_results(function, counted);
    copy_invariants(function, counted, vector_registers);
}

/// Cranelift has no plain copy.
fn copy(cursor: &mut FuncCursor, value: Value) -> Value {
    match cursor.func.dfg.value_type(value) {
        I128 => value,
        ty if ty.is_int() => cursor.ins().iadd_imm_s(value, 0),
        _ => cursor.ins().bor(value, value),
    }
}

fn copy_initial_values(function: &mut Function, counted: CountedLoop) {
    // The first of its values is the condition.
    let entry = terminator(function, counted.preheader);
    let mut copies: HashMap<Value, Value> = HashMap::default();
    let mut values: Values = function.dfg.inst_values(entry).collect();
    for value in &mut values[1..] {
        *value = *copies
            .entry(*value)
            .or_insert_with(|| copy(&mut at_end(function, counted.preheader), *value));
    }
    function
        .dfg
        .overwrite_inst_values(entry, values.into_iter());
}

fn copy_results(function: &mut Function, counted: CountedLoop) {
    for result in counted.parameters(function) {
        let ty = function.dfg.value_type(result);
        if !ty.is_int() {
            let parameter = function.dfg.replace_block_param(result, ty);
            let mut cursor = FuncCursor::new(function).at_first_inst(counted.header);
            cursor.ins().with_result(result).bor(parameter, parameter);
        }
    }
}

/// Stops when the registers are used up: a spilled parameter is stored again in each iteration.
fn copy_invariants(function: &mut Function, counted: CountedLoop, vector_registers: usize) {
    let mut free = [vector_registers, INTEGER_REGISTERS].map(|count| count - SPARE_REGISTERS);
    let mut take_register = |function: &Function, value| {
        let free = &mut free[usize::from(function.dfg.value_type(value).is_int())];
        std::mem::replace(free, free.saturating_sub(1)) > 0
    };
    for &carried in function.dfg.block_params(counted.body) {
        take_register(function, carried);
    }

    let mut parameters: HashMap<Value, Value> = HashMap::default();
    for inst in instructions(function, counted.body) {
        for index in 0..function.dfg.inst_args(inst).len() {
            let outer = function.dfg.inst_args(inst)[index];
            let is_new =
                defining_block(function, outer) != counted.body && !parameters.contains_key(&outer);
            if is_new && take_register(function, outer) {
                parameters.insert(outer, add_parameter(function, counted, outer));
            }
            function.dfg.inst_args_mut(inst)[index] =
                parameters.get(&outer).copied().unwrap_or(outer);
        }
    }
}

fn add_parameter(function: &mut Function, counted: CountedLoop, outer: Value) -> Value {
    let ty = function.dfg.value_type(outer);
    let parameter = function.dfg.append_block_param(counted.body, ty);
    let initial = copy(&mut at_end(function, counted.preheader), outer);
    for (block, value) in [(counted.preheader, initial), (counted.body, parameter)] {
        let branch = terminator(function, block);
        edit_edges(function, branch, counted.body, |edge, pool| {
            edge.append_argument(value, pool)
        });
    }
    parameter
}
