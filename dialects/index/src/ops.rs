//! The ops. Each states its arithmetic once, and constants fold by that.

use laminir::KeepsSymbols;
use laminir::prelude::*;
use laminir_arith::outcomes::*;

use crate::Predicate;

/// An op on two indices that cannot fail. It wraps around.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict", traits(Pure))]
#[op(members(
    /// The sum.
    Add(name = "index.add", traits(Commutative), computes = lhs.add(rhs)),
    /// The difference.
    Sub(name = "index.sub", computes = lhs.sub(rhs)),
    /// The low half of the product.
    Mul(name = "index.mul", traits(Commutative), computes = lhs.mul(rhs)),
    /// The signed maximum.
    MaxS(name = "index.maxs", traits(Commutative, Idempotent), computes = lhs.smax(rhs)),
    /// The unsigned maximum.
    MaxU(name = "index.maxu", traits(Commutative, Idempotent), computes = lhs.umax(rhs)),
    /// The signed minimum.
    MinS(name = "index.mins", traits(Commutative, Idempotent), computes = lhs.smin(rhs)),
    /// The unsigned minimum.
    MinU(name = "index.minu", traits(Commutative, Idempotent), computes = lhs.umin(rhs)),
    /// A shift to the left. An amount of the width or more gives poison.
    Shl(name = "index.shl", computes = shift_left(lhs, rhs, Flags::NONE)),
    /// A shift to the right that copies the sign. An amount of the width or more gives poison.
    ShrS(name = "index.shrs", computes = shift_right(lhs.ashr(rhs), lhs, rhs, false)),
    /// A shift to the right that brings in zeros. An amount of the width or more gives poison.
    ShrU(name = "index.shru", computes = shift_right(lhs.lshr(rhs), lhs, rhs, false)),
    /// The bits that are set in both.
    And(name = "index.and", traits(Commutative, Idempotent), computes = lhs.and(rhs)),
    /// The bits that are set in either.
    Or(name = "index.or", traits(Commutative, Idempotent), computes = lhs.or(rhs)),
    /// The bits that are set in just one.
    XOr(name = "index.xor", traits(Commutative), computes = lhs.xor(rhs)),
))]
pub struct BinaryOp {
    /// The left operand.
    pub lhs: Operand<Index>,
    /// The right operand.
    pub rhs: Operand<Index>,
    /// The outcome.
    pub result: Output<Index>,
}

/// A division or a remainder. It is undefined for a divisor of zero, and if the quotient overflows.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict", traits(NoEffects, Expensive))]
#[op(members(
    /// The signed quotient, rounded toward zero.
    DivS(
        name = "index.divs",
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.sdiv(rhs).outcome(), lhs, rhs),
    ),
    /// The unsigned quotient, rounded down.
    DivU(
        name = "index.divu",
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(lhs.udiv(rhs).outcome(), rhs),
    ),
    /// The signed quotient, rounded up.
    CeilDivS(
        name = "index.ceildivs",
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.ceil_sdiv(rhs).outcome(), lhs, rhs),
    ),
    /// The unsigned quotient, rounded up.
    CeilDivU(
        name = "index.ceildivu",
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(lhs.ceil_udiv(rhs).outcome(), rhs),
    ),
    /// The signed quotient, rounded down.
    FloorDivS(
        name = "index.floordivs",
        traits(KeepsSymbols),
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.floor_sdiv(rhs).outcome(), lhs, rhs),
    ),
    /// The remainder of `index.divs`, which has the sign of the dividend.
    RemS(
        name = "index.rems",
        traits(KeepsSymbols),
        speculatable = |op, body| is_safe_signed_divisor(op.rhs, body),
        computes = signed_division(lhs.srem(rhs).outcome(), lhs, rhs),
    ),
    /// The remainder of `index.divu`.
    RemU(
        name = "index.remu",
        traits(KeepsSymbols),
        speculatable = |op, body| is_safe_divisor(op.rhs, body),
        computes = division(lhs.urem(rhs).outcome(), rhs),
    ),
))]
pub struct DivisionOp {
    /// The dividend.
    pub lhs: Operand<Index>,
    /// The divisor.
    pub rhs: Operand<Index>,
    /// The outcome.
    pub result: Output<Index>,
}

/// An op that converts an integer to or from `index`.
#[derive(Op)]
#[op(
    format = "$input attr-dict `:` type($input) `to` type($output)",
    traits(Pure)
)]
#[op(verify = |op, v| verify_cast(op.input, op.output, v))]
#[op(members(
    /// Converts to or from `index`, with copies of the sign where that widens.
    CastS(name = "index.casts", computes = input.sext(output)),
    /// Converts to or from `index`, with zeros where that widens.
    CastU(name = "index.castu", computes = input.zext(output)),
))]
pub struct CastOp {
    /// What is converted.
    pub input: Operand<IntegerOrIndex>,
    /// The outcome.
    pub output: Output<IntegerOrIndex>,
}

type IntegerOrIndex = laminir::Or<AnyInteger, Index>;

fn verify_cast(input: Value, output: Value, v: &Verifier) -> Result {
    let is_index = |value| v.type_of(value) == Type::INDEX;
    ensure!(
        v,
        is_index(input) != is_index(output),
        "needs index on exactly one of its sides"
    );
    Ok(())
}

/// Compares two indices.
#[derive(Op)]
#[op(
    name = "index.cmp",
    format = "$predicate `(` $lhs `,` $rhs `)` attr-dict"
)]
#[op(traits(Pure), computes = predicate.in_arith().test(lhs, rhs))]
pub struct Cmp {
    /// The test.
    #[op(name = "pred")]
    pub predicate: Prop<Predicate>,
    /// The left operand.
    pub lhs: Operand<Index>,
    /// The right operand.
    pub rhs: Operand<Index>,
    /// Whether the test holds.
    pub result: Output<I1>,
}

/// The number of bits of an `index`.
#[derive(Op)]
#[op(
    name = "index.sizeof",
    format = "attr-dict",
    traits(Pure),
    implements(Semantics)
)]
#[op(fold = |_, _| Some(Attribute::index(index_bits())))]
pub struct SizeOf {
    /// That number.
    pub result: Output<Index>,
}

/// Nothing folds or runs where a data layout gives an `index` another width.
pub(crate) fn index_bits() -> i64 {
    Type::INDEX.width().expect("an index has bits").into()
}

impl Semantics for SizeOf {
    fn decode(&self, d: &mut Decoder) -> Step {
        d.result_from(|_| Ok(Datum::index(index_bits())))
    }
}

/// A constant `index`.
#[derive(Op)]
#[op(
    name = "index.constant",
    format = "attr-dict $value",
    traits(Pure, ConstantLike)
)]
#[op(names = |op, namer| namer.name(op.result, format_args!("idx{}", op.value)))]
pub struct Constant {
    /// The number.
    pub value: Prop<IndexValue>,
    /// The number.
    pub result: Output<Index>,
}

/// A constant `i1`.
#[derive(Op)]
#[op(
    name = "index.bool.constant",
    format = "attr-dict $value",
    traits(Pure, ConstantLike)
)]
#[op(names = |op, namer| namer.name(op.result, op.value))]
pub struct BoolConstant {
    /// The truth value.
    pub value: Prop<bool>,
    /// The truth value.
    pub result: Output<I1>,
}

pub(crate) fn materialize(value: Attribute, ty: Type) -> Option<NewOp> {
    require(value.ty() == Some(ty))?;
    match ty {
        Type::INDEX => Some(Constant::new(value.as_i64()?).untyped()),
        Type::I1 => Some(BoolConstant::new(value.as_bool()?).untyped()),
        _ => None,
    }
}
