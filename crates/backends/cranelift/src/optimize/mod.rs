//! Optimizes Cranelift IR.
//!
//! Cranelift's own optimizer stays off. It does nothing for the addresses in loops, and it moves all
//! arithmetic down to the store or branch that needs it, so a block of 64 accumulators has all its
//! loads live at once. With it off, instructions are emitted in the order that these passes leave.
//!
//! Each pass takes time about linear in the size of the function, and none changes a result's bits.
//! A load or store with the flag `notrap` is *plain*. Any other is volatile, and is left alone.

mod addresses;
mod align;
mod blocks;
mod carry;
mod counted;
mod dead;
mod division;
mod edit;
mod fission;
mod flow;
mod fold;
mod hoist;
mod inline;
mod isolate;
mod numbering;
mod promote;
mod rematerialize;
mod rotate;
mod schedule;
mod strength;
mod vectorize;

use cranelift_codegen::ir::Function;

pub use edit::defining_block;
pub use inline::{inline_calls, is_worth_inlining};

use counted::CountedLoop;
use flow::Flow;

/// A constant branch can make another one constant. This bounds how often that is followed.
const MOST_ROUNDS: usize = 4;

/// Folds constants, removes repeated and dead work, and keeps local variables in registers.
pub fn simplify(function: &mut Function) {
    for _ in 0..MOST_ROUNDS {
        blocks::tidy(function);
        let flow = Flow::new(function);
        numbering::run(function, &flow);
        dead::remove(function);
        let has_promoted = promote::run(function, &flow);
        if !has_promoted && !blocks::has_constant_branch(function) {
            return;
        }
    }
    blocks::tidy(function);
}

/// Optimizes the loops of a simplified function, and puts it in its final order for a machine with
/// this many vector registers.
pub fn finish(function: &mut Function, vector_registers: usize) {
    align::run(function);
    let mut flow = Flow::with_preheaders(function);
    if flow.has_loops() {
        hoist::run(function, &flow);
        addresses::canonicalize(function, &flow);
        clean_loops(function, &flow);

        for counted in CountedLoop::all(function, &flow) {
            if !fission::split(function, counted, vector_registers) {
                vectorize::run(function, counted);
            }
        }
        function.dfg.resolve_all_aliases();
        flow = Flow::new(function);
        for counted in CountedLoop::all(function, &flow) {
            carry::run(function, counted);
            strength::reduce(function, counted);
        }
        clean_loops(function, &flow);
    }

    let rotated = rotate::run(function, &flow);
    rematerialize::run(function, &flow);
    dead::remove(function);
    for counted in rotated {
        isolate::run(function, counted, vector_registers);
    }
    schedule::run(function);
}

fn clean_loops(function: &mut Function, flow: &Flow) {
    numbering::run(function, flow);
    dead::remove(function);
    hoist::run(function, flow);
}
