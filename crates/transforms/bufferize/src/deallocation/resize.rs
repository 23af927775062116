//! `memref.realloc` frees its source, which would leave all the aliases of that to be freed by hand.
//!
//! Where all of those are the function's own, it becomes an allocation and a copy. The old buffer is
//! then freed like any other, also on the paths that do not resize it.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_memref::Realloc;

use super::Contracts;
use super::aliases::{AliasClasses, is_given_away, origins};

/// Says whether the function had such an op.
pub fn expand_reallocations(contracts: &Contracts, rw: &mut Rewriter) -> bool {
    let mut ops: Vec<View<Realloc>> = rw.walk(rw.root()).filter_map(|op| rw.cast(op)).collect();
    if ops.is_empty() {
        return false;
    }
    let classes = AliasClasses::new(contracts, rw);
    let foreign: HashSet<_> = origins(rw)
        .into_iter()
        .filter(|&origin| !is_given_away(origin, contracts, rw))
        .map(|origin| classes.of(origin))
        .collect();
    ops.retain(|op| {
        classes.is_only_resized(op.source) && !foreign.contains(&classes.of(op.source))
    });

    for op in &ops {
        // Its source may be the result of one that has been replaced.
        let op = rw.cast::<Realloc>(op.id).expect("it is still there");
        rw.focus(&op);
        let resized = op.build_copy(rw);
        rw.replace(&op, resized);
    }
    !ops.is_empty()
}
