//! Functions of integers.

use laminir::prelude::*;

use crate::{IntLike, StructType, struct_of, verify_lanes};

/// A function of one integer.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameType)
)]
#[op(members(
    /// The number of set bits.
    CtPop(name = "llvm.intr.ctpop", computes = operand.count_ones()),
    /// The bits in the opposite order.
    BitReverse(name = "llvm.intr.bitreverse", traits(Involution), implements(Arithmetic)),
    /// The bytes in the opposite order.
    ByteSwap(name = "llvm.intr.bswap", traits(Involution), implements(Arithmetic)),
))]
pub struct IntUnaryIntrinsic {
    /// The operand.
    pub operand: Operand<IntLike>,
    /// The outcome.
    pub result: Output<IntLike>,
}

impl Arithmetic for BitReverse {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        let value = operands[0].int();
        let mut bytes = vec![0; value.width().div_ceil(8) as usize];
        for (to, from) in (0..value.width()).rev().enumerate() {
            bytes[to / 8] |= u8::from(value.bit(from)) << (to % 8);
        }
        Int::from_le_bytes(value.width(), &bytes).into()
    }
}

impl Arithmetic for ByteSwap {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        let value = operands[0].int();
        if !value.width().is_multiple_of(16) {
            return Computed::Unsupported;
        }
        let mut bytes = Vec::new();
        value.write_le_bytes(&mut bytes);
        bytes.reverse();
        Int::from_le_bytes(value.width(), &bytes).into()
    }
}

/// A function of two integers of one type.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameType)
)]
#[op(members(
    /// The signed maximum.
    SMax(name = "llvm.intr.smax", traits(Commutative, Idempotent), computes = lhs.smax(rhs)),
    /// The signed minimum.
    SMin(name = "llvm.intr.smin", traits(Commutative, Idempotent), computes = lhs.smin(rhs)),
    /// The unsigned maximum.
    UMax(name = "llvm.intr.umax", traits(Commutative, Idempotent), computes = lhs.umax(rhs)),
    /// The unsigned minimum.
    UMin(name = "llvm.intr.umin", traits(Commutative, Idempotent), computes = lhs.umin(rhs)),
    /// The signed sum, or the nearest number that fits.
    SAddSat(name = "llvm.intr.sadd.sat", computes = lhs.sadd_overflows(rhs).select(&signed_limit(lhs), &lhs.add(rhs))),
    /// The unsigned sum, or the nearest number that fits.
    UAddSat(name = "llvm.intr.uadd.sat", computes = lhs.add(&rhs.umin(&lhs.not()))),
    /// The signed difference, or the nearest number that fits.
    SSubSat(name = "llvm.intr.ssub.sat", computes = lhs.ssub_overflows(rhs).select(&signed_limit(lhs), &lhs.sub(rhs))),
    /// The unsigned difference, or zero.
    USubSat(name = "llvm.intr.usub.sat", computes = lhs.sub(&rhs.umin(lhs))),
    /// A signed shift to the left, or the nearest number that fits.
    SShlSat(name = "llvm.intr.sshl.sat", computes = saturated_shift(lhs, rhs, &lhs.shl(rhs).ashr(rhs), &signed_limit(lhs))),
    /// An unsigned shift to the left, or the nearest number that fits.
    UShlSat(name = "llvm.intr.ushl.sat", computes = saturated_shift(lhs, rhs, &lhs.shl(rhs).lshr(rhs), &lhs.integer(-1))),
))]
pub struct IntBinaryIntrinsic {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// The end of the signed range that is on the side of `value`.
fn signed_limit<S: Scalar>(value: &S) -> S {
    let least = S::number(Int::signed_min(value.width()).into());
    value.slt(&value.integer(0)).select(&least, &least.not())
}

/// `restored` is `value` once it is shifted there and back.
fn saturated_shift<S: Scalar>(value: &S, amount: &S, restored: &S, limit: &S) -> S::Outcome {
    let shifted = restored.equals(value).select(&value.shl(amount), limit);
    shifted.outcome().poison_if(&amount.is_shift_amount().not())
}

/// A shift of two integers that are joined into one. The amount is taken modulo the width of each.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameType)
)]
#[op(members(
    /// The high half, after a shift to the left.
    Fshl(name = "llvm.intr.fshl", computes = funnel(high, low, &modulo_width(amount), high)),
    /// The low half, after a shift to the right.
    Fshr(name = "llvm.intr.fshr", computes = funnel(high, low, &modulo_width(&width_of(amount).sub(&modulo_width(amount))), low)),
))]
pub struct FunnelShiftOp {
    /// The high half.
    pub high: Operand<IntLike>,
    /// The low half.
    pub low: Operand<IntLike>,
    /// By how many bits.
    pub amount: Operand<IntLike>,
    /// The outcome.
    pub result: Output<IntLike>,
}

fn width_of<S: Scalar>(value: &S) -> S {
    value.integer(value.width().into())
}

fn modulo_width<S: Scalar>(amount: &S) -> S {
    amount.urem(&width_of(amount))
}

/// The high half after a shift to the left, or `unshifted` if that is by 0.
fn funnel<S: Scalar>(high: &S, low: &S, amount: &S, unshifted: &S) -> S {
    let joined = high
        .shl(amount)
        .or(&low.lshr(&width_of(amount).sub(amount)));
    amount.is_zero().select(unshifted, &joined)
}

/// A count of the zeros at one end of an integer.
#[derive(Op)]
#[op(traits(Pure, SameType))]
#[op(members(
    /// The number of zeros above the highest set bit.
    Ctlz(name = "llvm.intr.ctlz", computes = crate::promised(operand.leading_zeros(), is_zero_poison, || operand.is_zero().not())),
    /// The number of zeros below the lowest set bit.
    Cttz(name = "llvm.intr.cttz", computes = crate::promised(operand.trailing_zeros(), is_zero_poison, || operand.is_zero().not())),
))]
pub struct CountZerosOp {
    /// The operand.
    pub operand: Operand<IntLike>,
    /// Whether zero gives poison, and not the width.
    pub is_zero_poison: Prop<bool>,
    /// The count.
    pub result: Output<IntLike>,
}

/// The magnitude of a signed integer.
#[derive(Op)]
#[op(name = "llvm.intr.abs", traits(Pure, SameType))]
#[op(computes = crate::promised(operand.abs(), is_int_min_poison, || operand.is_signed_min().not()))]
pub struct Abs {
    /// The operand.
    pub operand: Operand<IntLike>,
    /// Whether the least integer gives poison, and not itself.
    pub is_int_min_poison: Prop<bool>,
    /// The magnitude.
    pub result: Output<IntLike>,
}

/// A comparison that gives -1, 0 or 1.
#[derive(Op)]
#[op(format = "`(` operands `)` attr-dict `:` functional-type(operands, results)", traits(Pure, SameOperandType), verify = |_, v| verify_lanes(v, None))]
#[op(members(
    /// Compares signed integers.
    SCmp(name = "llvm.intr.scmp", computes = rhs.slt(lhs).zext(result).sub(&lhs.slt(rhs).zext(result))),
    /// Compares unsigned integers.
    UCmp(name = "llvm.intr.ucmp", computes = rhs.ult(lhs).zext(result).sub(&lhs.ult(rhs).zext(result))),
))]
pub struct ThreeWayCompareOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// -1 if the left one is less, and 1 if it is greater.
    pub result: Output<IntLike>,
}

/// Arithmetic that also tells whether it has wrapped.
#[derive(Op)]
#[op(traits(Pure, SameOperandType))]
#[op(members(
    /// The signed sum.
    SAddWithOverflow(name = "llvm.intr.sadd.with.overflow"),
    /// The unsigned sum.
    UAddWithOverflow(name = "llvm.intr.uadd.with.overflow"),
    /// The signed difference.
    SSubWithOverflow(name = "llvm.intr.ssub.with.overflow"),
    /// The unsigned difference.
    USubWithOverflow(name = "llvm.intr.usub.with.overflow"),
    /// The signed product.
    SMulWithOverflow(name = "llvm.intr.smul.with.overflow"),
    /// The unsigned product.
    UMulWithOverflow(name = "llvm.intr.umul.with.overflow"),
))]
#[op(infer = infer_with_flag, verify = verify_with_flag)]
pub struct WithOverflowOp {
    /// The left operand.
    pub lhs: Operand<IntLike>,
    /// The right operand.
    pub rhs: Operand<IntLike>,
    /// The wrapped outcome, and whether it has wrapped.
    pub result: Output<StructType>,
}

fn infer_with_flag(op: &NewOp, body: &Body) -> Option<Vec<Type>> {
    let ty = body.type_of(*op.operands().first()?);
    Some(vec![struct_of([ty, ty.with_element(Type::I1)])])
}

fn verify_with_flag(op: &View<WithOverflowOp>, v: &Verifier) -> Result {
    let ty = v.type_of(op.lhs);
    let wanted = struct_of([ty, ty.with_element(Type::I1)]);
    v.expect_types("its result", &[op.result], &[wanted])
}
