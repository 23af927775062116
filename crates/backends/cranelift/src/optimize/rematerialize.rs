//! Copies constants to where they are used. Cranelift's register allocator would spill them.
//!
//! An integer or the address of a stack slot costs next to nothing, and goes into each block that
//! uses it. Any other constant goes in front of the innermost loop.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{Block, Function, Opcode, Value};
use foldhash::HashMap;

use super::edit::{Values, instructions, terminator};
use super::flow::Flow;

pub fn run(function: &mut Function, flow: &Flow) {
    let mut copies: HashMap<(Value, Block), Value> = HashMap::default();
    let mut in_preheader: HashMap<(Value, Block), Value> = HashMap::default();
    for &block in flow.dominators.cfg_rpo() {
        let preheader = flow
            .loops
            .innermost_loop(block)
            .map(|natural| flow.preheader(natural));
        for user in instructions(function, block) {
            let mut operands: Values = function.dfg.inst_values(user).collect();
            for operand in &mut operands {
                let Some(source) = function.dfg.value_def(*operand).inst() else {
                    continue;
                };
                let (home, before, known) = match (function.dfg.insts[source].opcode(), preheader) {
                    (
                        Opcode::F32const | Opcode::F64const | Opcode::Vconst | Opcode::FuncAddr,
                        Some(preheader),
                    ) => (
                        preheader,
                        terminator(function, preheader),
                        &mut in_preheader,
                    ),
                    (
                        Opcode::F32const | Opcode::F64const | Opcode::Vconst | Opcode::FuncAddr,
                        None,
                    )
                    | (Opcode::Iconst | Opcode::StackAddr, _) => (block, user, &mut copies),
                    _ => continue,
                };
                *operand = *known.entry((*operand, home)).or_insert_with(|| {
                    let copy = function.dfg.clone_inst(source);
                    FuncCursor::new(function).at_inst(before).insert_inst(copy);
                    function.dfg.first_result(copy)
                });
            }
            function
                .dfg
                .overwrite_inst_values(user, operands.into_iter());
        }
    }
}
