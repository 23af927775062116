//! Accesses that select all lanes, none, or consecutive ones.

use laminir::prelude::*;

use super::{uniform_mask, unmasked};
use crate::shape::shape;
use crate::*;

patterns! {
    pub PATTERNS;
    /// A load under a mask of all true is a plain one, and under one of all false gives its
    /// passthru.
    masked_load;
    /// A store under a mask of all true is a plain one, and under one of all false goes.
    masked_store;
    /// A gather under a mask of all false gives its passthru.
    gather_nothing: root @ Gather { mask, passthru, .. } if selects_nothing(root.id, mask, rw)
        => passthru;
    /// A scatter under a mask of all false goes.
    scatter_nothing;
    /// A gather of consecutive elements is a masked load.
    gather_consecutive;
    /// A scatter to consecutive elements is a masked store.
    scatter_consecutive;
    /// An access takes its buffer from before a cast, if the layout allows it.
    bypass_cast::<Load>;
    /// An access takes its buffer from before a cast, if the layout allows it.
    bypass_cast::<Store>;
    /// An access takes its buffer from before a cast, if the layout allows it.
    bypass_cast::<SelectedLoad>;
    /// An access takes its buffer from before a cast, if the layout allows it.
    bypass_cast::<SelectedStore>;
}

fn selects_nothing(op: Op, mask: Value, body: &Body) -> bool {
    uniform_mask(mask, body) == Some(false) && unmasked(op, body).is_some()
}

/// Whether the lanes of `vector` can be moved to and from `base` as one box.
fn is_box(base: Value, vector: Value, body: &Body) -> bool {
    let memref = body.type_of(base);
    let vector = body.type_of(vector);
    memref
        .as_memref()
        .is_some_and(|memref| memref.shape.len() >= shape(vector).len())
        && has_plain_access(memref, vector)
}

/// A load of no lane is its passthru, and one of all lanes is a plain load.
fn masked_load(op: &View<SelectedLoad>, rw: &mut Rewriter) -> Option<()> {
    if !uniform_mask(op.mask, rw)? {
        return rw.replace(op, op.passthru);
    }
    require(is_box(op.base, op.result, rw))?;
    let load = Load::new(op.base, &op.indices, rw.type_of(op.result));
    rw.replace(op, load.with(Load::ALIGNMENT, op.alignment))
}

/// A store of no lane does nothing, and one of all lanes is a plain store.
fn masked_store(op: &View<SelectedStore>, rw: &mut Rewriter) -> Option<()> {
    if !uniform_mask(op.mask, rw)? {
        return rw.erase(op);
    }
    require(is_box(op.base, op.value, rw))?;
    let store = Store::new(op.value, op.base, &op.indices);
    rw.replace(op, store.with(Store::ALIGNMENT, op.alignment))
}

fn scatter_nothing(op: &View<Scatter>, rw: &mut Rewriter) -> Option<()> {
    require(selects_nothing(op.id, op.mask, rw))?;
    rw.replace(op, Vec::from_iter(op.result.map(|_| op.base)))
}

/// Whether `offsets` is 0, 1, 2, ...
fn counts_up(offsets: Value, body: &Body) -> bool {
    let ty = body.type_of(offsets);
    let constant = body.constant(offsets).and_then(Attribute::as_dense);
    let counts = |all: DenseElements| {
        (0..all.len()).all(|at| all.int(at).and_then(|int| int.to_i64()) == Some(at as i64))
    };
    body.producer::<Iota>(offsets).is_some()
        || Row::admits(ty) && Fixed::admits(ty) && constant.is_some_and(counts)
}

fn gather_consecutive(op: &View<Gather>, rw: &mut Rewriter) -> Option<()> {
    unmasked(op, rw)?;
    require(counts_up(op.offsets, rw) && is_box(op.base, op.result, rw))?;
    rw.replace(
        op,
        MaskedLoad::new(op.base, &op.indices, op.mask, op.passthru),
    )
}

fn scatter_consecutive(op: &View<Scatter>, rw: &mut Rewriter) -> Option<()> {
    require(counts_up(op.offsets, rw) && is_box(op.base, op.value, rw))?;
    rw.replace(
        op,
        MaskedStore::new(op.base, &op.indices, op.mask, op.value),
    )
}

/// Uses the buffer from before a cast, if its layout still lets the lanes be moved as a box.
fn bypass_cast<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let operands = rw.operands(op.id);
    let (index, cast) = (0..).zip(operands).find_map(|(index, &operand)| {
        Some((index, rw.producer::<laminir_memref::Cast>(operand)?))
    })?;
    let vector = rw
        .results(op.id)
        .iter()
        .chain(operands)
        .find(|&&value| rw.type_of(value).as_vector().is_some())?;
    let memref = Some(rw.type_of(cast.source)).filter(|ty| ty.as_memref().is_some())?;
    require(has_plain_access(memref, rw.type_of(*vector)))?;
    rw.set_operand(op, index, cast.source)
}
