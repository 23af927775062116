//! Functions of floats. The elementary ones are computed as those of `math` are.

use laminir::LibraryFunction;
use laminir::prelude::*;

use crate::{BoolLike, FastMath, FloatLike, IntLike, StructType, verify_lanes};

/// A function of one float.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameType)
)]
#[op(members(
    /// The magnitude.
    FAbs(name = "llvm.intr.fabs", traits(Idempotent), computes = operand.fabs()),
    /// The nearest integer above.
    FCeil(name = "llvm.intr.ceil", traits(Idempotent), computes = operand.round(Rounding::Upward)),
    /// The nearest integer below.
    FFloor(name = "llvm.intr.floor", traits(Idempotent), computes = operand.round(Rounding::Downward)),
    /// The nearest integer toward zero.
    FTrunc(name = "llvm.intr.trunc", traits(Idempotent), computes = operand.round(Rounding::TowardZero)),
    /// The nearest integer, and for a tie the one further from zero.
    Round(name = "llvm.intr.round", traits(Idempotent), computes = operand.round(Rounding::NearestAway)),
    /// The nearest integer, and for a tie the even one.
    RoundEven(name = "llvm.intr.roundeven", traits(Idempotent), computes = operand.round(Rounding::NearestEven)),
    /// As `roundeven`, in the usual mode of rounding.
    Rint(name = "llvm.intr.rint", traits(Idempotent), computes = operand.round(Rounding::NearestEven)),
    /// As `rint`, but it never signals that it is inexact.
    Nearbyint(name = "llvm.intr.nearbyint", traits(Idempotent), computes = operand.round(Rounding::NearestEven)),
    /// The square root.
    Sqrt(name = "llvm.intr.sqrt", traits(Expensive), computes = unary("sqrt", f32::sqrt, f64::sqrt, operand)),
    /// 10 to the power.
    Exp10(name = "llvm.intr.exp10", traits(LibraryCall), computes = unary("exp10", |x| 10f32.powf(x), |x| 10f64.powf(x), operand)),
    /// `e` to the power.
    Exp(name = "llvm.intr.exp", traits(LibraryCall), computes = unary("exp", f32::exp, f64::exp, operand)),
    /// 2 to the power.
    Exp2(name = "llvm.intr.exp2", traits(LibraryCall), computes = unary("exp2", f32::exp2, f64::exp2, operand)),
    /// The natural logarithm.
    Log(name = "llvm.intr.log", traits(LibraryCall), computes = unary("log", f32::ln, f64::ln, operand)),
    /// The logarithm to base 2.
    Log2(name = "llvm.intr.log2", traits(LibraryCall), computes = unary("log2", f32::log2, f64::log2, operand)),
    /// The logarithm to base 10.
    Log10(name = "llvm.intr.log10", traits(LibraryCall), computes = unary("log10", f32::log10, f64::log10, operand)),
    /// The sine.
    Sin(name = "llvm.intr.sin", traits(LibraryCall), computes = unary("sin", f32::sin, f64::sin, operand)),
    /// The cosine.
    Cos(name = "llvm.intr.cos", traits(LibraryCall), computes = unary("cos", f32::cos, f64::cos, operand)),
    /// The tangent.
    Tan(name = "llvm.intr.tan", traits(LibraryCall), computes = unary("tan", f32::tan, f64::tan, operand)),
    /// The inverse sine.
    ASin(name = "llvm.intr.asin", traits(LibraryCall), computes = unary("asin", f32::asin, f64::asin, operand)),
    /// The inverse cosine.
    ACos(name = "llvm.intr.acos", traits(LibraryCall), computes = unary("acos", f32::acos, f64::acos, operand)),
    /// The inverse tangent.
    ATan(name = "llvm.intr.atan", traits(LibraryCall), computes = unary("atan", f32::atan, f64::atan, operand)),
    /// The hyperbolic sine.
    Sinh(name = "llvm.intr.sinh", traits(LibraryCall), computes = unary("sinh", f32::sinh, f64::sinh, operand)),
    /// The hyperbolic cosine.
    Cosh(name = "llvm.intr.cosh", traits(LibraryCall), computes = unary("cosh", f32::cosh, f64::cosh, operand)),
    /// The hyperbolic tangent.
    Tanh(name = "llvm.intr.tanh", traits(LibraryCall), computes = unary("tanh", f32::tanh, f64::tanh, operand)),
))]
pub struct FloatUnaryIntrinsic {
    /// The operand.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

fn unary<S: Scalar>(
    name: &'static str,
    single: fn(f32) -> f32,
    double: fn(f64) -> f64,
    operand: &S,
) -> S::Outcome {
    S::library(LibraryFunction::unary(name, single, double), [operand])
}

/// A function of two floats of one type.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameType)
)]
#[op(members(
    /// The magnitude of `lhs` with the sign of `rhs`.
    CopySign(name = "llvm.intr.copysign", computes = lhs.copysign(rhs)),
    /// The greater, or NaN if either is.
    Maximum(name = "llvm.intr.maximum", traits(Commutative, Idempotent), computes = lhs.maximum(rhs)),
    /// The lesser, or NaN if either is.
    Minimum(name = "llvm.intr.minimum", traits(Commutative, Idempotent), computes = lhs.minimum(rhs)),
    /// The greater, or the other if one is NaN.
    MaxNum(name = "llvm.intr.maxnum", traits(Commutative, Idempotent), computes = lhs.maxnum(rhs)),
    /// The lesser, or the other if one is NaN.
    MinNum(name = "llvm.intr.minnum", traits(Commutative, Idempotent), computes = lhs.minnum(rhs)),
    /// `lhs` to the power `rhs`.
    Pow(name = "llvm.intr.pow", traits(LibraryCall), computes = binary("powf", f32::powf, f64::powf, [lhs, rhs])),
    /// The angle of the point `(rhs, lhs)`.
    ATan2(name = "llvm.intr.atan2", traits(LibraryCall), computes = binary("atan2", f32::atan2, f64::atan2, [lhs, rhs])),
))]
pub struct FloatBinaryIntrinsic {
    /// The left operand.
    pub lhs: Operand<FloatLike>,
    /// The right operand.
    pub rhs: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

fn binary<S: Scalar>(
    name: &'static str,
    single: fn(f32, f32) -> f32,
    double: fn(f64, f64) -> f64,
    operands: [&S; 2],
) -> S::Outcome {
    S::library(LibraryFunction::binary(name, single, double), operands)
}

/// `a * b + c`.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, SameType)
)]
#[op(members(
    /// `a * b + c`, rounded once.
    Fma(name = "llvm.intr.fma", computes = a.fma(b, c)),
    /// `a * b + c`, rounded once or twice, whichever is faster. Folds and the interpreter round once.
    FMulAdd(name = "llvm.intr.fmuladd", computes = a.fma(b, c)),
))]
pub struct MulAddOp {
    /// One factor.
    pub a: Operand<FloatLike>,
    /// The other factor.
    pub b: Operand<FloatLike>,
    /// What is added.
    pub c: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatLike>,
}

/// A function of a float and a signed integer.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, LibraryCall)
)]
#[op(members(
    /// The float to the power, by repeated squaring.
    PowI(name = "llvm.intr.powi", implements(Arithmetic)),
    /// The float times 2 to the power.
    LoadExp(name = "llvm.intr.ldexp", implements(Arithmetic)),
))]
pub struct FloatScaleOp {
    /// The float.
    pub operand: Operand<FloatLike>,
    /// The power, which is the same for all lanes.
    pub power: Operand<Signless>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    #[op(ty = operand)]
    pub result: Output<FloatLike>,
}

impl Arithmetic for PowI {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        let mut square = operands[0].float();
        let one = Float::one(square.format());
        let magnitude = operands[1].int().abs();
        let mut power = one;
        for bit in 0..magnitude.active_bits() {
            if magnitude.bit(bit) {
                power = power.mul(square);
            }
            square = square.mul(square);
        }
        if operands[1].int().is_negative() {
            one.div(power)
        } else {
            power
        }
        .into()
    }
}

impl Arithmetic for LoadExp {
    /// In `f128` the product is exact, so it is rounded only once.
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        const BIAS: i64 = 16383;
        let value = operands[0].float();
        let (..=64, Some(power)) = (value.format().width(), operands[1].int().to_i64()) else {
            return Computed::Unsupported;
        };
        let scale = Float::from_bits(
            FloatFormat::F128,
            ((power.clamp(-4096, 4096) + BIAS) as u128) << 112,
        );
        let product = value
            .convert(FloatFormat::F128, Rounding::NearestEven)
            .0
            .mul(scale);
        product
            .convert(value.format(), Rounding::NearestEven)
            .0
            .into()
    }
}

/// A function of a float that has two results.
#[derive(Op)]
#[op(
    format = "`(` operands `)` attr-dict `:` functional-type(operands, results)",
    traits(Pure, LibraryCall)
)]
#[op(members(
    /// A fraction from 0.5 up to 1, and the power of two that it is to be multiplied by.
    FractionExp(name = "llvm.intr.frexp", verify = |op, v| verify_pair(op.operand, op.result, true, v)),
    /// The sine and the cosine.
    SinCos(name = "llvm.intr.sincos", verify = |op, v| verify_pair(op.operand, op.result, false, v)),
))]
pub struct FloatPairOp {
    /// The operand.
    pub operand: Operand<FloatLike>,
    /// The liberties that it grants.
    #[op(name = "fastmathFlags", default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The two results.
    pub result: Output<StructType>,
}

fn verify_pair(operand: Value, result: Value, ends_in_integer: bool, v: &Verifier) -> Result {
    let ty = v.type_of(operand);
    let fits = match *v
        .type_of(result)
        .get::<StructType>()
        .map_or(&[][..], StructType::fields)
    {
        [first, second] if ends_in_integer => {
            first == ty && IntLike::admits(second) && second.with_element(ty.element()) == ty
        }
        [first, second] => first == ty && second == ty,
        _ => false,
    };
    let second = if ends_in_integer {
        "an integer for each lane"
    } else {
        "another"
    };
    ensure!(
        v,
        fits,
        "needs its result to be a struct of a {ty} and {second}"
    );
    Ok(())
}

/// A function that rounds a float to an integer type. One that does not fit gives some integer.
#[derive(Op)]
#[op(format = "`(` operands `)` attr-dict `:` functional-type(operands, results)", traits(Pure), verify = |_, v| verify_lanes(v, None))]
#[op(members(
    /// As `round`, to a `long`.
    Lround(name = "llvm.intr.lround", computes = operand.round(Rounding::NearestAway).to_signed(result)),
    /// As `round`, to a `long long`.
    Llround(name = "llvm.intr.llround", computes = operand.round(Rounding::NearestAway).to_signed(result)),
    /// As `rint`, to a `long`.
    Lrint(name = "llvm.intr.lrint", computes = operand.round(Rounding::NearestEven).to_signed(result)),
    /// As `rint`, to a `long long`.
    Llrint(name = "llvm.intr.llrint", computes = operand.round(Rounding::NearestEven).to_signed(result)),
))]
pub struct RoundToIntOp {
    /// The float.
    pub operand: Operand<FloatLike>,
    /// The integer.
    pub result: Output<IntLike>,
}

/// Whether a float is of one of some classes.
#[derive(Op)]
#[op(name = "llvm.intr.is.fpclass", traits(Pure), implements(Arithmetic), verify = |_, v| verify_lanes(v, None))]
pub struct IsFpClass {
    /// The float.
    pub operand: Operand<FloatLike>,
    /// From the lowest bit: signalling NaN, quiet NaN, and from minus to plus infinity the infinite,
    /// normal, subnormal and zero floats.
    #[op(name = "bit")]
    pub classes: Prop<i32>,
    /// Whether it is.
    pub result: Output<BoolLike>,
}

impl Arithmetic for IsFpClass {
    fn compute(&self, operands: &[Number], _: usize, _: Type) -> Computed {
        let value = operands[0].float();
        let ranks = [
            value.is_zero(),
            !operands[0].is_normal().holds() && !value.is_infinite(),
            !value.is_infinite(),
            true,
        ];
        let from_zero = ranks.iter().position(|&holds| holds).unwrap_or_default();
        let class = match (value.is_nan(), value.is_negative()) {
            (true, _) => (value.to_bits() >> (value.format().precision() - 2) & 1) as usize,
            (false, true) => 5 - from_zero,
            (false, false) => 6 + from_zero,
        };
        (self.classes >> class & 1 == 1).into()
    }
}
