//! Removes the instructions and block parameters that no effect depends on.

use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use cranelift_codegen::ir::{Block, Function, Value, ValueDef};

use super::blocks::{branches, incoming, retain_parameters};
use super::edit::{Values, only_reads};

pub fn remove(function: &mut Function) {
    let branches = branches(function);
    let blocks: Vec<Block> = function.layout.blocks().collect();

    let mut pending: Vec<Value> = Vec::new();
    let mut removable = Vec::new();
    let mut arguments: SecondaryMap<Block, Vec<Values>> = SecondaryMap::new();
    for &block in &blocks {
        if function.dfg.num_block_params(block) > 0 {
            arguments[block] = incoming(function, block, &branches[block]);
        }
        for inst in function.layout.block_insts(block) {
            if only_reads(function, inst) {
                removable.push(inst);
            } else {
                pending.extend(function.dfg.inst_args(inst));
            }
        }
    }

    let mut live = EntitySet::with_capacity(function.dfg.num_values());
    while let Some(value) = pending.pop() {
        if !live.insert(value) {
            continue;
        }
        match function.dfg.value_def(value) {
            ValueDef::Param(block, index) => {
                pending.extend(arguments[block].iter().map(|edge| edge[index]))
            }
            definition => pending.extend(function.dfg.inst_args(definition.unwrap_inst())),
        }
    }

    for inst in removable {
        if !live.contains(function.dfg.first_result(inst)) {
            function.layout.remove_inst(inst);
        }
    }
    for &block in &blocks[1..] {
        let parameters = function.dfg.block_params(block).iter();
        let kept: Vec<bool> = parameters
            .map(|&parameter| live.contains(parameter))
            .collect();
        if kept.contains(&false) {
            retain_parameters(function, block, &branches[block], &kept);
        }
    }
}
