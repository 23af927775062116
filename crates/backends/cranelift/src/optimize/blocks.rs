//! Tidies control flow: constant branches, unreachable blocks, parameters that always get the same
//! value, and blocks that simply follow each other.

use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use cranelift_codegen::ir::{Block, BlockCall, Function, Inst, InstructionData, Opcode, Value};
use cranelift_codegen::traversals::Dfs;
use smallvec::SmallVec;

use super::edit::{Values, arguments, constant, destination, edges, edit_edges, terminator};

/// One sweep follows a chain of parameters in one direction. Few chains turn more often than this.
const MOST_SWEEPS: usize = 6;

/// The branches to each block. One that has several edges to it is listed once.
pub type Branches = SecondaryMap<Block, SmallVec<[Inst; 2]>>;

pub fn tidy(function: &mut Function) {
    function.dfg.resolve_all_aliases();
    let blocks: Vec<Block> = function.layout.blocks().collect();
    for &block in &blocks {
        let branch = terminator(function, block);
        if let Some(destination) = taken_edge(function, branch) {
            function.dfg.insts[branch] = InstructionData::Jump {
                opcode: Opcode::Jump,
                destination,
            };
        }
    }

    let mut order: Vec<Block> = Dfs::new().post_order_iter(function).collect();
    let mut reachable = EntitySet::new();
    reachable.extend(order.iter().copied());
    for block in blocks {
        if !reachable.contains(block) {
            function.layout.remove_block_and_insts(block);
        }
    }

    let branches = branches(function);
    order.reverse();
    remove_trivial_parameters(function, &order, &branches);
    for block in order {
        if function.layout.is_block_inserted(block) {
            absorb_successors(function, block, &branches);
        }
    }
    function.dfg.resolve_all_aliases();
}

pub fn has_constant_branch(function: &Function) -> bool {
    let mut blocks = function.layout.blocks();
    blocks.any(|block| taken_edge(function, terminator(function, block)).is_some())
}

fn taken_edge(function: &Function, branch: Inst) -> Option<BlockCall> {
    let InstructionData::Brif { arg, blocks, .. } = function.dfg.insts[branch] else {
        return None;
    };
    Some(blocks[usize::from(constant(function, arg)? == 0)])
}

pub fn branches(function: &Function) -> Branches {
    let mut branches = Branches::new();
    for block in function.layout.blocks() {
        let branch = terminator(function, block);
        for &edge in edges(function, branch) {
            let known = &mut branches[destination(function, edge)];
            if known.last() != Some(&branch) {
                known.push(branch);
            }
        }
    }
    branches
}

/// The arguments of each edge from `branches` to `block`.
pub fn incoming(function: &Function, block: Block, branches: &[Inst]) -> Vec<Values> {
    let all_edges = branches.iter().flat_map(|&branch| edges(function, branch));
    all_edges
        .filter(|&&edge| destination(function, edge) == block)
        .map(|&edge| arguments(function, edge))
        .collect()
}

/// Drops the parameters of `block` that are not `kept`, and their arguments in `branches`.
pub fn retain_parameters(function: &mut Function, block: Block, branches: &[Inst], kept: &[bool]) {
    let parameters = Values::from_slice(function.dfg.block_params(block));
    function.dfg.detach_block_params(block);
    for (parameter, &is_kept) in parameters.into_iter().zip(kept) {
        if is_kept {
            function.dfg.attach_block_param(block, parameter);
        }
    }
    for &branch in branches {
        edit_edges(function, branch, block, |edge, pool| {
            let marked = edge.args(pool).zip(kept);
            let remaining: Vec<_> = marked
                .filter(|(_, is_kept)| **is_kept)
                .map(|(argument, _)| argument)
                .collect();
            *edge = BlockCall::new(block, remaining, pool);
        });
    }
}

fn remove_trivial_parameters(function: &mut Function, order: &[Block], branches: &Branches) {
    let mut blocks: Vec<Block> = order[1..].to_vec();
    for _ in 0..MOST_SWEEPS {
        blocks.retain(|&block| function.dfg.num_block_params(block) > 0);
        let mut has_changed = false;
        for &block in &blocks {
            has_changed |= remove_trivial_parameters_of(function, block, &branches[block]);
        }
        if !has_changed {
            return;
        }
        blocks.reverse();
    }
}

fn remove_trivial_parameters_of(function: &mut Function, block: Block, branches: &[Inst]) -> bool {
    let incoming = incoming(function, block, branches);
    let parameters = Values::from_slice(function.dfg.block_params(block));
    let only_source = |(index, &parameter): (usize, &Value)| {
        let sources = incoming
            .iter()
            .map(|arguments| function.dfg.resolve_aliases(arguments[index]));
        let mut others = sources.filter(|&source| source != parameter);
        let first = others.next()?;
        others.all(|other| other == first).then_some(first)
    };
    let sources: Vec<Option<Value>> = parameters.iter().enumerate().map(only_source).collect();
    let kept: Vec<bool> = sources.iter().map(Option::is_none).collect();
    if !kept.contains(&false) {
        return false;
    }

    retain_parameters(function, block, branches, &kept);
    for (parameter, source) in parameters.into_iter().zip(sources) {
        if let Some(source) = source {
            function.dfg.change_to_alias(parameter, source);
        }
    }
    true
}

/// Appends to `block` each block that only it jumps to.
fn absorb_successors(function: &mut Function, block: Block, branches: &Branches) {
    loop {
        let jump = terminator(function, block);
        let InstructionData::Jump {
            destination: edge, ..
        } = function.dfg.insts[jump]
        else {
            return;
        };
        let next = destination(function, edge);
        if branches[next].len() != 1 || function.dfg.num_block_params(next) > 0 {
            return;
        }

        function.layout.remove_inst(jump);
        while let Some(inst) = function.layout.first_inst(next) {
            function.layout.remove_inst(inst);
            function.layout.append_inst(inst, block);
        }
        function.layout.remove_block(next);
    }
}
