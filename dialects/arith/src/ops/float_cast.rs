//! Conversions to and from floats.

use std::cmp::Ordering::{Greater, Less};

use laminir::prelude::*;

use super::cast::verify_widths;
use super::{FixedIntLike, FloatLike, poison};
use crate::outcomes::fitting;
use crate::{FastMath, RoundingMode};

/// An op that gives the float nearest to an integer.
#[derive(Op)]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_widths(v, None))]
#[op(members(
    /// The float nearest to a signed integer.
    SIToFP(name = "arith.sitofp", computes = input.signed_to_float(output)),
    /// The float nearest to an unsigned integer.
    UIToFP(name = "arith.uitofp", computes = input.unsigned_to_float(output)),
))]
pub struct IntToFloatOp {
    /// What is converted.
    pub input: Operand<FixedIntLike>,
    /// The outcome.
    pub output: Output<FloatLike>,
}

/// An op that rounds a float toward zero, to an integer.
#[derive(Op)]
#[op(format = "$input attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_widths(v, None))]
#[op(members(
    /// A float rounded toward zero, as a signed integer. One that does not fit gives poison.
    FPToSI(name = "arith.fptosi", computes = fitting(input.to_signed(output), |it| input.fits_signed(it))),
    /// A float rounded toward zero, as an unsigned integer. One that does not fit gives poison.
    FPToUI(name = "arith.fptoui", computes = fitting(input.to_unsigned(output), |it| input.fits_unsigned(it))),
))]
pub struct FloatToIntOp {
    /// What is converted.
    pub input: Operand<FloatLike>,
    /// The outcome.
    pub output: Output<FixedIntLike>,
}

/// Widens a float.
#[derive(Op)]
#[op(name = "arith.extf", computes = input.convert(output, Rounding::NearestEven))]
#[op(format = "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)")]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_widths(v, Some(Less)))]
pub struct ExtF {
    /// What is converted.
    pub input: Operand<FloatLike>,
    /// The liberties that it grants.
    pub fastmath: Option<Prop<Flags<FastMath>>>,
    /// The outcome.
    pub output: Output<FloatLike>,
}

/// Narrows a float.
#[derive(Op)]
#[op(name = "arith.truncf", computes = input.convert(output, or_nearest(rounding)))]
#[op(
    format = "$input ($rounding^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)"
)]
#[op(traits(Pure, SameShape, Elementwise), fold = |op, f| poison([op.input], f))]
#[op(verify = |_, v| verify_widths(v, Some(Greater)))]
pub struct TruncF {
    /// What is converted.
    pub input: Operand<FloatLike>,
    /// How it rounds, if not to the nearest.
    #[op(name = "roundingmode")]
    pub rounding: Option<Prop<RoundingMode>>,
    /// The liberties that it grants.
    pub fastmath: Option<Prop<Flags<FastMath>>>,
    /// The outcome.
    pub output: Output<FloatLike>,
}

/// Widens a float and multiplies it by the power of two in a scale.
#[derive(Op)]
#[op(name = "arith.scaling_extf", traits(Pure, Elementwise))]
#[op(
    format = "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `,` type($scale) `to` type($output)"
)]
#[op(verify = |_, v| verify_widths(v, Some(Less)))]
#[op(computes = input.convert(output, Rounding::NearestEven).fmul(&power_of_two(scale, output)))]
pub struct ScalingExtF {
    /// What is converted.
    pub input: Operand<FloatLike>,
    /// Only its exponent counts.
    pub scale: Operand<FloatLike>,
    /// The liberties that it grants.
    pub fastmath: Option<Prop<Flags<FastMath>>>,
    /// The outcome.
    pub output: Output<FloatLike>,
}

/// Divides a float by the power of two in a scale, and narrows it.
#[derive(Op)]
#[op(name = "arith.scaling_truncf", traits(Pure, Elementwise))]
#[op(
    format = "$input `,` $scale ($rounding^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `,` type($scale) `to` type($output)"
)]
#[op(verify = |_, v| verify_widths(v, Some(Greater)))]
#[op(computes = input.fdiv(&power_of_two(scale, Type::float(input.format()))).convert(output, or_nearest(rounding)))]
pub struct ScalingTruncF {
    /// What is converted.
    pub input: Operand<FloatLike>,
    /// Only its exponent counts.
    pub scale: Operand<FloatLike>,
    /// How it rounds, if not to the nearest.
    #[op(name = "roundingmode")]
    pub rounding: Option<Prop<RoundingMode>>,
    /// The liberties that it grants.
    pub fastmath: Option<Prop<Flags<FastMath>>>,
    /// The outcome.
    pub output: Output<FloatLike>,
}

fn or_nearest(mode: Option<RoundingMode>) -> Rounding {
    mode.map_or(Rounding::NearestEven, Rounding::from)
}

/// `scale` with its sign and its significand dropped, as a float of type `ty`.
fn power_of_two<S: Scalar>(scale: &S, ty: Type) -> S {
    let exponent_only = Type::float(FloatFormat::F8E8M0FNU);
    let power = scale.fabs().convert(exponent_only, Rounding::TowardZero);
    power.convert(ty, Rounding::NearestEven)
}
