//! Sizes, strides and offsets that the type or the origin of a buffer gives away.

use laminir::prelude::*;
use laminir_arith::IndexCast;

use super::casts::ranked_source;
use crate::*;

patterns! {
    pub PATTERNS;
    /// A size that is static, or that an operand of the buffer's op gives, is that.
    known_size: root @ Dim(buffer, _) => Fold::from(size_of(buffer, root.dimension(rw)?, rw)?);
    /// The size of a cast is that of its source.
    size_of_cast;
    /// The size of a `memref.reshape` is read from its shape.
    size_of_reshape;
    /// An offset, size or stride that the type gives is a constant.
    static_metadata;
    /// The metadata of a cast are those of its source.
    metadata_of_cast;
}

/// The size of a dimension of `buffer`, if its type or the op that makes it says so.
pub(super) fn size_of(buffer: Value, dimension: usize, body: &Body) -> Option<Mixed> {
    let shape = &memref(buffer, body).shape;
    if shape[dimension] != DYNAMIC {
        return Some(Mixed::Static(shape[dimension]));
    }
    let op = body.defining_op(buffer)?;
    // A slice drops only static dimensions, so its dynamic ones are in the order of its operands
    // too.
    let in_order = |sizes: &[Value]| Mixed::join(sizes, shape);
    let sizes = None
        .or_else(|| Some(in_order(&body.cast::<Alloc>(op)?.sizes)))
        .or_else(|| Some(in_order(&body.cast::<Alloca>(op)?.sizes)))
        .or_else(|| Some(in_order(body.cast::<Realloc>(op)?.size.as_slice())))
        .or_else(|| Some(in_order(&body.cast::<ByteView>(op)?.sizes)))
        .or_else(|| Some(in_order(&body.cast::<SubView>(op)?.sizes)))
        .or_else(|| {
            body.cast::<ReinterpretCast>(op)
                .map(|view| Mixed::join(&view.sizes, view.static_sizes))
        })
        .or_else(|| {
            body.cast::<ExpandShape>(op)
                .map(|view| Mixed::join(&view.sizes, view.static_sizes))
        })?;
    Some(sizes[dimension])
}

fn size_of_cast(op: &View<Dim>, rw: &mut Rewriter) -> Option<()> {
    let source =
        ranked_source(op.source, rw).filter(|&source| HasDimensions::admits(rw.type_of(source)))?;
    rw.set(op, Dim::SOURCE, source)
}

/// The size is read where the reshape read it, since the shape may be overwritten later. That must
/// not bring an unchecked index out from under a condition, or before an assertion.
fn size_of_reshape(op: &View<Dim>, rw: &mut Rewriter) -> Option<()> {
    let reshape = rw.producer::<Reshape>(op.source)?;
    let block = rw.block_of(reshape.id);
    let comes_later = |origin| rw.block_of(origin) == block && !rw.is_before(origin, reshape.id);
    let constant = op.dimension(rw);
    if constant.is_none()
        && (!is_sure_to_reach(reshape.id, op.id, rw)
            || rw.defining_op(op.index).is_some_and(comes_later))
    {
        return None;
    }
    rw.go_to(InsertPoint::After(reshape.id));
    let index = constant.map_or(op.index, |dimension| rw.index(dimension as i64));
    let size = rw.value(Load::new(reshape.shape, &[index]));
    if rw.type_of(size) == Type::INDEX {
        rw.replace(op, size)
    } else {
        rw.replace(op, IndexCast::new(size, Type::INDEX))
    }
}

/// Whether `last` comes soon after `first` in its block, with nothing between that could end the
/// program.
fn is_sure_to_reach(first: Op, last: Op, body: &Body) -> bool {
    const MAX_DISTANCE: usize = 64;
    let goes_on = |&op: &Op| body.regions(op).is_empty() && body.own_effects(op).is_some();
    let followers = std::iter::successors(body.next_op(first), |&op| body.next_op(op));
    followers
        .take(MAX_DISTANCE)
        .take_while(goes_on)
        .any(|op| op == last)
}

/// The offset, the sizes and the strides in the type of `buffer`, in the order of its metadata.
pub(super) fn static_layout(buffer: Value, body: &Body) -> Option<Vec<i64>> {
    let ty = body.type_of(buffer).as_memref()?;
    let layout = ty.strides_and_offset()?;
    Some([&[layout.offset], &ty.shape[..], &layout.strides].concat())
}

fn static_metadata(op: &View<ExtractStridedMetadata>, rw: &mut Rewriter) -> Option<()> {
    let results = rw.results(op.id)[1..]
        .iter()
        .copied()
        .zip(static_layout(op.source, rw)?);
    let known: Vec<_> = results
        .filter(|&(result, known)| known != DYNAMIC && !rw.is_unused(result))
        .collect();
    known.first()?;
    for (result, known) in known {
        let constant = rw.index(known);
        rw.replace_uses(result, constant);
    }
    Some(())
}

/// It runs after [`static_metadata`], so what the cast claims is not lost.
fn metadata_of_cast(op: &View<ExtractStridedMetadata>, rw: &mut Rewriter) -> Option<()> {
    let source =
        ranked_source(op.source, rw).filter(|&source| Strided::admits(rw.type_of(source)))?;
    rw.set(op, ExtractStridedMetadata::SOURCE, source)
}
