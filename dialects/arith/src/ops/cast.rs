//! Conversions between number types.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use laminir::prelude::*;

use super::FloatLike;
use super::integer::wrap;
use crate::{FastMath, Overflow, RoundingMode};

/// Admits signless integers other than `index`, and vectors and tensors of them.
pub type FixedIntLike = Like<Signless>;
/// Admits what [`IntLike`](crate::IntLike) does, and memrefs of the same elements.
pub type IndexCastable = Or<crate::IntLike, Of<RankedMemRef, SignlessOrIndex>>;
/// Admits signless integers and floats, and vectors, tensors and memrefs of them.
pub type Bitcastable = Or<Like<Or<Signless, AnyFloat>>, Of<RankedMemRef, Or<Signless, AnyFloat>>>;

macro_rules! casts {
    ($($(#[$meta:meta])* $name:ident($from:ty => $to:ty) $($format:literal { $($properties:tt)* })?,
        |$op:pat_param, $x:ident, $ty:ident| $compute:expr;)*) => {$(
        casts!(@declare $(#[$meta])* $name $from, $to, $($format { $($properties)* })?);

        impl Arithmetic for $name {
            #[inline(always)]
            fn compute(&self, operands: &[Number], _: usize, $ty: Type) -> Computed {
                let ($op, $x) = (self, &operands[0]);
                $compute.into()
            }
        }
    )*};
    (@declare $(#[$meta:meta])* $name:ident $from:ty, $to:ty,) => {
        casts!(@declare $(#[$meta])* $name $from, $to, "$input attr-dict `:` type($input) `to` type($output)" {});
    };
    (@declare $(#[$meta:meta])* $name:ident $from:ty, $to:ty, $format:literal { $($properties:tt)* }) => {
        #[derive(Op)]
        $(#[$meta])*
        #[op(format = $format, traits(Pure, SameShape, Elementwise), implements(Arithmetic))]
        #[op(fold = |op, f| f.constant(op.input).filter(|&input| laminir_ub::is_poison(input)))]
        pub struct $name {
            /// What is converted.
            pub input: Operand<$from>,
            $($properties)*
            /// The outcome.
            pub output: Output<$to>,
        }
    };
}

casts! {
    /// Widens an integer with copies of its sign.
    #[op(name = "arith.extsi", verify = |_, v| verify_widths(v, Some(Less)))]
    ExtSI(FixedIntLike => FixedIntLike), |_, x, ty| x.int().sext(width(ty));
    /// Widens an integer with zeros.
    #[op(name = "arith.extui", verify = |_, v| verify_widths(v, Some(Less)))]
    ExtUI(FixedIntLike => FixedIntLike), |_, x, ty| x.int().zext(width(ty));
    /// Keeps the low bits of an integer.
    #[op(name = "arith.trunci", verify = |_, v| verify_widths(v, Some(Greater)))]
    TruncI(FixedIntLike => FixedIntLike) "$input (`overflow` `` $overflow^)? attr-dict `:` type($input) `to` type($output)" {
        /// The ways to change the value that give poison.
        #[op(name = "overflowFlags", default)]
        pub overflow: Prop<Flags<Overflow>>,
    }, |op, x, ty| wrap(x.int().trunc(width(ty)), op.overflow, || x.int().signed_bits() > width(ty), || x.int().active_bits() > width(ty));
    /// Converts to or from `index`, with copies of the sign where that widens.
    #[op(name = "arith.index_cast", verify = |_, v| verify_index_cast(v))]
    IndexCast(IndexCastable => IndexCastable), |_, x, ty| x.int().sext(width(ty));
    /// Converts to or from `index`, with zeros where that widens.
    #[op(name = "arith.index_castui", verify = |_, v| verify_index_cast(v))]
    IndexCastUI(IndexCastable => IndexCastable), |_, x, ty| x.int().zext(width(ty));
    /// Reads the same bits as another type.
    #[op(name = "arith.bitcast", verify = |_, v| verify_widths(v, Some(Equal)))]
    Bitcast(Bitcastable => Bitcastable), |_, x, ty| Computed::Number(reinterpret(x, ty));

    /// Widens a float.
    #[op(name = "arith.extf", verify = |_, v| verify_widths(v, Some(Less)))]
    ExtF(FloatLike => FloatLike) "$input (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)" {
        /// The liberties that it grants.
        pub fastmath: Option<Prop<Flags<FastMath>>>,
    }, |_, x, ty| x.float().convert(format(ty), Rounding::NearestEven).0;
    /// Narrows a float.
    #[op(name = "arith.truncf", verify = |_, v| verify_widths(v, Some(Greater)))]
    TruncF(FloatLike => FloatLike) "$input ($rounding^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `to` type($output)" {
        /// How it rounds, if not to the nearest.
        #[op(name = "roundingmode")]
        pub rounding: Option<Prop<RoundingMode>>,
        /// The liberties that it grants.
        pub fastmath: Option<Prop<Flags<FastMath>>>,
    }, |op, x, ty| x.float().convert(format(ty), op.rounding.map_or(Rounding::NearestEven, Rounding::from)).0;

    /// The float nearest to a signed integer.
    #[op(name = "arith.sitofp", verify = |_, v| verify_widths(v, None))]
    SIToFP(FixedIntLike => FloatLike), |_, x, ty| Float::from_int(format(ty), x.int(), true);
    /// The float nearest to an unsigned integer.
    #[op(name = "arith.uitofp", verify = |_, v| verify_widths(v, None))]
    UIToFP(FixedIntLike => FloatLike), |_, x, ty| Float::from_int(format(ty), x.int(), false);
    /// A float rounded toward zero, as a signed integer. One that does not fit gives poison.
    #[op(name = "arith.fptosi", verify = |_, v| verify_widths(v, None))]
    FPToSI(FloatLike => FixedIntLike), |_, x, ty| x.float().to_int(width(ty), true);
    /// A float rounded toward zero, as an unsigned integer. One that does not fit gives poison.
    #[op(name = "arith.fptoui", verify = |_, v| verify_widths(v, None))]
    FPToUI(FloatLike => FixedIntLike), |_, x, ty| x.float().to_int(width(ty), false);
}

/// Widens a float and multiplies it by the power of two in a scale.
#[derive(Op)]
#[op(name = "arith.scaling_extf", traits(Pure, Elementwise), implements(Arithmetic), verify = |_, v| verify_widths(v, Some(Less)))]
#[op(
    format = "$input `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `,` type($scale) `to` type($output)"
)]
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

impl Arithmetic for ScalingExtF {
    fn compute(&self, operands: &[Number], _: usize, ty: Type) -> Computed {
        let widened = operands[0]
            .float()
            .convert(format(ty), Rounding::NearestEven)
            .0;
        widened
            .mul(power_of_two(operands[1].float(), format(ty)))
            .into()
    }
}

/// Divides a float by the power of two in a scale, and narrows it.
#[derive(Op)]
#[op(name = "arith.scaling_truncf", traits(Pure, Elementwise), implements(Arithmetic), verify = |_, v| verify_widths(v, Some(Greater)))]
#[op(
    format = "$input `,` $scale ($rounding^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($input) `,` type($scale) `to` type($output)"
)]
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

impl Arithmetic for ScalingTruncF {
    fn compute(&self, operands: &[Number], _: usize, ty: Type) -> Computed {
        let input = operands[0].float();
        let scaled = input.div(power_of_two(operands[1].float(), input.format()));
        scaled
            .convert(
                format(ty),
                self.rounding.map_or(Rounding::NearestEven, Rounding::from),
            )
            .0
            .into()
    }
}

fn power_of_two(scale: Float, format: FloatFormat) -> Float {
    scale
        .abs()
        .convert(FloatFormat::F8E8M0FNU, Rounding::TowardZero)
        .0
        .convert(format, Rounding::NearestEven)
        .0
}

/// The bits of each element of a number type.
#[inline(always)]
pub(crate) fn width(ty: Type) -> u32 {
    ty.element().width().expect("the op admits only numbers")
}

#[inline(always)]
fn format(ty: Type) -> FloatFormat {
    ty.as_float().expect("the op admits only floats")
}

fn reinterpret(number: &Number, ty: Type) -> Number {
    let bits = match number {
        Number::Int(_) if !ty.is_float() => return number.clone(),
        Number::Int(value) => {
            u128::from(value.low_u64())
                | value
                    .lshr(&Int::new(value.width(), 64))
                    .filter(|_| value.width() > 64)
                    .map_or(0, |high| u128::from(high.low_u64()) << 64)
        }
        Number::Float(value) => value.to_bits(),
    };
    match ty.as_float() {
        Some(format) => Float::from_bits(format, bits).into(),
        None => Int::from_le_bytes(width(ty), &bits.to_le_bytes()).into(),
    }
}

/// Checks that only the element type changes, and how the widths of the two compare.
fn verify_widths(v: &Verifier, order: Option<Ordering>) -> Result {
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
