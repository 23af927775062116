//! Value numbering: folds each instruction, and reuses an equal one that dominates it. A load reuses
//! what was last loaded from or stored to its address, along a path with no joins.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Block, Function, Inst, InstructionData, Type, Value};
use foldhash::HashMap;

use super::edit::{Access, is_pure, replace};
use super::flow::Flow;
use super::fold::fold;

/// Enough for a stencil or a block of vectors. More would mostly keep registers busy.
const REMEMBERED_ACCESSES: usize = 48;

struct Numbering<'a> {
    flow: &'a Flow,
    /// The latest instance of each computation, and its block.
    computed: HashMap<(InstructionData, Type), (Value, Block)>,
    /// The accesses whose value is still in memory.
    memory: Vec<Access>,
}

pub fn run(function: &mut Function, flow: &Flow) {
    let mut numbering = Numbering {
        flow,
        computed: HashMap::default(),
        memory: Vec::new(),
    };
    let mut memory_after: SecondaryMap<Block, Vec<Access>> = SecondaryMap::new();
    for block in flow.dominator_order(function) {
        if let Some(predecessor) = flow.only_predecessor(block) {
            numbering.memory.clone_from(&memory_after[predecessor]);
        }
        numbering.visit_block(function, block);
        memory_after[block] = std::mem::take(&mut numbering.memory);
    }
    function.dfg.resolve_all_aliases();
}

impl Numbering<'_> {
    fn visit_block(&mut self, function: &mut Function, block: Block) {
        let mut done = None;
        // What a fold builds comes right after `done`, and so is visited in its turn.
        while let Some(inst) = match done {
            Some(done) => function.layout.next_inst(done),
            None => function.layout.first_inst(block),
        } {
            for index in 0..function.dfg.inst_args(inst).len() {
                let operand = function
                    .dfg
                    .resolve_aliases(function.dfg.inst_args(inst)[index]);
                function.dfg.inst_args_mut(inst)[index] = operand;
            }
            let folded = fold(&mut FuncCursor::new(function).at_inst(inst), inst);
            match folded.or_else(|| self.known_result(function, block, inst)) {
                Some(value) => replace(function, inst, value),
                None => done = Some(inst),
            }
        }
    }

    /// The value that `inst` repeats. If there is none, takes note of what it does.
    fn known_result(&mut self, function: &Function, block: Block, inst: Inst) -> Option<Value> {
        let data = function.dfg.insts[inst];
        if is_pure(function, inst) {
            let result = function.dfg.first_result(inst);
            let key = (data, function.dfg.value_type(result));
            let known = self.computed.entry(key).or_insert((result, block));
            if !self.flow.dominators.block_dominates(known.1, block) {
                *known = (result, block);
            }
            return (known.0 != result).then_some(known.0);
        }

        let Some(access) = Access::of(function, inst) else {
            if !data.opcode().is_terminator() {
                self.memory.clear();
            }
            return None;
        };

        if access.is_store {
            self.memory.retain(|known| known.is_apart_from(&access));
        } else if let Some(known) = self.memory.iter().find(|known| known.is_at(&access)) {
            return Some(known.value);
        }
        if self.memory.len() == REMEMBERED_ACCESSES {
            self.memory.remove(0);
        }
        self.memory.push(access);
        None
    }
}
