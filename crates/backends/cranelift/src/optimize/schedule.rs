//! Orders the instructions between two effects so that few values are live at once.
//!
//! Splitting a wide vector leaves all pieces of one op before the first piece of the next. Here each
//! result is instead computed in one go, depth first, with its longer operand first.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Block, Function, Inst};
use smallvec::SmallVec;

use super::edit::{instructions, only_reads};

#[derive(Clone, Copy, Default)]
struct Node {
    /// Whether it is in the current run, and has no place yet.
    is_waiting: bool,
    /// Whether the run uses its result.
    is_operand: bool,
    /// The length of the longest chain in the run that ends in it.
    height: u32,
}

pub fn run(function: &mut Function) {
    let mut nodes = SecondaryMap::with_capacity(function.dfg.num_insts());
    let blocks: Vec<Block> = function.layout.blocks().collect();
    for block in blocks {
        let mut run = Vec::new();
        for inst in instructions(function, block) {
            if only_reads(function, inst) {
                run.push(inst);
            } else {
                reorder(function, &run, inst, &mut nodes);
                run.clear();
            }
        }
    }
}

fn waiting_operands(
    function: &Function,
    inst: Inst,
    nodes: &SecondaryMap<Inst, Node>,
) -> SmallVec<[Inst; 3]> {
    let operands = function.dfg.inst_args(inst).iter();
    let sources = operands.filter_map(|&operand| function.dfg.value_def(operand).inst());
    sources.filter(|&source| nodes[source].is_waiting).collect()
}

/// `effect` is the instruction that follows `run`.
fn reorder(
    function: &mut Function,
    run: &[Inst],
    effect: Inst,
    nodes: &mut SecondaryMap<Inst, Node>,
) {
    if run.len() < 3 {
        return;
    }
    for &inst in run {
        let mut height = 0;
        for operand in waiting_operands(function, inst, nodes) {
            nodes[operand].is_operand = true;
            height = height.max(nodes[operand].height + 1);
        }
        nodes[inst] = Node {
            is_waiting: true,
            is_operand: false,
            height,
        };
    }

    let mut pending: Vec<Inst> = run
        .iter()
        .rev()
        .copied()
        .filter(|&inst| !nodes[inst].is_operand)
        .collect();
    while let Some(&inst) = pending.last() {
        let operands = waiting_operands(function, inst, nodes);
        match operands
            .into_iter()
            .max_by_key(|&operand| nodes[operand].height)
        {
            Some(operand) => pending.push(operand),
            None => {
                pending.pop();
                nodes[inst].is_waiting = false;
                function.layout.remove_inst(inst);
                function.layout.insert_inst(inst, effect);
            }
        }
    }
}
