//! Loads, stores and transfers on buffers of scalars, each as an [`Access`].

use laminir::prelude::*;
use laminir_arith::Select;

use super::access::Access;
use super::lanes::{both, select};
use super::{row_type, unwrap_mask};
use crate::layout::Layout;
use crate::shape::{is_vector, shape, strides};
use crate::*;

patterns! {
    pub PATTERNS;
    in_pieces;
    transfer_read;
    transfer_write;
}

pub(super) fn is_complex(op: Op, body: &Body) -> bool {
    if let Some(op) = body.cast::<TransferRead>(op) {
        moves_scalars(op.transfer(), body)
    } else if let Some(op) = body.cast::<TransferWrite>(op) {
        moves_scalars(op.transfer(), body)
    } else {
        // Nothing after this pass knows the accesses of other dialects.
        let is_standard = body.kind(op).dialect() == "vector";
        access_of(op, body).is_some_and(|access| {
            !is_standard || Mask::around(op, body).is_some() || !access.is_one_piece(body)
        })
    }
}

/// What a [`LaneAccess`] reaches, if its lanes are the elements of the buffer.
fn access_of(op: Op, body: &Body) -> Option<Access> {
    let op = body.interface::<dyn LaneAccess>(op)?;
    let lanes = op.lanes();
    let ty = body.type_of(lanes.vector);
    require(Rows::admits(ty) && ty != body.type_of(lanes.base).element())?;
    Some(Access::along_last(
        lanes.base,
        lanes.indices,
        ty,
        lanes.mask,
        lanes.placement,
    ))
}

fn in_pieces(&op: &Op, rw: &mut Rewriter) -> Option<()> {
    let mut access = access_of(op, rw)?;
    let view = rw.interface::<dyn LaneAccess>(op)?;
    let lanes = view.lanes();
    let (root, outer) = unwrap_mask(op, rw);
    access.mask = both(access.mask, outer, rw);
    if lanes.is_write {
        access.write(lanes.vector, rw);
        return rw.erase(root);
    }
    let result = access.read(lanes.passthru, rw);
    rw.replace(root, result)
}

fn moves_scalars(transfer: Transfer, body: &Body) -> bool {
    let element = body.type_of(transfer.base).element();
    !is_vector(element) && element == body.type_of(transfer.vector).element()
}

/// The elements that a transfer moves, each once and in the order of the buffer, which is that of
/// its masks.
fn elements(transfer: Transfer, outer: Option<Value>, rw: &mut Rewriter) -> Access {
    let vector = rw.type_of(transfer.vector);
    let order = mask_order(transfer.map);
    let all_axes = transfer.axes();
    let (sizes, axes): (Vec<i64>, Vec<_>) = order
        .iter()
        .map(|&at| (shape(vector)[at], all_axes[at]))
        .unzip();
    let (ty, axes) = match order[..] {
        [] => (row_type(1, vector.element()), vec![None]),
        _ => (VectorType::new(sizes, vector.element()).into(), axes),
    };
    let indices = transfer.indices.to_vec();
    let mask = both(transfer.mask, outer, rw);
    let mut access = Access {
        base: transfer.base,
        indices,
        ty,
        axes,
        mask,
        placement: Placement::InPlace,
    };
    let in_bounds = transfer.proven_bounds(rw);
    for dimension in (0..order.len()).filter(|&dimension| !in_bounds[order[dimension]]) {
        access.clip(dimension, rw);
    }
    access
}

fn transfer_read(op: &View<TransferRead>, rw: &mut Rewriter) -> Option<()> {
    require(moves_scalars(op.transfer(), rw))?;
    let passthru = Mask::around(op, rw).and_then(|around| around.passthru);
    let (root, outer) = unwrap_mask(op.id, rw);
    let ty = rw.type_of(op.result);
    let access = elements(op.transfer(), outer, rw);
    let padding = access
        .mask
        .map(|_| rw.folded(Broadcast::new(op.padding, access.ty)));
    let mut along = vec![0; shape(ty).len()];
    let order = mask_order(op.permutation_map).into_iter();
    for (dimension, stride) in order.zip(strides(shape(access.ty))) {
        along[dimension] = stride;
    }
    let layout = Layout::new(0, shape(ty).iter().copied().zip(along));
    let mut lanes = select(access.read(padding, rw), &layout, ty, rw);
    if let Some((passthru, outer)) = passthru.zip(outer) {
        let mask = select(outer, &layout, ty.with_element(Type::I1), rw);
        lanes = rw.value(Select::new(mask, lanes, passthru));
    }
    rw.replace(root, lanes)
}

fn transfer_write(op: &View<TransferWrite>, rw: &mut Rewriter) -> Option<()> {
    require(moves_scalars(op.transfer(), rw))?;
    let (root, outer) = unwrap_mask(op.id, rw);
    let access = elements(op.transfer(), outer, rw);
    let order: Vec<i64> = mask_order(op.permutation_map)
        .into_iter()
        .map(|dimension| dimension as i64)
        .collect();
    let lanes = select(
        op.value,
        &Layout::transposed(shape(rw.type_of(op.value)), &order),
        access.ty,
        rw,
    );
    access.write(lanes, rw);
    rw.erase(root)
}
