//! Affine expressions as `arith` ops.
//!
//! Sums and products wrap, so they are right whenever their outcome fits. No dividend is negated or
//! offset in a way that could overflow.

use std::cell::OnceCell;

use laminir::prelude::*;
use laminir::{AffineExprKind, AffineOp, Bounds};
use laminir_arith::{
    AddI, AndI, CmpI, DivSI, DivUI, IntPredicate, MulI, RemSI, RemUI, Select, ShRSI, SubI,
};

use crate::ranges::Ranges;

/// Builds the `arith` ops that compute `expr`, and returns its value. As for the expression itself,
/// that is undefined unless every divisor is positive.
///
/// Division is cheaper by a power of two, and where the bounds of affine loops prove that the
/// dividend is not negative.
///
/// # Panics
/// If `expr` has a dimension or symbol for which there is no value.
pub fn expand(rw: &mut Rewriter, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) -> Value {
    Expander {
        dims,
        symbols,
        ranges: OnceCell::new(),
    }
    .expr(expr, rw)
}

/// As [`expand`], for each result of `map`. `operands` are its dimensions, then its symbols.
pub fn expand_map(rw: &mut Rewriter, map: &AffineMap, operands: &[Value]) -> Vec<Value> {
    let (dims, symbols) = operands.split_at(map.num_dims() as usize);
    let expander = Expander {
        dims,
        symbols,
        ranges: OnceCell::new(),
    };
    map.results()
        .iter()
        .map(|result| expander.expr(result, rw))
        .collect()
}

struct Expander<'a> {
    dims: &'a [Value],
    symbols: &'a [Value],
    /// Only divisions need them.
    ranges: OnceCell<Ranges>,
}

impl Expander<'_> {
    fn expr(&self, expr: &AffineExpr, rw: &mut Rewriter) -> Value {
        let (op, lhs, rhs) = match expr.kind() {
            AffineExprKind::Dim(position) => return self.dims[position as usize],
            AffineExprKind::Symbol(position) => return self.symbols[position as usize],
            AffineExprKind::Constant(value) => return rw.index(value),
            AffineExprKind::Binary(op, lhs, rhs) => (op, lhs, rhs),
        };
        let negated = |term| {
            AffineExpr::as_binary_with_constant(term, AffineOp::Mul)
                .filter(|&(_, factor)| factor == -1)
        };
        match (op, negated(lhs), negated(rhs)) {
            (AffineOp::Add, _, Some((subtrahend, _))) => {
                self.binary(SubI::new, lhs, subtrahend, rw)
            }
            (AffineOp::Add, Some((subtrahend, _)), _) => {
                self.binary(SubI::new, rhs, subtrahend, rw)
            }
            (AffineOp::Add, ..) => self.binary(AddI::new, lhs, rhs, rw),
            (AffineOp::Mul, ..) => self.binary(MulI::new, lhs, rhs, rw),
            _ => {
                let ranges = self.ranges.get_or_init(|| {
                    Ranges::of(
                        rw,
                        &[self.dims, self.symbols].concat(),
                        self.dims.len() as u32,
                    )
                });
                let dividend = self.expr(lhs, rw);
                let divisor = rhs
                    .as_constant()
                    .map_or_else(|| Divisor::Value(self.expr(rhs, rw)), Divisor::Constant);
                match divisor {
                    Divisor::Constant(by) if by > 0 && ranges.divisor(lhs) % by == 0 => {
                        divide_exactly(op, dividend, by, rw)
                    }
                    _ => divide(op, dividend, ranges.bounds(lhs), divisor, rw),
                }
            }
        }
    }

    fn binary<T>(
        &self,
        new: fn(Value, Value) -> NewOp<T>,
        lhs: &AffineExpr,
        rhs: &AffineExpr,
        rw: &mut Rewriter,
    ) -> Value {
        let op = new(self.expr(lhs, rw), self.expr(rhs, rw));
        rw.value(op)
    }
}

/// A positive number.
#[derive(Clone, Copy)]
pub(crate) enum Divisor {
    Constant(i64),
    Value(Value),
}

impl Divisor {
    pub fn value(self, rw: &mut Rewriter) -> Value {
        match self {
            Self::Constant(constant) => rw.index(constant),
            Self::Value(value) => value,
        }
    }
}

/// `x op divisor`, for a division or remainder of an `x` within `bounds`.
pub(crate) fn divide(
    op: AffineOp,
    x: Value,
    bounds: Bounds,
    divisor: Divisor,
    rw: &mut Rewriter,
) -> Value {
    match divisor {
        Divisor::Constant(by) if by > 0 && by.count_ones() == 1 => divide_by_shift(op, x, by, rw),
        _ if bounds.lower.is_some_and(|lower| lower >= 0) => {
            divide_unsigned(op, x, divisor.value(rw), rw)
        }
        _ => divide_signed(op, x, divisor.value(rw), rw),
    }
}

fn with_constant<T>(
    new: fn(Value, Value) -> NewOp<T>,
    x: Value,
    constant: i64,
    rw: &mut Rewriter,
) -> Value {
    let op = new(x, rw.index(constant));
    rw.value(op)
}

/// With no remainder there is nothing to round, whatever the sign.
fn divide_exactly(op: AffineOp, x: Value, by: i64, rw: &mut Rewriter) -> Value {
    match op {
        AffineOp::Mod => rw.index(0),
        _ if by.count_ones() == 1 => divide_by_shift(AffineOp::FloorDiv, x, by, rw),
        _ => with_constant(
            |x, by| DivSI::new(x, by).with(DivSI::EXACT, true),
            x,
            by,
            rw,
        ),
    }
}

/// In two's complement, a shift rounds down and a mask is never negative, whatever the sign.
fn divide_by_shift(op: AffineOp, x: Value, power: i64, rw: &mut Rewriter) -> Value {
    let shift =
        |x, rw: &mut Rewriter| with_constant(ShRSI::new, x, power.trailing_zeros().into(), rw);
    match op {
        AffineOp::Mod => with_constant(AndI::new, x, power - 1, rw),
        AffineOp::FloorDiv => shift(x, rw),
        _ => {
            let remainder = with_constant(AndI::new, x, power - 1, rw);
            let carry = shift(with_constant(AddI::new, remainder, power - 1, rw), rw);
            let quotient = shift(x, rw);
            rw.value(AddI::new(quotient, carry))
        }
    }
}

fn divide_unsigned(op: AffineOp, x: Value, by: Value, rw: &mut Rewriter) -> Value {
    match op {
        AffineOp::Mod => rw.value(RemUI::new(x, by)),
        AffineOp::FloorDiv => rw.value(DivUI::new(x, by)),
        _ => {
            // Both terms are below 2^63, so their unsigned sum fits.
            let slack = rw.constant_int(by).map(|by| rw.index(by.wrapping_sub(1)));
            let slack = slack.unwrap_or_else(|| with_constant(SubI::new, by, 1, rw));
            let raised = rw.value(AddI::new(x, slack));
            rw.value(DivUI::new(raised, by))
        }
    }
}

/// Divides towards zero, and then corrects by the sign of the remainder.
fn divide_signed(op: AffineOp, x: Value, by: Value, rw: &mut Rewriter) -> Value {
    let remainder = rw.value(RemSI::new(x, by));
    let (truncated, correction) = match op {
        AffineOp::Mod => (remainder, by),
        _ => (
            rw.value(DivSI::new(x, by)),
            rw.index(if op == AffineOp::FloorDiv { -1 } else { 1 }),
        ),
    };
    let predicate = if op == AffineOp::CeilDiv {
        IntPredicate::Sgt
    } else {
        IntPredicate::Slt
    };
    let zero = rw.index(0);
    let is_off = rw.value(CmpI::new(predicate, remainder, zero));
    let corrected = rw.value(AddI::new(truncated, correction));
    rw.value(Select::new(is_off, corrected, truncated))
}
