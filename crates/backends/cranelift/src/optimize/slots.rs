//! Stack slots: keeps in registers those that are only loaded and stored, and aligns the others.

use std::collections::BTreeMap;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::EntitySet;
use cranelift_codegen::ir::immediates::Ieee16;
use cranelift_codegen::ir::types::{F16, F32, F64, I64, I128};
use cranelift_codegen::ir::{
    Block, Function, Inst, InstBuilder, InstructionData, StackSlot, Type, Value,
};
use foldhash::HashMap;

use super::edit::{Access, definition, edit_edges, instructions, replace};
use super::flow::Flow;

/// All that the stack pointer is aligned to, as a power of two.
const FRAME_ALIGNMENT_LOG: u8 = 4;

/// A slot with more separate places than this is an array, which registers could not hold.
const MOST_CELLS: usize = 64;

/// A place in a slot that is always accessed as a whole: the slot, and the offset in it.
type Cell = (StackSlot, i64);

/// Returns whether it removed any access.
pub fn promote(function: &mut Function, flow: &Flow) -> bool {
    if function
        .sized_stack_slots
        .values()
        .all(|slot| slot.size == 0)
    {
        return false;
    }
    let cells = promotable_cells(function);
    let mut values = CellValues {
        flow,
        at_end: HashMap::default(),
        at_start: HashMap::default(),
        unfilled: Vec::new(),
    };

    // Loads with no store before them in their block wait until all blocks are seen.
    let mut exposed = Vec::new();
    for &block in flow.dominators.cfg_rpo() {
        for inst in instructions(function, block) {
            let Some((cell, access)) =
                accessed_cell(function, inst).filter(|(cell, _)| cells.contains_key(cell))
            else {
                continue;
            };
            if access.is_store {
                values.at_end.insert((cell, block), access.value);
                function.layout.remove_inst(inst);
            } else if let Some(&stored) = values.at_end.get(&(cell, block)) {
                replace(function, inst, stored);
            } else {
                exposed.push((inst, cell, block));
            }
        }
    }
    for (load, cell, block) in exposed {
        let value = values.at_start(function, cell, cells[&cell], block);
        replace(function, load, value);
    }
    values.fill_arguments(function);

    for &(slot, _) in cells.keys() {
        function.sized_stack_slots[slot].size = 0;
        function.sized_stack_slots[slot].align_shift = 0;
    }
    !cells.is_empty()
}

fn slot_address(function: &Function, value: Value) -> Option<Cell> {
    match definition(function, value)? {
        InstructionData::StackAddr {
            stack_slot, offset, ..
        } => Some((stack_slot, offset.into())),
        _ => None,
    }
}

fn accessed_cell(function: &Function, inst: Inst) -> Option<(Cell, Access)> {
    let access = Access::of(function, inst)?;
    let (slot, offset) = slot_address(function, access.address)?;
    Some(((slot, offset + i64::from(access.offset)), access))
}

/// The cells and their types, of the slots that consist of nothing else.
fn promotable_cells(function: &Function) -> BTreeMap<Cell, Type> {
    let mut cells = BTreeMap::new();
    let mut in_memory = EntitySet::new();
    for inst in function
        .layout
        .blocks()
        .flat_map(|block| function.layout.block_insts(block))
    {
        let mut escaping: Vec<Value> = Vec::new();
        match accessed_cell(function, inst) {
            Some((cell, access)) => {
                if *cells.entry(cell).or_insert(access.ty) != access.ty {
                    in_memory.insert(cell.0);
                }
                escaping.push(access.value);
            }
            None => escaping.extend(function.dfg.inst_values(inst)),
        }
        in_memory.extend(
            escaping
                .into_iter()
                .filter_map(|value| Some(slot_address(function, value)?.0)),
        );
    }

    let listed: Vec<(Cell, Type)> = cells.iter().map(|(&cell, &ty)| (cell, ty)).collect();
    for of_slot in listed.chunk_by(|(first, _), (second, _)| first.0 == second.0) {
        let overlap =
            |pair: &[(Cell, Type)]| pair[0].0.1 + i64::from(pair[0].1.bytes()) > pair[1].0.1;
        if of_slot.len() > MOST_CELLS || of_slot.windows(2).any(overlap) {
            in_memory.insert(of_slot[0].0.0);
        }
    }
    cells.retain(|&(slot, _), _| !in_memory.contains(slot));
    cells
}

/// What each cell holds between blocks. Every join gets a parameter, and the needless ones are left
/// for a later pass to remove.
struct CellValues<'a> {
    flow: &'a Flow,
    /// Only for the blocks that store to the cell.
    at_end: HashMap<(Cell, Block), Value>,
    at_start: HashMap<(Cell, Block), Value>,
    /// The new parameters, in the order in which they were added.
    unfilled: Vec<(Cell, Type, Block)>,
}

impl CellValues<'_> {
    fn at_start(
        &mut self,
        function: &mut Function,
        cell: Cell,
        ty: Type,
        mut block: Block,
    ) -> Value {
        let mut passed = Vec::new();
        let value = loop {
            if let Some(&known) = self.at_start.get(&(cell, block)) {
                break known;
            }
            passed.push(block);
            if function.layout.entry_block() == Some(block) {
                break zero(&mut FuncCursor::new(function).at_first_inst(block), ty);
            }
            let Some(predecessor) = self.flow.only_predecessor(block) else {
                self.unfilled.push((cell, ty, block));
                break function.dfg.append_block_param(block, ty);
            };
            if let Some(&stored) = self.at_end.get(&(cell, predecessor)) {
                break stored;
            }
            block = predecessor;
        };
        self.at_start
            .extend(passed.into_iter().map(|block| ((cell, block), value)));
        value
    }

    fn fill_arguments(&mut self, function: &mut Function) {
        let mut filled = 0;
        while let Some(&(cell, ty, block)) = self.unfilled.get(filled) {
            filled += 1;
            for predecessor in self.flow.graph.pred_iter(block) {
                let value = match self.at_end.get(&(cell, predecessor.block)) {
                    Some(&stored) => stored,
                    None => self.at_start(function, cell, ty, predecessor.block),
                };
                edit_edges(function, predecessor.inst, block, |edge, pool| {
                    edge.append_argument(value, pool)
                });
            }
        }
    }
}

fn zero(cursor: &mut FuncCursor, ty: Type) -> Value {
    match ty {
        F16 => cursor.ins().f16const(Ieee16::with_bits(0)),
        F32 => cursor.ins().f32const(0.0),
        F64 => cursor.ins().f64const(0.0),
        I128 => {
            let half = cursor.ins().iconst(I64, 0);
            cursor.ins().iconcat(half, half)
        }
        _ if ty.is_vector() => {
            let bytes = cursor.func.dfg.constants.insert(vec![0; 16].into());
            cursor.ins().vconst(ty, bytes)
        }
        _ => cursor.ins().iconst(ty, 0),
    }
}

/// Cranelift aligns a slot only within its frame. One that needs more grows, and its address is
/// rounded up.
pub fn align(function: &mut Function) {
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
