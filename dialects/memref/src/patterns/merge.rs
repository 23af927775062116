//! A slice of a slice, as one.

use laminir::prelude::*;
use laminir_arith::{AddI, MulI};

use crate::{SubView, layout};

/// Makes `op` a slice of what its source is a slice of.
pub fn merge_subviews(op: &View<SubView>, rw: &mut Rewriter) -> Option<()> {
    let outer = rw.producer::<SubView>(op.source)?;
    let kept = outer.kept_dimensions(rw)?;
    let [mut offsets, mut sizes, mut strides] = outer.lists();
    let inner = op.lists();
    let dimensions: Vec<usize> = (0..kept.len())
        .filter(|&dimension| kept[dimension])
        .collect();
    let mut dynamic = Vec::new();
    for (from, &to) in dimensions.iter().enumerate() {
        let scaled = |item: Mixed| match (item, strides[to]) {
            (item, Mixed::Static(1)) => Some(item),
            (Mixed::Static(0), _) => Some(item),
            (Mixed::Static(item), Mixed::Static(stride)) => {
                item.checked_mul(stride).map(Mixed::Static)
            }
            _ => None,
        };
        let offset = match (offsets[to], scaled(inner[0][from])) {
            (Mixed::Static(0), Some(only)) | (only, Some(Mixed::Static(0))) => Some(only),
            (Mixed::Static(start), Some(Mixed::Static(distance))) => {
                Some(Mixed::Static(start.checked_add(distance)?))
            }
            _ => None,
        };
        let stride = scaled(inner[2][from]);
        dynamic.push((
            to,
            from,
            offset.is_none().then_some(offsets[to]),
            stride.is_none(),
            strides[to],
        ));
        // Any value stands for those that are yet to be computed.
        let pending = Mixed::Dynamic(op.source);
        (offsets[to], sizes[to], strides[to]) = (
            offset.unwrap_or(pending),
            inner[1][from],
            stride.unwrap_or(pending),
        );
    }
    let [static_offsets, static_sizes, static_strides] =
        [&offsets, &sizes, &strides].map(|list| Mixed::split(list).1);
    let source = rw.type_of(outer.source).as_memref()?;
    let ty = rw.type_of(op.result);
    let full = layout::slice(source, &static_offsets, &static_sizes, &static_strides)?;
    let mut staying = vec![false; kept.len()];
    dimensions
        .iter()
        .zip(op.kept_dimensions(rw)?)
        .for_each(|(&dimension, stays)| staying[dimension] = stays);
    let fits = layout::reduced(&full, &staying)?.strides_and_offset()
        == ty.as_memref()?.strides_and_offset()
        && SubView::out_of_bounds(
            &source.shape,
            &static_offsets,
            &static_sizes,
            &static_strides,
        )
        .is_none()
        && static_offsets
            .iter()
            .all(|&offset| offset >= 0 || offset == DYNAMIC);
    require(fits)?;
    for (to, from, start, needs_stride, stride) in dynamic {
        let scaled = |rw: &mut Rewriter, item| {
            let item = rw.index_value(item);
            let stride = rw.index_value(stride);
            rw.folded(MulI::new(item, stride))
        };
        if let Some(start) = start {
            let distance = scaled(rw, inner[0][from]);
            let start = rw.index_value(start);
            offsets[to] = Mixed::Dynamic(rw.folded(AddI::new(distance, start)));
        }
        if needs_stride {
            strides[to] = Mixed::Dynamic(scaled(rw, inner[2][from]));
        }
    }
    rw.replace(
        op,
        SubView::with_lists(outer.source, [&offsets, &sizes, &strides], ty),
    )
}
