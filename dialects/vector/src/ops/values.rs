//! Vectors that are made from scalars, from smaller vectors or from nothing.

use laminir::prelude::*;

use super::{Fixed, Row, verify_same_lanes};
use crate::movement::fold_moved;
use crate::shape::{Dim, dims, lane_count, lane_type};

/// A scalar or a vector, repeated along new leading dimensions and along those of size 1.
#[derive(Op)]
#[op(
    name = "vector.broadcast",
    format = "$source attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure), verify = verify_broadcast, fold = fold_moved, implements(Semantics))]
pub struct Broadcast {
    /// What is repeated.
    pub source: Operand,
    /// The copies.
    pub result: Output<AnyVector>,
}

impl Broadcast {
    /// Whether repeating a value of type `from` can give the vector type `to`.
    pub fn is_possible(from: Type, to: Type) -> bool {
        let old = dims(from);
        let new = dims(to);
        to.as_vector()
            .is_some_and(|vector| vector.element == lane_type(from))
            && old.len() <= new.len()
            && old
                .iter()
                .rev()
                .zip(new.iter().rev())
                .all(|(old, new)| old == new || *old == Dim::UNIT)
    }
}

fn verify_broadcast(op: &View<Broadcast>, v: &Verifier) -> Result {
    verify_same_lanes(op.source, op.result, v)?;
    let from = v.type_of(op.source);
    let to = v.type_of(op.result);
    ensure!(
        v,
        Broadcast::is_possible(from, to),
        "cannot repeat {from} to fill {to}"
    );
    Ok(())
}

/// The most lanes that `vector.from_elements` and `vector.to_elements` can list.
const MAX_ELEMENTS: i64 = 1 << 20;

fn element_types(ty: Type) -> Option<Vec<Type>> {
    let element = ty.as_vector()?.element;
    (lane_count(ty) <= MAX_ELEMENTS).then(|| vec![element; lane_count(ty) as usize])
}

/// A vector of the given scalars.
#[derive(Op)]
#[op(
    name = "vector.from_elements",
    format = "$elements attr-dict `:` type($result)"
)]
#[op(traits(Pure), fold = fold_moved, implements(Semantics))]
pub struct FromElements {
    /// The lanes, in row-major order.
    #[op(ty = element_types(result))]
    pub elements: Vec<Operand>,
    /// The vector.
    pub result: Output<Fixed>,
}

/// The lanes of a vector, as scalars.
#[derive(Op)]
#[op(
    name = "vector.to_elements",
    format = "$source attr-dict `:` type($source)"
)]
#[op(traits(Pure), fold = fold_moved, implements(Semantics))]
pub struct ToElements {
    /// The vector.
    pub source: Operand<AnyVector>,
    /// The lanes, in row-major order.
    #[op(ty = element_types(source))]
    pub elements: Vec<Output>,
}

/// The vector 0, 1, 2, ...
#[derive(Op)]
#[op(
    name = "vector.step",
    format = "attr-dict `:` type($result)",
    traits(Pure),
    implements(Semantics)
)]
pub struct Iota {
    /// Each lane holds its own number.
    pub result: Output<Of<Row, Index>>,
}

/// The factor by which the hardware multiplies each scalable dimension.
#[derive(Op)]
#[op(
    name = "vector.vscale",
    format = "attr-dict",
    traits(Pure),
    implements(Semantics)
)]
pub struct VScale {
    /// The factor, which is the same throughout a run.
    #[op(name = "vscale")]
    pub result: Output<Index>,
}
