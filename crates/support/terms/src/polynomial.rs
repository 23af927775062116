//! The normal form of sums and products: a polynomial modulo 2^width, whose unknowns are all other terms.
//!
//! A SAT solver cannot see that `a*b + a*c` is `a*(b + c)` even at 8 bits. Here the first term to be
//! built with some polynomial stands for all later ones, so the two are one term, and its circuit is
//! still the one that was written.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use laminir_number::Int;

use crate::{Id, Operator, Term};

/// A term that would pass one of these is an unknown itself.
const MAX_MONOMIALS: usize = 256;
const MAX_DEGREE: usize = 32;

/// The factor of each sorted product of unknowns. None is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Polynomial(BTreeMap<Vec<Id>, Int>);

#[derive(Default)]
pub(crate) struct Polynomials {
    of_term: HashMap<Id, Rc<Polynomial>>,
    first_term: HashMap<Rc<Polynomial>, Id>,
}

impl Polynomial {
    fn add_monomial(&mut self, product: Vec<Id>, factor: Int) {
        let sum = self
            .0
            .remove(&product)
            .map_or(factor.clone(), |old| old.add(&factor));
        if !sum.is_zero() {
            self.0.insert(product, sum);
        }
    }

    fn monomial(product: Vec<Id>, factor: Int) -> Self {
        let mut polynomial = Self::default();
        polynomial.add_monomial(product, factor);
        polynomial
    }

    fn plus(&self, other: &Self, sign: fn(&Int) -> Int) -> Self {
        let mut sum = self.clone();
        for (product, factor) in &other.0 {
            sum.add_monomial(product.clone(), sign(factor));
        }
        sum
    }

    fn times(&self, other: &Self) -> Option<Self> {
        if self.0.len() * other.0.len() > 4 * MAX_MONOMIALS {
            return None;
        }
        let mut result = Self::default();
        for (left, left_factor) in &self.0 {
            for (right, right_factor) in &other.0 {
                let mut product = [&left[..], right].concat();
                product.sort_unstable();
                result.add_monomial(product, left_factor.mul(right_factor));
            }
        }
        Some(result)
    }

    fn is_small(&self) -> bool {
        self.0.len() <= MAX_MONOMIALS && self.0.keys().all(|product| product.len() <= MAX_DEGREE)
    }

    /// The constant, and the other monomials.
    fn split(&self, width: u32) -> (Int, Vec<(&[Id], &Int)>) {
        let constant = self
            .0
            .get(&[][..])
            .cloned()
            .unwrap_or_else(|| Int::zero(width));
        let others = self.0.iter().filter(|it| !it.0.is_empty());
        (
            constant,
            others
                .map(|(product, factor)| (&product[..], factor))
                .collect(),
        )
    }
}

impl<'t> Term<'t> {
    fn polynomial(self) -> Rc<Polynomial> {
        if let Some(known) = self.terms.polynomials.borrow().of_term.get(&self.id) {
            return known.clone();
        }
        let width = self.width();
        Rc::new(match (self.as_constant(), self.parts(Operator::Not)) {
            (Some(constant), _) => Polynomial::monomial(Vec::new(), constant),
            (_, Some([operand])) => Polynomial::monomial(Vec::new(), Int::all_ones(width))
                .plus(&operand.polynomial(), Int::neg),
            _ => Polynomial::monomial(vec![self.id], Int::one(width)),
        })
    }

    /// Records that it is the remainder of `dividend` by `divisor`, which is also a polynomial.
    pub(crate) fn known_as_remainder(self, dividend: Self, divisor: Self) -> Self {
        let difference = dividend - dividend.udiv(divisor) * divisor;
        let polynomial = difference.polynomial();
        let mut table = self.terms.polynomials.borrow_mut();
        table.of_term.insert(self.id, polynomial.clone());
        // Its own circuit is the smaller one.
        table.first_term.insert(polynomial, self.id);
        self
    }

    /// A sum, a difference or a product.
    pub(crate) fn in_ring(operator: Operator, [a, b]: [Self; 2]) -> Self {
        let terms = a.terms;
        let width = a.width();
        if width == 1 {
            return if operator == Operator::Mul {
                a & b
            } else {
                a ^ b
            };
        }
        let polynomial = match operator {
            _ if a.as_constant().is_some() && b.as_constant().is_some() => None,
            Operator::Add => Some(a.polynomial().plus(&b.polynomial(), Int::clone)),
            Operator::Sub => Some(a.polynomial().plus(&b.polynomial(), Int::neg)),
            _ => a.polynomial().times(&b.polynomial()),
        };
        let Some(polynomial) = polynomial.filter(Polynomial::is_small) else {
            return Self::folded(operator, &[a, b], width);
        };

        let (constant, monomials) = polynomial.split(width);
        match monomials[..] {
            [] => return terms.constant(constant),
            [(&[only], factor)] if factor.is_one() && constant.is_zero() => return terms.at(only),
            _ => {}
        }
        if let Some(&first) = terms.polynomials.borrow().first_term.get(&polynomial) {
            return terms.at(first);
        }
        let term = terms.intern(operator, &[a, b], width);
        let polynomial = Rc::new(polynomial);
        let mut table = terms.polynomials.borrow_mut();
        table.of_term.insert(term.id, polynomial.clone());
        table.first_term.insert(polynomial, term.id);
        term
    }

    /// Whether it equals `other`, or else the simplest two sides that are equal just where it does.
    pub(crate) fn solved(self, other: Self) -> Result<bool, (Self, Self)> {
        let difference = self.polynomial().plus(&other.polynomial(), Int::neg);
        let (constant, monomials) = difference.split(self.width());
        match monomials[..] {
            [] => Ok(constant.is_zero()),
            [(&[only], factor)] if factor.bit(0) => {
                let solution = constant.neg().mul(&inverse(factor));
                Err((self.terms.at(only), self.terms.constant(solution)))
            }
            _ => Err((self, other)),
        }
    }
}

/// That of an odd number, by Newton's method: each step doubles the bits that are right.
fn inverse(odd: &Int) -> Int {
    let two = Int::new(odd.width(), 2);
    let mut inverse = odd.clone();
    while !inverse.mul(odd).is_one() {
        inverse = inverse.mul(&two.sub(&inverse.mul(odd)));
    }
    inverse
}
