//! Bounds on integers, and the interface of ops that can bound their results.

use crate::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Body, Int, Type, Value, interface};

/// The least and the greatest value of something.
type Bounds = (i128, i128);

/// Bounds on an integer of at most 64 bits, read both as signed and as unsigned. They say nothing
/// of poison.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct IntRange {
    width: u32,
    signed: Bounds,
    unsigned: Bounds,
}

impl IntRange {
    /// Every integer of `width` bits, which must be from 1 to 64.
    pub fn full(width: u32) -> Option<Self> {
        let half = 1i128 << (1..=64).contains(&width).then(|| width - 1)?;
        Some(Self {
            width,
            signed: (-half, half - 1),
            unsigned: (0, 2 * half - 1),
        })
    }

    /// Every value of `ty`, or of an element of it if it is a vector or a tensor.
    pub fn of_type(ty: Type) -> Option<Self> {
        Self::full(
            ty.element()
                .width()
                .filter(|_| !ty.is_memref() && !ty.element().is_float())?,
        )
    }

    /// Only `value`.
    pub fn exactly(value: &Int) -> Option<Self> {
        let bits = value.low_u64().into();
        Some(Self::full(value.width())?.wrapping(bits, bits))
    }

    /// The number of bits.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The least and the greatest signed value.
    pub fn signed(self) -> (i128, i128) {
        self.signed
    }

    /// The least and the greatest unsigned value.
    pub fn unsigned(self) -> (i128, i128) {
        self.unsigned
    }

    /// The only integer in the range, if there is one.
    pub fn as_constant(self) -> Option<Int> {
        let (bits, _) = [self.signed, self.unsigned]
            .into_iter()
            .find(|(low, high)| low == high)?;
        Some(Int::new(self.width, bits as i64))
    }

    fn any(self) -> Self {
        Self::full(self.width).expect("the width was accepted before")
    }

    /// What the numbers from `low` to `high` become when they are cut to this width.
    pub fn wrapping(self, low: i128, high: i128) -> Self {
        let any = self.any();
        let size = any.unsigned.1 + 1;
        let view = |(least, greatest): Bounds| {
            let start = (low.rem_euclid(size) - least).rem_euclid(size) + least;
            let end = high
                .checked_sub(low)
                .and_then(|length| start.checked_add(length));
            end.filter(|&end| end <= greatest)
                .map_or((least, greatest), |end| (start, end))
        };
        Self {
            width: self.width,
            signed: view(any.signed),
            unsigned: view(any.unsigned),
        }
    }

    /// The range, at this width, of `operation` on numbers within `lhs` and `rhs`. It must be at
    /// its least and greatest where they are, and may answer `None` where it cannot tell.
    pub fn corners(
        self,
        lhs: Bounds,
        rhs: Bounds,
        operation: impl Fn(i128, i128) -> Option<i128>,
    ) -> Self {
        let corners = [
            (lhs.0, rhs.0),
            (lhs.0, rhs.1),
            (lhs.1, rhs.0),
            (lhs.1, rhs.1),
        ];
        let bounds =
            corners
                .into_iter()
                .try_fold((i128::MAX, i128::MIN), |(low, high), (lhs, rhs)| {
                    operation(lhs, rhs).map(|value| (low.min(value), high.max(value)))
                });
        bounds.map_or(self.any(), |(low, high)| self.wrapping(low, high))
    }

    /// A range that holds both.
    pub fn union(self, other: Self) -> Self {
        let hull = |a: Bounds, b: Bounds| (a.0.min(b.0), a.1.max(b.1));
        Self {
            signed: hull(self.signed, other.signed),
            unsigned: hull(self.unsigned, other.unsigned),
            ..self
        }
    }

    /// A range that holds what is in both.
    pub fn intersection(self, other: Self) -> Self {
        let overlap = |a: Bounds, b: Bounds| {
            Some((a.0.max(b.0), a.1.min(b.1)))
                .filter(|(low, high)| low <= high)
                .unwrap_or(a)
        };
        Self {
            signed: overlap(self.signed, other.signed),
            unsigned: overlap(self.unsigned, other.unsigned),
            ..self
        }
    }

    /// `next`, with each bound that is beyond the one of `self` moved as far as it goes.
    pub fn widened(self, next: Self) -> Self {
        let push = |old: Bounds, new: Bounds, limit: Bounds| {
            (
                if new.0 < old.0 { limit.0 } else { new.0 },
                if new.1 > old.1 { limit.1 } else { new.1 },
            )
        };
        let any = self.any();
        Self {
            signed: push(self.signed, next.signed, any.signed),
            unsigned: push(self.unsigned, next.unsigned, any.unsigned),
            ..self
        }
    }

    /// The range of each result of `map`, given those of its dimensions and symbols, all as wide as
    /// `any`.
    pub fn of_map(map: &AffineMap, inputs: &[Self], any: Self) -> Option<Vec<Self>> {
        map.results()
            .iter()
            .map(|result| {
                any.of_expr(result, &|leaf| {
                    inputs.get(map.input_position(leaf)?).copied()
                })
            })
            .collect()
    }

    fn of_expr(
        self,
        expr: &AffineExpr,
        input: &dyn Fn(&AffineExpr) -> Option<Self>,
    ) -> Option<Self> {
        let AffineExprKind::Binary(op, lhs, rhs) = expr.kind() else {
            return expr
                .as_constant()
                .map(|value| self.wrapping(value.into(), value.into()))
                .or_else(|| input(expr));
        };
        let lhs = self.of_expr(lhs, input)?.signed;
        let rhs = self.of_expr(rhs, input)?.signed;
        Some(match op {
            AffineOp::Add => self.corners(lhs, rhs, i128::checked_add),
            AffineOp::Mul => self.corners(lhs, rhs, i128::checked_mul),
            _ if rhs.0 <= 0 => self.any(),
            AffineOp::FloorDiv => self.corners(lhs, rhs, i128::checked_div_euclid),
            AffineOp::CeilDiv => self.corners(lhs, rhs, |lhs, rhs| Some(-(-lhs).div_euclid(rhs))),
            AffineOp::Mod if lhs.0 >= 0 && lhs.1 < rhs.0 => self.wrapping(lhs.0, lhs.1),
            AffineOp::Mod => self.wrapping(0, rhs.1 - 1),
        })
    }
}

/// Tells the range of a value, if it has one.
pub type RangeOf<'a> = &'a dyn Fn(Value) -> Option<IntRange>;

/// An op that can bound its integer results by the ranges of its operands.
#[interface]
pub trait RangeRule {
    /// The range of result number `result`, whose type allows `any`.
    fn range(&self, result: usize, any: IntRange, of: RangeOf, body: &Body) -> Option<IntRange>;

    /// An operand that its only result always equals, given those ranges.
    fn equal_operand(&self, _of: RangeOf) -> Option<Value> {
        None
    }
}
