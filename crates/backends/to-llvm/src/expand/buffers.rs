//! The ops of `memref` that are several others.

use laminir::prelude::*;
use laminir_arith::IndexCastUI;
use laminir_memref::{Dealloc, Load, Realloc, ReinterpretCast, Reshape};

use crate::indices::{dense_strides, static_or};

patterns! {
    pub PATTERNS;
    reallocate;
    reshape_ranked;
}

patterns! {
    /// For code whose buffers a later pass frees.
    pub WITHOUT_FREEING;
    copy_to_new_buffer;
}

fn reallocate(op: &View<Realloc>, rw: &mut Rewriter) -> Option<()> {
    let new = op.build_copy(rw);
    rw.build(Dealloc::new(op.source));
    rw.replace(op, new)
}

fn copy_to_new_buffer(op: &View<Realloc>, rw: &mut Rewriter) -> Option<()> {
    let new = op.build_copy(rw);
    rw.replace(op, new)
}

pub(crate) fn has_ranks(op: &View<Reshape>, body: &Body) -> bool {
    [op.source, op.result]
        .iter()
        .all(|&memref| body.type_of(memref).rank().is_some())
}

/// A source with a rank has no layout, so its offset is zero.
fn reshape_ranked(op: &View<Reshape>, rw: &mut Rewriter) -> Option<()> {
    require(has_ranks(op, rw))?;
    let ty = rw.type_of(op.result);
    let dimensions = ty.shape()?.iter().zip(0..);
    let sizes: Vec<Mixed> = dimensions
        .map(|(&size, at)| static_or(size, || load_size(op.shape, at, rw)))
        .collect();
    let claimed = ty.as_memref()?.strides_and_offset()?.strides;
    let computed = dense_strides(&sizes, Mixed::Static(1), rw);
    let strides = claimed
        .into_iter()
        .zip(computed)
        .map(|(claimed, it)| static_or(claimed, || rw.index_value(it)));
    let strides: Vec<Mixed> = strides.collect();
    rw.replace(
        op,
        ReinterpretCast::with_lists(op.source, [&[Mixed::Static(0)], &sizes, &strides], ty),
    )
}

/// One size in the buffer `shape`, as an `index`.
fn load_size(shape: Value, dimension: i64, rw: &mut Rewriter) -> Value {
    let dimension = rw.index(dimension);
    let size = rw.value(Load::new(shape, &[dimension]));
    match rw.type_of(size) {
        Type::INDEX => size,
        _ => rw.value(IndexCastUI::new(size, Type::INDEX)),
    }
}
