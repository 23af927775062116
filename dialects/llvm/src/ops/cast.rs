//! Conversions.

use std::cmp::Ordering::{self, Greater, Less};

use laminir::prelude::*;
use laminir_arith::outcomes::{fitting, truncate};

use super::integer::promised;
use crate::metadata::Dereferenceable;
use crate::{
    FloatLike, IntLike, NonAggregate, OverflowFlags, PointerLike, bit_width, is_pointer,
    is_scalable, lane_count,
};

/// Widens an integer with copies of its sign.
#[derive(Op)]
#[op(name = "llvm.sext", traits(Pure), verify = |_, v| verify_lanes(v, Some(Less)), computes = input.sext(output))]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
pub struct SExt {
    /// What is converted.
    pub input: Operand<IntLike>,
    /// The outcome.
    pub output: Output<IntLike>,
}

/// Widens an integer with zeros.
#[derive(Op)]
#[op(name = "llvm.zext", traits(Pure), verify = |_, v| verify_lanes(v, Some(Less)))]
#[op(computes = promised(input.zext(output), non_negative, || is_non_negative(input)))]
#[op(format = "(`nneg` $non_negative^)? $input attr-dict `:` type($input) `to` type($output)")]
pub struct ZExt {
    /// What is converted.
    pub input: Operand<IntLike>,
    /// Whether a negative input gives poison.
    #[op(name = "nonNeg")]
    pub non_negative: Flag,
    /// The outcome.
    pub output: Output<IntLike>,
}

/// Keeps the low bits of an integer.
#[derive(Op)]
#[op(name = "llvm.trunc", traits(Pure), verify = |_, v| verify_lanes(v, Some(Greater)))]
#[op(computes = truncate(input, output, overflow))]
#[op(format = "$input ($overflow^)? attr-dict `:` type($input) `to` type($output)")]
pub struct Trunc {
    /// What is converted.
    pub input: Operand<IntLike>,
    /// The ways to change the value that give poison.
    #[op(name = "overflowFlags", default, bytecode = Number)]
    pub overflow: Prop<OverflowFlags>,
    /// The outcome.
    pub output: Output<IntLike>,
}

/// The float nearest to a signed integer.
#[derive(Op)]
#[op(name = "llvm.sitofp", traits(Pure), verify = |_, v| verify_lanes(v, None))]
#[op(computes = to_float(output, || input.signed_to_float(output).outcome(), input))]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
pub struct SIToFP {
    /// What is converted.
    pub input: Operand<IntLike>,
    /// The outcome.
    pub output: Output<FloatLike>,
}

/// The float nearest to an unsigned integer.
#[derive(Op)]
#[op(name = "llvm.uitofp", traits(Pure), verify = |_, v| verify_lanes(v, None))]
#[op(computes = to_float(output, || promised(input.unsigned_to_float(output), non_negative, || is_non_negative(input)), input))]
#[op(format = "(`nneg` $non_negative^)? $input attr-dict `:` type($input) `to` type($output)")]
pub struct UIToFP {
    /// What is converted.
    pub input: Operand<IntLike>,
    /// Whether a negative input gives poison.
    #[op(name = "nonNeg")]
    pub non_negative: Flag,
    /// The outcome.
    pub output: Output<FloatLike>,
}

#[inline(always)]
fn is_non_negative<S: Scalar>(value: &S) -> S {
    value.slt(&value.integer(0)).not()
}

/// What `convert` makes of `input`, unless `ty` is `!llvm.ppc_fp128`, which has no arithmetic here.
#[inline(always)]
fn to_float<S: Scalar>(ty: Type, convert: impl FnOnce() -> S::Outcome, input: &S) -> S::Outcome {
    if ty.is_float() {
        convert()
    } else {
        input.clone().outcome().unsupported()
    }
}

/// An instruction that rounds a float toward zero, to an integer. One that does not fit gives poison.
#[derive(Op)]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure), verify = |_, v| verify_lanes(v, None))]
#[op(members(
    /// A float rounded toward zero, as a signed integer.
    FPToSI(name = "llvm.fptosi", computes = fitting(input.to_signed(output), |it| input.fits_signed(it))),
    /// A float rounded toward zero, as an unsigned integer.
    FPToUI(name = "llvm.fptoui", computes = fitting(input.to_unsigned(output), |it| input.fits_unsigned(it))),
))]
pub struct FloatToIntOp {
    /// What is converted.
    pub input: Operand<FloatLike>,
    /// The outcome.
    pub output: Output<IntLike>,
}

/// An instruction that changes the format of a float.
#[derive(Op)]
#[op(
    format = "$input attr-dict `:` type($input) `to` type($output)",
    traits(Pure)
)]
#[op(members(
    /// Widens a float.
    FPExt(name = "llvm.fpext", verify = |_, v| verify_lanes(v, Some(Less)), computes = nearest(input, output)),
    /// Narrows a float, to the nearest.
    FPTrunc(name = "llvm.fptrunc", verify = |_, v| verify_lanes(v, Some(Greater)), computes = nearest(input, output)),
))]
pub struct FloatCastOp {
    /// What is converted.
    pub input: Operand<FloatLike>,
    /// The outcome.
    pub output: Output<FloatLike>,
}

#[inline(always)]
fn nearest<S: Scalar>(input: &S, ty: Type) -> S::Outcome {
    to_float(
        ty,
        || input.convert(ty, Rounding::NearestEven).outcome(),
        input,
    )
}

/// Reads the same bits as another type, which may have another number of lanes.
#[derive(Op)]
#[op(name = "llvm.bitcast", traits(Pure), verify = verify_bitcast)]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
#[op(fold = crate::transforms::fold_bitcast)]
pub struct Bitcast {
    /// What is converted.
    pub input: Operand<NonAggregate>,
    /// The outcome.
    pub output: Output<NonAggregate>,
}

/// The same place in another address space.
#[derive(Op)]
#[op(name = "llvm.addrspacecast", traits(Pure), verify = |_, v| verify_lanes(v, None))]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
pub struct AddrSpaceCast {
    /// What is converted.
    pub input: Operand<PointerLike>,
    /// The outcome.
    pub output: Output<PointerLike>,
}

/// The address of a pointer.
#[derive(Op)]
#[op(name = "llvm.ptrtoint", traits(Pure), verify = |_, v| verify_lanes(v, None))]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
pub struct PtrToInt {
    /// What is converted.
    pub input: Operand<PointerLike>,
    /// The outcome.
    pub output: Output<IntLike>,
}

/// The pointer with an address.
#[derive(Op)]
#[op(name = "llvm.inttoptr", traits(Pure), verify = |_, v| verify_lanes(v, None))]
#[op(
    format = "$input (`dereferenceable` `` $dereferenceable^)? attr-dict `:` type($input) `to` type($output)"
)]
pub struct IntToPtr {
    /// What is converted.
    pub input: Operand<IntLike>,
    /// How many bytes can be read there.
    pub dereferenceable: Option<Prop<Dereferenceable>>,
    /// The outcome.
    pub output: Output<PointerLike>,
}

/// Checks that only the type of each lane changes, and how the widths of the two compare.
pub(crate) fn verify_lanes(v: &Verifier, order: Option<Ordering>) -> Result {
    let from = v.type_of(v.operands(v.op())[0]);
    let to = v.type_of(v.result(v.op()));
    ensure!(
        v,
        from.with_element(to.element()) == to,
        "may change only the type of each lane, not {from} to {to}"
    );
    let wanted = match order {
        Some(order) if bit_width(from).cmp(&bit_width(to)) == order => return Ok(()),
        None => return Ok(()),
        Some(Less) => "wider",
        Some(_) => "narrower",
    };
    let from = from.element();
    let to = to.element();
    Err(v.error(format_args!(
        "needs its result's {to} to be {wanted} than its operand's {from}"
    )))
}

fn verify_bitcast(op: &View<Bitcast>, v: &Verifier) -> Result {
    let from = v.type_of(op.input);
    let to = v.type_of(op.output);
    if is_pointer(from.element()) || is_pointer(to.element()) {
        ensure!(
            v,
            from.element() == to.element() && lane_count(from) == lane_count(to),
            "cannot make {to} of {from}; use 'llvm.ptrtoint', 'llvm.inttoptr' or 'llvm.addrspacecast'"
        );
    } else if let (Some(before), Some(after)) = (bit_width(from), bit_width(to)) {
        ensure!(
            v,
            before == after && is_scalable(from) == is_scalable(to),
            "needs {from} and {to} to have the same number of bits"
        );
    }
    Ok(())
}
