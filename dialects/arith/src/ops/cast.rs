//! Conversions between integer types, and the one that keeps the bits.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use laminir::prelude::*;

use super::poison;
use crate::Overflow;
use crate::outcomes::truncate;

/// Admits signless integers other than `index`, and vectors and tensors of them.
pub type FixedIntLike = Like<Signless>;
/// Admits what [`IntLike`](crate::IntLike) does, and memrefs of the same elements.
pub type IndexCastable = Or<crate::IntLike, Of<RankedMemRef, SignlessOrIndex>>;
/// Admits signless integers and floats, and vectors, tensors and memrefs of them.
pub type Bitcastable = Or<Like<Or<Signless, AnyFloat>>, Of<RankedMemRef, Or<Signless, AnyFloat>>>;

/// An op that widens an integer.
#[derive(Op)]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_widths(v, Some(Less)))]
#[op(members(
    /// Widens an integer with copies of its sign.
    ExtSI(name = "arith.extsi", computes = input.sext(output)),
    /// Widens an integer with zeros.
    ExtUI(name = "arith.extui", computes = input.zext(output)),
))]
pub struct ExtendOp {
    /// What is converted.
    pub input: Operand<FixedIntLike>,
    /// The outcome.
    pub output: Output<FixedIntLike>,
}

/// Keeps the low bits of an integer.
#[derive(Op)]
#[op(name = "arith.trunci", computes = truncate(input, output, overflow))]
#[op(format = "$input (`overflow` `` $overflow^)? attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_widths(v, Some(Greater)))]
pub struct TruncI {
    /// What is converted.
    pub input: Operand<FixedIntLike>,
    /// The ways to change the value that give poison.
    #[op(name = "overflowFlags", default)]
    pub overflow: Prop<Flags<Overflow>>,
    /// The outcome.
    pub output: Output<FixedIntLike>,
}

/// An op that converts an integer to or from `index`.
#[derive(Op)]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_index_cast(v))]
#[op(members(
    /// Converts to or from `index`, with copies of the sign where that widens.
    IndexCast(name = "arith.index_cast", computes = input.sext(output)),
    /// Converts to or from `index`, with zeros where that widens.
    IndexCastUI(name = "arith.index_castui", computes = input.zext(output)),
))]
pub struct IndexCastOp {
    /// What is converted.
    pub input: Operand<IndexCastable>,
    /// The outcome.
    pub output: Output<IndexCastable>,
}

/// Reads the same bits as another type.
#[derive(Op)]
#[op(name = "arith.bitcast", computes = input.reinterpret(output))]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_widths(v, Some(Equal)))]
pub struct Bitcast {
    /// What is converted.
    pub input: Operand<Bitcastable>,
    /// The outcome.
    pub output: Output<Bitcastable>,
}

/// The bits of each element of a number type.
pub(crate) fn width(ty: Type) -> u32 {
    ty.element().width().expect("the op admits only numbers")
}

/// Checks that only the element type changes, and how the widths of the two compare.
pub(super) fn verify_widths(v: &Verifier, order: Option<Ordering>) -> Result {
    let from = v.type_of(v.operands(v.op())[0]);
    let to = v.type_of(v.result(v.op()));
    let is_memref_cast = from.is_memref() && to.is_memref();
    ensure!(
        v,
        is_memref_cast || from.with_element(to.element()) == to,
        "may change only the element type, not {from} to {to}"
    );
    let wanted = match order {
        Some(order) if width(from).cmp(&width(to)) == order => return Ok(()),
        None => return Ok(()),
        Some(Less) => "wider than",
        Some(Equal) => "as wide as",
        Some(Greater) => "narrower than",
    };
    Err(v.error(format_args!(
        "needs its result's {} to be {wanted} its operand's {}",
        to.element(),
        from.element()
    )))
}

fn verify_index_cast(v: &Verifier) -> Result {
    let is_index = |value| v.type_of(value).element() == Type::INDEX;
    ensure!(
        v,
        is_index(v.operands(v.op())[0]) != is_index(v.result(v.op())),
        "needs index on exactly one of its sides"
    );
    verify_widths(v, None)
}
