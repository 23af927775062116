//! Logic, arithmetic and comparisons, simplified as they are built.

use std::ops::{Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Mul, Neg, Not, Sub};

use laminir_number::Int;
use smallvec::SmallVec;

use crate::Term;
use crate::evaluate::compute;
use crate::store::Operator;

impl<'t> Term<'t> {
    /// The node, or its value if all operands are known.
    pub(crate) fn folded(operator: Operator, operands: &[Self], width: u32) -> Self {
        let terms = operands[0].terms;
        let known: Option<SmallVec<[Int; 3]>> =
            operands.iter().map(|it| it.as_constant()).collect();
        match known {
            Some(known) => terms.constant(compute(&operator, |at| &known[at], width)),
            None => terms.intern(operator, operands, width),
        }
    }

    fn binary(self, operator: Operator, other: Self) -> Self {
        Self::folded(operator, &[self, other], self.common_width(other))
    }

    fn common_width(self, other: Self) -> u32 {
        assert_eq!(self.width(), other.width(), "the operands need one width");
        self.width()
    }

    /// It with other operands.
    pub(crate) fn rebuilt(self, operands: &[Self]) -> Self {
        match (self.operator(), operands) {
            (Operator::Apply(function), _) => self.terms.apply(&function, operands, self.width()),
            (Operator::Not, &[a]) => !a,
            (Operator::Extract(low), &[a]) => a.extract(low, self.width()),
            (Operator::SignExtend, &[a]) => a.sext(self.width()),
            (Operator::And, &[a, b]) => a & b,
            (Operator::Or, &[a, b]) => a | b,
            (Operator::Xor, &[a, b]) => a ^ b,
            (Operator::Add, &[a, b]) => a + b,
            (Operator::Sub, &[a, b]) => a - b,
            (Operator::Mul, &[a, b]) => a * b,
            (Operator::UDiv, &[a, b]) => a.udiv(b),
            (Operator::URem, &[a, b]) => a.urem(b),
            (Operator::Shl, &[a, b]) => a.shl(b),
            (Operator::LShr, &[a, b]) => a.lshr(b),
            (Operator::AShr, &[a, b]) => a.ashr(b),
            (Operator::Equal, &[a, b]) => a.equals(b),
            (Operator::ULess, &[a, b]) => a.ult(b),
            (Operator::Concat, &[a, b]) => a.concat(b),
            (Operator::Select, &[a, b, c]) => a.select(b, c),
            _ => self,
        }
    }

    fn is_complement_of(self, other: Self) -> bool {
        self.parts(Operator::Not) == Some([other]) || other.parts(Operator::Not) == Some([self])
    }

    /// One of two terms, by this condition.
    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        let width = if_true.common_width(if_false);
        if self.is_true() || if_true == if_false {
            return if_true;
        }
        if self.is_false() {
            return if_false;
        }
        if let Some([opposite]) = self.parts(Operator::Not) {
            return opposite.select(if_false, if_true);
        }
        if width == 1 && (if_true.as_constant().is_some() || if_false.as_constant().is_some()) {
            return (self & if_true) | (!self & if_false);
        }
        let arm = |term: Self, side: usize| match term.parts::<3>(Operator::Select) {
            Some(parts) if parts[0] == self => parts[side],
            _ => term,
        };
        Self::folded(
            Operator::Select,
            &[self, arm(if_true, 1), arm(if_false, 2)],
            width,
        )
    }

    /// Whether the two have the same bits.
    pub fn equals(self, other: Self) -> Self {
        if self.common_width(other) == 1 {
            return !(self ^ other);
        }
        let (left, right) = match self.solved(other) {
            Ok(holds) => return self.terms.truth(holds),
            Err(sides) => sides,
        };
        Self::folded(Operator::Equal, &left.in_order(right), 1)
    }

    /// Unsigned `<`.
    pub fn ult(self, other: Self) -> Self {
        self.common_width(other);
        if self == other || other.is_false() || self.is_true() {
            return self.terms.truth(false);
        }
        Self::folded(Operator::ULess, &[self, other], 1)
    }

    fn exponent_of_two(self) -> Option<u32> {
        let power = self.as_constant().filter(Int::is_power_of_two)?;
        Some(power.trailing_zeros())
    }

    /// The unsigned quotient, or all ones for a divisor of zero.
    pub fn udiv(self, divisor: Self) -> Self {
        if let Some(exponent) = divisor.exponent_of_two() {
            return self.lshr(self.like(exponent.into()));
        }
        let quotient = self.binary(Operator::UDiv, divisor);
        match self.cofactor(divisor) {
            Some(factor) => {
                (factor.umul_overflows(divisor) | divisor.is_zero()).select(quotient, factor)
            }
            None => quotient,
        }
    }

    /// The other factor, if this is a product with `factor`. No SAT solver sees that dividing undoes that.
    pub(crate) fn cofactor(self, factor: Self) -> Option<Self> {
        match self.parts(Operator::Mul)? {
            [other, same] | [same, other] if same == factor => Some(other),
            _ => None,
        }
    }

    /// The unsigned remainder, or the dividend for a divisor of zero.
    pub fn urem(self, divisor: Self) -> Self {
        match divisor.exponent_of_two() {
            Some(0) => self.like(0),
            Some(exponent) => self.zext(exponent).zext(self.width()),
            None if self.as_constant().is_some() && divisor.as_constant().is_some() => {
                self.binary(Operator::URem, divisor)
            }
            None => self
                .binary(Operator::URem, divisor)
                .known_as_remainder(self, divisor),
        }
    }

    /// A known amount to shift by, up to the width.
    fn known_amount(self) -> Option<u32> {
        let amount = self.as_constant()?.to_u64().unwrap_or(u64::MAX);
        Some(amount.min(self.width().into()) as u32)
    }

    /// A shift to the left, by any amount.
    #[expect(
        clippy::should_implement_trait,
        reason = "it is named like the two shifts to the right"
    )]
    pub fn shl(self, amount: Self) -> Self {
        match amount.as_constant() {
            Some(amount) => match Int::one(self.width()).shl(&amount) {
                Some(power) => self * self.terms.constant(power),
                None => self.like(0),
            },
            None => self.binary(Operator::Shl, amount),
        }
    }

    /// A shift to the right that brings in zeros.
    pub fn lshr(self, amount: Self) -> Self {
        let width = self.width();
        match amount.known_amount() {
            Some(amount) if amount == width => self.like(0),
            Some(amount) => self.extract(amount, width - amount).zext(width),
            None => self.binary(Operator::LShr, amount),
        }
    }

    /// A shift to the right that copies the sign.
    pub fn ashr(self, amount: Self) -> Self {
        let width = self.width();
        match amount.known_amount().map(|it| it.min(width - 1)) {
            Some(amount) => self.extract(amount, width - amount).sext(width),
            None => self.binary(Operator::AShr, amount),
        }
    }
}

impl Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        match self.parts(Operator::Not) {
            Some([operand]) => operand,
            None => Self::folded(Operator::Not, &[self], self.width()),
        }
    }
}

impl BitAnd for Term<'_> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let [a, b] = self.in_order(other);
        if a == b || b.is_true() {
            a
        } else if b.is_false() || a.is_complement_of(b) {
            a.like(0)
        } else {
            a.binary(Operator::And, b)
        }
    }
}

impl BitOr for Term<'_> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let [a, b] = self.in_order(other);
        if a == b || b.is_false() {
            a
        } else if b.is_true() || a.is_complement_of(b) {
            a.like(-1)
        } else {
            a.binary(Operator::Or, b)
        }
    }
}

impl BitXor for Term<'_> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        let [a, b] = self.in_order(other);
        match (a.parts(Operator::Not), b.parts(Operator::Not)) {
            _ if a == b => a.like(0),
            _ if b.is_false() => a,
            _ if b.is_true() => !a,
            (Some([a]), _) => !(a ^ b),
            (_, Some([b])) => !(a ^ b),
            _ => a.binary(Operator::Xor, b),
        }
    }
}

impl BitAndAssign for Term<'_> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for Term<'_> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Add for Term<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.common_width(other);
        Self::in_ring(Operator::Add, self.in_order(other))
    }
}

impl Sub for Term<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.common_width(other);
        Self::in_ring(Operator::Sub, [self, other])
    }
}

impl Mul for Term<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.common_width(other);
        Self::in_ring(Operator::Mul, self.in_order(other))
    }
}

impl Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.like(0) - self
    }
}
