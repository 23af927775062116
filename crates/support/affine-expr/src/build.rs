//! The constructors of binary expressions.
//!
//! Their local rules decide how a parsed map prints, so both the rules and their order follow
//! MLIR's. Constants end up rightmost, and terms with dimensions before those without.

use std::ops;

use num_integer::Integer;

use crate::AffineExpr;
use crate::AffineExprKind::{Dim, Symbol};
use crate::AffineOp::{self, Add, CeilDiv, FloorDiv, Mod, Mul};

impl AffineExpr {
    /// `lhs op rhs`, simplified locally.
    pub fn binary(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let simplified = match op {
            Add => simplify_sum(&lhs, &rhs),
            Mul => simplify_product(&lhs, &rhs),
            Mod => rhs
                .as_constant()
                .and_then(|modulus| simplify_remainder(&lhs, modulus)),
            FloorDiv | CeilDiv => rhs
                .as_constant()
                .and_then(|by| simplify_quotient(op, &lhs, by)),
        };
        simplified.unwrap_or_else(|| match (op, lhs.kind(), rhs.kind()) {
            (Add | Mul, Dim(left), Dim(right)) | (Add | Mul, Symbol(left), Symbol(right))
                if left > right =>
            {
                Self::unsimplified(op, rhs, lhs)
            }
            _ => Self::unsimplified(op, lhs, rhs),
        })
    }

    /// The quotient, rounded down.
    pub fn floor_div(&self, divisor: impl Into<Self>) -> Self {
        Self::binary(FloorDiv, self.clone(), divisor.into())
    }

    /// The quotient, rounded up.
    pub fn ceil_div(&self, divisor: impl Into<Self>) -> Self {
        Self::binary(CeilDiv, self.clone(), divisor.into())
    }

    /// The expression as `term * coefficient`.
    pub(crate) fn split_coefficient(&self) -> (&Self, i64) {
        self.as_binary_with_constant(Mul).unwrap_or((self, 1))
    }
}

/// Whether the operands of a commutative operator are the wrong way round.
fn should_swap(lhs: &AffineExpr, rhs: &AffineExpr) -> bool {
    lhs.as_constant().is_some() || (lhs.is_symbolic_or_constant() && !rhs.is_symbolic_or_constant())
}

fn simplify_sum(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let offset = lhs.as_binary_with_constant(Add);
    if let Some(addend) = rhs.as_constant() {
        return match (lhs.as_constant(), offset) {
            (Some(value), _) => value.checked_add(addend).map(AffineExpr::constant),
            _ if addend == 0 => Some(lhs.clone()),
            (_, Some((base, offset))) => Some(base + offset.checked_add(addend)?),
            _ => None,
        };
    }
    if should_swap(lhs, rhs) {
        return Some(rhs + lhs);
    }
    let (left, left_times) = lhs.split_coefficient();
    let (right, right_times) = rhs.split_coefficient();
    if left == right {
        return Some(left * left_times.checked_add(right_times)?);
    }
    if let Some((base, offset)) = offset {
        return Some(base + rhs + offset);
    }
    as_remainder(lhs, rhs).or_else(|| {
        // A multiple of a quotient may combine with just the last term of a sum.
        rhs.as_binary(Mul)?.0.as_binary(FloorDiv)?;
        let (first, last) = lhs.as_binary(Add)?;
        Some(first + simplify_sum(last, rhs)?)
    })
}

/// `x + (x floordiv q) * -q` as `x mod q`.
fn as_remainder(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let (term, coefficient) = rhs.split_coefficient();
    let (quotient, modulus) = match term.as_binary(Mul) {
        Some((quotient, modulus)) if coefficient == -1 => (quotient, modulus.clone()),
        _ => (
            term,
            coefficient
                .checked_neg()
                .filter(|&modulus| modulus > 0)?
                .into(),
        ),
    };
    (quotient.as_binary(FloorDiv)? == (lhs, &modulus)).then(|| lhs % modulus)
}

fn simplify_product(lhs: &AffineExpr, rhs: &AffineExpr) -> Option<AffineExpr> {
    let scaled = lhs.as_binary_with_constant(Mul);
    if let Some(factor) = rhs.as_constant() {
        return match (lhs.as_constant(), scaled) {
            (Some(value), _) => value.checked_mul(factor).map(AffineExpr::constant),
            _ if factor == 0 => Some(rhs.clone()),
            _ if factor == 1 => Some(lhs.clone()),
            (_, Some((base, scale))) => Some(base * scale.checked_mul(factor)?),
            _ => None,
        };
    }
    if should_swap(lhs, rhs) {
        return Some(rhs * lhs);
    }
    let (base, scale) = scaled.filter(|_| rhs.is_symbolic_or_constant())?;
    Some(base * rhs * scale)
}

fn simplify_quotient(op: AffineOp, lhs: &AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 0 {
        return None;
    }
    if let Some(value) = lhs.as_constant() {
        value.checked_div(divisor)?;
        let round = if op == FloorDiv {
            Integer::div_floor
        } else {
            Integer::div_ceil
        };
        return Some(round(&value, &divisor).into());
    }
    if divisor == 1 {
        return Some(lhs.clone());
    }
    if let Some((base, scale)) = lhs.as_binary_with_constant(Mul) {
        return (scale.checked_rem(divisor)? == 0).then(|| base * (scale / divisor));
    }
    let (left, right) = lhs.as_binary(Add)?;
    (op == FloorDiv && (left.is_multiple_of(divisor) || right.is_multiple_of(divisor)))
        .then(|| left.floor_div(divisor) + right.floor_div(divisor))
}

fn simplify_remainder(lhs: &AffineExpr, modulus: i64) -> Option<AffineExpr> {
    if modulus < 1 {
        return None;
    }
    if let Some(value) = lhs.as_constant() {
        return Some(value.rem_euclid(modulus).into());
    }
    if lhs.is_multiple_of(modulus) {
        return Some(0.into());
    }
    match lhs.as_binary(Add) {
        Some((multiple, rest)) | Some((rest, multiple)) if multiple.is_multiple_of(modulus) => {
            Some(rest % modulus)
        }
        _ => {
            let (dividend, inner) = lhs.as_binary_with_constant(Mod)?;
            (inner > 0 && inner % modulus == 0).then(|| dividend % modulus)
        }
    }
}

/// Implements the operators for an owned or a borrowed expression on the left.
macro_rules! operators {
    ($left:ty) => {
        operators!($left, Add, add, |rhs| rhs, Add);
        operators!($left, Sub, sub, |rhs| -rhs, Add);
        operators!($left, Mul, mul, |rhs| rhs, Mul);
        operators!($left, Rem, rem, |rhs| rhs, Mod);

        impl ops::Neg for $left {
            type Output = AffineExpr;

            fn neg(self) -> AffineExpr {
                self * -1
            }
        }
    };
    ($left:ty, $trait:ident, $method:ident, |$rhs:ident| $operand:expr, $op:ident) => {
        impl<R: Into<AffineExpr>> ops::$trait<R> for $left {
            type Output = AffineExpr;

            fn $method(self, rhs: R) -> AffineExpr {
                let $rhs: AffineExpr = rhs.into();
                AffineExpr::binary($op, self.into(), $operand)
            }
        }
    };
}

operators!(AffineExpr);
operators!(&AffineExpr);
