//! Elementary functions. They are computed as compiled code computes them: in `f64`, or else in
//! `f32`, by the platform's library where Rust offers that. Wider formats are not computed.

use laminir::prelude::*;
use laminir_arith::{FastMath, FloatLike, IntLike};

fn evaluate<const N: usize>(
    operands: &[Number],
    single: fn([f32; N]) -> f32,
    double: fn([f64; N]) -> f64,
) -> Computed {
    let format = operands[0].float().format();
    let values = std::array::from_fn(|index| operands[index].float().to_f64());
    match format.width() {
        ..=32 => Float::from_f64(format, single(values.map(|value| value as f32)).into()).into(),
        64 => Float::from(double(values)).into(),
        _ => Computed::Unsupported,
    }
}

macro_rules! functions {
    ($($(#[$meta:meta])* $name:ident($($operand:ident),*) $single:expr, $double:expr;)*) => {$(
        functions!(@declare $(#[$meta])* $name($($operand),*));

        impl Arithmetic for $name {
            fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
                evaluate(operands, |[$($operand),*]| $single($($operand),*), |[$($operand),*]| $double($($operand),*))
            }
        }
    )*};
    (@declare $(#[$meta:meta])* $name:ident($x:ident)) => {
        declare!($(#[$meta])* $name<FloatLike>($x) fastmath, "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)");
    };
    (@declare $(#[$meta:meta])* $name:ident($x:ident, $y:ident)) => {
        declare!($(#[$meta])* $name<FloatLike>($x, $y) fastmath, "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)");
    };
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

functions! {
    /// The square root.
    #[op(name = "math.sqrt", traits(Expensive))]
    Sqrt(operand) f32::sqrt, f64::sqrt;
    /// One over the square root.
    #[op(name = "math.rsqrt", traits(LibraryCall))]
    Rsqrt(operand) rsqrt_single, rsqrt_double;
    /// The cube root.
    #[op(name = "math.cbrt", traits(LibraryCall))]
    Cbrt(operand) f32::cbrt, f64::cbrt;
    /// `lhs` to the power `rhs`.
    #[op(name = "math.powf", traits(LibraryCall))]
    PowF(lhs, rhs) f32::powf, f64::powf;
    /// `e` to the power.
    #[op(name = "math.exp", traits(LibraryCall))]
    Exp(operand) f32::exp, f64::exp;
    /// 2 to the power.
    #[op(name = "math.exp2", traits(LibraryCall))]
    Exp2(operand) f32::exp2, f64::exp2;
    /// `exp(x) - 1`, accurate near zero.
    #[op(name = "math.expm1", traits(LibraryCall))]
    ExpM1(operand) f32::exp_m1, f64::exp_m1;
    /// The natural logarithm.
    #[op(name = "math.log", traits(LibraryCall))]
    Log(operand) f32::ln, f64::ln;
    /// The logarithm to base 2.
    #[op(name = "math.log2", traits(LibraryCall))]
    Log2(operand) f32::log2, f64::log2;
    /// The logarithm to base 10.
    #[op(name = "math.log10", traits(LibraryCall))]
    Log10(operand) f32::log10, f64::log10;
    /// `log(1 + x)`, accurate near zero.
    #[op(name = "math.log1p", traits(LibraryCall))]
    Log1p(operand) f32::ln_1p, f64::ln_1p;
    /// The error function.
    #[op(name = "math.erf", traits(LibraryCall))]
    Erf(operand) libm::erff, libm::erf;
    /// One less the error function.
    #[op(name = "math.erfc", traits(LibraryCall))]
    Erfc(operand) libm::erfcf, libm::erfc;
    /// The sine.
    #[op(name = "math.sin", traits(LibraryCall))]
    Sin(operand) f32::sin, f64::sin;
    /// The cosine.
    #[op(name = "math.cos", traits(LibraryCall))]
    Cos(operand) f32::cos, f64::cos;
    /// The tangent.
    #[op(name = "math.tan", traits(LibraryCall))]
    Tan(operand) f32::tan, f64::tan;
    /// The inverse sine.
    #[op(name = "math.asin", traits(LibraryCall))]
    Asin(operand) f32::asin, f64::asin;
    /// The inverse cosine.
    #[op(name = "math.acos", traits(LibraryCall))]
    Acos(operand) f32::acos, f64::acos;
    /// The inverse tangent.
    #[op(name = "math.atan", traits(LibraryCall))]
    Atan(operand) f32::atan, f64::atan;
    /// The angle of the point `(rhs, lhs)`.
    #[op(name = "math.atan2", traits(LibraryCall))]
    Atan2(lhs, rhs) f32::atan2, f64::atan2;
    /// The hyperbolic sine.
    #[op(name = "math.sinh", traits(LibraryCall))]
    Sinh(operand) f32::sinh, f64::sinh;
    /// The hyperbolic cosine.
    #[op(name = "math.cosh", traits(LibraryCall))]
    Cosh(operand) f32::cosh, f64::cosh;
    /// The hyperbolic tangent.
    #[op(name = "math.tanh", traits(LibraryCall))]
    Tanh(operand) f32::tanh, f64::tanh;
    /// The inverse hyperbolic sine.
    #[op(name = "math.asinh", traits(LibraryCall))]
    Asinh(operand) libm::asinhf, libm::asinh;
    /// The inverse hyperbolic cosine.
    #[op(name = "math.acosh", traits(LibraryCall))]
    Acosh(operand) acosh_single, acosh_double;
    /// The inverse hyperbolic tangent.
    #[op(name = "math.atanh", traits(LibraryCall))]
    Atanh(operand) libm::atanhf, libm::atanh;
}

/// The sine and the cosine.
#[derive(Op)]
#[op(
    name = "math.sincos",
    format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)"
)]
#[op(
    traits(Pure, SameType, Elementwise, LibraryCall),
    implements(Arithmetic)
)]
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

impl Arithmetic for SinCos {
    fn compute(&self, operands: &[Number], result: usize, _: Type) -> Computed {
        match result {
            0 => evaluate(operands, |[x]| x.sin(), |[x]| x.sin()),
            _ => evaluate(operands, |[x]| x.cos(), |[x]| x.cos()),
        }
    }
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
