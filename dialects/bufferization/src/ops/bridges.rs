//! From tensors to memrefs, and back.

use std::ops::Range;

use laminir::prelude::*;
use laminir_tensor::{AnyTensor, DestinationStyle};

use crate::Bufferizable;

/// The tensor that a buffer holds now.
#[derive(Op)]
#[op(name = "bufferization.to_tensor", traits(SameShape, SameElementType))]
#[op(verify = |op, v| verify_pair(op.result, op.buffer, v))]
#[op(
    format = "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)"
)]
#[op(implements(Semantics, Bufferizable))]
pub struct ToTensor {
    /// The buffer.
    #[op(reads)]
    pub buffer: Operand<AnyMemRef>,
    /// A promise that nothing else writes to the buffer while the tensor is needed. Bufferization
    /// then uses the buffer itself, and otherwise a copy.
    pub restrict: Flag,
    /// Whether bufferization may overwrite a `restrict` buffer.
    pub writable: Flag,
    /// Its contents.
    pub result: Output<AnyTensor>,
}

/// A buffer that holds a tensor. It must not be freed.
#[derive(Op)]
#[op(name = "bufferization.to_buffer", traits(SameShape, SameElementType))]
#[op(verify = |op, v| verify_pair(op.tensor, op.buffer, v))]
#[op(format = "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)")]
#[op(effects = |op, _| if op.read_only { Vec::new() } else { vec![Effect::new(EffectKind::Read, op.buffer)] })]
#[op(implements(Semantics, Bufferizable))]
pub struct ToBuffer {
    /// The tensor.
    pub tensor: Operand<AnyTensor>,
    /// A promise that the buffer is not written.
    pub read_only: Flag,
    /// The buffer.
    pub buffer: Output<AnyMemRef>,
}

fn verify_pair(tensor: Value, buffer: Value, v: &Verifier) -> Result {
    let [tensor, buffer] = [tensor, buffer].map(|value| v.type_of(value));
    ensure!(
        v,
        tensor.shape() == buffer.shape(),
        "needs {tensor} and {buffer} to have one shape"
    );
    Ok(())
}

/// Copies a tensor into a buffer, or into the buffer that another tensor will have.
#[derive(Op)]
#[op(name = "bufferization.materialize_in_destination", traits(SameShape, SameElementType), verify = verify_materialize)]
#[op(
    format = "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict
               `:` functional-type(operands, results)"
)]
#[op(effects = |op, _| Vec::from_iter(op.result.is_none().then(|| Effect::new(EffectKind::Write, op.dest))))]
#[op(implements(Semantics, Bufferizable, DestinationStyle))]
pub struct MaterializeInDestination {
    /// The tensor.
    pub source: Operand<AnyTensor>,
    /// A tensor or a buffer of the same shape.
    pub dest: Operand<Or<AnyTensor, AnyMemRef>>,
    /// A promise that nothing else reads or writes the buffer while the source is computed.
    pub restrict: Flag,
    /// That the buffer may be written, which it must state.
    pub writable: Flag,
    /// The source again, if the destination is a tensor.
    pub result: Option<Output<AnyTensor>>,
}

impl DestinationStyle for MaterializeInDestination {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

fn verify_materialize(op: &View<MaterializeInDestination>, v: &Verifier) -> Result {
    let [source, dest] = [op.source, op.dest].map(|value| v.type_of(value));
    ensure!(
        v,
        op.writable == dest.is_memref(),
        "must be 'writable' exactly if its destination is a memref"
    );
    ensure!(
        v,
        !op.restrict || dest.is_memref(),
        "can be 'restrict' only if its destination is a memref"
    );
    ensure!(
        v,
        source.rank().is_some() == dest.rank().is_some(),
        "needs both {source} and {dest} to be ranked, or neither"
    );
    Ok(())
}
