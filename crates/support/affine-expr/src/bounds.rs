//! Interval arithmetic over expressions.

use crate::{AffineExpr, AffineExprKind, AffineOp};

/// An inclusive range of integers, either end of which may be unknown. The default knows nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// No value is smaller.
    pub lower: Option<i64>,
    /// No value is larger.
    pub upper: Option<i64>,
}

impl Bounds {
    /// From `lower` to `upper`, both included.
    pub fn new(lower: impl Into<Option<i64>>, upper: impl Into<Option<i64>>) -> Self {
        Self {
            lower: lower.into(),
            upper: upper.into(),
        }
    }

    /// Whether `value` is within the bounds.
    pub fn contains(self, value: i64) -> bool {
        self.lower.is_none_or(|lower| lower <= value)
            && self.upper.is_none_or(|upper| value <= upper)
    }

    /// Both ends, with an unknown one beyond `i64`, where its product with anything but zero stays.
    fn widened(self) -> [i128; 2] {
        [
            self.lower.map_or(-(1 << 64), i128::from),
            self.upper.map_or(1 << 64, i128::from),
        ]
    }

    fn apply(self, op: AffineOp, rhs: Self) -> Self {
        let on = |left: Option<i64>, right: Option<i64>| op.evaluate(left?, right?);
        match op {
            AffineOp::Add => Self::new(on(self.lower, rhs.lower), on(self.upper, rhs.upper)),
            AffineOp::Mul => {
                let [a, b] = self.widened();
                let [c, d] = rhs.widened();
                let mut corners =
                    [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| x.saturating_mul(y));
                corners.sort_unstable();
                Self::new(
                    i64::try_from(corners[0]).ok(),
                    i64::try_from(corners[3]).ok(),
                )
            }
            _ if rhs.upper.is_some_and(|upper| upper < 1) => Self::default(),
            AffineOp::Mod => self.remainder(rhs),
            AffineOp::FloorDiv | AffineOp::CeilDiv => {
                // Only positive divisors give a value, and the largest pulls furthest towards zero.
                let small = rhs.lower.unwrap_or(1).max(1);
                let large = rhs.upper.unwrap_or(i64::MAX);
                Self::new(
                    self.lower.and_then(|lower| {
                        op.evaluate(lower, if lower < 0 { small } else { large })
                    }),
                    self.upper.and_then(|upper| {
                        op.evaluate(upper, if upper < 0 { large } else { small })
                    }),
                )
            }
        }
    }

    /// The modulus may be positive.
    fn remainder(self, modulus: Self) -> Self {
        if let (Some(lower), Some(upper), Some(by)) = (self.lower, self.upper, modulus.upper)
            && modulus.lower == modulus.upper
            && lower.div_euclid(by) == upper.div_euclid(by)
        {
            return Self::new(lower.rem_euclid(by), upper.rem_euclid(by));
        }
        let by_dividend = self
            .upper
            .filter(|_| self.lower.is_some_and(|lower| lower >= 0));
        Self::new(
            0,
            modulus
                .upper
                .map(|upper| upper - 1)
                .into_iter()
                .chain(by_dividend)
                .min(),
        )
    }
}

impl AffineExpr {
    /// Bounds on the value, given those of the dimensions and symbols; one past a slice's end is
    /// unbounded.
    ///
    /// They hold wherever [`evaluate`](Self::evaluate) gives a value, and may not be the tightest.
    pub fn bounds(&self, dims: &[Bounds], symbols: &[Bounds]) -> Bounds {
        match self.kind() {
            AffineExprKind::Constant(value) => Bounds::new(value, value),
            AffineExprKind::Dim(_) | AffineExprKind::Symbol(_) => {
                self.look_up(dims, symbols).copied().unwrap_or_default()
            }
            AffineExprKind::Binary(op, lhs, rhs) => lhs
                .bounds(dims, symbols)
                .apply(op, rhs.bounds(dims, symbols)),
        }
    }
}
