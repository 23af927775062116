//! Functions of floats that round at most once, and so work in every format.

use laminir::prelude::*;
use laminir_arith::{FastMath, FloatLike};

/// A function of a float that changes nothing when it is applied again.
#[derive(Op)]
#[op(format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")]
#[op(traits(Pure, Idempotent, SameType, Elementwise))]
#[op(members(
    /// The magnitude.
    AbsF(name = "math.absf", computes = operand.fabs()),
    /// The nearest integer above.
    Ceil(name = "math.ceil", computes = operand.round(Rounding::Upward)),
    /// The nearest integer below.
    Floor(name = "math.floor", computes = operand.round(Rounding::Downward)),
    /// The nearest integer, and for a tie the one further from zero.
    Round(name = "math.round", computes = operand.round(Rounding::NearestAway)),
    /// The nearest integer, and for a tie the even one.
    RoundEven(name = "math.roundeven", computes = operand.round(Rounding::NearestEven)),
    /// The nearest integer toward zero.
    Trunc(name = "math.trunc", computes = operand.round(Rounding::TowardZero)),
))]
pub struct IdempotentOp {
    /// The operand.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

/// `a * b + c`, rounded once.
#[derive(Op)]
#[op(name = "math.fma", traits(Pure, SameType, Elementwise), computes = a.fma(b, c))]
#[op(format = "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")]
pub struct Fma {
    /// One factor.
    pub a: Operand<FloatLike>,
    /// The other factor.
    pub b: Operand<FloatLike>,
    /// What is added.
    pub c: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

/// The value, moved into a range. An empty range gives poison.
#[derive(Op)]
#[op(name = "math.clampf", traits(Pure, SameType, Elementwise))]
#[op(
    format = "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
)]
#[op(computes = value.minimum(max).maximum(min).outcome().poison_if(&max.flt(min)))]
pub struct ClampF {
    /// What is moved.
    pub value: Operand<FloatLike>,
    /// The lower end of the range.
    pub min: Operand<FloatLike>,
    /// The upper end of the range.
    pub max: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}
