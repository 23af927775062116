//! Functions of integers.

use laminir::KeepsSymbols;
use laminir::prelude::*;
use laminir_arith::IntLike;

/// A function of one integer.
#[derive(Op)]
#[op(
    format = "$operand attr-dict `:` type($result)",
    traits(Pure, SameType, Elementwise)
)]
#[op(members(
    /// The magnitude. The least integer stays as it is.
    AbsI(name = "math.absi", traits(Idempotent), computes = operand.abs()),
    /// The number of zeros above the highest set bit.
    Ctlz(name = "math.ctlz", computes = operand.leading_zeros()),
    /// The number of zeros below the lowest set bit.
    Cttz(name = "math.cttz", computes = operand.trailing_zeros()),
    /// The number of set bits.
    CtPop(name = "math.ctpop", computes = operand.count_ones()),
))]
pub struct IntFunctionOp {
    /// The operand.
    pub operand: Operand<IntLike>,
    /// The outcome.
    pub result: Output<IntLike>,
}

/// A signed power, which wraps. A negative exponent divides, rounding toward zero.
#[derive(Op)]
#[op(
    name = "math.ipowi",
    format = "$lhs `,` $rhs attr-dict `:` type($result)"
)]
#[op(traits(NoEffects, SameType, Elementwise, LibraryCall, KeepsSymbols))]
#[op(speculatable = never_divides_by_zero, implements(Arithmetic))]
pub struct IPowI {
    /// The base.
    pub lhs: Operand<IntLike>,
    /// The exponent. If it is negative, the base must not be zero.
    pub rhs: Operand<IntLike>,
    /// The power.
    pub result: Output<IntLike>,
}

fn never_divides_by_zero(op: &View<IPowI>, body: &Body) -> bool {
    let constant = |value| body.constant(value).and_then(Attribute::as_int);
    constant(op.lhs).is_some_and(|base| !base.is_zero())
        || constant(op.rhs).is_some_and(|exponent| !exponent.is_negative())
}

impl Arithmetic for IPowI {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        let base = operands[0].int();
        let exponent = operands[1].int();
        /// The most products of two words that the squarings may take.
        const MAX_WORK: u64 = 1 << 26;
        if base.abs().is_one() {
            if exponent.bit(0) {
                base.clone()
            } else {
                Int::one(base.width())
            }
            .into()
        } else if !exponent.is_negative() {
            if u64::from(base.width() / 64).pow(2) * u64::from(exponent.active_bits()) > MAX_WORK {
                return Computed::Unsupported;
            }
            base.pow(exponent).into()
        } else if base.is_zero() {
            Computed::Undefined("raises zero to a negative power")
        } else {
            Int::zero(base.width()).into()
        }
    }
}
