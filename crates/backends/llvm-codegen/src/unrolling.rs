//! Keeps LLVM from unrolling loops that have been blocked already.
//!
//! A function with vectors is mostly whole blocks, short remainders, and loops for sizes that are
//! small. Unrolling those for an unknown number of iterations gains nothing, and takes two thirds of
//! the time to compile them.

use std::collections::HashSet;

use laminir::prelude::*;
use laminir_llvm::{Br, Store};

const HINT: &str = "#llvm.loop_annotation<unroll = <runtimeDisable = true>>";

/// Marks the loops that have no hints of their own, in each function that stores vectors.
pub(crate) fn spare_blocked_loops(module: &mut Body) {
    let hint = laminir::parse_attribute(module.context(), HINT);
    let hint = hint.expect("the context has the dialect of the module");
    for function in module.nested_ops() {
        module.edit_nested(function, |body| {
            let stores_vector = |op| {
                let store = body.cast::<Store>(op);
                store.is_some_and(|store| body.type_of(store.value).as_vector().is_some())
            };
            if !body.walk(body.root()).any(stores_vector) {
                return;
            }
            let rw = &mut Rewriter::new(body, None);
            for branch in backward_branches(rw) {
                if rw.attribute(branch, "loop_annotation").is_none() {
                    let marked = rw
                        .blueprint(branch)
                        .with_attributes(&[("loop_annotation".into(), hint)]);
                    rw.update(branch, marked);
                }
            }
        });
    }
}

/// Those that repeat the loops that lowering has made.
fn backward_branches(body: &Body) -> Vec<Op> {
    let mut seen = HashSet::new();
    let mut branches = Vec::new();
    for block in body.blocks(body.regions(body.root())[0]) {
        seen.insert(block);
        let goes_back = |&op: &Op| body.is::<Br>(op) && seen.contains(&body.successors(op)[0]);
        branches.extend(body.last_op(block).filter(goes_back));
    }
    branches
}
