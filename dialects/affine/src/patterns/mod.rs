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
    macro_rules! first_of {
        ($($pattern:path),*) => {
            None$(.or_else(|| $pattern(&rw.cast(op)?, rw)))*
        };
    }
    rw.focus(op);
    first_of!(
        maps::simplify_apply,
        expand_misused,
        maps::simplify_min,
        maps::simplify_max,
        memory::simplify_load,
        memory::simplify_store,
        memory::simplify_vector_load,
        memory::simplify_vector_store,
        memory::simplify_prefetch,
        control::simplify_bounds,
        control::simplify_parallel_bounds,
        control::simplify_condition
    )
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
