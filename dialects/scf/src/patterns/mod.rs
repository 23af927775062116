//! Canonicalizations.

mod branches;
mod merge_ifs;
mod nests;
mod trips;
mod while_loop;

use laminir::prelude::*;
use laminir::simplify_flow;

use crate::{ExecuteRegion, For, If, IndexSwitch, While};

patterns! {
    /// The canonicalizations of `scf`.
    pub CANONICALIZE;
    ..trips::PATTERNS;
    ..branches::PATTERNS;
    /// Unused and repeated results and arguments go, and those that never change are their first
    /// value.
    simplify_flow::<For>;
    /// Unused and repeated results and arguments go, and those that never change are their first
    /// value.
    simplify_flow::<While>;
    /// Unused and repeated results and arguments go, and those that never change are their first
    /// value.
    simplify_flow::<If>;
    /// Unused and repeated results and arguments go, and those that never change are their first
    /// value.
    simplify_flow::<IndexSwitch>;
    /// Unused and repeated results and arguments go, and those that never change are their first
    /// value.
    simplify_flow::<ExecuteRegion>;
    ..merge_ifs::PATTERNS;
    ..while_loop::PATTERNS;
    ..nests::PATTERNS;
}

/// Whether `region` is empty, or does nothing but end.
fn is_idle(region: Region, body: &Body) -> bool {
    body.entry(region)
        .is_none_or(|block| body.first_op(block) == body.last_op(block))
}

/// The operands of the terminator of a region of at most one block.
fn yielded(region: Region, body: &Body) -> Vec<Value> {
    body.entry(region)
        .and_then(|block| body.last_op(block))
        .map_or(Vec::new(), |last| body.operands(last).into())
}

/// The items whose flag is set.
fn retained<T: Copy>(items: &[T], keep: &[bool]) -> Vec<T> {
    items
        .iter()
        .zip(keep)
        .filter(|(_, keep)| **keep)
        .map(|(&item, _)| item)
        .collect()
}

/// The regions around `op`, from the inside out.
fn regions_around(op: Op, body: &Body) -> impl Iterator<Item = Region> {
    body.ancestors(op)
        .filter_map(|ancestor| body.parent_region(ancestor))
}
