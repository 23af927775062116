//! Whole-expression simplification: cancel symbolic divisors, flatten, and rebuild in MLIR's term
//! order.

use crate::AffineExpr;
use crate::AffineExprKind::{Binary, Constant, Dim, Symbol};
use crate::AffineOp::{self, Add, CeilDiv, FloorDiv, Mod, Mul};
use crate::flatten::{Flattener, Sum, Term};

/// How many times larger than its input a result may be. Each level of nested remainders can double
/// it.
const MAX_GROWTH: usize = 16;

impl AffineExpr {
    /// An equal expression with like terms collected, in a standard order.
    ///
    /// The counts are those of the enclosing map or set. The expression comes back as it is if its
    /// coefficients would overflow, or if it would grow many times larger.
    pub fn simplify(&self, num_dims: u32, num_symbols: u32) -> Self {
        let expr = cancel_divisors(self);
        let mut flattener = Flattener::default();
        let Some(sum) = flattener.flatten(&expr) else {
            return expr;
        };
        let mut rebuilt = flattener.rebuild(&sum);
        if !expr.is_pure_affine() && rebuilt != expr {
            rebuilt = flattener.add_up(semi_affine_order(
                &flattener,
                &sum,
                num_dims.max(num_symbols),
            ));
        }
        if rebuilt.size() / MAX_GROWTH > expr.size() {
            expr
        } else {
            rebuilt
        }
    }
}

/// Groups terms by the position of their leading variable. Compound terms and the constant follow.
fn semi_affine_order(flattener: &Flattener, sum: &Sum, positions: u32) -> Vec<(Term, i64)> {
    let mut terms: Vec<_> = sum.terms().collect();
    terms.sort_by_cached_key(|&(term, _)| {
        let last = (u32::MAX, 0);
        let after_products = i64::from(positions);
        match term {
            Term::Dim(position) => (position, i64::MIN),
            Term::Symbol(position) => (position, after_products),
            Term::One => last,
            Term::Local(number) => {
                let local = flattener.expr(term);
                let Binary(_, lhs, rhs) = local.kind() else {
                    return last;
                };
                match (lhs.kind(), rhs.kind()) {
                    (Dim(position), Constant(_)) => (position, -1 - number as i64),
                    (Dim(position), Dim(other) | Symbol(other)) => (position, other.into()),
                    (Symbol(position), Dim(_) | Symbol(_) | Constant(_)) => {
                        (position, after_products)
                    }
                    _ => last,
                }
            }
        }
    });
    terms
}

/// Carries out the divisions by a non-constant that are known to be exact.
fn cancel_divisors(expr: &AffineExpr) -> AffineExpr {
    match expr.kind() {
        Binary(op, lhs, rhs) if !expr.is_pure_affine() => {
            let lhs = cancel_divisors(lhs);
            let rhs = cancel_divisors(rhs);
            let cancelled = match op {
                Mod if rhs.as_symbol().is_some() => {
                    let is_exact =
                        exact_quotient(&lhs, &rhs).is_some() || cancels(&congruent(&lhs, &rhs));
                    is_exact.then(|| 0.into())
                }
                FloorDiv | CeilDiv if rhs.as_symbol().is_some() => rounded_quotient(op, &lhs, &rhs),
                _ => None,
            };
            cancelled.unwrap_or_else(|| AffineExpr::binary(op, lhs, rhs))
        }
        _ => expr.clone(),
    }
}

/// `expr` without the remainders by `divisor` among its terms, which leaves its own remainder as it
/// is.
fn congruent(expr: &AffineExpr, divisor: &AffineExpr) -> AffineExpr {
    match expr.kind() {
        Binary(Mod, lhs, rhs) if rhs == divisor => congruent(lhs, divisor),
        Binary(op @ (Add | Mul), lhs, rhs) => {
            AffineExpr::binary(op, congruent(lhs, divisor), congruent(rhs, divisor))
        }
        _ => expr.clone(),
    }
}

/// Whether the terms of `expr` add up to zero.
fn cancels(expr: &AffineExpr) -> bool {
    let mut flattener = Flattener::default();
    flattener
        .flatten(expr)
        .is_some_and(|sum| flattener.rebuild(&sum).as_constant() == Some(0))
}

/// `dividend op divisor` without that division. Directly nested divisions that round the same way
/// commute; under a sum or a product they do not.
fn rounded_quotient(
    op: AffineOp,
    dividend: &AffineExpr,
    divisor: &AffineExpr,
) -> Option<AffineExpr> {
    match dividend.as_binary(op) {
        Some((inner, by)) => Some(AffineExpr::binary(
            op,
            rounded_quotient(op, inner, divisor)?,
            by.clone(),
        )),
        None => exact_quotient(dividend, divisor),
    }
}

/// `dividend / divisor`, if that never leaves a remainder.
fn exact_quotient(dividend: &AffineExpr, divisor: &AffineExpr) -> Option<AffineExpr> {
    match dividend.kind() {
        _ if dividend == divisor => Some(1.into()),
        Constant(0) => Some(0.into()),
        Binary(op @ (Add | Mod), lhs, rhs) => Some(AffineExpr::binary(
            op,
            exact_quotient(lhs, divisor)?,
            exact_quotient(rhs, divisor)?,
        )),
        Binary(Mul, lhs, rhs) => match exact_quotient(lhs, divisor) {
            Some(quotient) => Some(quotient * rhs),
            None => Some(lhs * exact_quotient(rhs, divisor)?),
        },
        _ => None,
    }
}
