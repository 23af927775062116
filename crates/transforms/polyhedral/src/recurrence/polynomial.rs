//! Polynomials with rational coefficients.

use std::collections::BTreeMap;

use num_integer::Integer;

/// An integer that a [`Polynomial`] does not look into. [`Recurrences`](super::Recurrences) tells
/// what it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Atom(pub(super) usize);

impl Atom {
    pub(crate) fn number(self) -> usize {
        self.0
    }
}

/// A product of atoms, in order.
pub type Monomial = Vec<Atom>;

/// A sum of multiples of products of atoms. Its arithmetic gives `None` where the result would be
/// too large.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Polynomial {
    terms: BTreeMap<Monomial, i64>,
    /// Positive, and shares no factor with all the terms.
    denominator: i64,
}

const MAX_TERMS: usize = 64;
const MAX_DEGREE: usize = 8;

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Self {
        Self::term(Vec::new(), constant)
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        Self::term(vec![atom], 1)
    }
}

impl Polynomial {
    pub(crate) fn term(monomial: Monomial, factor: i64) -> Self {
        Self {
            terms: (factor != 0)
                .then_some((monomial, factor))
                .into_iter()
                .collect(),
            denominator: 1,
        }
    }

    fn collect(
        terms: impl Iterator<Item = Option<(Monomial, i64)>>,
        denominator: i64,
    ) -> Option<Self> {
        let mut sums = BTreeMap::<Monomial, i64>::new();
        for term in terms {
            let (monomial, factor) = term.filter(|term| term.0.len() <= MAX_DEGREE)?;
            let sum = sums.entry(monomial).or_default();
            *sum = sum.checked_add(factor).filter(|&sum| sum != i64::MIN)?;
        }
        sums.retain(|_, factor| *factor != 0);
        let divisor = sums
            .values()
            .fold(denominator, |divisor, factor| divisor.gcd(factor));
        for factor in sums.values_mut() {
            *factor /= divisor;
        }
        (sums.len() <= MAX_TERMS).then_some(Self {
            terms: sums,
            denominator: denominator / divisor,
        })
    }

    /// The terms of its numerator.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&[Atom], i64)> {
        self.terms
            .iter()
            .map(|(monomial, &factor)| (&monomial[..], factor))
    }

    /// What the sum of the terms is divided by, without a remainder.
    pub fn denominator(&self) -> i64 {
        self.denominator
    }

    /// The atoms of all terms, with repeats.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms.keys().flatten().copied()
    }

    /// Its value, if it has no atoms.
    pub fn as_constant(&self) -> Option<i64> {
        (self.atoms().next().is_none() && self.denominator == 1).then(|| self.terms.values().sum())
    }

    /// The greatest common divisor of the factors of the terms.
    pub(crate) fn content(&self) -> i64 {
        self.terms.values().fold(0, |divisor, factor| {
            factor.checked_abs().map_or(1, |size| size.gcd(&divisor))
        })
    }

    /// The sum.
    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.plus_multiple(other, 1)
    }

    /// The difference.
    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus_multiple(other, -1)
    }

    /// `self + other * factor`.
    pub(crate) fn plus_multiple(&self, other: &Self, factor: i64) -> Option<Self> {
        let scaled = |scale: i64| {
            move |(monomial, coefficient): (&[Atom], i64)| {
                Some((monomial.to_vec(), coefficient.checked_mul(scale)?))
            }
        };
        let theirs = other
            .terms()
            .map(scaled(self.denominator.checked_mul(factor)?));
        Self::collect(
            self.terms().map(scaled(other.denominator)).chain(theirs),
            self.denominator.checked_mul(other.denominator)?,
        )
    }

    /// The product.
    pub fn times(&self, other: &Self) -> Option<Self> {
        let products = self
            .terms()
            .flat_map(|a| other.terms().map(move |b| (a, b)))
            .map(|(a, b)| {
                let mut monomial = [a.0, b.0].concat();
                monomial.sort_unstable();
                Some((monomial, a.1.checked_mul(b.1)?))
            });
        Self::collect(products, self.denominator.checked_mul(other.denominator)?)
    }

    /// The exact quotient by a positive number.
    pub(crate) fn over(&self, divisor: i64) -> Option<Self> {
        Self::collect(
            self.terms.clone().into_iter().map(Some),
            self.denominator.checked_mul(divisor)?,
        )
    }

    /// The terms that pass `test`, and the others.
    pub(crate) fn partition(&self, test: impl Fn(&[Atom], i64) -> bool) -> Option<[Self; 2]> {
        let part = |wanted| {
            let chosen = self
                .terms()
                .filter(|&(monomial, factor)| test(monomial, factor) == wanted);
            Self::collect(
                chosen.map(|(monomial, factor)| Some((monomial.to_vec(), factor))),
                self.denominator,
            )
        };
        Some([part(true)?, part(false)?])
    }

    /// The quotient of the terms that `divisor` divides, and the other terms.
    pub(crate) fn divided(&self, divisor: &[Atom]) -> Option<[Self; 2]> {
        let [whole, rest] = self.partition(|monomial, _| quotient(monomial, divisor).is_some())?;
        let terms = whole
            .terms()
            .map(|(monomial, factor)| Some((quotient(monomial, divisor)?, factor)));
        Some([Self::collect(terms, whole.denominator)?, rest])
    }

    /// The same with a polynomial for each atom.
    pub(crate) fn substituted(&self, mut value: impl FnMut(Atom) -> Option<Self>) -> Option<Self> {
        let mut sum = Self::from(0);
        for (monomial, factor) in self.terms() {
            sum = sum.plus(
                &monomial
                    .iter()
                    .try_fold(Self::from(factor), |product, &atom| {
                        product.times(&value(atom)?)
                    })?,
            )?;
        }
        sum.over(self.denominator)
    }

    /// The same with `value` for `atom`, where that is not inside another atom.
    pub(crate) fn with(&self, atom: Atom, value: &Self) -> Option<Self> {
        self.substituted(|other| {
            Some(if other == atom {
                value.clone()
            } else {
                other.into()
            })
        })
    }

    /// Its value and its forward differences at `time == 0`: the operands of its chain of
    /// recurrences.
    pub(crate) fn differences(&self, time: Atom) -> Option<Vec<Self>> {
        let later = Self::from(time).plus(&1.into())?;
        let mut chain = Vec::new();
        let mut rest = self.clone();
        while chain.is_empty() || rest.as_constant() != Some(0) {
            chain.push(rest.with(time, &0.into())?);
            rest = rest.with(time, &later)?.minus(&rest)?;
        }
        Some(chain)
    }

    /// The sum of its values at all times from zero up to, but not including, `time`.
    pub(crate) fn summed(&self, time: Atom) -> Option<Self> {
        let mut sum = Self::from(0);
        let mut binomial = Self::from(1);
        for (order, difference) in (0..).zip(self.differences(time)?) {
            binomial = binomial
                .times(&Self::from(time).minus(&order.into())?)?
                .over(order + 1)?;
            sum = sum.plus(&binomial.times(&difference)?)?;
        }
        Some(sum)
    }
}

/// What is left of `monomial` without the atoms of `divisor`, if it has them all.
pub(crate) fn quotient(monomial: &[Atom], divisor: &[Atom]) -> Option<Monomial> {
    let mut rest = monomial.to_vec();
    for atom in divisor {
        rest.remove(rest.iter().position(|factor| factor == atom)?);
    }
    Some(rest)
}
