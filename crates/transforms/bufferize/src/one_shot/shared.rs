//! Keeps the iterations of an `scf.forall` from seeing each other's writes.
//!
//! A shared tensor has the same value in every iteration, but its buffer does not. So an iteration may
//! read from that buffer only the slices that it also replaces. Any other read goes to the initial
//! tensor instead, and the loop then works on a copy.

use laminir::prelude::*;
use laminir_scf::Forall;
use laminir_tensor::{ExtractSlice, ParallelInsertSlice, Slice};

pub fn redirect_foreign_reads(rw: &mut Rewriter) {
    let loops: Vec<View<Forall>> = rw.walk(rw.root()).filter_map(|op| rw.cast(op)).collect();
    // Inner loops first, since their outputs may be the shared tensors of outer ones.
    for forall in loops.into_iter().rev() {
        let block = rw.entry(forall.body).expect("the region has a block");
        let shared = rw.arguments(block)[forall.static_steps.len()..].to_vec();
        for (argument, &initial) in shared.into_iter().zip(forall.outputs.iter()) {
            let updates = rw.uses(argument).filter(|it| it.index == 1);
            let own: Vec<Slice> = updates
                .filter_map(|it| Some(rw.cast::<ParallelInsertSlice>(it.op)?.slice()))
                .collect();
            rw.replace_uses_where(argument, initial, |rw, it| {
                let is_own = |extract: View<ExtractSlice>| {
                    own.iter().any(|slice| slice.is_same(&extract.slice(), rw))
                };
                let is_update = it.index == 1 && rw.parent_op(it.op) == rw.last_op(block);
                !is_update && !rw.cast(it.op).is_some_and(is_own)
            });
        }
    }
}
