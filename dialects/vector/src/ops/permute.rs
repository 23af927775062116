//! Lanes in another order.

use laminir::prelude::*;

use super::{Fixed, Rows, expect_type, verify_same_lanes};
use crate::movement::fold_moved;
use crate::shape::{Dim, dims, shape, vector_of, with_row_length};

/// In a shuffle's mask or as a position, the index that stands for poison.
pub const POISON_INDEX: i64 = -1;

/// Items of the first dimension of two vectors, in any order and number.
#[derive(Op)]
#[op(name = "vector.shuffle")]
#[op(format = "operands $mask attr-dict `:` type(operands)")]
#[op(infer = infer_shuffle)]
#[op(traits(Pure), verify = verify_shuffle, fold = fold_moved, implements(Semantics))]
pub struct Shuffle {
    /// Its items are numbered from 0.
    pub first: Operand<Fixed>,
    /// Its items are numbered after those of `first`.
    pub second: Operand<Fixed>,
    /// The number of each item of the result, or [`POISON_INDEX`].
    pub mask: Prop<[i64]>,
    /// The items.
    pub result: Output<Rows>,
}

fn infer_shuffle(op: &NewOp, body: &Body) -> Option<Vec<Type>> {
    let ty = body.type_of(*op.operands().first()?);
    let mask = <[i64]>::decode(op.property("mask")?)?;
    let items = (!mask.is_empty()).then_some(Dim::fixed(mask.len() as i64))?;
    Some(vec![vector_of(
        [items].into_iter().chain(dims(ty).into_iter().skip(1)),
        ty.as_vector()?.element,
    )])
}

impl Shuffle {
    /// How many items an operand of this type has.
    pub(crate) fn items(ty: Type) -> i64 {
        *shape(ty).first().unwrap_or(&1)
    }
}

fn verify_shuffle(op: &View<Shuffle>, v: &Verifier) -> Result {
    verify_same_lanes(op.first, op.second, v)?;
    let first = v.type_of(op.first);
    let second = v.type_of(op.second);
    let are_alike = shape(first).get(1..) == shape(second).get(1..);
    ensure!(
        v,
        are_alike,
        "needs {first} and {second} to differ only in their first dimension"
    );
    let count = Shuffle::items(first).saturating_add(Shuffle::items(second));
    match op
        .mask
        .iter()
        .find(|&&index| !(POISON_INDEX..count).contains(&index))
    {
        Some(index) => Err(v.error(format_args!(
            "has {index} in its mask, but only {count} items to choose from"
        ))),
        None => Ok(()),
    }
}

fn doubled(ty: Type) -> Option<Type> {
    with_row_length(ty, |length| length.checked_mul(2))
}

fn halved(ty: Type) -> Option<Type> {
    with_row_length(ty, |length| (length % 2 == 0).then_some(length / 2))
}

/// The lanes of two vectors in turn.
#[derive(Op)]
#[op(
    name = "vector.interleave",
    format = "$even `,` $odd attr-dict `:` type($even) `->` type($result)"
)]
#[op(traits(Pure, SameOperandType), fold = fold_moved, implements(Semantics))]
pub struct Interleave {
    /// Lanes 0, 2, 4, ... of each row of the result.
    pub even: Operand<AnyVector>,
    /// Lanes 1, 3, 5, ...
    pub odd: Operand<AnyVector>,
    /// Its last dimension is twice as long.
    #[op(ty = doubled(even))]
    pub result: Output<Rows>,
}

/// The even and the odd lanes of a vector.
#[derive(Op)]
#[op(
    name = "vector.deinterleave",
    format = "$source attr-dict `:` type($source) `->` type($even)"
)]
#[op(traits(Pure), fold = fold_moved, implements(Semantics))]
pub struct Deinterleave {
    /// The vector, whose last dimension is even.
    pub source: Operand<Rows>,
    /// Lanes 0, 2, 4, ... of each row.
    #[op(ty = halved(source), name = "res1")]
    pub even: Output<Rows>,
    /// Lanes 1, 3, 5, ...
    #[op(ty = halved(source), name = "res2")]
    pub odd: Output<Rows>,
}

/// A vector with its dimensions in another order.
#[derive(Op)]
#[op(
    name = "vector.transpose",
    format = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"
)]
#[op(traits(Pure), verify = verify_transpose, fold = fold_moved, implements(Semantics))]
pub struct Transpose {
    /// The vector.
    pub source: Operand<AnyVector>,
    /// For each dimension of the result, the one of the source that it is.
    pub permutation: Prop<[i64]>,
    /// The transposed vector.
    pub result: Output<AnyVector>,
}

fn verify_transpose(op: &View<Transpose>, v: &Verifier) -> Result {
    let source = v.type_of(op.source);
    let mut sorted = op.permutation.to_vec();
    let old = dims(source);
    sorted.sort_unstable();
    let is_permutation = sorted.into_iter().eq(0..old.len() as i64);
    ensure!(
        v,
        is_permutation,
        "needs to list each of the {} dimensions of {source} once",
        old.len()
    );
    let new = op
        .permutation
        .iter()
        .map(|&dimension| old[dimension as usize]);
    expect_type("its result", op.result, vector_of(new, source.element()), v)
}
