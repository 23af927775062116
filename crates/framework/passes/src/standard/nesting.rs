//! How deeply the passes that move code into regions may nest it.

use laminir_core::{Body, MAX_NESTING, Op};

/// It leaves room for what else the parser counts: the modules around a function, and its types and
/// attributes.
const MAX_DEPTH: usize = MAX_NESTING / 4;

/// How many ops other than the root are around `op`, which is not the root.
pub(super) fn depth(body: &Body, op: Op) -> usize {
    std::iter::successors(body.parent_op(op), |&around| body.parent_op(around)).count() - 1
}

/// Whether what is inside `op` would be too deep if `op` had this [`depth`].
pub(super) fn is_too_deep_at(body: &Body, op: Op, depth: usize) -> bool {
    let blocks = body
        .regions(op)
        .iter()
        .flat_map(|&region| body.blocks(region));
    blocks
        .flat_map(|block| body.ops(block))
        .any(|inner| depth >= MAX_DEPTH || is_too_deep_at(body, inner, depth + 1))
}
