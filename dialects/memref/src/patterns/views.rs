//! Views that show all of their source, that have constants for operands, or that can skip another
//! view.

use laminir::prelude::*;

use super::casts::ranked_source;
use super::queries::{size_of, static_layout};
use super::{replace_as, with_constant_sizes, with_constants};
use crate::*;

patterns! {
    pub PATTERNS;
    /// A subview of all of its source is that.
    whole_subview;
    /// Puts into the type what constant operands, and the source from before a cast, tell.
    refine_subview;
    /// A reinterpretation with the layout that its source has anyway is that source.
    idle_reinterpret_cast;
    /// A reinterpretation of a view starts from the buffer behind that.
    reinterpret_origin;
    /// A constant offset, size or stride moves into the type.
    refine_reinterpret_cast;
    /// A view of all of its source, with the same type, is that source.
    whole_byte_view;
    /// Constant sizes move into the type.
    refine_byte_view;
    /// A view takes its bytes from before a cast.
    byte_view_of_cast;
    /// Two transpositions are one.
    transpose_twice;
}

fn replace_with_source(op: impl Into<Op>, source: Value, rw: &mut Rewriter) -> Option<()> {
    replace_as(op, rw.type_of(source), rw, |_| source)
}

fn are_all(list: &[Mixed], wanted: i64, body: &Body) -> bool {
    list.iter()
        .all(|item| item.folded(body) == Mixed::Static(wanted))
}

/// Whether `size` is sure to be that of a dimension of `buffer`.
fn is_size_of(size: Mixed, buffer: Value, dimension: usize, body: &Body) -> bool {
    let query = size.as_value().and_then(|size| body.producer::<Dim>(size));
    query.is_some_and(|query| query.source == buffer && query.dimension(body) == Some(dimension))
        || size_of(buffer, dimension, body)
            .is_some_and(|known| known.folded(body) == size.folded(body))
}

fn whole_subview(op: &View<SubView>, rw: &mut Rewriter) -> Option<()> {
    let [offsets, sizes, strides] = op.lists();
    let is_whole = are_all(&offsets, 0, rw)
        && are_all(&strides, 1, rw)
        && sizes
            .iter()
            .enumerate()
            .all(|(dimension, &size)| is_size_of(size, op.source, dimension, rw));
    is_whole.then(|| replace_with_source(op, op.source, rw))?
}

/// Offsets, sizes and strides with their constants made static, except those that a verifier would
/// reject.
fn refined([offsets, sizes, strides]: &[Vec<Mixed>; 3], body: &Body) -> [Vec<Mixed>; 3] {
    [
        with_constants(offsets, |offset| offset >= 0, body),
        with_constants(sizes, |size| size >= 0, body),
        with_constants(strides, |stride| stride != 0, body),
    ]
}

fn statics(lists: &[Vec<Mixed>; 3]) -> [Vec<i64>; 3] {
    lists.each_ref().map(|list| Mixed::split(list).1)
}

fn refine_subview(op: &View<SubView>, rw: &mut Rewriter) -> Option<()> {
    let old = op.lists();
    let source = Cast::most_static(op.source, rw);
    let lists = refined(&old, rw);
    require(lists != old || source != op.source)?;
    let [offsets, sizes, strides] = statics(&lists);
    require(
        SubView::out_of_bounds(&memref(source, rw).shape, &offsets, &sizes, &strides).is_none(),
    )?;
    let full = layout::slice(memref(source, rw), &offsets, &sizes, &strides)?;
    let ty = layout::reduced(&full, &op.kept_dimensions(rw)?)?.into();
    let new = SubView::with_lists(source, lists.each_ref().map(Vec::as_slice), ty)
        .with_attributes(rw.attributes(op.id));
    replace_as(op, ty, rw, |rw| rw.value(new))
}

/// One that gives its source the layout that this has anyway.
fn idle_reinterpret_cast(op: &View<ReinterpretCast>, rw: &mut Rewriter) -> Option<()> {
    let given = op.lists().concat();
    let known = static_layout(op.source, rw)?;
    let is_own = |position: usize| match given[position].folded(rw) {
        Mixed::Static(constant) => constant == known[position],
        Mixed::Dynamic(value) => {
            rw.producer::<ExtractStridedMetadata>(value)
                .is_some_and(|metadata| {
                    metadata.source == op.source && rw.results(metadata.id)[position + 1] == value
                })
        }
    };
    (given.len() == known.len() && (0..given.len()).all(is_own))
        .then(|| replace_with_source(op, op.source, rw))?
}

/// Only the allocation behind the source matters.
fn reinterpret_origin(op: &View<ReinterpretCast>, rw: &mut Rewriter) -> Option<()> {
    let origin = rw.defining_op(op.source)?;
    let has_same_start = rw.is::<Cast>(origin)
        || rw.is::<ReinterpretCast>(origin)
        || rw.is::<ExtractStridedMetadata>(origin)
        || rw
            .cast::<SubView>(origin)
            .is_some_and(|slice| are_all(&slice.lists()[0], 0, rw));
    require(has_same_start)?;
    rw.set(op, ReinterpretCast::SOURCE, rw.operands(origin)[0])
}

fn refine_reinterpret_cast(op: &View<ReinterpretCast>, rw: &mut Rewriter) -> Option<()> {
    let old = op.lists();
    let lists = Some(refined(&old, rw)).filter(|lists| *lists != old)?;
    let [offset, sizes, strides] = statics(&lists);
    let ty = layout::strided(memref(op.result, rw), &sizes, strides, offset[0]).into();
    let new = ReinterpretCast::with_lists(op.source, lists.each_ref().map(Vec::as_slice), ty);
    replace_as(op, ty, rw, |rw| {
        rw.value(new.with_attributes(rw.attributes(op.id)))
    })
}

/// Having the type of its source is not enough: it must start and end where that does.
fn whole_byte_view(op: &View<ByteView>, rw: &mut Rewriter) -> Option<()> {
    let is_whole = rw.type_of(op.source) == rw.type_of(op.result)
        && rw.constant_int(op.byte_shift) == Some(0)
        && is_size_of(size_of(op.result, 0, rw)?, op.source, 0, rw);
    require(is_whole)?;
    rw.replace(op, op.source)
}

fn refine_byte_view(op: &View<ByteView>, rw: &mut Rewriter) -> Option<()> {
    let (ty, sizes) = with_constant_sizes(op.result, &op.sizes, rw)?;
    replace_as(op, ty, rw, |rw| {
        rw.value(
            rw.copy_of(op)
                .with(ByteView::SIZES, &sizes)
                .with_result_types(&[ty]),
        )
    })
}

fn byte_view_of_cast(op: &View<ByteView>, rw: &mut Rewriter) -> Option<()> {
    let source =
        ranked_source(op.source, rw).filter(|&source| layout::is_row_major(memref(source, rw)))?;
    rw.set(op, ByteView::SOURCE, source)
}

fn transpose_twice(op: &View<Transpose>, rw: &mut Rewriter) -> Option<()> {
    let first = rw.producer::<Transpose>(op.source)?;
    let both = op.permutation.compose(first.permutation);
    rw.update(
        op,
        rw.copy_of(op)
            .with(Transpose::SOURCE, first.source)
            .with(Transpose::PERMUTATION, &both),
    )
}
