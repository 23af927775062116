//! The ranges of integer results.

use laminir::prelude::*;

use crate::*;

type Bounds = (i128, i128);

/// The bounds of an exact sum, difference or product, unless they are too large to state.
fn exact(lhs: Bounds, rhs: Bounds, operation: fn(i128, i128) -> Option<i128>) -> Option<Bounds> {
    let corners = [
        operation(lhs.0, rhs.0)?,
        operation(lhs.0, rhs.1)?,
        operation(lhs.1, rhs.0)?,
        operation(lhs.1, rhs.1)?,
    ];
    Some((corners.into_iter().min()?, corners.into_iter().max()?))
}

/// What wraps where a flag forbids it is poison, which no range has to hold.
fn wrapping(
    a: IntRange,
    b: [Bounds; 2],
    flags: Flags<Overflow>,
    operation: fn(i128, i128) -> Option<i128>,
) -> Option<IntRange> {
    let any = IntRange::full(a.width())?;
    let view = |a, b, flag, (least, greatest): Bounds| match exact(a, b, operation) {
        Some((low, high)) if flags.contains(flag) => {
            any.wrapping(low.clamp(least, greatest), high.clamp(least, greatest))
        }
        Some((low, high)) => any.wrapping(low, high),
        None => any,
    };
    let signed = view(a.signed(), b[0], Overflow::Nsw, any.signed());
    Some(signed.intersection(view(a.unsigned(), b[1], Overflow::Nuw, any.unsigned())))
}

/// The divisors in `bounds` that are not zero, as runs of one sign.
fn divisors((low, high): Bounds) -> impl Iterator<Item = Bounds> {
    [(low, high.min(-1)), (low.max(1), high)]
        .into_iter()
        .filter(|(low, high)| low <= high)
}

fn quotient(
    any: IntRange,
    a: Bounds,
    b: Bounds,
    divide: fn(i128, i128) -> i128,
) -> Option<IntRange> {
    divisors(b)
        .map(|b| any.corners(a, b, |a, b| Some(divide(a, b))))
        .reduce(IntRange::union)
}

fn floor(a: i128, b: i128) -> i128 {
    (a * b.signum()).div_euclid(b.abs())
}

fn remainder(any: IntRange, a: Bounds, b: Bounds) -> Option<IntRange> {
    if b.0 == b.1 && b.0 != 0 && a.0 / b.0 == a.1 / b.0 {
        return Some(any.wrapping(a.0 % b.0, a.1 % b.0));
    }
    let limit = (b.0.abs().max(b.1.abs()) - 1).max(0);
    Some(any.wrapping(a.0.clamp(-limit, 0), a.1.clamp(0, limit)))
}

/// The unsigned bounds with the bits that differ between members cleared, and set.
fn known_bits(range: IntRange) -> Bounds {
    let (low, high) = range.unsigned();
    let varying = (1 << (i128::BITS - (low ^ high).leading_zeros())) - 1;
    (low & !varying, high | varying)
}

/// The powers of two that a shift by `amount` multiplies or divides by. A longer shift gives
/// poison.
fn factors(amount: IntRange) -> Bounds {
    let power = |bits: i128| 1 << bits.min(i128::from(amount.width() - 1));
    (power(amount.unsigned().0), power(amount.unsigned().1))
}

fn extreme(
    any: IntRange,
    a: Bounds,
    b: Bounds,
    choose: fn(i128, i128) -> i128,
) -> Option<IntRange> {
    Some(any.wrapping(choose(a.0, b.0), choose(a.1, b.1)))
}

/// Whether a remainder of something in `a` by something in `b` is the dividend.
fn is_reduced(a: Bounds, b: Bounds) -> bool {
    a.0 >= 0 && a.1 < b.0
}

/// `keeps` tells from the ranges of two operands whether the result is the first.
fn kept_operand(
    lhs: Value,
    rhs: Value,
    of: RangeOf,
    keeps: fn(IntRange, IntRange) -> bool,
) -> Option<Value> {
    keeps(of(lhs)?, of(rhs)?).then_some(lhs)
}

macro_rules! rules {
    ($($name:ident |$op:pat_param, $any:pat_param, $a:ident, $b:ident| $range:expr $(, keeps = $keeps:expr)?;)*
     @casts $($cast:ident $view:ident),*) => {
        $(impl RangeRule for $name {
            fn range(&self, _: usize, $any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
                let ($op, $a, $b) = (self, of(self.lhs)?, of(self.rhs)?);
                $range
            }

            $(fn equal_operand(&self, of: RangeOf) -> Option<Value> {
                let swapped = || Self::kind().has(Trait::Commutative).then(|| kept_operand(self.rhs, self.lhs, of, $keeps))?;
                kept_operand(self.lhs, self.rhs, of, $keeps).or_else(swapped)
            })?
        })*

        $(impl RangeRule for $cast {
            fn range(&self, _: usize, any: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
                let input = of(self.input)?;
                let cut = |(low, high)| any.wrapping(low, high);
                Some(match any.width() <= input.width() {
                    true => cut(input.signed()).intersection(cut(input.unsigned())),
                    false => cut(input.$view()),
                })
            }
        })*

        pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
            context
                $(.attach::<$name, dyn RangeRule>())*
                $(.attach::<$cast, dyn RangeRule>())*
                .attach::<Select, dyn RangeRule>()
        }
    };
}

rules! {
    AddI |op, _, a, b| wrapping(a, [b.signed(), b.unsigned()], op.overflow, i128::checked_add);
    SubI |op, _, a, b| wrapping(a, [b.signed(), b.unsigned()], op.overflow, i128::checked_sub);
    MulI |op, _, a, b| wrapping(a, [b.signed(), b.unsigned()], op.overflow, i128::checked_mul);
    ShLI |op, _, a, b| wrapping(a, [factors(b); 2], op.overflow, i128::checked_mul);
    ShRSI |_, any, a, b| quotient(any, a.signed(), factors(b), floor);
    ShRUI |_, any, a, b| quotient(any, a.unsigned(), factors(b), floor);
    DivSI |_, any, a, b| quotient(any, a.signed(), b.signed(), |a, b| a / b);
    DivUI |_, any, a, b| quotient(any, a.unsigned(), b.unsigned(), floor);
    FloorDivSI |_, any, a, b| quotient(any, a.signed(), b.signed(), floor);
    CeilDivSI |_, any, a, b| quotient(any, a.signed(), b.signed(), |a, b| -floor(-a, b));
    CeilDivUI |_, any, a, b| quotient(any, a.unsigned(), b.unsigned(), |a, b| -floor(-a, b));
    RemSI |_, any, a, b| remainder(any, a.signed(), b.signed()), keeps = |a, b| is_reduced(a.signed(), b.signed());
    RemUI |_, any, a, b| remainder(any, a.unsigned(), b.unsigned()), keeps = |a, b| is_reduced(a.unsigned(), b.unsigned());
    AndI |_, any, a, b| {
        let ((a_set, a_may), (b_set, b_may)) = (known_bits(a), known_bits(b));
        Some(any.wrapping(a_set & b_set, (a_may & b_may).min(a.unsigned().1).min(b.unsigned().1)))
    }, keeps = |a, b| known_bits(a).1 & !known_bits(b).0 == 0;
    OrI |_, any, a, b| {
        let ((a_set, a_may), (b_set, b_may)) = (known_bits(a), known_bits(b));
        Some(any.wrapping((a_set | b_set).max(a.unsigned().0).max(b.unsigned().0), a_may | b_may))
    };
    XOrI |_, any, a, b| {
        let ((a_set, a_may), (b_set, b_may)) = (known_bits(a), known_bits(b));
        let varying = (a_set ^ a_may) | (b_set ^ b_may);
        Some(any.wrapping((a_set ^ b_set) & !varying, (a_set ^ b_set) | varying))
    };
    MaxSI |_, any, a, b| extreme(any, a.signed(), b.signed(), i128::max), keeps = |a, b| a.signed().0 >= b.signed().1;
    MaxUI |_, any, a, b| extreme(any, a.unsigned(), b.unsigned(), i128::max), keeps = |a, b| a.unsigned().0 >= b.unsigned().1;
    MinSI |_, any, a, b| extreme(any, a.signed(), b.signed(), i128::min), keeps = |a, b| a.signed().1 <= b.signed().0;
    MinUI |_, any, a, b| extreme(any, a.unsigned(), b.unsigned(), i128::min), keeps = |a, b| a.unsigned().1 <= b.unsigned().0;
    CmpI |op, any, a, b| {
        let must = is_sure(op.predicate, a, b);
        Some(any.wrapping(must.into(), (must || !is_sure(op.predicate.inverse(), a, b)).into()))
    };
    @casts ExtSI signed, ExtUI unsigned, TruncI signed, IndexCast signed, IndexCastUI unsigned
}

/// Whether `predicate` holds for all members of the two ranges.
fn is_sure(predicate: IntPredicate, a: IntRange, b: IntRange) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => a
            .as_constant()
            .is_some_and(|only| b.as_constant() == Some(only)),
        Ne => [Slt, Sgt, Ult, Ugt]
            .into_iter()
            .any(|order| is_sure(order, a, b)),
        Slt => a.signed().1 < b.signed().0,
        Sle => a.signed().1 <= b.signed().0,
        Ult => a.unsigned().1 < b.unsigned().0,
        Ule => a.unsigned().1 <= b.unsigned().0,
        Sgt => is_sure(Slt, b, a),
        Sge => is_sure(Sle, b, a),
        Ugt => is_sure(Ult, b, a),
        Uge => is_sure(Ule, b, a),
    }
}

impl RangeRule for Select {
    fn range(&self, _: usize, _: IntRange, of: RangeOf, _: &Body) -> Option<IntRange> {
        self.equal_operand(of)
            .map_or_else(|| Some(of(self.if_true)?.union(of(self.if_false)?)), of)
    }

    fn equal_operand(&self, of: RangeOf) -> Option<Value> {
        Some(if of(self.condition)?.as_constant()?.is_zero() {
            self.if_false
        } else {
            self.if_true
        })
    }
}
