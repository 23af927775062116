//! A statement in the space of a schedule, whose variables are the parameters and then the
//! dimensions.

use laminir_presburger::{Linear, Polyhedron};

use crate::model::{Reference, Statement};

#[derive(Clone)]
pub(crate) struct Placement {
    parameters: usize,
    /// Its counters.
    pub counters: Vec<Linear>,
    /// Its iterations are the points where all of these are at least zero.
    pub constraints: Vec<Linear>,
}

impl Placement {
    /// `None` unless each iteration has a point of its own, with no gaps between those.
    pub fn new(parameters: usize, statement: &Statement, rows: &[Linear]) -> Option<Self> {
        // The counters are put after the dimensions, and then solved for.
        let first = parameters + rows.len();
        let depth = statement.loops.len();
        let moved =
            |row: &Linear| row.renamed(|at| if at < parameters { at } else { at + rows.len() });
        let mut equations: Vec<Linear> = (parameters..)
            .zip(rows)
            .map(|(at, row)| moved(row) - Linear::variable(at))
            .collect();
        let mut counters: Vec<Linear> = (first..first + depth).map(Linear::variable).collect();

        for _ in 0..depth {
            let unit = |(index, row): (usize, &Linear)| {
                Some((
                    index,
                    row.terms()
                        .find(|term| term.0 >= first && term.1.abs() == 1)?,
                ))
            };
            let (index, (variable, sign)) = equations.iter().enumerate().find_map(unit)?;
            let pivot = equations.remove(index);
            for row in equations.iter_mut().chain(&mut counters) {
                *row = row.combined(1, &pivot, -row.coefficient(variable) * sign);
            }
        }

        let mut placement = Self {
            parameters,
            counters,
            constraints: Vec::new(),
        };
        let bounds: Vec<Linear> = statement
            .domain
            .half_spaces()
            .map(|row| placement.of(&row))
            .collect();
        placement.constraints = equations
            .into_iter()
            .flat_map(|row| [-&row, row])
            .chain(bounds)
            .collect();
        Some(placement)
    }

    /// An expression of the parameters and the counters.
    pub fn of(&self, row: &Linear) -> Linear {
        row.substituted(|at| {
            at.checked_sub(self.parameters).map_or_else(
                || Linear::variable(at),
                |level| self.counters[level].clone(),
            )
        })
    }

    /// How many elements further on `reference` is after one step in `dimension`, if that is a
    /// constant.
    pub fn step(&self, reference: &Reference, dimension: usize) -> Option<i64> {
        let moves = self
            .counters
            .iter()
            .map(|counter| counter.coefficient(self.parameters + dimension));
        moves
            .zip(&reference.steps)
            .filter(|term| term.0 != 0)
            .try_fold(0i64, |sum, (times, step)| {
                sum.checked_add(times.checked_mul((*step)?)?)
            })
    }

    pub fn domain(&self, variables: usize) -> Polyhedron {
        self.constraints.iter().cloned().fold(
            Polyhedron::universe(variables),
            Polyhedron::with_non_negative,
        )
    }

    /// The subscripts of `reference` in the variables of the schedule, or none if they are unknown.
    pub fn subscripts(&self, reference: &Reference) -> Vec<Linear> {
        let rows = reference.place.iter().flatten();
        rows.map(|row| self.of(row)).collect()
    }
}
