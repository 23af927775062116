//! Unions of polyhedra.

use std::ops::ControlFlow;

use crate::elimination::Precision;
use crate::{Answer, Budget, Linear, Optimum, Polyhedron};

/// The points that are in any of some polyhedra, which have the same variables.
#[derive(Clone, Debug)]
pub struct Set {
    variables: usize,
    pieces: Vec<Polyhedron>,
}

impl From<Polyhedron> for Set {
    fn from(piece: Polyhedron) -> Self {
        Self::new(piece.variables(), [piece])
    }
}

impl Set {
    /// The union of `pieces`.
    pub fn new(variables: usize, pieces: impl IntoIterator<Item = Polyhedron>) -> Self {
        let pieces: Vec<Polyhedron> = pieces.into_iter().collect();
        assert!(
            pieces.iter().all(|piece| piece.variables() == variables),
            "the pieces have different variables"
        );
        Self { variables, pieces }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The polyhedra. They may overlap, and may be empty.
    pub fn pieces(&self) -> &[Polyhedron] {
        &self.pieces
    }

    /// Whether it has no point.
    pub fn is_empty(&self, budget: &Budget) -> Answer<bool> {
        self.pieces
            .iter()
            .try_fold(true, |so_far, piece| Ok(so_far && piece.is_empty(budget)?))
    }

    /// Whether it holds `point`.
    pub fn contains(&self, point: &[i64], budget: &Budget) -> Answer<bool> {
        self.pieces.iter().try_fold(false, |so_far, piece| {
            Ok(so_far || piece.contains(point, budget)?)
        })
    }

    /// The points in either.
    pub fn union(&self, other: &Self) -> Self {
        Self::new(
            self.variables,
            self.pieces.iter().chain(&other.pieces).cloned(),
        )
    }

    /// The points in both.
    pub fn intersection(&self, other: &Self, budget: &Budget) -> Answer<Self> {
        let mut both = Self::new(self.variables, []);
        for (a, b) in self
            .pieces
            .iter()
            .flat_map(|a| other.pieces.iter().map(move |b| (a, b)))
        {
            both.add(a.intersection(b), budget)?;
        }
        Ok(both)
    }

    fn add(&mut self, piece: Polyhedron, budget: &Budget) -> Answer<()> {
        if !piece.is_empty(budget)? {
            self.pieces.push(piece);
        }
        Ok(())
    }

    /// See [`Polyhedron::rearranged`], which also projects.
    pub fn rearranged(&self, variables: usize, place: impl Fn(usize) -> Option<usize>) -> Self {
        Self::new(
            variables,
            self.pieces
                .iter()
                .map(|piece| piece.rearranged(variables, &place)),
        )
    }

    /// The same set in pieces that are not empty, and whose existential variables each only state a
    /// congruence.
    pub fn eliminated(&self, budget: &Budget) -> Answer<Self> {
        let mut pieces = Vec::new();
        for piece in self.pieces.iter().cloned() {
            let _ = piece.eliminate(Precision::Exact, budget, &mut |piece| {
                pieces.push(piece);
                ControlFlow::Continue(())
            })?;
        }
        let mut result = Self::new(self.variables, []);
        for piece in pieces {
            if !result.pieces.contains(&piece) {
                result.add(piece, budget)?;
            }
        }
        Ok(result)
    }

    /// The points that are not in `other`.
    pub fn difference(&self, other: &Self, budget: &Budget) -> Answer<Self> {
        let mut rest = self.clone();
        for removed in other.eliminated(budget)?.pieces {
            for piece in std::mem::take(&mut rest.pieces) {
                rest.add_outside(piece, &removed, budget)?;
            }
        }
        Ok(rest)
    }

    /// Adds the parts of `inside` that break the first constraint of `removed`, or else the second,
    /// and so on.
    fn add_outside(
        &mut self,
        mut inside: Polyhedron,
        removed: &Polyhedron,
        budget: &Budget,
    ) -> Answer<()> {
        if inside.intersection(removed).is_empty(budget)? {
            return self.add(inside, budget);
        }
        let is_plain = |row: &Linear| row.coefficients().len() <= removed.variables();
        for row in removed.half_spaces().filter(is_plain) {
            let count = self.pieces.len();
            self.add(inside.clone().with_non_negative(-&row - 1), budget)?;
            if self.pieces.len() > count {
                inside.require_non_negative(row);
            }
        }
        for row in removed.equations().iter().filter(|row| !is_plain(row)) {
            let local = row.coefficients().len() - 1;
            let multiple = row.without(local);
            let modulus = row.coefficient(local).abs();
            let remainder = &multiple - inside.floor_div(&multiple, modulus) * modulus;
            self.add(inside.clone().with_non_negative(&remainder - 1), budget)?;
            inside.require_zero(remainder);
        }
        Ok(())
    }

    /// Whether each of its points is in `other`.
    pub fn is_subset(&self, other: &Self, budget: &Budget) -> Answer<bool> {
        self.difference(other, budget)?.is_empty(budget)
    }

    /// The least value of `objective`.
    pub fn minimum(&self, objective: &Linear, budget: &Budget) -> Answer<Optimum> {
        self.pieces.iter().try_fold(Optimum::Empty, |least, piece| {
            Ok(least.min(piece.minimum(objective, budget)?))
        })
    }

    /// Its first point in lexicographic order. See
    /// [`Relation::lexicographic_minimum`](crate::Relation) for one that depends on parameters.
    pub fn lexicographic_minimum(&self, budget: &Budget) -> Answer<Optimum<Vec<i64>>> {
        if self.is_empty(budget)? {
            return Ok(Optimum::Empty);
        }
        let mut rest = self.clone();
        let mut point = Vec::new();
        for variable in (0..self.variables).map(Linear::variable) {
            let Optimum::Reached(least) = rest.minimum(&variable, budget)? else {
                return Ok(Optimum::Unbounded);
            };
            rest.pieces
                .iter_mut()
                .for_each(|piece| piece.require_zero(&variable - least));
            point.push(least);
        }
        Ok(Optimum::Reached(point))
    }
}
