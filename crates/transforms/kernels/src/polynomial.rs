//! Sizes and subscripts.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

/// What a size that is not known is taken to be, in estimates. Most blocks divide it.
const TYPICAL_SIZE: f64 = 240.0;

/// An unknown of a [`Polynomial`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Variable {
    /// The counter of a loop of the nest.
    Loop(usize),
    /// An `index` that is the same all through the nest.
    Parameter(usize),
}

/// A sum of products of variables, which wraps as `index` does. No product has two counters.
#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub struct Polynomial(BTreeMap<Vec<Variable>, i64>);

impl Polynomial {
    /// The counter of a loop.
    pub fn counter(position: usize) -> Self {
        Variable::Loop(position).into()
    }

    /// Each product, with its factor.
    pub fn terms(&self) -> impl Iterator<Item = (&[Variable], i64)> {
        self.0
            .iter()
            .map(|(product, &factor)| (&product[..], factor))
    }

    /// The sum of these products. The variables of each are in order.
    pub fn of_terms(terms: impl IntoIterator<Item = (Vec<Variable>, i64)>) -> Self {
        let mut sum = BTreeMap::<_, i64>::new();
        for (product, factor) in terms {
            let total = sum.entry(product).or_default();
            *total = total.wrapping_add(factor);
        }
        sum.retain(|_, factor| *factor != 0);
        Self(sum)
    }

    /// The product of all of `factors`.
    pub fn product<'a>(factors: impl IntoIterator<Item = &'a Self>) -> Self {
        factors
            .into_iter()
            .fold(1.into(), |product, factor| &product * factor)
    }

    /// Its variables, some of them several times.
    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.0.keys().flatten().copied()
    }

    /// Its value, if it has no variables.
    pub fn as_constant(&self) -> Option<i64> {
        let is_constant = self.variables().next().is_none();
        is_constant.then(|| self.0.values().sum())
    }

    /// Whether it is this number.
    pub fn is(&self, number: i64) -> bool {
        self.as_constant() == Some(number)
    }

    /// How much it grows with each iteration of a loop.
    pub fn step(&self, position: usize) -> Self {
        let without_counter = |(product, factor): (&[Variable], i64)| {
            let rest = product.strip_prefix(&[Variable::Loop(position)])?;
            Some((rest.to_vec(), factor))
        };
        Self::of_terms(self.terms().filter_map(without_counter))
    }

    /// It with `replacement` of each loop for its counter.
    pub fn at(&self, replacement: impl Fn(usize) -> Self) -> Self {
        let mut sum = Self::default();
        for (product, factor) in self.terms() {
            let term = match product {
                [Variable::Loop(position), rest @ ..] => {
                    &replacement(*position) * &Self::of_terms([(rest.to_vec(), factor)])
                }
                _ => Self::of_terms([(product.to_vec(), factor)]),
            };
            sum = &sum + &term;
        }
        sum
    }

    /// It in the first iteration of a loop.
    pub fn without(&self, position: usize) -> Self {
        self - &(&self.step(position) * &Self::counter(position))
    }

    /// The exact quotient, if `divisor` is one product that divides each of its own.
    pub fn divided(&self, divisor: &Self) -> Option<Self> {
        let mut terms = divisor.terms();
        let (Some((variables, number)), None) = (terms.next(), terms.next()) else {
            return (self == divisor).then(|| 1.into());
        };
        let mut quotient = Vec::new();
        for (product, factor) in self.terms() {
            let mut rest = product.to_vec();
            for variable in variables {
                rest.remove(rest.iter().position(|it| it == variable)?);
            }
            laminir::require(factor.checked_rem(number)? == 0)?;
            quotient.push((rest, factor / number));
        }
        Some(Self::of_terms(quotient))
    }

    /// A guess at its value, for a size.
    pub fn estimate(&self) -> f64 {
        let term = |(product, factor): (&[Variable], i64)| {
            factor as f64 * TYPICAL_SIZE.powi(product.len() as i32)
        };
        match self.as_constant() {
            Some(size) => size as f64,
            None => self.terms().map(term).sum::<f64>().max(TYPICAL_SIZE / 2.0),
        }
    }
}

impl From<i64> for Polynomial {
    fn from(number: i64) -> Self {
        Self::of_terms([(Vec::new(), number)])
    }
}

impl From<Variable> for Polynomial {
    fn from(variable: Variable) -> Self {
        Self::of_terms([(vec![variable], 1)])
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        Polynomial::of_terms(self.0.clone().into_iter().chain(other.0.clone()))
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        self.add(&other.mul(&Polynomial::from(-1)))
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut terms = Vec::new();
        for (left, left_factor) in self.terms() {
            for (right, right_factor) in other.terms() {
                let mut product = [left, right].concat();
                product.sort_unstable();
                terms.push((product, left_factor.wrapping_mul(right_factor)));
            }
        }
        Polynomial::of_terms(terms)
    }
}
