//! The interfaces of ops that give tensors.

use std::ops::Range;

use laminir::prelude::*;
use laminir_vector as vector;

/// An op in destination-passing style: each result is a changed copy of one operand, its *init*.
///
/// The inits are tensors or memrefs. There is one result for each tensor among them, in order and of
/// the same type. A memref is written in place.
#[interface(verify = verify_inits)]
pub trait DestinationStyle {
    /// The positions of the inits among all its operands.
    fn init_positions(&self) -> Range<usize>;
}

fn verify_inits(op: &dyn DestinationStyle, v: &Verifier) -> Result {
    let inits = v.operands(v.op()).get(op.init_positions());
    let mut types = v.types_of(inits.unwrap_or_default());
    if let Some(ty) = types.iter().find(|ty| !ty.is_tensor() && !ty.is_memref()) {
        return Err(v.error(format_args!(
            "needs tensors or memrefs to write to, not {ty}"
        )));
    }
    types.retain(|ty| ty.is_tensor());
    let mut results = v.results(v.op()).to_vec();
    results.retain(|&result| v.type_of(result).is_tensor());
    v.expect_types("its tensor results", &results, &types)
}

/// For each tensor init of a [`DestinationStyle`] op, its position among the operands and its
/// result. There are none for any other op.
pub fn tied_results(op: Op, body: &Body) -> impl Iterator<Item = (usize, Value)> {
    let positions = body.ask::<dyn DestinationStyle, _>(op, |it| it.init_positions());
    let is_tensor = |value: Value| body.type_of(value).is_tensor();
    let results = body.results(op).iter().copied();
    positions
        .unwrap_or(0..0)
        .filter(move |&position| is_tensor(body.operands(op)[position]))
        .zip(results.filter(move |&result| is_tensor(result)))
}

/// The init that `result` is a changed copy of, if a [`DestinationStyle`] op gives it.
pub fn tied_init(result: Value, body: &Body) -> Option<Value> {
    let op = body.defining_op(result)?;
    let (position, _) = tied_results(op, body).find(|&(_, tied)| tied == result)?;
    Some(body.operands(op)[position])
}

/// An op that can tell the sizes of its results without running.
///
/// A [`DestinationStyle`] op does not need this: its results have the sizes of its inits.
#[interface]
pub trait ResultShapes {
    /// The size of `dimension` of result number `result` of `op`, which `self` was read from. It is
    /// asked only of sizes that are dynamic in the type, and may build ops on the operands of `op`.
    fn size(&self, op: Op, result: usize, dimension: usize, rw: &mut Rewriter) -> Option<Mixed>;
}

impl DestinationStyle for vector::TransferWrite {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

impl DestinationStyle for vector::Scatter {
    fn init_positions(&self) -> Range<usize> {
        0..1
    }
}

pub(crate) fn vector_writes_are_destination_style(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<vector::TransferWrite, dyn DestinationStyle>()
        .attach::<vector::Scatter, dyn DestinationStyle>()
}
