//! What `--canonicalize` does with affine ops.

mod control;
mod digits;
mod maps;
mod memory;

use laminir::prelude::*;

use crate::applied::inputs;
use crate::roles::{Role, Roles};
use crate::{Apply, expand_map};

/// Takes the maps or the set of `op` one step towards their canonical form, and touches no other
/// op. `None` if they have it. An op whose outcome becomes known is replaced.
///
/// This also mends an `affine.apply` that has been given a dimension for a symbol.
pub fn simplify_maps(op: Op, rw: &mut Rewriter) -> Option<()> {
    rw.focus(op);
    attempt(maps::simplify_apply, op, rw)
        .or_else(|| attempt(expand_misused, op, rw))
        .or_else(|| attempt(maps::simplify_min, op, rw))
        .or_else(|| attempt(maps::simplify_max, op, rw))
        .or_else(|| attempt(memory::simplify_load, op, rw))
        .or_else(|| attempt(memory::simplify_store, op, rw))
        .or_else(|| attempt(memory::simplify_vector_load, op, rw))
        .or_else(|| attempt(memory::simplify_vector_store, op, rw))
        .or_else(|| attempt(memory::simplify_prefetch, op, rw))
        .or_else(|| attempt(control::simplify_bounds, op, rw))
        .or_else(|| attempt(control::simplify_parallel_bounds, op, rw))
        .or_else(|| attempt(control::simplify_condition, op, rw))
}

/// Tries `pattern` on `op`, if that is of its kind.
fn attempt<T: OpFamily>(
    pattern: impl FnOnce(&View<T>, &mut Rewriter) -> Option<()>,
    op: Op,
    rw: &mut Rewriter,
) -> Option<()> {
    pattern(&rw.cast(op)?, rw)
}

fn expand_misused(op: &View<Apply>, rw: &mut Rewriter) -> Option<()> {
    inputs(op.map, &op.operands).find(|&(value, is_symbol)| {
        is_symbol && Roles::nearby(rw, op.id, value) == Some(Role::Dim)
    })?;
    let values = expand_map(rw, op.map, &op.operands);
    rw.replace(op, values)
}

patterns! {
    /// The canonicalizations of `affine`.
    pub CANONICALIZE;
    ..maps::PATTERNS;
    ..memory::PATTERNS;
    ..control::PATTERNS;
    ..digits::PATTERNS;
}

patterns! {
    /// The canonicalizations of `affine.apply`, `affine.min` and `affine.max`.
    pub SIMPLIFY_INDICES;
    ..maps::PATTERNS;
}
