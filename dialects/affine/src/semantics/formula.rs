//! Affine expressions, decoded.

use laminir::interpreter::Subscript;
use laminir::prelude::*;
use laminir::{AffineExprKind, AffineOp};

/// An expression over slots. Its arithmetic wraps.
pub(super) enum Formula {
    /// A constant, and the factor of each input.
    Linear(i64, Vec<(Slot, i64)>),
    Binary(AffineOp, Box<[Formula; 2]>),
}

impl Formula {
    /// One for each result of `map`.
    pub fn of_map(map: &AffineMap, operands: &[Value], d: &mut Decoder) -> Vec<Self> {
        let inputs = d.slots(operands);
        map.results()
            .iter()
            .map(|result| Self::new(result, inputs.split_at(map.num_dims() as usize)))
            .collect()
    }

    pub fn new(expr: &AffineExpr, inputs @ (dims, symbols): (&[Slot], &[Slot])) -> Self {
        let (op, lhs, rhs) = match expr.kind() {
            AffineExprKind::Dim(position) => {
                return Self::Linear(0, vec![(dims[position as usize], 1)]);
            }
            AffineExprKind::Symbol(position) => {
                return Self::Linear(0, vec![(symbols[position as usize], 1)]);
            }
            AffineExprKind::Constant(constant) => return Self::Linear(constant, Vec::new()),
            AffineExprKind::Binary(op, lhs, rhs) => {
                (op, Self::new(lhs, inputs), Self::new(rhs, inputs))
            }
        };
        match (op, lhs, rhs) {
            (AffineOp::Add, Self::Linear(a, mut terms), Self::Linear(b, more)) => {
                terms.extend(more);
                Self::Linear(a.wrapping_add(b), terms)
            }
            (AffineOp::Mul, Self::Linear(constant, mut terms), Self::Linear(factor, none))
                if none.is_empty() =>
            {
                for term in terms.iter_mut() {
                    term.1 = term.1.wrapping_mul(factor);
                }
                Self::Linear(constant.wrapping_mul(factor), terms)
            }
            (op, lhs, rhs) => Self::Binary(op, Box::new([lhs, rhs])),
        }
    }

    /// The value, unless something overflows or fails on the way.
    fn exact(&self, m: &Machine) -> Option<i64> {
        match self {
            Self::Linear(constant, terms) => {
                terms.iter().try_fold(*constant, |sum, &(slot, factor)| {
                    sum.checked_add(m.index(slot, "an index").ok()?.checked_mul(factor)?)
                })
            }
            Self::Binary(op, operands) => {
                match (op, operands[0].exact(m)?, operands[1].exact(m)?) {
                    (AffineOp::Add, lhs, rhs) => lhs.checked_add(rhs),
                    (AffineOp::Mul, lhs, rhs) => lhs.checked_mul(rhs),
                    (_, lhs, rhs) => op.evaluate(lhs, rhs),
                }
            }
        }
    }

    fn evaluate_binary(op: AffineOp, [lhs, rhs]: &[Self; 2], m: &Machine) -> Result<i64, Fault> {
        let lhs = lhs.evaluate(m)?;
        let rhs = rhs.evaluate(m)?;
        match op {
            AffineOp::Add => Ok(lhs.wrapping_add(rhs)),
            AffineOp::Mul => Ok(lhs.wrapping_mul(rhs)),
            _ => divide(op, lhs, rhs),
        }
    }

    /// The least or greatest of several, as `choose` decides.
    #[inline]
    pub fn extreme(all: &[Self], choose: fn(i64, i64) -> i64, m: &Machine) -> Result<i64, Fault> {
        all[1..]
            .iter()
            .try_fold(all[0].evaluate(m)?, |best, other| {
                Ok(choose(best, other.evaluate(m)?))
            })
    }
}

impl Subscript for Formula {
    #[inline]
    fn evaluate(&self, m: &Machine) -> Result<i64, Fault> {
        let value = match self {
            Self::Linear(constant, terms) => {
                terms.iter().try_fold(*constant, |sum, &(slot, factor)| {
                    Ok(sum.wrapping_add(m.index(slot, "an index")?.wrapping_mul(factor)))
                })
            }
            Self::Binary(op, operands) => Self::evaluate_binary(*op, operands, m),
        };
        // Affine expressions are simplified as if integers had no bounds. What a rewrite makes must
        // be right as it wraps.
        if m.is_reference() && value.is_ok() && self.exact(m).is_none() {
            return Err(Fault::undecided("overflows"));
        }
        value
    }

    fn as_sum(&self) -> Option<(Slot, i64)> {
        match self {
            Self::Linear(constant, terms) if let [(slot, 1)] = terms[..] => Some((slot, *constant)),
            _ => None,
        }
    }
}

pub(super) fn divide(op: AffineOp, lhs: i64, rhs: i64) -> Result<i64, Fault> {
    op.evaluate(lhs, rhs).ok_or_else(|| match rhs {
        0 => Fault::new("divides by zero"),
        _ => Fault::new(format_args!(
            "divides by {rhs}, but a divisor must be positive"
        )),
    })
}
