//! Finds the functions on which register allocation would take too long.
//!
//! Its cost grows with the number of *live pairs*: of a block, and a value that is live at its start.
//! That is quadratic in a long function whose values all live to its end.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::flowgraph::ControlFlowGraph;
use cranelift_codegen::ir::{Block, Function, Value};

use crate::optimize::defining_block;

/// The live pairs that each instruction allows for, on top of the limits below.
const PAIRS_PER_INSTRUCTION: usize = 16;
const MOST_USUAL_PAIRS: usize = 1 << 18;
pub const MOST_PAIRS: usize = 1 << 26;

pub enum Pressure {
    Usual,
    /// It needs the single-pass allocator, which takes little time and no memory for a pair.
    High,
    TooHigh,
}

pub fn of(function: &Function, graph: &ControlFlowGraph) -> Pressure {
    let allowed = PAIRS_PER_INSTRUCTION * function.dfg.num_insts();
    match live_pairs(function, graph, allowed + MOST_PAIRS) {
        Some(pairs) if pairs <= allowed + MOST_USUAL_PAIRS => Pressure::Usual,
        Some(_) => Pressure::High,
        None => Pressure::TooHigh,
    }
}

/// Their number, unless that is above `most`.
fn live_pairs(function: &Function, graph: &ControlFlowGraph, most: usize) -> Option<usize> {
    let mut uses: Vec<(Value, Block)> = Vec::new();
    let mut predecessors: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    for block in function.layout.blocks() {
        predecessors[block] = graph.pred_iter(block).map(|from| from.block).collect();
        for inst in function.layout.block_insts(block) {
            let operands = function.dfg.inst_values(inst);
            uses.extend(operands.map(|value| (function.dfg.resolve_aliases(value), block)));
        }
    }
    uses.sort_unstable();

    // A value is live on every path back from a use to its definition.
    let mut pairs = 0;
    let mut latest_live: SecondaryMap<Block, Option<Value>> = SecondaryMap::new();
    let mut pending = Vec::new();
    for (value, user) in uses {
        let home = defining_block(function, value);
        pending.push(user);
        while let Some(block) = pending.pop() {
            if block != home && latest_live[block].replace(value) != Some(value) {
                pairs += 1;
                pending.extend(&predecessors[block]);
            }
        }
        if pairs > most {
            return None;
        }
    }
    Some(pairs)
}
