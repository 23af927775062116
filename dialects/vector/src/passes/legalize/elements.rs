//! Buffers whose elements are vectors.
//!
//! LLVM pads each row of such an element to a power of two bytes, and takes it to be aligned to as
//! many. Neither holds for a view of scalars that `vector.type_cast` gives.

use laminir::prelude::*;
use laminir_arith::{CmpI, IntPredicate};
use {laminir_memref as memref, laminir_scf as scf};

use super::access::{fills_its_bytes, moved, size_of};
use super::lanes::{assemble, both, select};
use super::row_length;
use crate::layout::Layout;
use crate::shape::{coordinates, is_vector, lane_count, shape};
use crate::*;

patterns! {
    pub PATTERNS;
    load_element: op @ Load { base, .. } if has_vectors(base, rw)
        => memref::Load::new(base, &op.indices);
    store_element;
    align_load;
    align_store;
    bypass_view;
    read_elements;
    write_elements;
}

pub(super) fn is_complex(op: Op, body: &Body) -> bool {
    let test = |is_complex: Option<bool>| is_complex == Some(true);
    test(body.cast::<Load>(op).map(|op| has_vectors(op.base, body)))
        || test(body.cast::<Store>(op).map(|op| has_vectors(op.base, body)))
        || test(
            body.cast::<memref::Load>(op)
                .map(|op| op.alignment.is_none()),
        )
        || test(
            body.cast::<memref::Store>(op)
                .map(|op| op.alignment.is_none()),
        )
        || test(
            body.cast::<TypeCast>(op)
                .map(|op| changes_layout(&op, body)),
        )
        || test(
            body.cast::<TransferRead>(op)
                .map(|op| moves_vectors(op.transfer(), op.id, body)),
        )
        || test(
            body.cast::<TransferWrite>(op)
                .map(|op| moves_vectors(op.transfer(), op.id, body)),
        )
}

fn has_vectors(base: Value, body: &Body) -> bool {
    is_vector(body.type_of(base).element())
}

fn store_element(op: &View<Store>, rw: &mut Rewriter) -> Option<()> {
    require(has_vectors(op.base, rw))?;
    rw.replace(op, memref::Store::new(op.value, op.base, &op.indices))
}

/// What the address of an element of a memref is sure to be a multiple of, if that is a `vector`.
pub fn lane_alignment(vector: Value, body: &Body) -> Option<u64> {
    let lane = body.type_of(vector).as_vector()?.element;
    let bytes = |width: u32| (width / 8).next_power_of_two().min(8).into();
    Some(lane.width().map_or(1, bytes))
}

fn align_load(op: &View<memref::Load>, rw: &mut Rewriter) -> Option<()> {
    rw.set(op, memref::Load::ALIGNMENT, lane_alignment(op.result, rw))
}

fn align_store(op: &View<memref::Store>, rw: &mut Rewriter) -> Option<()> {
    rw.set(op, memref::Store::ALIGNMENT, lane_alignment(op.value, rw))
}

/// Whether native code would look for a scalar at different addresses in the buffer and in the
/// view.
fn changes_layout(op: &TypeCast, body: &Body) -> bool {
    let [from, to] = [op.source, op.result].map(|memref| body.type_of(memref).element());
    let is_dense = |row: Type| fills_its_bytes(row.element()) && row_length(row).count_ones() == 1;
    Rows::admits(from) != Rows::admits(to) && !is_dense(if Rows::admits(from) { from } else { to })
}

/// Fails if `op` is a view that changes the layout, unless its users can do without it.
pub(super) fn check_view(op: Op, body: &Body) -> Result {
    let Some(view) = body.cast::<TypeCast>(op) else {
        return Ok(());
    };
    let is_access = |user| body.is::<memref::Load>(user) || body.is::<memref::Store>(user);
    let is_plain = |found: Use| {
        is_access(found.op)
            && body
                .cast::<memref::Store>(found.op)
                .is_none_or(|op| op.value != view.result)
    };
    if !has_vectors(view.source, body) && body.uses(view.result).all(is_plain) {
        return Ok(());
    }
    Err(body.error_at(
        op,
        "cannot be lowered: native code pads these rows, so the view must be of scalars, and be used only by \
         'memref.load' and 'memref.store'",
    ))
}

fn bypass_view(op: &View<TypeCast>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result).element();
    let zeros = vec![rw.index(0); shape(ty).len()];
    for user in rw.users(op.result).collect::<Vec<_>>() {
        rw.focus(user);
        if let Some(load) = rw.cast::<memref::Load>(user) {
            rw.replace(
                user,
                Load::new(op.source, &[&load.indices[..], &zeros].concat(), ty),
            );
        } else {
            let store = rw.cast::<memref::Store>(user)?;
            rw.replace(
                user,
                Store::new(
                    store.value,
                    op.source,
                    &[&store.indices[..], &zeros].concat(),
                ),
            );
        }
    }
    rw.erase(op)
}

fn moves_vectors(transfer: Transfer, op: Op, body: &Body) -> bool {
    let element = body.type_of(transfer.base).element();
    let ty = body.type_of(transfer.vector);
    is_vector(element)
        && (element.element(), shape(element))
            == (ty.element(), &shape(ty)[transfer.in_bounds.len()..])
        && Mask::around(op, body).is_none()
}

/// The indices of each element that a transfer moves, and whether they are in bounds if that is not
/// known.
fn places(transfer: Transfer, rw: &mut Rewriter) -> Vec<(Vec<Value>, Option<Value>)> {
    let axes = transfer.axes();
    let sizes = &shape(rw.type_of(transfer.vector))[..transfer.in_bounds.len()];
    let place = |item| {
        let indices = moved(transfer.indices, &axes, &coordinates(item, sizes), rw);
        let mut exists = None;
        for axis in axes
            .iter()
            .zip(transfer.in_bounds)
            .filter_map(|(axis, &known)| axis.filter(|_| !known))
        {
            let size = size_of(transfer.base, axis, rw);
            exists = both(
                exists,
                Some(rw.value(CmpI::new(IntPredicate::Ult, indices[axis], size))),
                rw,
            );
        }
        (indices, exists)
    };
    (0..sizes.iter().product()).map(place).collect()
}

/// Builds `access` where `condition` holds, and returns its results. Elsewhere those are `others`.
fn guarded<T>(
    condition: Option<Value>,
    access: NewOp<T>,
    others: &[Value],
    rw: &mut Rewriter,
) -> Vec<Value> {
    let build = |rw: &mut Rewriter| {
        let access = rw.build(access);
        rw.results(access).to_vec()
    };
    match condition {
        Some(condition) => scf::If::build(rw, condition, build, |_| others.to_vec()),
        None => build(rw),
    }
}

fn read_elements(op: &View<TransferRead>, rw: &mut Rewriter) -> Option<()> {
    require(moves_vectors(op.transfer(), op.id, rw))?;
    let places = places(op.transfer(), rw);
    let read = |(indices, exists): (Vec<Value>, _)| {
        let load = memref::Load::new(op.base, &indices);
        guarded(exists, load, &[op.padding], rw)[0]
    };
    let items: Vec<Value> = places.into_iter().map(read).collect();
    let count = lane_count(rw.type_of(op.padding));
    let all = assemble(
        rw.type_of(op.result),
        |lane| Some((items[(lane / count) as usize], lane % count)),
        rw,
    );
    rw.replace(op, all)
}

fn write_elements(op: &View<TransferWrite>, rw: &mut Rewriter) -> Option<()> {
    let ty =
        Some(rw.type_of(op.base).element()).filter(|_| moves_vectors(op.transfer(), op.id, rw))?;
    for (item, (indices, exists)) in (0..).zip(places(op.transfer(), rw)) {
        let element = select(
            op.value,
            &Layout::consecutive(item * lane_count(ty), lane_count(ty)),
            ty,
            rw,
        );
        guarded(
            exists,
            memref::Store::new(element, op.base, &indices),
            &[],
            rw,
        );
    }
    rw.erase(op)
}
