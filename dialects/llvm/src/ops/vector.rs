//! Reading, replacing and moving the lanes of vectors.

use laminir::prelude::*;

use crate::{Compatible, LlvmVector, is_scalable, lane_count};

/// A lane of a vector. A position past the end gives poison.
#[derive(Op)]
#[op(name = "llvm.extractelement", traits(Pure))]
#[op(format = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)")]
#[op(fold = crate::transforms::fold_lane)]
pub struct ExtractElement {
    /// The vector.
    pub vector: Operand<LlvmVector>,
    /// The number of the lane, unsigned.
    pub position: Operand<Signless>,
    /// The lane.
    #[op(ty = lane_type(vector))]
    pub result: Output<Compatible>,
}

/// A vector with one lane replaced. A position past the end gives poison.
#[derive(Op)]
#[op(name = "llvm.insertelement", traits(Pure))]
#[op(
    format = "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"
)]
pub struct InsertElement {
    /// The vector.
    pub vector: Operand<LlvmVector>,
    /// The new lane.
    #[op(ty = lane_type(vector))]
    pub value: Operand<Compatible>,
    /// The number of the lane, unsigned.
    pub position: Operand<Signless>,
    /// The new vector.
    #[op(ty = vector)]
    pub result: Output<LlvmVector>,
}

pub(crate) fn lane_type(vector: Type) -> Type {
    vector.element()
}

/// Some lanes of two vectors, in any order.
#[derive(Op)]
#[op(name = "llvm.shufflevector", traits(Pure), infer = infer_shuffled, verify = verify_shuffle)]
#[op(format = "$first `,` $second $mask attr-dict `:` type($first)
               custom<ShuffledType>(ref(type($first)), type($result), ref($mask))")]
#[op(fold = crate::transforms::fold_shuffle)]
pub struct ShuffleVector {
    /// The lanes that are numbered from 0.
    pub first: Operand<LlvmVector>,
    /// The lanes that are numbered after those.
    #[op(ty = first)]
    pub second: Operand<LlvmVector>,
    /// The number of each lane of the result, or -1 for poison.
    pub mask: Prop<[i32]>,
    /// The new vector.
    pub result: Output<LlvmVector>,
}

fn shuffled(source: Type, mask: Option<Attribute>) -> Option<Type> {
    let lanes = <[i32]>::decode(mask?)?.len();
    let mut vector = source.as_vector()?.clone();
    require(lanes > 0 && vector.shape.len() == 1)?;
    vector.shape[0] = lanes as i64;
    Some(vector.into())
}

fn infer_shuffled(op: &NewOp, body: &Body) -> Option<Vec<Type>> {
    Some(vec![shuffled(
        body.type_of(*op.operands().first()?),
        op.property("mask"),
    )?])
}

fn verify_shuffle(op: &View<ShuffleVector>, v: &Verifier) -> Result {
    let source = v.type_of(op.first);
    let wanted = shuffled(source, v.attribute(op.id, "mask"));
    v.expect_types("its result", &[op.result], wanted.as_slice())?;
    if is_scalable(source) {
        let is_splat = op.mask.iter().all(|&lane| lane == 0);
        ensure!(v, is_splat, "can only repeat lane 0 of a scalable vector");
    }
    let lanes = 2 * lane_count(source).unwrap_or(0) as i128;
    match op
        .mask
        .iter()
        .find(|&&lane| !(-1..lanes).contains(&lane.into()))
    {
        Some(lane) => Err(v.error(format_args!(
            "takes lane {lane}, but its operands have {lanes}"
        ))),
        None => Ok(()),
    }
}

/// No text: the type follows from the mask.
struct ShuffledType;

impl ShuffledType {
    fn parse(p: &mut OpParser, source: Type, mask: Option<Attribute>) -> Result<Type> {
        shuffled(source, mask).ok_or_else(|| {
            p.op_error("needs vectors of one dimension, and a mask that is not empty")
        })
    }

    fn print(_: &mut OpPrinter, _: Type, _: Type, _: &[i32]) {}
}
