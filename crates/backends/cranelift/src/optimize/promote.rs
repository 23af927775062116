//! Keeps in registers the stack slots that are only loaded and stored.
//!
//! This is the construction of SSA form by Cytron and others. Parameters that turn out not to be
//! needed are left for later passes to remove.

use std::collections::BTreeMap;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use cranelift_codegen::ir::types::{F32, F64, I64, I128};
use cranelift_codegen::ir::{
    Block, Function, Inst, InstBuilder, InstructionData, StackSlot, Type, Value,
};
use foldhash::HashMap;

use super::edit::{Access, definition, edit_edges, instructions, replace, terminator};
use super::flow::Flow;

/// A slot with more separate places than this is an array, which registers could not hold.
const MOST_CELLS: usize = 64;

/// A place in a slot that is always accessed as a whole: the slot, and the offset in it.
type Cell = (StackSlot, i64);

/// Returns whether it removed any access.
pub fn run(function: &mut Function, flow: &Flow) -> bool {
    if function
        .sized_stack_slots
        .values()
        .all(|slot| slot.size == 0)
    {
        return false;
    }
    let cells = promotable_cells(function);
    if cells.is_empty() {
        return false;
    }

    let parameters = add_parameters(function, flow, &cells);
    let entry = function.layout.entry_block().expect("a function has code");
    let cursor = &mut FuncCursor::new(function).at_first_inst(entry);
    let current = cells
        .iter()
        .map(|(&cell, &ty)| (cell, zero(cursor, ty)))
        .collect();
    rename(function, flow, &parameters, current);

    for &(slot, _) in cells.keys() {
        function.sized_stack_slots[slot].size = 0;
        function.sized_stack_slots[slot].align_shift = 0;
    }
    true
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

/// The new parameters of each block, in order, and the cell that each stands for.
type Parameters = SecondaryMap<Block, Vec<(Cell, Value)>>;

/// Gives a cell a parameter wherever the values of two stores can meet.
fn add_parameters(
    function: &mut Function,
    flow: &Flow,
    cells: &BTreeMap<Cell, Type>,
) -> Parameters {
    let mut writers: BTreeMap<Cell, Vec<Block>> = BTreeMap::new();
    for block in function.layout.blocks() {
        let accesses = function
            .layout
            .block_insts(block)
            .filter_map(|inst| accessed_cell(function, inst));
        for (cell, _) in
            accesses.filter(|(cell, access)| access.is_store && cells.contains_key(cell))
        {
            writers.entry(cell).or_default().push(block);
        }
    }

    let frontiers = flow.dominance_frontiers();
    let mut parameters = Parameters::new();
    for (cell, mut pending) in writers {
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block] {
                if parameters[join]
                    .last()
                    .is_none_or(|&(latest, _)| latest != cell)
                {
                    parameters[join]
                        .push((cell, function.dfg.append_block_param(join, cells[&cell])));
                    pending.push(join);
                }
            }
        }
    }
    parameters
}

/// Goes down the dominator tree, with the `current` value of each cell.
fn rename(
    function: &mut Function,
    flow: &Flow,
    parameters: &Parameters,
    mut current: HashMap<Cell, Value>,
) {
    // What each change overwrote, and its block, to be undone where that block's reach ends.
    let mut overwritten: Vec<(Block, Cell, Value)> = Vec::new();
    for block in flow.dominator_order(function) {
        let is_over = |&mut (changer, ..): &mut (Block, Cell, Value)| {
            !flow.dominators.block_dominates(changer, block)
        };
        while let Some((_, cell, old)) = overwritten.pop_if(is_over) {
            current.insert(cell, old);
        }
        for &(cell, parameter) in &parameters[block] {
            overwritten.extend(
                current
                    .insert(cell, parameter)
                    .map(|old| (block, cell, old)),
            );
        }

        for inst in instructions(function, block) {
            let Some((cell, access)) = accessed_cell(function, inst) else {
                continue;
            };
            match current.get_mut(&cell) {
                Some(value) if access.is_store => {
                    overwritten.push((block, cell, std::mem::replace(value, access.value)));
                    function.layout.remove_inst(inst);
                }
                Some(&mut value) => replace(function, inst, value),
                None => {}
            }
        }

        let branch = terminator(function, block);
        for successor in flow
            .graph
            .succ_iter(block)
            .filter(|&successor| !parameters[successor].is_empty())
        {
            let arguments = parameters[successor].iter().map(|(cell, _)| current[cell]);
            edit_edges(function, branch, successor, |edge, pool| {
                edge.extend(arguments.clone(), pool)
            });
        }
    }
}

fn zero(cursor: &mut FuncCursor, ty: Type) -> Value {
    match ty {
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
