//! Moves each pure instruction out of the loops that define none of its operands.

use cranelift_codegen::ir::{Function, Value};

use super::edit::{defining_block, instructions, is_pure, terminator};
use super::flow::Flow;

pub fn run(function: &mut Function, flow: &Flow) {
    for &block in flow.dominators.cfg_rpo() {
        if flow.depth(block) == 0 || function.is_effectively_cold(block) {
            continue;
        }
        for inst in instructions(function, block) {
            if !is_pure(function, inst) {
                continue;
            }
            let mut home = block;
            while let Some(natural) = flow.loops.innermost_loop(home) {
                let preheader = flow.preheader(natural);
                let is_available = |&operand: &Value| {
                    let source = defining_block(function, operand);
                    flow.dominators.block_dominates(source, preheader)
                };
                if !function.dfg.inst_args(inst).iter().all(is_available) {
                    break;
                }
                home = preheader;
            }
            if home != block {
                let end = terminator(function, home);
                function.layout.remove_inst(inst);
                function.layout.insert_inst(inst, end);
            }
        }
    }
}
