//! Elementary functions. They are computed as compiled code computes them: in `f64`, or else in
//! `f32`, by the platform's library where Rust offers that. Wider formats are not computed.

use laminir::LibraryFunction;
use laminir::prelude::*;
use laminir_arith::{FastMath, FloatLike, IntLike};

/// An elementary function of one float.
#[derive(Op)]
#[op(format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")]
#[op(traits(Pure, SameType, Elementwise))]
#[op(members(
    /// The square root.
    Sqrt(name = "math.sqrt", traits(Expensive), computes = unary("sqrt", f32::sqrt, f64::sqrt, operand)),
    /// One over the square root.
    Rsqrt(name = "math.rsqrt", traits(LibraryCall), computes = unary("rsqrt", rsqrt_single, rsqrt_double, operand)),
    /// The cube root.
    Cbrt(name = "math.cbrt", traits(LibraryCall), computes = unary("cbrt", f32::cbrt, f64::cbrt, operand)),
    /// `e` to the power.
    Exp(name = "math.exp", traits(LibraryCall), computes = unary("exp", f32::exp, f64::exp, operand)),
    /// 2 to the power.
    Exp2(name = "math.exp2", traits(LibraryCall), computes = unary("exp2", f32::exp2, f64::exp2, operand)),
    /// `exp(x) - 1`, accurate near zero.
    ExpM1(name = "math.expm1", traits(LibraryCall), computes = unary("expm1", f32::exp_m1, f64::exp_m1, operand)),
    /// The natural logarithm.
    Log(name = "math.log", traits(LibraryCall), computes = unary("log", f32::ln, f64::ln, operand)),
    /// The logarithm to base 2.
    Log2(name = "math.log2", traits(LibraryCall), computes = unary("log2", f32::log2, f64::log2, operand)),
    /// The logarithm to base 10.
    Log10(name = "math.log10", traits(LibraryCall), computes = unary("log10", f32::log10, f64::log10, operand)),
    /// `log(1 + x)`, accurate near zero.
    Log1p(name = "math.log1p", traits(LibraryCall), computes = unary("log1p", f32::ln_1p, f64::ln_1p, operand)),
    /// The error function.
    Erf(name = "math.erf", traits(LibraryCall), computes = unary("erf", libm::erff, libm::erf, operand)),
    /// One less the error function.
    Erfc(name = "math.erfc", traits(LibraryCall), computes = unary("erfc", libm::erfcf, libm::erfc, operand)),
    /// The sine.
    Sin(name = "math.sin", traits(LibraryCall), computes = unary("sin", f32::sin, f64::sin, operand)),
    /// The cosine.
    Cos(name = "math.cos", traits(LibraryCall), computes = unary("cos", f32::cos, f64::cos, operand)),
    /// The tangent.
    Tan(name = "math.tan", traits(LibraryCall), computes = unary("tan", f32::tan, f64::tan, operand)),
    /// The inverse sine.
    Asin(name = "math.asin", traits(LibraryCall), computes = unary("asin", f32::asin, f64::asin, operand)),
    /// The inverse cosine.
    Acos(name = "math.acos", traits(LibraryCall), computes = unary("acos", f32::acos, f64::acos, operand)),
    /// The inverse tangent.
    Atan(name = "math.atan", traits(LibraryCall), computes = unary("atan", f32::atan, f64::atan, operand)),
    /// The hyperbolic sine.
    Sinh(name = "math.sinh", traits(LibraryCall), computes = unary("sinh", f32::sinh, f64::sinh, operand)),
    /// The hyperbolic cosine.
    Cosh(name = "math.cosh", traits(LibraryCall), computes = unary("cosh", f32::cosh, f64::cosh, operand)),
    /// The hyperbolic tangent.
    Tanh(name = "math.tanh", traits(LibraryCall), computes = unary("tanh", f32::tanh, f64::tanh, operand)),
    /// The inverse hyperbolic sine.
    Asinh(name = "math.asinh", traits(LibraryCall), computes = unary("asinh", libm::asinhf, libm::asinh, operand)),
    /// The inverse hyperbolic cosine.
    Acosh(name = "math.acosh", traits(LibraryCall), computes = unary("acosh", acosh_single, acosh_double, operand)),
    /// The inverse hyperbolic tangent.
    Atanh(name = "math.atanh", traits(LibraryCall), computes = unary("atanh", libm::atanhf, libm::atanh, operand)),
))]
pub struct ElementaryOp {
    /// The operand.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

/// A function of two floats.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")]
#[op(traits(Pure, SameType, Elementwise))]
#[op(members(
    /// `lhs` to the power `rhs`.
    PowF(name = "math.powf", traits(LibraryCall), computes = binary("powf", f32::powf, f64::powf, [lhs, rhs])),
    /// The angle of the point `(rhs, lhs)`.
    Atan2(name = "math.atan2", traits(LibraryCall), computes = binary("atan2", f32::atan2, f64::atan2, [lhs, rhs])),
    /// The magnitude of `lhs` with the sign of `rhs`.
    CopySign(name = "math.copysign", computes = lhs.copysign(rhs)),
))]
pub struct BinaryFunctionOp {
    /// The left operand.
    pub lhs: Operand<FloatLike>,
    /// The right operand.
    pub rhs: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

#[inline(always)]
fn unary<S: Scalar>(
    name: &'static str,
    single: fn(f32) -> f32,
    double: fn(f64) -> f64,
    operand: &S,
) -> S::Outcome {
    S::library(LibraryFunction::unary(name, single, double), [operand])
}

#[inline(always)]
fn binary<S: Scalar>(
    name: &'static str,
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
    operands: [&S; 2],
) -> S::Outcome {
    S::library(LibraryFunction::binary(name, single, double), operands)
}

fn rsqrt_single(x: f32) -> f32 {
    x.sqrt().recip()
}

fn rsqrt_double(x: f64) -> f64 {
    x.sqrt().recip()
}

// `libm` gives a number for some negative operands.
fn acosh_single(x: f32) -> f32 {
    if x < 1.0 { f32::NAN } else { libm::acoshf(x) }
}

fn acosh_double(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

/// The sine and the cosine.
#[derive(Op)]
#[op(
    name = "math.sincos",
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)"
)]
#[op(traits(Pure, SameType, Elementwise, LibraryCall))]
#[op(computes = [unary("sin", f32::sin, f64::sin, operand), unary("cos", f32::cos, f64::cos, operand)])]
pub struct SinCos {
    /// The angle.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// Its sine.
    #[op(name = "sin")]
    pub sin: Output<FloatLike>,
    /// Its cosine.
    #[op(name = "cos")]
    pub cos: Output<FloatLike>,
}

/// A float to a signed integer power, by repeated squaring.
#[derive(Op)]
#[op(
    name = "math.fpowi",
    format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)"
)]
#[op(
    traits(Pure, SameShape, Elementwise, LibraryCall),
    implements(Arithmetic)
)]
pub struct FPowI {
    /// The base.
    pub lhs: Operand<FloatLike>,
    /// The exponent.
    pub rhs: Operand<IntLike>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The power.
    #[op(ty = lhs)]
    pub result: Output<FloatLike>,
}

impl Arithmetic for FPowI {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        let mut square = operands[0].float();
        let exponent = operands[1].int();
        let one = Float::one(square.format());
        let magnitude = exponent.abs();
        let mut power = one;
        for bit in 0..magnitude.active_bits() {
            if magnitude.bit(bit) {
                power = power.mul(square);
            }
            square = square.mul(square);
        }
        if exponent.is_negative() {
            one.div(power)
        } else {
            power
        }
        .into()
    }
}
