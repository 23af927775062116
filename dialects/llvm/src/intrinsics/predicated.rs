//! Vector predication. A lane is *active* if it is set in a mask, and is below an explicit length.
//! The other lanes of a result are poison, unless the op says otherwise.

use std::cmp::Ordering::{self, Greater, Less};

use laminir::prelude::*;

use crate::{
    FloatVector, IntVector, LlvmFloat, LlvmVector, Mask, PointerType, PointerVector, lane_type,
};

fn mask_of(vector: Type) -> Type {
    vector.with_element(Type::I1)
}

/// Integer arithmetic on the active lanes.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// The wrapping sum.
    VpAdd(name = "llvm.intr.vp.add"),
    /// The wrapping difference.
    VpSub(name = "llvm.intr.vp.sub"),
    /// The wrapping product.
    VpMul(name = "llvm.intr.vp.mul"),
    /// A right shift that copies the sign.
    VpAShr(name = "llvm.intr.vp.ashr"),
    /// A right shift that adds zeros.
    VpLShr(name = "llvm.intr.vp.lshr"),
    /// A left shift.
    VpShl(name = "llvm.intr.vp.shl"),
    /// The bits that are set in either.
    VpOr(name = "llvm.intr.vp.or"),
    /// The bits that are set in both.
    VpAnd(name = "llvm.intr.vp.and"),
    /// The bits that differ.
    VpXOr(name = "llvm.intr.vp.xor"),
    /// The greater, signed.
    VpSMax(name = "llvm.intr.vp.smax"),
    /// The lesser, signed.
    VpSMin(name = "llvm.intr.vp.smin"),
    /// The greater, unsigned.
    VpUMax(name = "llvm.intr.vp.umax"),
    /// The lesser, unsigned.
    VpUMin(name = "llvm.intr.vp.umin"),
))]
pub struct VpIntOp {
    /// The first operand.
    pub lhs: Operand<IntVector>,
    /// The second operand.
    #[op(ty = lhs)]
    pub rhs: Operand<IntVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(lhs))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = lhs)]
    pub result: Output<IntVector>,
}

/// A division of the active lanes. The divisor of the others may be 0.
#[derive(Op)]
#[op(traits(NoEffects))]
#[op(members(
    /// The signed quotient.
    VpSDiv(name = "llvm.intr.vp.sdiv"),
    /// The unsigned quotient.
    VpUDiv(name = "llvm.intr.vp.udiv"),
    /// The signed remainder.
    VpSRem(name = "llvm.intr.vp.srem"),
    /// The unsigned remainder.
    VpURem(name = "llvm.intr.vp.urem"),
))]
pub struct VpDivisionOp {
    /// The first operand.
    pub lhs: Operand<IntVector>,
    /// The second operand.
    #[op(ty = lhs)]
    pub rhs: Operand<IntVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(lhs))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = lhs)]
    pub result: Output<IntVector>,
}

/// Float arithmetic on the active lanes.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// The sum.
    VpFAdd(name = "llvm.intr.vp.fadd"),
    /// The difference.
    VpFSub(name = "llvm.intr.vp.fsub"),
    /// The product.
    VpFMul(name = "llvm.intr.vp.fmul"),
    /// The quotient.
    VpFDiv(name = "llvm.intr.vp.fdiv"),
    /// The remainder.
    VpFRem(name = "llvm.intr.vp.frem"),
))]
pub struct VpFloatOp {
    /// The first operand.
    pub lhs: Operand<FloatVector>,
    /// The second operand.
    #[op(ty = lhs)]
    pub rhs: Operand<FloatVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(lhs))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = lhs)]
    pub result: Output<FloatVector>,
}

/// A multiplication and an addition of the active lanes.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// A product plus the third operand, which may be rounded once or twice.
    VpFMulAdd(name = "llvm.intr.vp.fmuladd"),
    /// A product plus the third operand, rounded once.
    VpFma(name = "llvm.intr.vp.fma"),
))]
pub struct VpMulAddOp {
    /// The first operand.
    pub lhs: Operand<FloatVector>,
    /// The second operand.
    #[op(ty = lhs)]
    pub rhs: Operand<FloatVector>,
    /// The third operand.
    #[op(ty = lhs)]
    pub addend: Operand<FloatVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(lhs))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = lhs)]
    pub result: Output<FloatVector>,
}

/// Changes the sign of the active lanes.
#[derive(Op)]
#[op(name = "llvm.intr.vp.fneg", traits(Pure))]
pub struct VpFNeg {
    /// The vector.
    pub input: Operand<FloatVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(input))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = input)]
    pub result: Output<FloatVector>,
}

/// A reduction of a value and the active lanes.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// The wrapping sum.
    VpReduceAdd(name = "llvm.intr.vp.reduce.add"),
    /// The wrapping product.
    VpReduceMul(name = "llvm.intr.vp.reduce.mul"),
    /// The bits that are set in all.
    VpReduceAnd(name = "llvm.intr.vp.reduce.and"),
    /// The bits that are set in any.
    VpReduceOr(name = "llvm.intr.vp.reduce.or"),
    /// The bits that are set in an odd number.
    VpReduceXor(name = "llvm.intr.vp.reduce.xor"),
    /// The greatest, signed.
    VpReduceSMax(name = "llvm.intr.vp.reduce.smax"),
    /// The least, signed.
    VpReduceSMin(name = "llvm.intr.vp.reduce.smin"),
    /// The greatest, unsigned.
    VpReduceUMax(name = "llvm.intr.vp.reduce.umax"),
    /// The least, unsigned.
    VpReduceUMin(name = "llvm.intr.vp.reduce.umin"),
))]
pub struct VpIntReduceOp {
    /// What it starts with.
    #[op(ty = lane_type(vector))]
    pub start: Operand<Signless>,
    /// The vector.
    pub vector: Operand<IntVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(vector))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = start)]
    pub result: Output<Signless>,
}

/// A reduction of a value and the active lanes.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// The sum, from lane 0 up.
    VpReduceFAdd(name = "llvm.intr.vp.reduce.fadd"),
    /// The product, from lane 0 up.
    VpReduceFMul(name = "llvm.intr.vp.reduce.fmul"),
    /// The greatest that is not NaN.
    VpReduceFMax(name = "llvm.intr.vp.reduce.fmax"),
    /// The least that is not NaN.
    VpReduceFMin(name = "llvm.intr.vp.reduce.fmin"),
))]
pub struct VpFloatReduceOp {
    /// What it starts with.
    #[op(ty = lane_type(vector))]
    pub start: Operand<LlvmFloat>,
    /// The vector.
    pub vector: Operand<FloatVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(vector))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = start)]
    pub result: Output<LlvmFloat>,
}

/// A conversion of the active lanes.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// Keeps the low bits.
    VpTrunc(name = "llvm.intr.vp.trunc", verify = |_, v| verify_cast::<IntVector, IntVector>(v, Some(Greater))),
    /// Widens with zeros.
    VpZExt(name = "llvm.intr.vp.zext", verify = |_, v| verify_cast::<IntVector, IntVector>(v, Some(Less))),
    /// Widens with copies of the sign.
    VpSExt(name = "llvm.intr.vp.sext", verify = |_, v| verify_cast::<IntVector, IntVector>(v, Some(Less))),
    /// Rounds to a narrower float.
    VpFPTrunc(name = "llvm.intr.vp.fptrunc", verify = |_, v| verify_cast::<FloatVector, FloatVector>(v, Some(Greater))),
    /// Widens a float.
    VpFPExt(name = "llvm.intr.vp.fpext", verify = |_, v| verify_cast::<FloatVector, FloatVector>(v, Some(Less))),
    /// A float as an unsigned integer.
    VpFPToUI(name = "llvm.intr.vp.fptoui", verify = |_, v| verify_cast::<FloatVector, IntVector>(v, None)),
    /// A float as a signed integer.
    VpFPToSI(name = "llvm.intr.vp.fptosi", verify = |_, v| verify_cast::<FloatVector, IntVector>(v, None)),
    /// An unsigned integer as a float.
    VpUIToFP(name = "llvm.intr.vp.uitofp", verify = |_, v| verify_cast::<IntVector, FloatVector>(v, None)),
    /// A signed integer as a float.
    VpSIToFP(name = "llvm.intr.vp.sitofp", verify = |_, v| verify_cast::<IntVector, FloatVector>(v, None)),
    /// The address of a pointer.
    VpPtrToInt(name = "llvm.intr.vp.ptrtoint", verify = |_, v| verify_cast::<PointerVector, IntVector>(v, None)),
    /// The pointer with an address.
    VpIntToPtr(name = "llvm.intr.vp.inttoptr", verify = |_, v| verify_cast::<IntVector, PointerVector>(v, None)),
))]
pub struct VpCastOp {
    /// What is converted.
    pub input: Operand<LlvmVector>,
    /// The lanes that may be active.
    #[op(ty = mask_of(input))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The outcome.
    pub result: Output<LlvmVector>,
}

/// `order` is how the width of the input must compare with that of the result.
fn verify_cast<From: TypeConstraint, To: TypeConstraint>(
    v: &Verifier,
    order: Option<Ordering>,
) -> Result {
    let from = v.type_of(v.operands(v.op())[0]);
    let to = v.type_of(v.result(v.op()));
    let has_order =
        order.is_none_or(|order| from.element().width().cmp(&to.element().width()) == order);
    ensure!(
        v,
        From::admits(from) && To::admits(to) && mask_of(from) == mask_of(to) && has_order,
        "cannot convert {from} to {to}"
    );
    Ok(())
}

/// A choice between two vectors, lane by lane.
#[derive(Op)]
#[op(traits(Pure))]
#[op(members(
    /// The lanes from the length on are poison.
    VpSelect(name = "llvm.intr.vp.select"),
    /// The lanes from the length on are those of the second vector.
    VpMerge(name = "llvm.intr.vp.merge"),
))]
pub struct VpSelectOp {
    /// What decides.
    #[op(ty = mask_of(if_true))]
    pub condition: Operand<Mask>,
    /// The outcome where it is true.
    pub if_true: Operand<LlvmVector>,
    /// The outcome where it is false.
    #[op(ty = if_true)]
    pub if_false: Operand<LlvmVector>,
    /// For how many lanes, from the first, the condition counts.
    pub length: Operand<I32>,
    /// The outcome.
    #[op(ty = if_true)]
    pub result: Output<LlvmVector>,
}

/// Reads the active lanes of a vector.
#[derive(Op)]
#[op(name = "llvm.intr.vp.load")]
pub struct VpLoad {
    /// Where lane 0 is.
    #[op(reads)]
    pub address: Operand<PointerType>,
    /// The lanes that may be active.
    #[op(ty = mask_of(result))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The vector.
    pub result: Output<LlvmVector>,
}

/// Writes the active lanes of a vector.
#[derive(Op)]
#[op(name = "llvm.intr.vp.store")]
pub struct VpStore {
    /// The vector.
    pub value: Operand<LlvmVector>,
    /// Where lane 0 is.
    #[op(writes)]
    pub address: Operand<PointerType>,
    /// The lanes that may be active.
    #[op(ty = mask_of(value))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
}

/// Reads the active lanes of a vector, which lie some bytes apart.
#[derive(Op)]
#[op(name = "llvm.intr.experimental.vp.strided.load")]
pub struct VpStridedLoad {
    /// Where lane 0 is.
    #[op(reads)]
    pub address: Operand<PointerType>,
    /// The bytes from one lane to the next.
    pub stride: Operand<Signless>,
    /// The lanes that may be active.
    #[op(ty = mask_of(result))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
    /// The vector.
    pub result: Output<LlvmVector>,
}

/// Writes the active lanes of a vector, which lie some bytes apart.
#[derive(Op)]
#[op(name = "llvm.intr.experimental.vp.strided.store")]
pub struct VpStridedStore {
    /// The vector.
    pub value: Operand<LlvmVector>,
    /// Where lane 0 is.
    #[op(writes)]
    pub address: Operand<PointerType>,
    /// The bytes from one lane to the next.
    pub stride: Operand<Signless>,
    /// The lanes that may be active.
    #[op(ty = mask_of(value))]
    pub mask: Operand<Mask>,
    /// How many lanes, from the first, may be active.
    pub length: Operand<I32>,
}
