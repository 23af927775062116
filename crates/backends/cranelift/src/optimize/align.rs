//! Cranelift aligns a slot only within its frame. One that needs more than the frame has grows, and
//! its address is rounded up.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Function, Inst, InstBuilder, InstructionData, StackSlot};

use super::edit::replace;

/// All that the stack pointer is aligned to, as a power of two.
const FRAME_ALIGNMENT_LOG: u8 = 4;

pub fn run(function: &mut Function) {
    let is_special = |function: &Function, slot| {
        function.sized_stack_slots[slot].align_shift > FRAME_ALIGNMENT_LOG
    };
    let special: Vec<StackSlot> = function
        .sized_stack_slots
        .keys()
        .filter(|&slot| is_special(function, slot))
        .collect();
    if special.is_empty() {
        return;
    }

    let all: Vec<Inst> = function
        .layout
        .blocks()
        .flat_map(|block| function.layout.block_insts(block))
        .collect();
    for inst in all {
        if let InstructionData::StackAddr {
            stack_slot, offset, ..
        } = function.dfg.insts[inst]
            && is_special(function, stack_slot)
        {
            let alignment = 1i64 << function.sized_stack_slots[stack_slot].align_shift;
            let mut cursor = FuncCursor::new(function).at_inst(inst);
            let start = cursor.ins().stack_addr(I64, stack_slot, 0);
            let raised = cursor.ins().iadd_imm_s(start, alignment - 1);
            let rounded = cursor.ins().band_imm_s(raised, -alignment);
            let address = cursor.ins().iadd_imm_s(rounded, i64::from(offset));
            replace(function, inst, address);
        }
    }
    for slot in special {
        let slot = &mut function.sized_stack_slots[slot];
        slot.size += 1 << slot.align_shift;
        slot.align_shift = FRAME_ALIGNMENT_LOG;
    }
    function.dfg.resolve_all_aliases();
}
