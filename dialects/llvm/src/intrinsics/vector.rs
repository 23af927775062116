//! Making and cutting vectors, also those whose length depends on the hardware.

use laminir::prelude::*;

use crate::{IntVector, LlvmVector, StructType, bit_width, is_scalable, struct_of};

/// The factor by which a scalable vector is longer than its type says.
#[derive(Op)]
#[op(name = "llvm.intr.vscale", traits(Pure))]
pub struct VScale {
    /// The factor.
    pub result: Output<Signless>,
}

/// The vector 0, 1, 2, ...
#[derive(Op)]
#[op(
    name = "llvm.intr.stepvector",
    format = "attr-dict `:` type($result)",
    traits(Pure)
)]
pub struct StepVector {
    /// The vector.
    pub result: Output<IntVector>,
}

/// A vector with a run of lanes replaced.
#[derive(Op)]
#[op(name = "llvm.intr.vector.insert", traits(Pure), verify = |op, v| verify_part(op.vector, op.part, v))]
#[op(format = "$part `,` $vector `[` $position `]` attr-dict `:` type($part) `into` type($vector)")]
pub struct VectorInsert {
    /// The vector.
    pub vector: Operand<LlvmVector>,
    /// The new lanes.
    pub part: Operand<LlvmVector>,
    /// Where they start.
    #[op(name = "pos")]
    pub position: Prop<i64>,
    /// The new vector.
    #[op(ty = vector)]
    pub result: Output<LlvmVector>,
}

/// A run of lanes of a vector.
#[derive(Op)]
#[op(name = "llvm.intr.vector.extract", traits(Pure), verify = |op, v| verify_part(op.vector, op.result, v))]
#[op(format = "$vector `[` $position `]` attr-dict `:` type($result) `from` type($vector)")]
pub struct VectorExtract {
    /// The vector.
    pub vector: Operand<LlvmVector>,
    /// Where the run starts.
    #[op(name = "pos")]
    pub position: Prop<i64>,
    /// The run.
    pub result: Output<LlvmVector>,
}

fn verify_part(whole: Value, part: Value, v: &Verifier) -> Result {
    const MAX_BITS: u64 = 1 << 17;
    let [whole, part] = [whole, part].map(|value| v.type_of(value));
    let fits = whole.element() == part.element() && (is_scalable(whole) || !is_scalable(part));
    ensure!(v, fits, "needs {part} to be able to be a part of {whole}");
    let is_small = |ty| bit_width(ty).is_none_or(|bits| bits <= MAX_BITS);
    ensure!(
        v,
        is_small(whole) && is_small(part),
        "needs vectors of at most {MAX_BITS} bits"
    );
    Ok(())
}

/// The lanes of two vectors, from each in turn.
#[derive(Op)]
#[op(name = "llvm.intr.vector.interleave2", traits(Pure, SameOperandType))]
pub struct VectorInterleave2 {
    /// The even lanes.
    pub even: Operand<LlvmVector>,
    /// The odd lanes.
    pub odd: Operand<LlvmVector>,
    /// All of them.
    #[op(ty = doubled(even))]
    pub result: Output<LlvmVector>,
}

fn doubled(ty: Type) -> Option<Type> {
    let mut vector = ty.as_vector()?.clone();
    *vector.shape.first_mut()? = vector.shape.first()?.checked_mul(2)?;
    Some(vector.into())
}

/// The even and the odd lanes of a vector.
#[derive(Op)]
#[op(name = "llvm.intr.vector.deinterleave2", traits(Pure))]
pub struct VectorDeinterleave2 {
    /// The vector.
    pub vector: Operand<LlvmVector>,
    /// The two halves.
    #[op(ty = halves(vector))]
    pub result: Output<StructType>,
}

fn halves(ty: Type) -> Option<Type> {
    let mut vector = ty.as_vector()?.clone();
    require(vector.shape.first()? % 2 == 0)?;
    vector.shape[0] /= 2;
    let half = Type::from(vector);
    Some(struct_of([half, half]))
}
