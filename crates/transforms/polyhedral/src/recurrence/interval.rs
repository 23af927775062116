//! The least and the greatest value of a polynomial, by interval arithmetic.

use foldhash::HashMap;
use laminir::{Definition, IntRange, RangeRule, Value};

use super::{Atom, AtomKind, Polynomial, Recurrences};

/// No run of one loop has this many iterations. At one in each nanosecond, they would take over two
/// years.
pub(crate) const MAX_TRIPS: i128 = 1 << 56;

/// Beyond any number of 64 bits, with room for sums.
const HUGE: i128 = 1 << 110;

/// The integers from `low` to `high`, both included.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

/// What is known of some values at one place, beyond what their definitions say.
pub(crate) type Limits = HashMap<Value, Interval>;

impl Interval {
    pub const ANY: Self = Self {
        low: -HUGE,
        high: HUGE,
    };
    pub const INDEX: Self = Self {
        low: i64::MIN as i128,
        high: i64::MAX as i128,
    };

    pub fn only(number: i64) -> Self {
        Self {
            low: number.into(),
            high: number.into(),
        }
    }

    pub fn at_least(low: i128) -> Self {
        Self { low, ..Self::ANY }
    }

    pub fn at_most(high: i128) -> Self {
        Self { high, ..Self::ANY }
    }

    /// From `-limit` to `limit`.
    pub fn around_zero(limit: i64) -> Self {
        Self {
            low: -i128::from(limit),
            high: limit.into(),
        }
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// What is in both. If nothing is, the code never runs, and any answer is right.
    pub fn meet(self, other: Self) -> Self {
        let low = self.low.max(other.low);
        let high = self.high.min(other.high);
        if low <= high {
            Self { low, high }
        } else {
            self
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            low: self.low + other.low,
            high: self.high + other.high,
        }
    }

    pub fn times(self, other: Self) -> Self {
        let product = |a: i128, b: i128| a.saturating_mul(b).clamp(-HUGE, HUGE);
        let mut corners = [
            product(self.low, other.low),
            product(self.low, other.high),
            product(self.high, other.low),
            product(self.high, other.high),
        ];
        corners.sort_unstable();
        Self {
            low: corners[0],
            high: corners[3],
        }
    }

    /// The quotients by a positive number, rounded down.
    pub fn floor_div(self, divisor: i64) -> Self {
        Self {
            low: self.low.div_euclid(divisor.into()),
            high: self.high.div_euclid(divisor.into()),
        }
    }
}

impl From<IntRange> for Interval {
    fn from(range: IntRange) -> Self {
        let (low, high) = range.signed();
        Self { low, high }
    }
}

impl Recurrences<'_> {
    /// Bounds on `polynomial`.
    pub(crate) fn interval(&self, polynomial: &Polynomial) -> Interval {
        self.interval_under(polynomial, &Limits::default())
    }

    /// Bounds on `polynomial` where `limits` hold too.
    pub(crate) fn interval_under(&self, polynomial: &Polynomial, limits: &Limits) -> Interval {
        let mut sum = Interval::only(0);
        for (monomial, factor) in polynomial.terms() {
            let mut product = Interval::only(factor);
            for &atom in monomial {
                let limit = if limits.is_empty() {
                    None
                } else {
                    self.leaf(atom).and_then(|value| limits.get(&value))
                };
                product = product.times(
                    self.atom_interval(atom)
                        .meet(*limit.unwrap_or(&Interval::ANY)),
                );
            }
            sum = sum.plus(product);
        }
        sum.floor_div(polynomial.denominator())
    }

    /// The value that `atom` stands for, if it is one.
    pub(crate) fn leaf(&self, atom: Atom) -> Option<Value> {
        if let AtomKind::Value(value) = self.kind(atom) {
            Some(value)
        } else {
            None
        }
    }

    /// Whether `polynomial` is sure to be a signed number of `width` bits.
    pub(crate) fn fits(&self, polynomial: &Polynomial, width: u32) -> bool {
        IntRange::full(width).is_some_and(|any| self.interval(polynomial).is_within(any.into()))
    }

    fn atom_interval(&self, atom: Atom) -> Interval {
        if let Some(&known) = self.intervals.borrow().get(&atom) {
            return known;
        }
        // This ends a cycle through the bounds of a counter, which unreachable code can have.
        self.intervals.borrow_mut().insert(atom, Interval::ANY);
        let interval = match self.kind(atom) {
            AtomKind::Value(value) => self
                .value_interval(value)
                .meet(*self.limits.get(&value).unwrap_or(&Interval::ANY)),
            AtomKind::Trips(_) => Interval {
                low: 0,
                high: MAX_TRIPS,
            },
            AtomKind::Group(inner) => self.interval(&inner),
            AtomKind::Clamp(inner) => Interval {
                low: 0,
                high: self.interval(&inner).high.max(0),
            },
            AtomKind::Quotient(inner, divisor) => self.interval(&inner).floor_div(divisor),
        };
        self.intervals.borrow_mut().insert(atom, interval);
        interval
    }

    fn value_interval(&self, value: Value) -> Interval {
        let Some(any) = IntRange::of_type(self.body.type_of(value)) else {
            return Interval::ANY;
        };
        let whole = Interval::from(any);
        let Some(counter) = self.counter(value) else {
            return self.range(value, 3).unwrap_or(any).into();
        };

        let [lower, upper] = self.bounds(&counter);
        let of_bound = |bound: &Option<Polynomial>| {
            bound
                .as_ref()
                .map_or(whole, |bound| whole.meet(self.interval(bound)))
        };
        let greater = |a: Interval, b: Interval| Interval {
            low: a.low.max(b.low),
            high: a.high.max(b.high),
        };
        let first = lower.iter().map(of_bound).reduce(greater).unwrap_or(whole);
        if counter.is_unsigned && first.low < 0 {
            return whole;
        }

        let longest_step = self.interval(&self.step(&counter)).high;
        let reach = first
            .high
            .saturating_add(MAX_TRIPS.saturating_mul(longest_step));
        let last = upper
            .iter()
            .map(|bound| of_bound(bound).high - 1)
            .fold(reach, i128::min);
        Interval {
            low: first.low,
            high: last.max(first.low),
        }
    }

    /// The range of `value` by the rules of the nearest `depth` ops.
    pub(super) fn range(&self, value: Value, depth: u32) -> Option<IntRange> {
        let any = IntRange::of_type(self.body.type_of(value))?;
        if let Some(constant) = self.body.constant_int(value) {
            return Some(any.wrapping(constant.into(), constant.into()));
        }
        let Definition::Result(op, index) = self.body.definition(value) else {
            return Some(any);
        };
        let rule = self
            .body
            .interface::<dyn RangeRule>(op)
            .filter(|_| depth > 0);
        rule.and_then(|rule| {
            rule.range(
                index,
                any,
                &|operand| self.range(operand, depth - 1),
                self.body,
            )
        })
        .or(Some(any))
    }
}
