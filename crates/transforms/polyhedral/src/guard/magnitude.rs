//! The run-time check that integers fit their width.

use laminir::prelude::*;
use laminir_arith::{self as arith, FloatPredicate};

use super::Tests;
use crate::nest::Extent;
use crate::synthesis::{Synthesis, is_expressible};
use crate::{Atom, Polynomial};

/// A limit on the absolute value of something, which can be computed before the loops. It is
/// computed in floating point, which cannot itself wrap.
#[derive(Clone, PartialEq)]
pub(crate) enum Magnitude {
    Constant(i64),
    Symbol(Atom),
    Sum(Vec<Self>),
    Product(Vec<Self>),
    Greater(Box<[Self; 2]>),
}

/// That something is a signed number of `width` bits.
#[derive(Clone, PartialEq)]
pub(crate) struct WidthLimit {
    pub magnitude: Magnitude,
    pub width: u32,
}

impl WidthLimit {
    /// What must hold for `need` to be computed in 64 bits. `None` if that cannot be tested before
    /// `top`.
    pub fn of_need(top: &Extent, need: &Polynomial) -> Option<Vec<Self>> {
        let values = top.values;
        let of_atom = |atom: Atom| {
            is_expressible(top, &atom.into(), &|_| false).then_some(Magnitude::Symbol(atom))
        };
        let mut parts = values.exact_parts(need);
        parts.push(need.clone());
        parts.retain(|part| !values.fits(part, 64));
        parts
            .iter()
            .map(|part| {
                Some(Self {
                    magnitude: Magnitude::of(part, of_atom)?,
                    width: 64,
                })
            })
            .collect()
    }
}

impl Magnitude {
    /// That of `polynomial`, if `of_atom` knows those of its atoms.
    pub fn of(polynomial: &Polynomial, of_atom: impl Fn(Atom) -> Option<Self>) -> Option<Self> {
        let mut terms = Vec::new();
        for (monomial, factor) in polynomial.terms() {
            let mut factors: Vec<Self> = monomial
                .iter()
                .map(|&atom| of_atom(atom))
                .collect::<Option<_>>()?;
            if factor.abs() != 1 || monomial.is_empty() {
                factors.push(Self::Constant(factor.abs()));
            }
            terms.push(Self::Product(factors));
        }
        Some(Self::Sum(terms))
    }

    fn build(&self, rw: &mut Rewriter, synthesis: &mut Synthesis) -> Value {
        let mut fold = |parts: &[Self], join: fn(Value, Value) -> NewOp| -> Value {
            let values: Vec<Value> = parts.iter().map(|part| part.build(rw, synthesis)).collect();
            values
                .into_iter()
                .reduce(|a, b| rw.folded(join(a, b)))
                .unwrap_or_else(|| number(rw, 0))
        };
        match self {
            Self::Sum(parts) => fold(parts, |a, b| arith::AddF::new(a, b).untyped()),
            Self::Product(parts) => fold(parts, |a, b| arith::MulF::new(a, b).untyped()),
            Self::Greater(parts) => fold(&parts[..], |a, b| arith::MaximumF::new(a, b).untyped()),
            Self::Constant(constant) => number(rw, *constant),
            Self::Symbol(symbol) => {
                let expr = synthesis.expr(rw, &Polynomial::from(*symbol));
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

impl Tests {
    /// Adds that all of `limits` hold.
    pub fn require_widths(
        &mut self,
        rw: &mut Rewriter,
        synthesis: &mut Synthesis,
        limits: &[WidthLimit],
    ) {
        rw.focus(synthesis.anchor);
        for WidthLimit { magnitude, width } in limits {
            let magnitude = magnitude.build(rw, synthesis);
            // Below 2^53 all of this is exact. Above, the spare bit covers the rounding.
            let limit = number(rw, 1 << (width - 1 - u32::from(*width > 53)));
            self.0
                .push(rw.folded(arith::CmpF::new(FloatPredicate::Olt, magnitude, limit)));
        }
    }
}
