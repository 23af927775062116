//! Expressions as weighted sums of dimensions, symbols and local terms.
//!
//! A local term is a piece that is not linear: a quotient, or a product or remainder by a
//! non-constant. A remainder by a constant becomes `x - (x floordiv c) * c`, so that it can cancel
//! against quotients.

use std::collections::{BTreeMap, HashMap};

use num_integer::Integer;

use crate::{AffineExpr, AffineExprKind, AffineOp};

/// What a coefficient multiplies. Sums are written in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Term {
    Dim(u32),
    Symbol(u32),
    /// Numbered in the order in which the flattener met them.
    Local(usize),
    One,
}

/// The coefficients that are not zero.
#[derive(Clone, Default)]
pub(crate) struct Sum(BTreeMap<Term, i64>);

impl Sum {
    fn of(term: Term, coefficient: i64) -> Self {
        Self(
            (coefficient != 0)
                .then_some((term, coefficient))
                .into_iter()
                .collect(),
        )
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = (Term, i64)> {
        self.0
            .iter()
            .map(|(&term, &coefficient)| (term, coefficient))
    }

    fn plus(self, other: Self) -> Option<Self> {
        let (mut large, small) = if self.0.len() < other.0.len() {
            (other, self)
        } else {
            (self, other)
        };
        for (term, coefficient) in small.0 {
            match large.0.get(&term).unwrap_or(&0).checked_add(coefficient)? {
                0 => large.0.remove(&term),
                total => large.0.insert(term, total),
            };
        }
        Some(large)
    }

    /// `factor` is not zero: the constructors never leave such a product.
    fn times(mut self, factor: i64) -> Option<Self> {
        for coefficient in self.0.values_mut() {
            *coefficient = coefficient.checked_mul(factor)?;
        }
        Some(self)
    }

    /// Brings the fraction `self / divisor` to its lowest terms. `divisor` is positive.
    fn cancel(mut self, divisor: i64) -> (Self, i64) {
        let common = self.0.values().fold(divisor, |common, coefficient| {
            common.gcd(&(coefficient % common))
        });
        self.0
            .values_mut()
            .for_each(|coefficient| *coefficient /= common);
        (self, divisor / common)
    }
}

/// Flattens expressions, and owns the local terms that their sums refer to.
#[derive(Default)]
pub(crate) struct Flattener {
    locals: Vec<AffineExpr>,
    numbers: HashMap<AffineExpr, usize>,
}

impl Flattener {
    /// `None` if a coefficient overflows, or a constant divisor is not positive.
    pub(crate) fn flatten(&mut self, expr: &AffineExpr) -> Option<Sum> {
        match expr.kind() {
            AffineExprKind::Dim(position) => Some(Sum::of(Term::Dim(position), 1)),
            AffineExprKind::Symbol(position) => Some(Sum::of(Term::Symbol(position), 1)),
            AffineExprKind::Constant(value) => Some(Sum::of(Term::One, value)),
            AffineExprKind::Binary(op, lhs, rhs) => {
                let left = self.flatten(lhs)?;
                let right = self.flatten(rhs)?;
                self.combine(op, left, right, rhs.as_constant())
            }
        }
    }

    fn combine(
        &mut self,
        op: AffineOp,
        left: Sum,
        right: Sum,
        constant: Option<i64>,
    ) -> Option<Sum> {
        match (op, constant) {
            (AffineOp::Add, _) => left.plus(right),
            (_, None) => Some(self.local(AffineExpr::binary(
                op,
                self.rebuild(&left),
                self.rebuild(&right),
            ))),
            (AffineOp::Mul, Some(factor)) => left.times(factor),
            (_, Some(..=0)) => None,
            (AffineOp::Mod, Some(modulus)) => {
                let quotient = self.quotient(AffineOp::FloorDiv, left.clone(), modulus);
                left.plus(quotient.times(-modulus)?)
            }
            (_, Some(divisor)) => Some(self.quotient(op, left, divisor)),
        }
    }

    fn quotient(&mut self, op: AffineOp, dividend: Sum, divisor: i64) -> Sum {
        match dividend.cancel(divisor) {
            (exact, 1) => exact,
            (dividend, divisor) => self.local(AffineExpr::binary(
                op,
                self.rebuild(&dividend),
                divisor.into(),
            )),
        }
    }

    fn local(&mut self, expr: AffineExpr) -> Sum {
        let number = *self.numbers.entry(expr).or_insert_with_key(|expr| {
            self.locals.push(expr.clone());
            self.locals.len() - 1
        });
        Sum::of(Term::Local(number), 1)
    }

    pub(crate) fn expr(&self, term: Term) -> AffineExpr {
        match term {
            Term::Dim(position) => AffineExpr::dim(position),
            Term::Symbol(position) => AffineExpr::symbol(position),
            Term::Local(number) => self.locals[number].clone(),
            Term::One => AffineExpr::constant(1),
        }
    }

    pub(crate) fn rebuild(&self, sum: &Sum) -> AffineExpr {
        self.add_up(sum.terms())
    }

    pub(crate) fn add_up(&self, terms: impl IntoIterator<Item = (Term, i64)>) -> AffineExpr {
        terms
            .into_iter()
            .fold(0.into(), |total, (term, coefficient)| {
                total + self.expr(term) * coefficient
            })
    }
}

impl AffineExpr {
    /// The coefficients of the dimensions, then of the symbols, then the constant.
    ///
    /// `None` if a division or a product of variables remains, a coefficient overflows, or a
    /// position is out of range.
    pub fn linear_form(&self, num_dims: u32, num_symbols: u32) -> Option<Vec<i64>> {
        let sum = Flattener::default().flatten(self)?;
        let last = num_dims as usize + num_symbols as usize;
        let mut form = vec![0; last + 1];
        for (term, coefficient) in sum.terms() {
            let column = match term {
                Term::Dim(position) if position < num_dims => position as usize,
                Term::Symbol(position) if position < num_symbols => {
                    num_dims as usize + position as usize
                }
                Term::One => last,
                _ => return None,
            };
            form[column] = coefficient;
        }
        Some(form)
    }
}
