//! From polynomials to the variables of integer sets: the parameters come first, and then the
//! levels.

use laminir_presburger::{Linear, Polyhedron};

use super::condition::Condition;
use super::extent::{Extent, Level};
use crate::{Atom, AtomKind, Monomial, Polynomial};

/// The parameters of some affine polynomials. A product of parameters is one of its own.
#[derive(Clone, Default)]
pub(crate) struct Space {
    pub parameters: Vec<Monomial>,
}

impl Space {
    pub fn declare(&mut self, extent: &Extent, polynomial: &Polynomial) {
        for (monomial, _) in polynomial.terms().filter(|term| !term.0.is_empty()) {
            let inner = match (monomial.len(), extent.values.kind(monomial[0])) {
                (1, AtomKind::Quotient(inner, _) | AtomKind::Group(inner)) => Some(inner),
                _ => None,
            };
            if let Some(inner) = inner {
                self.declare(extent, &inner);
            } else if extent.is_parameter(monomial[0])
                && !self.parameters.iter().any(|known| known == monomial)
            {
                self.parameters.push(monomial.to_vec());
                if let (1, AtomKind::Clamp(inner)) =
                    (monomial.len(), extent.values.kind(monomial[0]))
                {
                    self.declare(extent, &inner);
                }
            }
        }
    }

    pub fn len(&self) -> usize {
        self.parameters.len()
    }

    /// `polynomial`, which is affine and declared, with `level(atom)` for each atom that is no
    /// parameter. Its quotients become existential variables of `set`.
    pub fn linear(
        &self,
        extent: &Extent,
        polynomial: &Polynomial,
        level: &dyn Fn(Atom) -> usize,
        set: &mut Polyhedron,
    ) -> Linear {
        polynomial
            .terms()
            .fold(Linear::from(0), |sum, (monomial, factor)| {
                let value = match (
                    self.parameters.iter().position(|known| known == monomial),
                    monomial,
                ) {
                    (Some(position), _) => Linear::variable(position),
                    (None, []) => 1.into(),
                    (None, &[atom, ..]) => match extent.values.kind(atom) {
                        AtomKind::Group(inner) => self.linear(extent, &inner, level, set),
                        AtomKind::Quotient(inner, divisor) => {
                            let dividend = self.linear(extent, &inner, level, set);
                            set.floor_div(&dividend, divisor)
                        }
                        _ => Linear::variable(level(atom)),
                    },
                };
                sum + value * factor
            })
    }

    /// The variable of each of `levels`, if that of the first is `first` places after the
    /// parameters.
    pub fn numbering(&self, levels: &[Level], first: usize) -> impl Fn(Atom) -> usize {
        move |atom| {
            self.len()
                + first
                + levels
                    .iter()
                    .position(|level| level.atom == atom)
                    .expect("it is affine")
        }
    }

    /// The values of the parameters and `levels` where all of `conditions` hold.
    pub fn polyhedron(
        &self,
        extent: &Extent,
        levels: &[Level],
        conditions: &[Condition],
    ) -> Polyhedron {
        let mut set = Polyhedron::universe(self.len() + levels.len());
        let level = self.numbering(levels, 0);
        for (position, monomial) in self.parameters.iter().enumerate() {
            if extent
                .values
                .interval(&Polynomial::term(monomial.clone(), 1))
                .low
                >= 0
            {
                set.require_non_negative(Linear::variable(position));
            }
            if let (1, AtomKind::Clamp(inner)) = (monomial.len(), extent.values.kind(monomial[0])) {
                let inner = self.linear(extent, &inner, &level, &mut set);
                set.require_non_negative(Linear::variable(position) - inner);
            }
        }
        self.constrained(extent, set, levels, conditions)
    }

    /// The part of `set` where all of `conditions` hold.
    pub fn constrained(
        &self,
        extent: &Extent,
        mut set: Polyhedron,
        levels: &[Level],
        conditions: &[Condition],
    ) -> Polyhedron {
        let level = self.numbering(levels, 0);
        for condition in conditions {
            let row = self.linear(extent, &condition.polynomial, &level, &mut set);
            if condition.is_equation {
                set.require_zero(row)
            } else {
                set.require_non_negative(row)
            }
        }
        set
    }

    /// `row`, which names only parameters, as a polynomial.
    pub fn polynomial(&self, row: &Linear) -> Option<Polynomial> {
        let add = |sum: Polynomial, (at, factor): (usize, i64)| {
            sum.plus(&Polynomial::term(self.parameters.get(at)?.clone(), factor))
        };
        row.terms().try_fold(row.constant().into(), add)
    }
}
