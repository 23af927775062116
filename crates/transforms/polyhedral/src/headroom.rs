//! Proofs that new affine expressions fit in 64 bits, by interval arithmetic.
//!
//! A sum or a product may wrap on the way, as long as the whole fits. A dividend must fit itself.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir::{AffineExprKind, AffineOp};

use crate::Recurrences;
use crate::recurrence::{Interval, Limits};

/// What is known of some dimensions and symbols, and of expressions over them.
#[derive(Clone, Default)]
pub(crate) struct Headroom {
    known: HashMap<AffineExpr, Interval>,
}

impl Headroom {
    /// For expressions over `dims` and `symbols`, at a place where `limits` hold.
    pub fn new(values: &Recurrences, limits: &Limits, dims: &[Value], symbols: &[Value]) -> Self {
        let dims = (0..).map(AffineExpr::dim).zip(dims);
        let symbols = (0..).map(AffineExpr::symbol).zip(symbols);
        let interval =
            |value| Interval::INDEX.meet(values.interval_under(&values.of(value), limits));
        Self {
            known: dims
                .chain(symbols)
                .map(|(leaf, &value)| (leaf, interval(value)))
                .collect(),
        }
    }

    /// Bounds on `expr`, unless a dividend in it may not fit.
    fn interval(&self, expr: &AffineExpr) -> Option<Interval> {
        let interval = match expr.kind() {
            AffineExprKind::Constant(constant) => Interval::only(constant),
            AffineExprKind::Dim(_) | AffineExprKind::Symbol(_) => Interval::INDEX,
            AffineExprKind::Binary(AffineOp::Add, lhs, rhs) => {
                self.interval(lhs)?.plus(self.interval(rhs)?)
            }
            AffineExprKind::Binary(AffineOp::Mul, lhs, rhs) => {
                self.interval(lhs)?.times(self.interval(rhs)?)
            }
            AffineExprKind::Binary(op, lhs, rhs) => {
                let dividend = self.fitting(lhs)?;
                let divisor = self.fitting(rhs)?;
                match (op, rhs.as_constant().filter(|&by| by > 0)) {
                    (AffineOp::Mod, _) => Interval {
                        low: 0,
                        high: divisor.high.max(1) - 1,
                    },
                    (AffineOp::FloorDiv, Some(by)) => dividend.floor_div(by),
                    (_, Some(by)) => dividend.plus(Interval::only(by - 1)).floor_div(by),
                    (_, None) => Interval {
                        low: dividend.low.min(0),
                        high: dividend.high.max(0),
                    },
                }
            }
        };
        Some(
            self.known
                .get(expr)
                .map_or(interval, |&known| interval.meet(known)),
        )
    }

    /// Bounds on `expr`, if it is sure to fit.
    pub fn fitting(&self, expr: &AffineExpr) -> Option<Interval> {
        self.interval(expr)
            .filter(|interval| interval.is_within(Interval::INDEX))
    }

    pub fn all_fit<'e>(&self, exprs: impl IntoIterator<Item = &'e AffineExpr>) -> bool {
        exprs.into_iter().all(|expr| self.fitting(expr).is_some())
    }

    /// Notes that `expr` is within `interval`.
    pub fn narrow(&mut self, expr: &AffineExpr, interval: Interval) {
        let known = self.known.entry(expr.clone()).or_insert(Interval::ANY);
        *known = known.meet(interval);
        if let Some((base, offset)) = expr.as_binary_with_constant(AffineOp::Add) {
            self.narrow(
                base,
                interval.plus(Interval::only(offset).times(Interval::only(-1))),
            );
        }
    }

    /// Notes that the source computes `expr` itself.
    pub fn trust(&mut self, expr: &AffineExpr) {
        self.narrow(expr, Interval::INDEX);
        expr.walk(|part| {
            if let AffineExprKind::Binary(
                AffineOp::FloorDiv | AffineOp::CeilDiv | AffineOp::Mod,
                lhs,
                rhs,
            ) = part.kind()
            {
                self.narrow(lhs, Interval::INDEX);
                self.narrow(rhs, Interval::INDEX);
            }
        });
    }

    /// Lets the dimension or symbol `leaf` stand for a greater value, where nothing runs either
    /// way.
    pub fn raise(&mut self, leaf: &AffineExpr, interval: Interval) {
        self.known.insert(leaf.clone(), interval);
    }

    /// Lets the dimension or symbol `leaf` stand for another value, and forgets what was known by
    /// way of the old one.
    pub fn redefine(&mut self, leaf: &AffineExpr, interval: Interval) {
        self.known.retain(|expr, _| {
            let mut uses_leaf = false;
            expr.walk(|part| uses_leaf |= part == leaf);
            !uses_leaf
        });
        self.known.insert(leaf.clone(), interval);
    }
}
