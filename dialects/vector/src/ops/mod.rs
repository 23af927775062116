//! The ops, by family.

mod cast;
mod contract;
mod mask;
mod memory;
mod parts;
mod permute;
mod print;
mod reduce;
mod selected;
mod shift;
mod transfer;
mod values;

pub use cast::*;
pub use contract::*;
use laminir::prelude::*;
pub use mask::*;
pub use memory::*;
pub use parts::*;
pub use permute::*;
pub use print::{Print, Printable, Punctuation};
pub use reduce::*;
pub use selected::*;
pub use shift::*;
pub use transfer::*;
pub use values::*;

use crate::CombiningKind;
use crate::shape::{is_scalable, is_vector, lane_type, shape};

constraint! {
    pub Rows = "a vector of at least one dimension", |ty| !shape(ty).is_empty();
    pub Row = "a vector of one dimension", |ty| shape(ty).len() == 1;
    pub ScalableRow = "a scalable vector of one dimension",
        |ty| shape(ty).len() == 1 && is_scalable(ty);
    pub Fixed = "a vector that is not scalable", |ty| is_vector(ty) && !is_scalable(ty);
    pub Container = "a ranked memref or tensor", |ty| ty.rank().is_some() && !is_vector(ty);
}

/// Admits vectors of `i1` that have at least one dimension.
pub type Predicate = Of<Rows, I1>;

/// Checks that `value` has the type that the rest of the op calls for. `what` names it, as in "its
/// result".
fn expect_type(what: &str, value: Value, expected: Type, v: &Verifier) -> Result {
    let actual = v.type_of(value);
    ensure!(
        v,
        actual == expected,
        "needs {what} to be of type {expected}, not {actual}"
    );
    Ok(())
}

fn verify_same_lanes(from: Value, to: Value, v: &Verifier) -> Result {
    let from = v.type_of(from);
    let to = v.type_of(to);
    ensure!(
        v,
        lane_type(from) == lane_type(to),
        "needs one element type in {from} and {to}"
    );
    Ok(())
}

fn verify_kind(kind: CombiningKind, value: Value, v: &Verifier) -> Result {
    let element = v.type_of(value).element();
    ensure!(
        v,
        kind.on(element).is_some(),
        "cannot combine values of type {element} by '{kind}'"
    );
    Ok(())
}

fn verify_indices(base: Value, indices: &[Value], v: &Verifier) -> Result {
    let ty = v.type_of(base);
    let count = indices.len();
    let rank = ty.rank().unwrap_or_default();
    ensure!(
        v,
        count == rank,
        "needs {rank} indices for {ty}, but has {count}"
    );
    Ok(())
}

/// An op that writes to a tensor gives the changed tensor, and one that writes to a memref gives
/// nothing.
fn verify_written(base: Value, result: Option<Value>, v: &Verifier) -> Result {
    let expected = Some(v.type_of(base)).filter(|ty| ty.is_tensor());
    v.expect_types("its results", result.as_slice(), expected.as_slice())
}

/// A tensor is a value, so only an access to a memref has an effect.
fn effects_on(base: Value, kind: EffectKind, body: &Body) -> Vec<Effect> {
    body.type_of(base)
        .is_memref()
        .then(|| Effect::new(kind, base))
        .into_iter()
        .collect()
}
