//! Questions about Cranelift IR, and small edits of it, that several passes share.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{
    Block, BlockArg, BlockCall, Function, Inst, InstBuilder, InstructionData, Opcode, Type, Value,
    ValueDef, ValueListPool,
};
use foldhash::HashMap;
use smallvec::SmallVec;

pub type Values = SmallVec<[Value; 8]>;

/// The instruction that defines `value`, unless it is a block parameter.
pub fn definition(function: &Function, value: Value) -> Option<InstructionData> {
    let inst = function.dfg.value_def(value).inst()?;
    Some(function.dfg.insts[inst])
}

/// The operands of `value`'s definition, if that is a binary `wanted`.
pub fn binary(function: &Function, value: Value, wanted: Opcode) -> Option<[Value; 2]> {
    match definition(function, value)? {
        InstructionData::Binary { opcode, args } if opcode == wanted => Some(args),
        _ => None,
    }
}

pub fn defining_block(function: &Function, value: Value) -> Block {
    match function.dfg.value_def(value) {
        ValueDef::Param(block, _) => block,
        definition => {
            let block = function.layout.inst_block(definition.unwrap_inst());
            block.expect("a value in use has its definition in the layout")
        }
    }
}

/// The value of an integer constant, extended by its sign.
pub fn constant(function: &Function, value: Value) -> Option<i64> {
    let InstructionData::UnaryImm { imm, .. } = definition(function, value)? else {
        return None;
    };
    let unused_bits = 64 - function.dfg.value_type(value).bits();
    Some(imm.bits() << unused_bits >> unused_bits)
}

/// The low bits of `number` that `ty` holds.
pub fn unsigned(ty: Type, number: i64) -> u64 {
    number as u64 & u64::MAX >> (64 - ty.bits())
}

/// Builds a constant of at most 64 bits.
pub fn integer(cursor: &mut FuncCursor, ty: Type, number: i64) -> Value {
    cursor.ins().iconst(ty, unsigned(ty, number) as i64)
}

/// Whether `inst` only computes one result from its operands, and cannot trap.
pub fn is_pure(function: &Function, inst: Inst) -> bool {
    let opcode = function.dfg.insts[inst].opcode();
    let has_effect = opcode.is_call()
        || opcode.is_terminator()
        || opcode.can_trap()
        || opcode.can_load()
        || opcode.can_store()
        || opcode.other_side_effects();
    !has_effect && function.dfg.inst_results(inst).len() == 1
}

/// A load or store that is neither volatile nor atomic.
#[derive(Clone, Copy)]
pub struct Access {
    pub address: Value,
    pub offset: i32,
    /// What is loaded or stored.
    pub value: Value,
    pub ty: Type,
    pub is_store: bool,
}

impl Access {
    pub fn of(function: &Function, inst: Inst) -> Option<Access> {
        let (address, offset, flags, stored) = match function.dfg.insts[inst] {
            InstructionData::Load {
                opcode: Opcode::Load,
                arg,
                offset,
                flags,
            } => (arg, offset, flags, None),
            InstructionData::Store {
                opcode: Opcode::Store,
                args,
                offset,
                flags,
            } => (args[1], offset, flags, Some(args[0])),
            _ => return None,
        };
        if !function.dfg.mem_flags[flags].notrap() {
            return None;
        }
        let value = stored.unwrap_or_else(|| function.dfg.first_result(inst));
        Some(Access {
            address,
            offset: offset.into(),
            value,
            ty: function.dfg.value_type(value),
            is_store: stored.is_some(),
        })
    }

    /// The offset just past the last byte.
    pub fn end(&self) -> i64 {
        i64::from(self.offset) + i64::from(self.ty.bytes())
    }

    /// Whether both touch the same bytes, as the same type.
    pub fn is_at(&self, other: &Access) -> bool {
        (self.address, self.offset, self.ty) == (other.address, other.offset, other.ty)
    }

    pub fn is_apart_from(&self, other: &Access) -> bool {
        self.address == other.address
            && (self.end() <= other.offset.into() || other.end() <= self.offset.into())
    }
}

/// Whether `inst` is pure or a plain load, so that it may be dropped or repeated.
pub fn only_reads(function: &Function, inst: Inst) -> bool {
    is_pure(function, inst) || Access::of(function, inst).is_some_and(|access| !access.is_store)
}

/// Points the load or store `inst` elsewhere.
pub fn set_address(function: &mut Function, inst: Inst, address: Value, new_offset: i32) {
    match &mut function.dfg.insts[inst] {
        InstructionData::Load { arg, offset, .. }
        | InstructionData::Store {
            args: [_, arg],
            offset,
            ..
        } => {
            *arg = address;
            *offset = new_offset.into();
        }
        _ => unreachable!("only loads and stores have an address"),
    }
}

pub fn instructions(function: &Function, block: Block) -> Vec<Inst> {
    function.layout.block_insts(block).collect()
}

pub fn terminator(function: &Function, block: Block) -> Inst {
    function
        .layout
        .last_inst(block)
        .expect("a block has a terminator")
}

/// A cursor that builds just before the terminator of `block`.
pub fn at_end(function: &mut Function, block: Block) -> FuncCursor<'_> {
    FuncCursor::new(function).at_last_inst(block)
}

pub fn edges(function: &Function, branch: Inst) -> &[BlockCall] {
    let dfg = &function.dfg;
    dfg.insts[branch].branch_destination(&dfg.jump_tables, &dfg.exception_tables)
}

pub fn destination(function: &Function, edge: BlockCall) -> Block {
    edge.block(&function.dfg.value_lists)
}

pub fn arguments(function: &Function, edge: BlockCall) -> Values {
    let arguments = edge.args(&function.dfg.value_lists);
    arguments
        .filter_map(|argument| argument.as_value())
        .collect()
}

pub fn block_arguments(values: &[Value]) -> SmallVec<[BlockArg; 8]> {
    values.iter().map(|&value| value.into()).collect()
}

/// Edits each edge from `branch` to `block`.
pub fn edit_edges(
    function: &mut Function,
    branch: Inst,
    block: Block,
    mut edit: impl FnMut(&mut BlockCall, &mut ValueListPool),
) {
    let dfg = &mut function.stencil.dfg;
    for edge in
        dfg.insts[branch].branch_destination_mut(&mut dfg.jump_tables, &mut dfg.exception_tables)
    {
        if edge.block(&dfg.value_lists) == block {
            edit(edge, &mut dfg.value_lists);
        }
    }
}

/// Removes `inst`, and makes its result an alias of `value`.
pub fn replace(function: &mut Function, inst: Inst, value: Value) {
    let result = function.dfg.first_result(inst);
    function.dfg.clear_results(inst);
    function.dfg.change_to_alias(result, value);
    function.layout.remove_inst(inst);
}

/// Builds a copy of `inst`, which is no branch. `copies` gives its operands, and gets its results.
pub fn copy(cursor: &mut FuncCursor, inst: Inst, copies: &mut HashMap<Value, Value>) {
    let copy = cursor.func.dfg.clone_inst(inst);
    cursor.insert_inst(copy);

    let dfg = &mut cursor.func.dfg;
    dfg.map_inst_values(copy, |value| copies.get(&value).copied().unwrap_or(value));
    let originals = dfg.inst_results(inst).iter().copied();
    copies.extend(originals.zip(dfg.inst_results(copy).iter().copied()));
}
