//! Lays out loops.
//!
//! A counted loop gets its test at the bottom, so that an iteration takes one branch. Any other
//! branch out of a loop names its exit first: Cranelift puts the first successor last, and its
//! register allocator knows a loop only if the blocks are together.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Block, Function, InstBuilder, InstructionData, Opcode, Value};
use foldhash::HashMap;

use super::counted::CountedLoop;
use super::edit::{
    at_end, block_arguments, definition, destination, edges, instructions, terminator,
};
use super::flow::Flow;

/// Returns the counted loops, whose preheader and body now both end in a branch to the body or
/// else to the header. `flow` still knows all preheaders, but not all edges.
pub fn run(function: &mut Function, flow: &Flow) -> Vec<CountedLoop> {
    let counted_loops = CountedLoop::all(function, flow);
    for counted in &counted_loops {
        test_at_bottom(function, counted);
    }
    for &block in flow.dominators.cfg_postorder() {
        put_exit_first(function, flow, block);
    }
    counted_loops
}

/// The header keeps its parameters, and becomes the block that the loop leaves through.
fn test_at_bottom(function: &mut Function, counted: &CountedLoop) {
    let mut renamed = HashMap::default();
    for parameter in counted.parameters(function) {
        let ty = function.dfg.value_type(parameter);
        renamed.insert(parameter, function.dfg.append_block_param(counted.body, ty));
    }
    for inst in instructions(function, counted.body) {
        function
            .dfg
            .map_inst_values(inst, |value| renamed.get(&value).copied().unwrap_or(value));
    }

    // Counting last lets the old and the new counter share a register.
    let mut next = counted.next_values(function);
    next[counted.counter_index] = at_end(function, counted.body)
        .ins()
        .iadd_imm_s(renamed[&counted.counter], counted.step);

    let ways_in = [
        (counted.preheader, counted.initial_values(function)),
        (counted.body, next),
    ];
    for (block, values) in ways_in {
        let jump = terminator(function, block);
        function.layout.remove_inst(jump);
        let mut cursor = FuncCursor::new(function).at_bottom(block);
        let continues = cursor.ins().icmp(
            IntCC::SignedLessThan,
            values[counted.counter_index],
            counted.bound,
        );
        let values = block_arguments(&values);
        cursor
            .ins()
            .brif(continues, counted.body, &values, counted.header, &values);
    }

    let branch = terminator(function, counted.header);
    let exit = edges(function, branch)[1];
    function.dfg.insts[branch] = InstructionData::Jump {
        opcode: Opcode::Jump,
        destination: exit,
    };
}

fn put_exit_first(function: &mut Function, flow: &Flow, block: Block) {
    let branch = terminator(function, block);
    let InstructionData::Brif {
        opcode,
        arg,
        blocks: [first, second],
    } = function.dfg.insts[branch]
    else {
        return;
    };
    let Some(natural) = flow.loops.innermost_loop(block) else {
        return;
    };
    let stays = |edge| flow.loops.is_in_loop(destination(function, edge), natural);
    let goes_back = flow
        .dominators
        .block_dominates(destination(function, first), block);
    if stays(first) && !stays(second) && !goes_back {
        let arg = negation(&mut at_end(function, block), arg);
        function.dfg.insts[branch] = InstructionData::Brif {
            opcode,
            arg,
            blocks: [second, first],
        };
    }
}

fn negation(cursor: &mut FuncCursor, condition: Value) -> Value {
    match definition(cursor.func, condition) {
        Some(InstructionData::IntCompare { cond, args, .. }) => {
            cursor.ins().icmp(cond.complement(), args[0], args[1])
        }
        _ => cursor.ins().icmp_imm_u(IntCC::Equal, condition, 0),
    }
}
