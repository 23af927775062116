//! Gives a loop of one block its own copies of the values that it takes from outside.
//!
//! Cranelift's register allocator treats a value's whole life as one. If that is long and spilled
//! somewhere, it often reloads the value in each iteration of an inner loop that has registers to
//! spare. A block parameter lives only in the loop, and so gets a register.

use cranelift_codegen::ir::{Block, Function, Value};
use foldhash::HashMap;

use super::edit::{defining_block, edit_edges, instructions, terminator};

/// Beyond the number of registers, copies would only be spilled too.
const MOST_COPIES: usize = 24;

/// `preheader` and `body` are all that branch to `body`.
pub fn run(function: &mut Function, preheader: Block, body: Block) {
    let mut copies: HashMap<Value, Value> = HashMap::default();
    for inst in instructions(function, body) {
        for index in 0..function.dfg.inst_args(inst).len() {
            let outer = function.dfg.inst_args(inst)[index];
            if defining_block(function, outer) != body
                && !copies.contains_key(&outer)
                && copies.len() < MOST_COPIES
            {
                copies.insert(outer, add_copy(function, preheader, body, outer));
            }
            function.dfg.inst_args_mut(inst)[index] = copies.get(&outer).copied().unwrap_or(outer);
        }
    }
}

fn add_copy(function: &mut Function, preheader: Block, body: Block, outer: Value) -> Value {
    let ty = function.dfg.value_type(outer);
    let copy = function.dfg.append_block_param(body, ty);
    for (block, value) in [(preheader, outer), (body, copy)] {
        let branch = terminator(function, block);
        edit_edges(function, branch, body, |edge, pool| {
            edge.append_argument(value, pool)
        });
    }
    copy
}
