//! A slice of a slice, as one.

use laminir::prelude::*;
use laminir_arith::{AddI, MulI};

use crate::{SubView, layout};

/// What is left to compute of one dimension of a merged slice.
struct Pending {
    /// Its position in the inner slice, and in the outer one.
    from: usize,
    to: usize,
    /// The outer offset, if the merged one must be computed.
    start: Option<Mixed>,
    needs_stride: bool,
    outer_stride: Mixed,
}

/// `item * stride`, if that takes no op.
fn known_product(item: Mixed, stride: Mixed) -> Option<Mixed> {
    match (item, stride) {
        (_, Mixed::Static(1)) | (Mixed::Static(0), _) => Some(item),
        (Mixed::Static(item), Mixed::Static(stride)) => item.checked_mul(stride).map(Mixed::Static),
        _ => None,
    }
}

/// Whether the slice of `source` by `lists`, with only the `kept` dimensions, is valid as a `ty`.
fn has_type(source: &MemRefType, lists: [&[Mixed]; 3], kept: &[bool], ty: Type) -> Option<bool> {
    let [offsets, sizes, strides] = lists.map(|list| Mixed::split(list).1);
    let full = layout::slice(source, &offsets, &sizes, &strides)?;
    let layout = layout::reduced(&full, kept)?.strides_and_offset();
    Some(
        layout == ty.as_memref()?.strides_and_offset()
            && SubView::out_of_bounds(&source.shape, &offsets, &sizes, &strides).is_none()
            && offsets
                .iter()
                .all(|&offset| offset >= 0 || offset == DYNAMIC),
    )
}

/// Makes `op` a slice of what its source is a slice of.
pub fn merge_subviews(op: &View<SubView>, rw: &mut Rewriter) -> Option<()> {
    let outer = rw.producer::<SubView>(op.source)?;
    let kept = outer.kept_dimensions(rw)?;
    let [mut offsets, mut sizes, mut strides] = outer.lists();
    let [inner_offsets, inner_sizes, inner_strides] = op.lists();
    let dimensions: Vec<usize> = (0..kept.len())
        .filter(|&dimension| kept[dimension])
        .collect();

    // Merge all that takes no op. Any value stands for the rest, until the type is known to fit.
    let unknown = Mixed::Dynamic(op.source);
    let mut pending = Vec::new();
    for (from, &to) in dimensions.iter().enumerate() {
        let offset = match (offsets[to], known_product(inner_offsets[from], strides[to])) {
            (Mixed::Static(0), Some(only)) | (only, Some(Mixed::Static(0))) => Some(only),
            (Mixed::Static(start), Some(Mixed::Static(distance))) => {
                Some(Mixed::Static(start.checked_add(distance)?))
            }
            _ => None,
        };
        let stride = known_product(inner_strides[from], strides[to]);
        pending.push(Pending {
            from,
            to,
            start: offset.is_none().then_some(offsets[to]),
            needs_stride: stride.is_none(),
            outer_stride: strides[to],
        });
        offsets[to] = offset.unwrap_or(unknown);
        sizes[to] = inner_sizes[from];
        strides[to] = stride.unwrap_or(unknown);
    }

    let mut staying = vec![false; kept.len()];
    for (&dimension, stays) in dimensions.iter().zip(op.kept_dimensions(rw)?) {
        staying[dimension] = stays;
    }
    let source = rw.type_of(outer.source).as_memref()?;
    let ty = rw.type_of(op.result);
    require(has_type(
        source,
        [&offsets, &sizes, &strides],
        &staying,
        ty,
    )?)?;

    for dimension in pending {
        let Pending { from, to, .. } = dimension;
        let scaled = |rw: &mut Rewriter, item| {
            let item = rw.index_value(item);
            let stride = rw.index_value(dimension.outer_stride);
            rw.folded(MulI::new(item, stride))
        };
        if let Some(start) = dimension.start {
            let distance = scaled(rw, inner_offsets[from]);
            let start = rw.index_value(start);
            offsets[to] = Mixed::Dynamic(rw.folded(AddI::new(distance, start)));
        }
        if dimension.needs_stride {
            strides[to] = Mixed::Dynamic(scaled(rw, inner_strides[from]));
        }
    }
    rw.replace(
        op,
        SubView::with_lists(outer.source, [&offsets, &sizes, &strides], ty),
    )
}
