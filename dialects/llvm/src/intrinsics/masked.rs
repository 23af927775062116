//! Loads and stores of only some lanes of a vector. The addresses of the other lanes may be any.

use laminir::prelude::*;

use crate::{LlvmVector, Mask, PointerType, PointerVector};

/// Reads some lanes of a vector.
#[derive(Op)]
#[op(
    name = "llvm.intr.masked.load",
    format = "operands attr-dict `:` functional-type(operands, results)"
)]
#[op(verify = |op, v| verify_masked(op.result, op.mask, op.pass_through.as_slice(), v))]
pub struct MaskedLoad {
    /// Where lane 0 is.
    #[op(reads)]
    pub address: Operand<PointerType>,
    /// The lanes that are read.
    pub mask: Operand<Mask>,
    /// What the others are, if not poison.
    pub pass_through: Option<Operand<LlvmVector>>,
    /// What the address is a multiple of.
    pub alignment: Prop<i32>,
    /// Whether the memory is not worth caching.
    pub nontemporal: Flag,
    /// The vector.
    pub result: Output<LlvmVector>,
}

/// Writes some lanes of a vector.
#[derive(Op)]
#[op(name = "llvm.intr.masked.store", verify = |op, v| verify_masked(op.value, op.mask, &[], v))]
#[op(
    format = "$value `,` $address `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($address)"
)]
pub struct MaskedStore {
    /// The vector.
    pub value: Operand<LlvmVector>,
    /// Where lane 0 goes.
    #[op(writes)]
    pub address: Operand<PointerType>,
    /// The lanes that are written.
    pub mask: Operand<Mask>,
    /// What the address is a multiple of.
    pub alignment: Prop<i32>,
}

/// Reads some lanes of a vector, each from its own address.
#[derive(Op)]
#[op(
    name = "llvm.intr.masked.gather",
    format = "operands attr-dict `:` functional-type(operands, results)"
)]
#[op(effects = |_, _| vec![Effect::new(EffectKind::Read, None)], verify = verify_gather)]
pub struct MaskedGather {
    /// Where each lane is.
    pub addresses: Operand<PointerVector>,
    /// The lanes that are read.
    pub mask: Operand<Mask>,
    /// What the others are, if not poison.
    pub pass_through: Option<Operand<LlvmVector>>,
    /// What each address is a multiple of.
    pub alignment: Prop<i32>,
    /// The vector.
    pub result: Output<LlvmVector>,
}

fn verify_gather(op: &View<MaskedGather>, v: &Verifier) -> Result {
    verify_masked(op.addresses, op.mask, &[], v)?;
    verify_masked(op.result, op.mask, op.pass_through.as_slice(), v)
}

/// Writes some lanes of a vector, each to its own address, from lane 0 up.
#[derive(Op)]
#[op(name = "llvm.intr.masked.scatter", verify = verify_scatter)]
#[op(
    format = "$value `,` $addresses `,` $mask attr-dict `:` type($value) `,` type($mask) `into` type($addresses)"
)]
#[op(effects = |_, _| vec![Effect::new(EffectKind::Write, None)])]
pub struct MaskedScatter {
    /// The vector.
    pub value: Operand<LlvmVector>,
    /// Where each lane goes.
    pub addresses: Operand<PointerVector>,
    /// The lanes that are written.
    pub mask: Operand<Mask>,
    /// What each address is a multiple of.
    pub alignment: Prop<i32>,
}

fn verify_scatter(op: &View<MaskedScatter>, v: &Verifier) -> Result {
    verify_masked(op.addresses, op.mask, &[], v)?;
    verify_masked(op.value, op.mask, &[], v)
}

/// Reads values that follow each other into some lanes of a vector.
#[derive(Op)]
#[op(name = "llvm.intr.masked.expandload", verify = |op, v| verify_masked(op.result, op.mask, &[], v))]
pub struct MaskedExpandLoad {
    /// Where the first value is.
    #[op(reads)]
    pub address: Operand<PointerType>,
    /// The lanes that are read.
    pub mask: Operand<Mask>,
    /// What the others are.
    pub pass_through: Operand<LlvmVector>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of the result.
    pub res_attrs: Option<Prop<Dictionaries>>,
    /// The vector.
    #[op(ty = pass_through)]
    pub result: Output<LlvmVector>,
}

/// Writes some lanes of a vector so that they follow each other.
#[derive(Op)]
#[op(name = "llvm.intr.masked.compressstore", verify = |op, v| verify_masked(op.value, op.mask, &[], v))]
pub struct MaskedCompressStore {
    /// The vector.
    pub value: Operand<LlvmVector>,
    /// Where the first of those lanes goes.
    #[op(writes)]
    pub address: Operand<PointerType>,
    /// The lanes that are written.
    pub mask: Operand<Mask>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of the result.
    pub res_attrs: Option<Prop<Dictionaries>>,
}

fn verify_masked(vector: Value, mask: Value, pass_through: &[Value], v: &Verifier) -> Result {
    let ty = v.type_of(vector);
    v.expect_types("its mask", &[mask], &[ty.with_element(Type::I1)])?;
    v.expect_types(
        "the lanes that it does not read",
        pass_through,
        &[ty][..pass_through.len()],
    )
}

/// The mask whose lane `i` says whether `base + i` is less than `end`, unsigned and without wrapping.
#[derive(Op)]
#[op(name = "llvm.intr.get.active.lane.mask", traits(Pure, SameOperandType))]
#[op(format = "$base `,` $end attr-dict `:` type($base) `,` type($end) `to` type($result)")]
pub struct GetActiveLaneMask {
    /// The index of lane 0.
    pub base: Operand<Signless>,
    /// The first index that is not active.
    pub end: Operand<Signless>,
    /// The mask.
    pub result: Output<Mask>,
}
