//! The operations that arithmetic is made of. One table gives each its case of [`Primitive`], its
//! method of [`Scalar`], and its meaning on numbers.
//!
//! All are total. Where an op has no result, as in a division by zero, its primitive gives some
//! number, and the op's [`Conditions`] say that it does not count.

use std::cmp::Ordering;

use super::{Computed, Conditions, Formula, LibraryFunction, Number, Term, TermKind};
use crate::{Float, FloatFormat, Int, Rounding, Type};

/// `same` gives a value of the type of the last operand, `test` gives an `i1`, and `convert` gives
/// a value of the type that it is handed.
macro_rules! primitives {
    (
        same { $($(#[$same_doc:meta])* $Same:ident $same:ident($a:ident $(, $b:ident)*) = $same_value:expr;)* }
        test { $($(#[$test_doc:meta])* $Test:ident $test:ident($c:ident $(, $d:ident)*) = $test_value:expr;)* }
        convert { $($(#[$convert_doc:meta])* $Convert:ident $convert:ident($x:ident, $ty:ident) = $convert_value:expr;)* }
    ) => {
        /// An operation of a [`Term`]. The method of [`Scalar`] with the same name applies it.
        #[derive(Clone, Copy, PartialEq, Debug)]
        #[non_exhaustive]
        pub enum Primitive {
            $($(#[$same_doc])* $Same,)*
            $($(#[$test_doc])* $Test,)*
            $($(#[$convert_doc])* $Convert,)*
            /// A float in another format.
            Convert(Rounding),
            /// A float with no fraction.
            Round(Rounding),
            /// A function of one float or two.
            Library(LibraryFunction),
        }

        impl Primitive {
            /// The name of its method, or of its library function.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$Same => stringify!($same),)*
                    $(Self::$Test => stringify!($test),)*
                    $(Self::$Convert => stringify!($convert),)*
                    Self::Convert(_) => "convert",
                    Self::Round(_) => "round",
                    Self::Library(function) => function.name(),
                }
            }

            /// Its value, of type `ty`. Panics if the operands are not what it takes.
            pub fn evaluate(self, operands: &[Number], ty: Type) -> Number {
                match (self, operands) {
                    $((Self::$Same, [$a $(, $b)*]) => $a.$same($($b),*),)*
                    $((Self::$Test, [$c $(, $d)*]) => $c.$test($($d),*),)*
                    $((Self::$Convert, [$x]) => $x.$convert(ty),)*
                    (Self::Convert(rounding), [x]) => x.convert(ty, rounding),
                    (Self::Round(rounding), [x]) => x.round(rounding),
                    (Self::Library(function), [x]) => function.evaluate([x]),
                    (Self::Library(function), [x, y]) => function.evaluate([x, y]),
                    _ => panic!("'{}' does not take {} operands", self.name(), operands.len()),
                }
            }
        }

        /// A [`Number`] or a [`Term`]: what `#[op(computes = ...)]` works on.
        ///
        /// In that expression, each operand of the op is a `&impl Scalar`, each property has its
        /// Rust value, and the result's name stands for its element type. A condition is an `i1`.
        pub trait Scalar: Clone {
            /// A value with its [`Conditions`].
            type Outcome: Conditions<Self>;

            /// A known number.
            fn number(number: Number) -> Self;

            /// The number of its bits.
            fn width(&self) -> u32;

            /// Its format. Panics on an integer.
            fn format(&self) -> FloatFormat;

            /// It as a result, to add conditions to.
            #[inline(always)]
            fn outcome(self) -> Self::Outcome {
                self.into()
            }

            /// The integer `value`, as wide as `self`.
            #[inline(always)]
            fn integer(&self, value: i64) -> Self {
                Self::number(Int::new(self.width(), value).into())
            }

            /// A condition that is known.
            #[inline(always)]
            fn truth(holds: bool) -> Self {
                Self::number(Int::from_bool(holds).into())
            }

            $($(#[$same_doc])* fn $same(&self $(, $b: &Self)*) -> Self;)*
            $($(#[$test_doc])* fn $test(&self $(, $d: &Self)*) -> Self;)*
            $($(#[$convert_doc])* fn $convert(&self, ty: Type) -> Self;)*

            /// A float in the format of `ty`.
            fn convert(&self, ty: Type, rounding: Rounding) -> Self;

            /// A float with no fraction.
            fn round(&self, rounding: Rounding) -> Self;

            /// A function of one float or two. Formats of more than 64 bits are not supported.
            fn library<const N: usize>(function: LibraryFunction, operands: [&Self; N]) -> Self::Outcome;
        }

        impl Scalar for Number {
            type Outcome = Computed;

            #[inline(always)]
            fn number(number: Number) -> Self {
                number
            }

            #[inline]
            fn width(&self) -> u32 {
                match self {
                    Self::Int(value) => value.width(),
                    Self::Float(value) => value.format().width(),
                }
            }

            #[inline]
            fn format(&self) -> FloatFormat {
                self.float().format()
            }

            $(#[inline(always)] fn $same(&self $(, $b: &Self)*) -> Self {
                let $a = self;
                $same_value.into()
            })*

            $(#[inline(always)] fn $test(&self $(, $d: &Self)*) -> Self {
                let $c = self;
                Self::truth($test_value)
            })*

            $(#[inline(always)] fn $convert(&self, $ty: Type) -> Self {
                let $x = self;
                $convert_value.into()
            })*

            #[inline]
            fn convert(&self, ty: Type, rounding: Rounding) -> Self {
                self.float().convert(format_of(ty), rounding).0.into()
            }

            #[inline]
            fn round(&self, rounding: Rounding) -> Self {
                self.float().round_to_integral(rounding).into()
            }

            #[inline]
            fn library<const N: usize>(function: LibraryFunction, operands: [&Self; N]) -> Computed {
                if operands[0].width() > 64 {
                    return Computed::Unsupported;
                }
                function.evaluate(operands).into()
            }
        }

        impl Scalar for Term {
            type Outcome = Formula;

            fn number(number: Number) -> Self {
                let ty = match &number {
                    Number::Int(value) => Type::integer(value.width()),
                    Number::Float(value) => Type::float(value.format()),
                };
                Self::new(TermKind::Number(number), ty)
            }

            fn width(&self) -> u32 {
                width_of(self.ty())
            }

            fn format(&self) -> FloatFormat {
                format_of(self.ty())
            }

            $(fn $same(&self $(, $b: &Self)*) -> Self {
                let operands = [self $(, $b)*];
                apply(Primitive::$Same, &operands, operands[operands.len() - 1].ty())
            })*

            $(fn $test(&self $(, $d: &Self)*) -> Self {
                apply(Primitive::$Test, &[self $(, $d)*], Type::I1)
            })*

            $(fn $convert(&self, ty: Type) -> Self {
                apply(Primitive::$Convert, &[self], ty)
            })*

            fn convert(&self, ty: Type, rounding: Rounding) -> Self {
                apply(Primitive::Convert(rounding), &[self], ty)
            }

            fn round(&self, rounding: Rounding) -> Self {
                apply(Primitive::Round(rounding), &[self], self.ty())
            }

            fn library<const N: usize>(function: LibraryFunction, operands: [&Self; N]) -> Formula {
                let formula = apply(Primitive::Library(function), &operands, operands[0].ty()).outcome();
                if operands[0].width() > 64 { formula.unsupported() } else { formula }
            }
        }
    };
}

primitives! {
    same {
        /// The wrapping sum.
        Add add(a, b) = a.int().add(b.int());
        /// The wrapping difference.
        Sub sub(a, b) = a.int().sub(b.int());
        /// The low half of the product.
        Mul mul(a, b) = a.int().mul(b.int());
        /// The high half of the signed product.
        SMulHigh smul_high(a, b) = a.int().smul_high(b.int());
        /// The high half of the unsigned product.
        UMulHigh umul_high(a, b) = a.int().umul_high(b.int());
        /// The signed quotient, rounded toward zero, or zero if there is none.
        SDiv sdiv(a, b) = or_zero(a.int().sdiv(b.int()), a);
        /// The unsigned quotient, or zero if there is none.
        UDiv udiv(a, b) = or_zero(a.int().udiv(b.int()), a);
        /// The signed quotient, rounded down, or zero if there is none.
        FloorSDiv floor_sdiv(a, b) = or_zero(a.int().floor_sdiv(b.int()), a);
        /// The signed quotient, rounded up, or zero if there is none.
        CeilSDiv ceil_sdiv(a, b) = or_zero(a.int().ceil_sdiv(b.int()), a);
        /// The unsigned quotient, rounded up, or zero if there is none.
        CeilUDiv ceil_udiv(a, b) = or_zero(a.int().ceil_udiv(b.int()), a);
        /// The remainder with the sign of the dividend, or zero if there is none.
        SRem srem(a, b) = or_zero(a.int().srem(b.int()), a);
        /// The unsigned remainder, or zero if there is none.
        URem urem(a, b) = or_zero(a.int().urem(b.int()), a);
        /// The bits that are set in both.
        And and(a, b) = a.int().and(b.int());
        /// The bits that are set in either.
        Or or(a, b) = a.int().or(b.int());
        /// The bits that are set in just one.
        Xor xor(a, b) = a.int().xor(b.int());
        /// Every bit flipped.
        Not not(a) = a.int().not();
        /// The wrapping negation.
        Neg neg(a) = a.int().neg();
        /// The magnitude. The least integer stays as it is.
        Abs abs(a) = a.int().abs();
        /// A shift to the left, or zero if it is too long.
        Shl shl(a, amount) = or_zero(a.int().shl(amount.int()), a);
        /// A shift to the right that brings in zeros, or zero if it is too long.
        LShr lshr(a, amount) = or_zero(a.int().lshr(amount.int()), a);
        /// A shift to the right that copies the sign, or zero if it is too long.
        AShr ashr(a, amount) = or_zero(a.int().ashr(amount.int()), a);
        /// The signed minimum.
        SMin smin(a, b) = a.int().smin(b.int());
        /// The signed maximum.
        SMax smax(a, b) = a.int().smax(b.int());
        /// The unsigned minimum.
        UMin umin(a, b) = a.int().umin(b.int());
        /// The unsigned maximum.
        UMax umax(a, b) = a.int().umax(b.int());
        /// The number of zeros above the highest set bit.
        LeadingZeros leading_zeros(a) = Int::from_u64(a.width(), a.int().leading_zeros().into());
        /// The number of zeros below the lowest set bit.
        TrailingZeros trailing_zeros(a) = Int::from_u64(a.width(), a.int().trailing_zeros().into());
        /// The number of set bits.
        CountOnes count_ones(a) = Int::from_u64(a.width(), a.int().count_ones().into());
        /// One of two values, by a condition.
        Select select(condition, if_true, if_false) =
            if condition.holds() { if_true.clone() } else { if_false.clone() };

        /// The sum of floats.
        FAdd fadd(a, b) = a.float().add(b.float());
        /// The difference of floats.
        FSub fsub(a, b) = a.float().sub(b.float());
        /// The product of floats.
        FMul fmul(a, b) = a.float().mul(b.float());
        /// The quotient of floats.
        FDiv fdiv(a, b) = a.float().div(b.float());
        /// The remainder of floats, with the sign of the dividend.
        FRem frem(a, b) = a.float().rem(b.float());
        /// `self * factor + addend`, rounded once.
        Fma fma(a, factor, addend) = a.float().mul_add(factor.float(), addend.float());
        /// A float with its sign flipped.
        FNeg fneg(a) = a.float().neg();
        /// A float with its sign cleared.
        FAbs fabs(a) = a.float().abs();
        /// A float with the sign of another.
        CopySign copysign(a, sign) = a.float().copysign(sign.float());
        /// The greater float, or NaN if either is.
        Maximum maximum(a, b) = a.float().maximum(b.float());
        /// The lesser float, or NaN if either is.
        Minimum minimum(a, b) = a.float().minimum(b.float());
        /// The greater float, or the other if one is NaN.
        MaxNum maxnum(a, b) = a.float().maxnum(b.float());
        /// The lesser float, or the other if one is NaN.
        MinNum minnum(a, b) = a.float().minnum(b.float());
    }
    test {
        /// Whether two integers are equal.
        Equals equals(a, b) = a.int() == b.int();
        /// Signed `<`.
        SLess slt(a, b) = a.int().cmp_signed(b.int()).is_lt();
        /// Unsigned `<`.
        ULess ult(a, b) = a.int().cmp_unsigned(b.int()).is_lt();
        /// Whether an integer is zero.
        IsZero is_zero(a) = a.int().is_zero();
        /// Whether every bit is set.
        IsAllOnes is_all_ones(a) = a.int().is_all_ones();
        /// Whether it is the least signed integer.
        IsSignedMin is_signed_min(a) = a.int().is_signed_min();
        /// Whether, unsigned, it is less than its width, and so an amount to shift by.
        IsShiftAmount is_shift_amount(a) = a.int().to_u64().is_some_and(|amount| amount < a.width().into());
        /// Whether the signed sum does not fit.
        SAddOverflows sadd_overflows(a, b) = a.int().sadd_overflow(b.int()).1;
        /// Whether the unsigned sum does not fit.
        UAddOverflows uadd_overflows(a, b) = a.int().uadd_overflow(b.int()).1;
        /// Whether the signed difference does not fit.
        SSubOverflows ssub_overflows(a, b) = a.int().ssub_overflow(b.int()).1;
        /// Whether the signed product does not fit.
        SMulOverflows smul_overflows(a, b) = a.int().smul_overflow(b.int()).1;
        /// Whether the unsigned product does not fit.
        UMulOverflows umul_overflows(a, b) = a.int().umul_overflow(b.int()).1;

        /// Whether two floats are equal, which a NaN never is.
        FEquals fequals(a, b) = a.float().compare(b.float()) == Some(Ordering::Equal);
        /// Whether one float is less than another, which a NaN never is.
        FLess flt(a, b) = a.float().compare(b.float()) == Some(Ordering::Less);
        /// Whether a float is NaN.
        IsNan is_nan(a) = a.float().is_nan();
        /// Whether a float is infinite.
        IsInfinite is_infinite(a) = a.float().is_infinite();
        /// Whether a float is finite, and neither zero nor subnormal.
        IsNormal is_normal(a) = is_normal(a.float());
        /// Whether a float, rounded toward zero, is a signed integer as wide as `like`.
        FitsSigned fits_signed(a, like) = a.float().to_int(like.width(), true).is_some();
        /// Whether a float, rounded toward zero, is an unsigned integer as wide as `like`.
        FitsUnsigned fits_unsigned(a, like) = a.float().to_int(like.width(), false).is_some();
    }
    convert {
        /// An integer cut short, or widened with copies of its sign.
        SExt sext(x, ty) = x.int().sext(width_of(ty));
        /// An integer cut short, or widened with zeros.
        ZExt zext(x, ty) = x.int().zext(width_of(ty));
        /// The same bits as another type.
        Reinterpret reinterpret(x, ty) = reinterpret(x, ty);
        /// The float nearest to a signed integer.
        SignedToFloat signed_to_float(x, ty) = Float::from_int(format_of(ty), x.int(), true);
        /// The float nearest to an unsigned integer.
        UnsignedToFloat unsigned_to_float(x, ty) = Float::from_int(format_of(ty), x.int(), false);
        /// A float rounded toward zero, as a signed integer, or zero if it does not fit.
        ToSigned to_signed(x, ty) = to_integer(x, ty, true);
        /// A float rounded toward zero, as an unsigned integer, or zero if it does not fit.
        ToUnsigned to_unsigned(x, ty) = to_integer(x, ty, false);
    }
}

fn apply(primitive: Primitive, operands: &[&Term], ty: Type) -> Term {
    let operands = operands.iter().copied().cloned().collect();
    Term::new(TermKind::Apply(primitive, operands), ty)
}

#[inline]
fn width_of(ty: Type) -> u32 {
    ty.width().expect("arithmetic is on numbers")
}

#[inline]
fn format_of(ty: Type) -> FloatFormat {
    ty.as_float().expect("an integer is used as a float")
}

#[inline]
fn or_zero(value: Option<Int>, like: &Number) -> Int {
    value.unwrap_or_else(|| Int::zero(like.width()))
}

#[inline]
fn to_integer(value: &Number, ty: Type, is_signed: bool) -> Int {
    let width = width_of(ty);
    let integer = value.float().to_int(width, is_signed);
    integer.unwrap_or_else(|| Int::zero(width))
}

fn is_normal(value: Float) -> bool {
    // `f80` stores the leading bit of its significand, which the others imply.
    let significand_bits = match value.format() {
        FloatFormat::F80 => 64,
        format => format.precision() - 1,
    };
    !value.is_infinite() && !value.is_nan() && value.abs().to_bits() >> significand_bits != 0
}

fn reinterpret(number: &Number, ty: Type) -> Number {
    match (number, ty.as_float()) {
        (Number::Int(_), None) => number.clone(),
        (Number::Int(value), Some(format)) => {
            let mut bytes = Vec::new();
            value.zext(128).write_le_bytes(&mut bytes);
            let bytes = bytes.try_into().expect("128 bits are 16 bytes");
            Float::from_bits(format, u128::from_le_bytes(bytes)).into()
        }
        (Number::Float(value), Some(format)) => Float::from_bits(format, value.to_bits()).into(),
        (Number::Float(value), None) => {
            Int::from_le_bytes(width_of(ty), &value.to_bits().to_le_bytes()).into()
        }
    }
}
