//! The ops.

use laminir::prelude::*;
use laminir_arith::FastMath;

constraint! {
    pub AnyComplex = "a complex type", |ty| part_of(ty).is_some();
    pub FloatComplex = "a complex type of floats", |ty| part_of(ty).is_some_and(Type::is_float);
}

/// The type of the two parts of a complex type.
pub fn part_of(ty: Type) -> Option<Type> {
    match ty.kind() {
        TypeKind::Complex(part) => Some(*part),
        _ => None,
    }
}

/// A constant.
#[derive(Op)]
#[op(
    name = "complex.constant",
    format = "$value attr-dict `:` type($result)"
)]
#[op(traits(Pure, ConstantLike), verify = verify_constant, implements(Semantics))]
pub struct Constant {
    /// An array of the real and the imaginary part.
    pub value: Prop<Attribute>,
    /// The number.
    #[op(name = "cst")]
    pub result: Output<AnyComplex>,
}

/// The two parts of `value`, if it is a constant of the complex type `ty`.
pub fn constant_parts(value: Attribute, ty: Type) -> Option<[Attribute; 2]> {
    let parts: [Attribute; 2] = value.as_array()?.try_into().ok()?;
    let fits =
        |part: &Attribute| part.ty() == part_of(ty) && Number::of_constant(*part, 0).is_some();
    parts.iter().all(fits).then_some(parts)
}

fn verify_constant(op: &View<Constant>, v: &Verifier) -> Result {
    let ty = v.type_of(op.result);
    ensure!(
        v,
        constant_parts(op.value, ty).is_some(),
        "needs an array of the two parts of a {ty} as its value, not {}",
        op.value
    );
    Ok(())
}

pub(crate) fn materialize(value: Attribute, ty: Type) -> Option<NewOp> {
    constant_parts(value, ty)?;
    Some(Constant::new(value, ty).untyped())
}

/// A complex number from its parts.
#[derive(Op)]
#[op(
    name = "complex.create",
    format = "$real `,` $imaginary attr-dict `:` type($result)"
)]
#[op(traits(Pure), implements(Semantics))]
pub struct Create {
    /// The real part.
    #[op(ty = part_of(result))]
    pub real: Operand<AnyFloat>,
    /// The imaginary part.
    #[op(ty = part_of(result))]
    pub imaginary: Operand<AnyFloat>,
    /// The number.
    pub result: Output<FloatComplex>,
}

/// An op that gives one part of a number.
#[derive(Op)]
#[op(format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)")]
#[op(traits(Pure, Elementwise), implements(Semantics))]
#[op(members(
    /// The real part.
    Re(name = "complex.re", fold = |op, f| constant_part(op.operand, 0, f)),
    /// The imaginary part.
    Im(name = "complex.im", fold = |op, f| constant_part(op.operand, 1, f)),
))]
pub struct PartOp {
    /// The number.
    pub operand: Operand<FloatComplex>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// Its part.
    #[op(ty = part_of(operand))]
    pub result: Output<AnyFloat>,
}

fn constant_part(number: Value, index: usize, f: &Folder) -> Option<Attribute> {
    Some(constant_parts(f.constant(number)?, f.type_of(number))?[index])
}

/// The same bits as another type. The real part is the low half.
#[derive(Op)]
#[op(name = "complex.bitcast", traits(Pure), verify = verify_bitcast, implements(Semantics))]
#[op(format = "$operand attr-dict `:` type($operand) `to` type($result)")]
#[op(fold = |op, f| (f.type_of(op.operand) == f.type_of(op.result)).then_some(op.operand))]
pub struct Bitcast {
    /// A complex number, or a number that is as wide as the result.
    pub operand: Operand,
    /// The other kind of number.
    pub result: Output,
}

fn verify_bitcast(op: &View<Bitcast>, v: &Verifier) -> Result {
    let [from, to] = [op.operand, op.result].map(|value| v.type_of(value));
    if from == to {
        return Ok(());
    }
    let (part, plain) = match (part_of(from), part_of(to)) {
        (Some(part), None) => (part, to),
        (None, Some(part)) => (part, from),
        _ => return Err(v.error("needs a complex type on exactly one of its sides")),
    };
    ensure!(
        v,
        plain.is_integer() || plain.is_float(),
        "needs an integer or a float on its other side, not {plain}"
    );
    ensure!(
        v,
        part.width().map(|width| 2 * width) == plain.width(),
        "needs as many bits in {from} as in {to}"
    );
    Ok(())
}

/// A function of two complex numbers.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)")]
#[op(traits(Pure, SameType, Elementwise), implements(Semantics))]
#[op(members(
    /// The sum.
    Add(name = "complex.add"),
    /// The difference.
    Sub(name = "complex.sub"),
    /// The product.
    Mul(name = "complex.mul"),
    /// The quotient.
    Div(name = "complex.div", traits(Expensive)),
    /// The principal value of `lhs` to the power `rhs`.
    Pow(name = "complex.pow", traits(LibraryCall)),
    /// The inverse tangent of `lhs / rhs`, as `math.atan2` has it for real numbers.
    Atan2(name = "complex.atan2", traits(LibraryCall)),
))]
pub struct BinaryOp {
    /// The left operand.
    pub lhs: Operand<FloatComplex>,
    /// The right operand.
    pub rhs: Operand<FloatComplex>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatComplex>,
}

/// A function of one complex number.
#[derive(Op)]
#[op(format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)")]
#[op(traits(Pure, SameType, Elementwise), implements(Semantics))]
#[op(members(
    /// The negative.
    Neg(name = "complex.neg", traits(Involution)),
    /// The conjugate.
    Conj(name = "complex.conj", traits(Involution)),
    /// The number divided by its magnitude, or zero for zero.
    Sign(name = "complex.sign", traits(Expensive)),
    /// The square root whose real part is not negative.
    Sqrt(name = "complex.sqrt", traits(Expensive)),
    /// One over the square root.
    Rsqrt(name = "complex.rsqrt", traits(Expensive)),
    /// `e` to the power.
    Exp(name = "complex.exp", traits(LibraryCall)),
    /// `exp(z) - 1`, accurate near zero.
    ExpM1(name = "complex.expm1", traits(LibraryCall)),
    /// The principal value of the natural logarithm.
    Log(name = "complex.log", traits(LibraryCall)),
    /// `log(1 + z)`, accurate near zero.
    Log1p(name = "complex.log1p", traits(LibraryCall)),
    /// The sine.
    Sin(name = "complex.sin", traits(LibraryCall)),
    /// The cosine.
    Cos(name = "complex.cos", traits(LibraryCall)),
    /// The tangent.
    Tan(name = "complex.tan", traits(LibraryCall)),
    /// The hyperbolic tangent.
    Tanh(name = "complex.tanh", traits(LibraryCall)),
))]
pub struct UnaryOp {
    /// The operand.
    pub operand: Operand<FloatComplex>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The outcome.
    pub result: Output<FloatComplex>,
}

/// An op that gives a polar coordinate of a number.
#[derive(Op)]
#[op(format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)")]
#[op(traits(Pure, Elementwise), implements(Semantics))]
#[op(members(
    /// The distance from zero.
    Abs(name = "complex.abs", traits(Expensive)),
    /// The angle from the positive real axis, between minus and plus pi.
    Angle(name = "complex.angle", traits(LibraryCall)),
))]
pub struct MeasureOp {
    /// The number.
    pub operand: Operand<FloatComplex>,
    /// The liberties that it grants.
    #[op(default)]
    pub fastmath: Prop<Flags<FastMath>>,
    /// The coordinate.
    #[op(ty = part_of(operand))]
    pub result: Output<AnyFloat>,
}

/// An op that compares two numbers.
#[derive(Op)]
#[op(format = "$lhs `,` $rhs attr-dict `:` type($lhs)")]
#[op(traits(Pure, Elementwise, SameOperandType), implements(Semantics))]
#[op(members(
    /// Whether both parts are equal. NaN equals nothing.
    Equal(name = "complex.eq"),
    /// The opposite of `complex.eq`.
    NotEqual(name = "complex.neq"),
))]
pub struct CompareOp {
    /// The left operand.
    pub lhs: Operand<FloatComplex>,
    /// The right operand.
    pub rhs: Operand<FloatComplex>,
    /// The answer.
    pub result: Output<I1>,
}

/// A number to a signed integer power.
#[derive(Op)]
#[op(
    name = "complex.powi",
    traits(Pure, Elementwise, LibraryCall),
    implements(Semantics)
)]
#[op(format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)")]
pub struct PowI {
    /// The base.
    pub lhs: Operand<FloatComplex>,
    /// The exponent.
    pub rhs: Operand<Signless>,
    /// The liberties that it grants.
    pub fastmath: Option<Prop<Flags<FastMath>>>,
    /// The power.
    #[op(ty = lhs)]
    pub result: Output<FloatComplex>,
}
