//! Conjunctions of constraints.

use std::fmt;
use std::ops::ControlFlow;

use crate::elimination::Precision;
use crate::{Answer, Budget, Linear, Unknown};

/// The integer points for which some values of the existential variables satisfy all the
/// constraints.
///
/// The visible variables come first, and the existential ones are numbered after them. A parameter
/// is a visible variable like any other.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Polyhedron {
    pub(crate) variables: usize,
    pub(crate) locals: usize,
    pub(crate) equations: Vec<Linear>,
    pub(crate) inequalities: Vec<Linear>,
}

/// The least of something over a set.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Optimum<T = i64> {
    /// The set has no point.
    Empty,
    /// There is always a lesser one.
    Unbounded,
    /// It is this.
    Reached(T),
}

impl<T> Optimum<T> {
    /// The least, if there is one.
    pub fn reached(self) -> Option<T> {
        if let Self::Reached(least) = self {
            Some(least)
        } else {
            None
        }
    }
}

impl Optimum {
    pub(crate) fn min(self, other: Self) -> Self {
        match (self, other) {
            (Self::Empty, any) | (any, Self::Empty) => any,
            (Self::Reached(a), Self::Reached(b)) => Self::Reached(a.min(b)),
            _ => Self::Unbounded,
        }
    }
}

impl Polyhedron {
    /// All points with so many coordinates.
    pub fn universe(variables: usize) -> Self {
        Self {
            variables,
            locals: 0,
            equations: Vec::new(),
            inequalities: Vec::new(),
        }
    }

    /// The number of visible variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// Whether a constraint uses an existential variable.
    pub fn has_locals(&self) -> bool {
        self.equations
            .iter()
            .chain(&self.inequalities)
            .any(|row| row.coefficients().len() > self.variables)
    }

    /// The expressions that are zero.
    pub fn equations(&self) -> &[Linear] {
        &self.equations
    }

    /// The expressions that are at least zero.
    pub fn inequalities(&self) -> &[Linear] {
        &self.inequalities
    }

    /// All the constraints, as expressions that are at least zero.
    pub fn half_spaces(&self) -> impl Iterator<Item = Linear> {
        self.equations
            .iter()
            .flat_map(|row| [row.clone(), -row])
            .chain(self.inequalities.iter().cloned())
    }

    /// Adds the constraint `expression == 0`.
    pub fn require_zero(&mut self, expression: Linear) {
        assert!(
            expression.coefficients().len() <= self.variables + self.locals,
            "the set lacks a variable"
        );
        self.equations.push(expression);
    }

    /// Adds the constraint `expression >= 0`.
    pub fn require_non_negative(&mut self, expression: Linear) {
        assert!(
            expression.coefficients().len() <= self.variables + self.locals,
            "the set lacks a variable"
        );
        self.inequalities.push(expression);
    }

    /// The part where `expression == 0`.
    pub fn with_zero(mut self, expression: Linear) -> Self {
        self.require_zero(expression);
        self
    }

    /// The part where `expression >= 0`.
    pub fn with_non_negative(mut self, expression: Linear) -> Self {
        self.require_non_negative(expression);
        self
    }

    /// Adds an existential variable.
    pub fn exists(&mut self) -> Linear {
        self.locals += 1;
        Linear::variable(self.variables + self.locals - 1)
    }

    /// An expression for `dividend / divisor`, rounded down. The divisor must be positive.
    pub fn floor_div(&mut self, dividend: &Linear, divisor: i64) -> Linear {
        assert!(divisor > 0, "a divisor is positive");
        let quotient = self.exists();
        let remainder = dividend - &quotient * divisor;
        self.require_non_negative(-&remainder + (divisor - 1));
        self.require_non_negative(remainder);
        quotient
    }

    /// Adds the constraints of `other`, with `value(i)` standing for its visible variable `i`.
    pub fn require_within(&mut self, other: &Self, value: impl Fn(usize) -> Linear) {
        let first_local = self.variables + self.locals;
        self.locals += other.locals;
        let map = |row: &Linear| {
            row.substituted(|at| {
                at.checked_sub(other.variables)
                    .map_or_else(|| value(at), |local| Linear::variable(first_local + local))
            })
        };
        self.equations.extend(other.equations.iter().map(map));
        self.inequalities.extend(other.inequalities.iter().map(map));
    }

    /// The points in both, which have the same variables.
    pub fn intersection(&self, other: &Self) -> Self {
        assert!(
            self.variables == other.variables,
            "the sets have different variables"
        );
        let shift = |row: &Linear| {
            row.renamed(|at| {
                if at < self.variables {
                    at
                } else {
                    at + self.locals
                }
            })
        };
        let mut both = self.clone();
        both.locals += other.locals;
        both.equations.extend(other.equations.iter().map(shift));
        both.inequalities
            .extend(other.inequalities.iter().map(shift));
        both
    }

    /// The same constraints in a space of `variables` variables. Visible variable `i` goes to
    /// `place(i)`, and is projected out if that is `None`.
    pub fn rearranged(&self, variables: usize, place: impl Fn(usize) -> Option<usize>) -> Self {
        let mut next = variables;
        let fresh = |at| {
            (at < self.variables)
                .then(|| place(at))
                .flatten()
                .unwrap_or_else(|| (next, next += 1).0)
        };
        let places: Vec<usize> = (0..self.variables + self.locals).map(fresh).collect();
        let map = |rows: &[Linear]| {
            rows.iter()
                .map(|row| row.renamed(|at| places[at]))
                .collect()
        };
        Self {
            variables,
            locals: next - variables,
            equations: map(&self.equations),
            inequalities: map(&self.inequalities),
        }
    }

    pub(crate) fn hiding_all(&self) -> Self {
        Self {
            variables: 0,
            locals: self.variables + self.locals,
            ..self.clone()
        }
    }

    /// Whether it has no point.
    pub fn is_empty(&self, budget: &Budget) -> Answer<bool> {
        Ok(self
            .hiding_all()
            .eliminate(Precision::Exact, budget, &mut |_| ControlFlow::Break(()))?
            .is_continue())
    }

    /// Whether `expression >= 0` at each of its points.
    pub fn implies(&self, expression: &Linear, budget: &Budget) -> Answer<bool> {
        self.clone()
            .with_non_negative(-expression - 1)
            .is_empty(budget)
    }

    /// Whether it holds `point`.
    pub fn contains(&self, point: &[i64], budget: &Budget) -> Answer<bool> {
        let mut fixed = Self::universe(0);
        fixed.require_within(self, |at| point[at].into());
        Ok(!fixed.is_empty(budget)?)
    }

    /// A set without existential variables that holds this one, unless this one is seen to be
    /// empty. The two are equal where each variable that goes has only bounds with a factor of one
    /// on some side.
    pub fn relaxed(&self, budget: &Budget) -> Answer<Option<Self>> {
        let mut result = None;
        let _ = self
            .clone()
            .eliminate(Precision::Relaxed, budget, &mut |mut piece| {
                piece
                    .equations
                    .retain(|row| row.coefficients().len() <= piece.variables);
                result = Some(Self { locals: 0, ..piece });
                ControlFlow::Break(())
            })?;
        Ok(result)
    }

    /// The same without the inequalities that the rest and `context` imply.
    pub fn gist(&self, context: &Self, budget: &Budget) -> Answer<Self> {
        let mut kept = self.clone();
        for index in (0..kept.inequalities.len()).rev() {
            let row = kept.inequalities.remove(index);
            if !kept.intersection(context).implies(&row, budget)? {
                kept.inequalities.insert(index, row);
            }
        }
        Ok(kept)
    }

    /// The least value of `objective`.
    pub fn minimum(&self, objective: &Linear, budget: &Budget) -> Answer<Optimum> {
        let shift = |row: &Linear| row.renamed(|at| at + 1);
        let values = Self {
            variables: 1,
            locals: self.variables + self.locals,
            equations: self
                .equations
                .iter()
                .map(shift)
                .chain([shift(objective) - Linear::variable(0)])
                .collect(),
            inequalities: self.inequalities.iter().map(shift).collect(),
        };
        let mut pieces = Vec::new();
        let _ = values.eliminate(Precision::Exact, budget, &mut |piece| {
            pieces.push(piece);
            ControlFlow::Continue(())
        })?;
        pieces.iter().try_fold(Optimum::Empty, |least, piece| {
            Ok(least.min(piece.least_value(budget)?))
        })
    }

    /// The greatest value of `objective`.
    pub fn maximum(&self, objective: &Linear, budget: &Budget) -> Answer<Optimum> {
        Ok(match self.minimum(&-objective, budget)? {
            Optimum::Reached(least) => Optimum::Reached(-least),
            other => other,
        })
    }

    /// For a normalized set of one variable, whose existential variables only state congruences.
    fn least_value(&self, budget: &Budget) -> Answer<Optimum> {
        if self.is_empty(budget)? {
            return Ok(Optimum::Empty);
        }
        let bounds = self.half_spaces().filter(|row| row.coefficients() == [1]);
        let Some(mut value) = bounds.map(|row| -row.constant()).max() else {
            return Ok(Optimum::Unbounded);
        };
        while !self.contains(&[value], budget)? {
            value = value.checked_add(1).ok_or(Unknown::Overflow)?;
        }
        Ok(Optimum::Reached(value))
    }

    /// Writes the constraints with these names for the visible variables.
    pub fn display(&self, name: impl Fn(usize) -> String) -> String {
        let name = |at: usize| {
            at.checked_sub(self.variables)
                .map_or_else(|| name(at), |local| format!("e{local}"))
        };
        let side = |row: &Linear, sign: i64| {
            let part = |number: i64| (number * sign).max(0);
            Linear::new(
                row.coefficients().iter().map(|&factor| part(factor)),
                part(row.constant()),
            )
            .display(name)
        };
        let rows = self
            .equations
            .iter()
            .map(|row| (row, "="))
            .chain(self.inequalities.iter().map(|row| (row, "<=")));
        let rows: Vec<String> = rows
            .map(|(row, sign)| format!("{} {sign} {}", side(row, -1), side(row, 1)))
            .collect();
        if rows.is_empty() {
            "true".into()
        } else {
            rows.join(" and ")
        }
    }
}

impl fmt::Debug for Polyhedron {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{ {} }}", self.display(|at| format!("x{at}")))
    }
}
