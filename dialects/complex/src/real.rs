//! Floats whose arithmetic builds ops, so that a formula reads as on paper.

use std::cell::RefCell;
use std::ops;

use laminir::prelude::*;
use laminir_arith::{self as arith, FloatPredicate};
use laminir_math as math;

/// Where the ops of a formula go.
pub(crate) trait Sink {
    fn add(&self, op: NewOp) -> Value;
    fn constant(&self, value: Attribute) -> Value;
}

impl Sink for RefCell<&mut Rewriter<'_>> {
    fn add(&self, op: NewOp) -> Value {
        self.borrow_mut().value(op)
    }

    fn constant(&self, value: Attribute) -> Value {
        self.borrow_mut().literal(value)
    }
}

/// A float.
#[derive(Clone, Copy)]
pub(crate) struct Real<'a> {
    pub value: Value,
    pub format: FloatFormat,
    pub sink: &'a dyn Sink,
}

/// An `i1`.
#[derive(Clone, Copy)]
pub(crate) struct Truth<'a> {
    pub value: Value,
    sink: &'a dyn Sink,
}

macro_rules! functions {
    ($($method:ident($($other:ident)?) = $op:ty;)*) => {$(
        pub fn $method(self $(, $other: Self)?) -> Self {
            self.result_of(<$op>::new(self.value $(, $other.value)?))
        }
    )*};
}

impl<'a> Real<'a> {
    functions! {
        abs() = math::AbsF;
        sqrt() = math::Sqrt;
        exp() = math::Exp;
        exp_m1() = math::ExpM1;
        ln() = math::Log;
        ln_1p() = math::Log1p;
        sin() = math::Sin;
        cos() = math::Cos;
        tan() = math::Tan;
        sinh() = math::Sinh;
        cosh() = math::Cosh;
        powf(exponent) = math::PowF;
        atan2(x) = math::Atan2;
        copysign(sign) = math::CopySign;
        maximum(other) = arith::MaximumF;
        minimum(other) = arith::MinimumF;
    }

    fn result_of<T>(self, op: NewOp<T>) -> Self {
        let value = self.sink.add(op.untyped());
        Self { value, ..self }
    }

    /// A constant in the format of this one.
    pub fn like(self, number: f64) -> Self {
        let value = self
            .sink
            .constant(Float::from_f64(self.format, number).into());
        Self { value, ..self }
    }

    fn compare(self, predicate: FloatPredicate, other: Self) -> Truth<'a> {
        let test = arith::CmpF::new(predicate, self.value, other.value);
        Truth {
            value: self.sink.add(test.untyped()),
            sink: self.sink,
        }
    }

    pub fn equals(self, other: Self) -> Truth<'a> {
        self.compare(FloatPredicate::Oeq, other)
    }

    pub fn differs_from(self, other: Self) -> Truth<'a> {
        self.compare(FloatPredicate::Une, other)
    }

    pub fn is_less(self, other: Self) -> Truth<'a> {
        self.compare(FloatPredicate::Olt, other)
    }

    pub fn is_zero(self) -> Truth<'a> {
        self.equals(self.like(0.0))
    }

    pub fn is_nan(self) -> Truth<'a> {
        self.compare(FloatPredicate::Uno, self)
    }

    pub fn is_infinite(self) -> Truth<'a> {
        self.abs().equals(self.like(f64::INFINITY))
    }

    pub fn is_finite(self) -> Truth<'a> {
        self.abs().is_less(self.like(f64::INFINITY))
    }
}

impl<'a> Truth<'a> {
    pub fn select(self, if_true: Real<'a>, if_false: Real<'a>) -> Real<'a> {
        if_true.result_of(arith::Select::new(
            self.value,
            if_true.value,
            if_false.value,
        ))
    }
}

macro_rules! operators {
    ($($ty:ident: $name:ident::$method:ident = $op:ty;)*) => {$(
        impl ops::$name for $ty<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let value = self.sink.add(<$op>::new(self.value, other.value).untyped());
                Self { value, ..self }
            }
        }
    )*};
}

operators! {
    Real: Add::add = arith::AddF;
    Real: Sub::sub = arith::SubF;
    Real: Mul::mul = arith::MulF;
    Real: Div::div = arith::DivF;
    Truth: BitAnd::bitand = arith::AndI;
    Truth: BitOr::bitor = arith::OrI;
}

impl ops::Neg for Real<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.result_of(arith::NegF::new(self.value))
    }
}
