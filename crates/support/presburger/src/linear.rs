//! Linear expressions.

use std::{fmt, ops};

use num_integer::Integer;
use smallvec::SmallVec;

use crate::{Answer, Unknown};

/// A constant plus multiples of numbered variables.
///
/// An expression whose arithmetic overflowed is marked, and makes each query that meets it answer
/// [`Unknown::Overflow`].
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Linear {
    /// The last is not zero.
    coefficients: SmallVec<[i64; 16]>,
    constant: i64,
    has_overflowed: bool,
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        Self::new([], constant)
    }
}

impl From<&Linear> for Linear {
    fn from(linear: &Linear) -> Self {
        linear.clone()
    }
}

impl Linear {
    /// The expression with these coefficients, for the first variables.
    pub fn new(coefficients: impl IntoIterator<Item = i64>, constant: i64) -> Self {
        let coefficients: SmallVec<[i64; 16]> = coefficients.into_iter().collect();
        // Leaving out the least number makes negation safe.
        let has_overflowed = constant == i64::MIN || coefficients.contains(&i64::MIN);
        Self {
            coefficients,
            constant,
            has_overflowed,
        }
        .trimmed()
    }

    /// The variable with this number.
    pub fn variable(index: usize) -> Self {
        Self::new((0..=index).map(|position| i64::from(position == index)), 0)
    }

    fn trimmed(mut self) -> Self {
        while self.coefficients.last() == Some(&0) {
            self.coefficients.pop();
        }
        self
    }

    /// The factor of a variable.
    #[inline]
    pub fn coefficient(&self, variable: usize) -> i64 {
        self.coefficients.get(variable).copied().unwrap_or(0)
    }

    /// The factors of all variables up to the last one that it uses.
    pub fn coefficients(&self) -> &[i64] {
        &self.coefficients
    }

    /// The variables that it uses, with their factors.
    pub fn terms(&self) -> impl Iterator<Item = (usize, i64)> {
        self.coefficients
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, factor)| factor != 0)
    }

    /// The constant term.
    pub fn constant(&self) -> i64 {
        self.constant
    }

    /// Its value, if it uses no variable.
    pub fn as_constant(&self) -> Option<i64> {
        (self.coefficients.is_empty() && !self.has_overflowed).then_some(self.constant)
    }

    /// Fails if its numbers mean nothing.
    pub fn check(&self) -> Answer<()> {
        if self.has_overflowed {
            Err(Unknown::Overflow)
        } else {
            Ok(())
        }
    }

    /// Its value at `point`, which has a coordinate for each variable that it uses.
    pub fn evaluate(&self, point: &[i64]) -> Answer<i64> {
        self.check()?;
        let add = |sum: i64, (variable, factor): (usize, i64)| {
            sum.checked_add(factor.checked_mul(point[variable])?)
        };
        self.terms()
            .try_fold(self.constant, add)
            .ok_or(Unknown::Overflow)
    }

    /// The same over other variables.
    pub fn renamed(&self, mut new_index: impl FnMut(usize) -> usize) -> Self {
        let mut renamed = Self {
            coefficients: SmallVec::new(),
            ..*self
        };
        for (variable, factor) in self.terms() {
            let index = new_index(variable);
            if renamed.coefficients.len() <= index {
                renamed.coefficients.resize(index + 1, 0);
            }
            let (sum, wraps) = renamed.coefficients[index].overflowing_add(factor);
            renamed.coefficients[index] = sum;
            renamed.has_overflowed |= wraps || sum == i64::MIN;
        }
        renamed.trimmed()
    }

    /// The same with an expression for each variable.
    pub fn substituted(&self, mut value: impl FnMut(usize) -> Self) -> Self {
        let start = Self {
            coefficients: SmallVec::new(),
            ..*self
        };
        self.terms().fold(start, |sum, (variable, factor)| {
            sum.combined(1, &value(variable), factor)
        })
    }

    /// `self * own + other * factor`.
    pub fn combined(&self, scale: i64, other: &Self, factor: i64) -> Self {
        let mut has_overflowed = self.has_overflowed || other.has_overflowed;
        let mut entry = |a: i64, b: i64| {
            let exact = i128::from(a) * i128::from(scale) + i128::from(b) * i128::from(factor);
            has_overflowed |= exact.unsigned_abs() > i64::MAX as u128;
            exact as i64
        };
        let length = self.coefficients.len().max(other.coefficients.len());
        let coefficients = (0..length)
            .map(|index| entry(self.coefficient(index), other.coefficient(index)))
            .collect();
        let constant = entry(self.constant, other.constant);
        Self {
            coefficients,
            constant,
            has_overflowed,
        }
        .trimmed()
    }

    /// The same without its term for `variable`.
    pub fn without(&self, variable: usize) -> Self {
        let mut rest = self.clone();
        rest.coefficients
            .get_mut(variable)
            .into_iter()
            .for_each(|factor| *factor = 0);
        rest.trimmed()
    }

    /// The greatest common divisor of the coefficients.
    pub fn content(&self) -> i64 {
        let mut divisor = 0;
        for factor in self
            .coefficients
            .iter()
            .filter(|&&factor| factor != 0 && factor != i64::MIN)
        {
            divisor = factor.gcd(&divisor);
            if divisor == 1 {
                break;
            }
        }
        divisor
    }

    /// Divides by a positive number that divides the coefficients, and rounds the constant down.
    pub fn divide(&mut self, divisor: i64) {
        self.coefficients
            .iter_mut()
            .for_each(|factor| *factor /= divisor);
        self.constant = self.constant.div_euclid(divisor);
    }

    /// Writes it with these names for its variables.
    pub fn display(&self, name: impl Fn(usize) -> String) -> String {
        let constant = (self.constant != 0 || self.coefficients.is_empty())
            .then_some((self.constant, String::new()));
        let mut text = String::new();
        for (factor, name) in self
            .terms()
            .map(|(variable, factor)| (factor, name(variable)))
            .chain(constant)
        {
            text +=
                [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())][usize::from(factor < 0)];
            text += &match (factor.unsigned_abs(), name.is_empty()) {
                (size, true) => size.to_string(),
                (1, false) => name,
                (size, false) => format!("{size} * {name}"),
            };
        }
        text
    }
}

impl fmt::Debug for Linear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.display(|variable| format!("x{variable}")))
    }
}

macro_rules! operators {
    ($($left:ty),*) => {$(
        impl<R: Into<Linear>> ops::Add<R> for $left {
            type Output = Linear;

            fn add(self, other: R) -> Linear {
                self.combined(1, &other.into(), 1)
            }
        }

        impl<R: Into<Linear>> ops::Sub<R> for $left {
            type Output = Linear;

            fn sub(self, other: R) -> Linear {
                self.combined(1, &other.into(), -1)
            }
        }

        impl ops::Mul<i64> for $left {
            type Output = Linear;

            fn mul(self, factor: i64) -> Linear {
                self.combined(factor, &Linear::default(), 0)
            }
        }

        impl ops::Neg for $left {
            type Output = Linear;

            fn neg(self) -> Linear {
                self * -1
            }
        }
    )*};
}

operators!(Linear, &Linear);
