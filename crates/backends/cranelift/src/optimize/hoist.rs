//! Moves each pure instruction out of the loops that define none of its operands.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Function, Value};
use cranelift_codegen::loop_analysis::Loop;

use super::edit::{defining_block, instructions, is_pure, terminator};
use super::flow::Flow;

/// A hoisted value lives in each block of its loop, and the register allocator pays for each of
/// those. This bounds the values that leave one loop, times its blocks.
const MOST_LIVE_PAIRS: usize = 1 << 16;

/// The most loops that one instruction leaves.
const MOST_LEVELS: usize = 32;

pub fn run(function: &mut Function, flow: &Flow) {
    let blocks = block_counts(flow);
    let mut live_pairs: SecondaryMap<Loop, usize> = SecondaryMap::new();
    for &block in flow.dominators.cfg_rpo() {
        if flow.depth(block) == 0 || function.is_effectively_cold(block) {
            continue;
        }
        for inst in instructions(function, block) {
            if !is_pure(function, inst) {
                continue;
            }
            let mut home = block;
            for _ in 0..MOST_LEVELS {
                let Some(natural) = flow.loops.innermost_loop(home) else {
                    break;
                };
                let preheader = flow.preheader(natural);
                let is_available = |&operand: &Value| {
                    let source = defining_block(function, operand);
                    flow.dominators.block_dominates(source, preheader)
                };
                if !function.dfg.inst_args(inst).iter().all(is_available) {
                    break;
                }
                live_pairs[natural] += blocks[natural];
                if live_pairs[natural] > MOST_LIVE_PAIRS {
                    break;
                }
                home = preheader;
            }
            if home != block {
                let end = terminator(function, home);
                function.layout.remove_inst(inst);
                function.layout.insert_inst(inst, end);
            }
        }
    }
}

/// How many blocks each loop has, with those of the loops in it.
fn block_counts(flow: &Flow) -> SecondaryMap<Loop, usize> {
    let mut counts = SecondaryMap::new();
    // A header comes after the other blocks of its loop.
    for &block in flow.dominators.cfg_postorder() {
        let Some(natural) = flow.loops.innermost_loop(block) else {
            continue;
        };
        counts[natural] += 1;
        if flow.loops.loop_header(natural) == block
            && let Some(outer) = flow.loops.loop_parent(natural)
        {
            counts[outer] += counts[natural];
        }
    }
    counts
}
