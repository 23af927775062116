//! Takes narrow arithmetic not to wrap, and builds the run-time check of that.

use std::cell::RefCell;

use laminir::prelude::*;
use laminir_arith::{self as arith, FloatPredicate};

use crate::nest::Extent;
use crate::synthesis::{Synthesis, is_expressible};
use crate::{AtomKind, Polynomial};

/// A limit on the absolute value of something, which can be computed before the loops. It is computed in floating
/// point, which cannot itself wrap.
#[derive(Clone, PartialEq)]
pub(super) enum Magnitude {
    Constant(i64),
    Symbol(Polynomial),
    Sum(Vec<Self>),
    Product(Vec<Self>),
    Greater(Box<[Self; 2]>),
}

/// The values of integers if none wraps, and what that rests on.
pub(super) struct Hopes<'a> {
    top: &'a Extent<'a>,
    /// Each must fit in so many bits.
    pub limits: RefCell<Vec<(Magnitude, u32)>>,
}

/// How many casts and loop bounds are looked through.
const REACH: u32 = 8;

impl<'a> Hopes<'a> {
    pub fn new(top: &'a Extent<'a>) -> Self {
        Self { top, limits: RefCell::default() }
    }

    /// Keeps the limits that `plan` adds only if it succeeds.
    pub fn attempt<T>(&self, plan: impl FnOnce() -> Option<T>) -> Option<T> {
        let before = self.limits.borrow().len();
        let found = plan();
        if found.is_none() {
            self.limits.borrow_mut().truncate(before);
        }
        found
    }

    /// `polynomial` with each value that changes in the loops, and may wrap, taken not to.
    pub fn unwrapped(&self, polynomial: &Polynomial) -> Option<Polynomial> {
        self.unwrapped_within(polynomial, REACH)
    }

    fn unwrapped_within(&self, polynomial: &Polynomial, reach: u32) -> Option<Polynomial> {
        let values = self.top.values;
        polynomial.substituted(|atom| match values.kind(atom) {
            AtomKind::Value(value) if !self.top.is_parameter(atom) && values.counter(value).is_none() => {
                let ideal = self.unwrapped_within(&values.modulo_width(value)?, reach.checked_sub(1)?)?;
                self.require(&ideal, values.body().type_of(value).width()?, reach - 1)?;
                Some(ideal)
            }
            AtomKind::Quotient(inner, divisor) => {
                values.divide(AffineOp::FloorDiv, &self.unwrapped_within(&inner, reach)?, divisor)
            }
            _ => Some(atom.into()),
        })
    }

    /// The value of one side of a comparison. One with large factors is likely meant to wrap.
    pub fn compared(&self, value: Value) -> Option<Polynomial> {
        let side = self.unwrapped(&self.top.values.of(value))?;
        if !self.top.values.fits(&side, 64) {
            side.terms().all(|(_, factor)| factor.abs() < 1 << 16).then_some(())?;
            self.require(&side, 64, REACH)?;
        }
        Some(side)
    }

    fn require(&self, polynomial: &Polynomial, width: u32, reach: u32) -> Option<()> {
        // Fewer bits than this are rarely enough for a subscript, and are more likely meant to wrap.
        let limit = (self.magnitude(polynomial, reach).filter(|_| width >= 32)?, width);
        let mut limits = self.limits.borrow_mut();
        if !limits.contains(&limit) {
            limits.push(limit);
        }
        Some(())
    }

    fn magnitude(&self, polynomial: &Polynomial, reach: u32) -> Option<Magnitude> {
        let values = self.top.values;
        let factor = |atom| match values.kind(atom) {
            _ if is_expressible(self.top, &Polynomial::from(atom), &|_| false) => {
                Some(Magnitude::Symbol(atom.into()))
            }
            AtomKind::Quotient(inner, _) => self.magnitude(&inner, reach),
            AtomKind::Value(value) => {
                let reach = reach.checked_sub(1)?;
                let of = |bound: Option<Polynomial>| {
                    self.magnitude(&self.unwrapped_within(&bound?, reach)?, reach)
                };
                let [lower, upper] =
                    values.bounds(&values.counter(value)?).map(|all| all.into_iter().find_map(of));
                Some(Magnitude::Greater(Box::new([lower?, upper?])))
            }
            _ => None,
        };
        let term = |(monomial, scale): (&[_], i64)| {
            let scale =
                (scale.abs() != 1 || monomial.is_empty()).then_some(Some(Magnitude::Constant(scale.abs())));
            monomial.iter().copied().map(factor).chain(scale).collect::<Option<_>>().map(Magnitude::Product)
        };
        polynomial.terms().map(term).collect::<Option<_>>().map(Magnitude::Sum)
    }
}

impl Magnitude {
    fn build(&self, rw: &mut Rewriter, synthesis: &mut Synthesis) -> Value {
        let mut fold = |parts: &[Self], join: fn(Value, Value) -> NewOp| -> Value {
            let values: Vec<Value> = parts.iter().map(|part| part.build(rw, synthesis)).collect();
            values.into_iter().reduce(|a, b| rw.folded(join(a, b))).unwrap_or_else(|| number(rw, 0))
        };
        match self {
            Self::Sum(parts) => fold(parts, |a, b| arith::AddF::new(a, b).untyped()),
            Self::Product(parts) => fold(parts, |a, b| arith::MulF::new(a, b).untyped()),
            Self::Greater(parts) => fold(&parts[..], |a, b| arith::MaximumF::new(a, b).untyped()),
            Self::Constant(constant) => number(rw, *constant),
            Self::Symbol(symbol) => {
                let expr = synthesis.expr(rw, symbol);
                let integer = synthesis.value(rw, expr, Type::I64);
                let signed = rw.folded(arith::SIToFP::new(integer, Type::F64));
                let negated = rw.folded(arith::NegF::new(signed));
                rw.folded(arith::MaximumF::new(signed, negated))
            }
        }
    }
}

fn number(rw: &mut Rewriter, value: i64) -> Value {
    let integer = rw.integer(Type::I64, value);
    rw.folded(arith::SIToFP::new(integer, Type::F64))
}

/// An expression that is at least zero if all of `limits` hold.
pub(super) fn check(
    rw: &mut Rewriter,
    synthesis: &mut Synthesis,
    limits: &[(Magnitude, u32)],
) -> Option<AffineExpr> {
    rw.focus(synthesis.anchor);
    let mut all = None;
    for (magnitude, width) in limits {
        // Below 2^53 all of this is exact. Above, the spare bit covers the rounding.
        let (magnitude, limit) =
            (magnitude.build(rw, synthesis), number(rw, 1 << (width - 1 - u32::from(*width > 53))));
        let fits = rw.folded(arith::CmpF::new(FloatPredicate::Olt, magnitude, limit));
        all = Some(all.map_or(fits, |all| rw.folded(arith::AndI::new(all, fits))));
    }
    synthesis.truth(rw, all?)
}
