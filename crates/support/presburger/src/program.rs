//! Integer linear programming, by the lexicographic dual simplex method with Gomory's cuts.

use num_integer::Integer;

use crate::{Answer, Budget, Linear, Unknown};

/// Linear constraints on integer variables that are at least zero. It suits problems with too many
/// variables for [`Set::lexicographic_minimum`](crate::Set::lexicographic_minimum). To minimize an
/// objective, make it the first variable.
#[derive(Clone)]
pub struct IntegerProgram {
    variables: usize,
    /// The variables and then the constraints, each over the columns: quantities that are zero at
    /// present.
    rows: Vec<Row>,
    is_feasible: bool,
}

/// `(entries[0] + sum of entries[1 + j] * column j) / denominator`.
#[derive(Clone)]
struct Row {
    entries: Vec<i64>,
    denominator: i64,
}

impl Row {
    fn reduced(entries: impl Iterator<Item = i128>, denominator: i128) -> Answer<Self> {
        let entries: Vec<i128> = entries.collect();
        let divisor = entries.iter().fold(denominator, |divisor, entry| {
            if divisor == 1 { 1 } else { divisor.gcd(entry) }
        });
        let narrow = |wide: i128| {
            let reduced = if divisor == 1 { wide } else { wide / divisor };
            i64::try_from(reduced)
                .ok()
                .filter(|&narrow| narrow != i64::MIN)
                .ok_or(Unknown::Overflow)
        };
        Ok(Self {
            entries: entries.into_iter().map(narrow).collect::<Answer<_>>()?,
            denominator: narrow(denominator)?,
        })
    }
}

fn product(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

impl IntegerProgram {
    /// A program with no constraints.
    pub fn new(variables: usize) -> Self {
        let row = |variable| Row {
            entries: (0..=variables)
                .map(|at| i64::from(at == variable + 1))
                .collect(),
            denominator: 1,
        };
        Self {
            variables,
            rows: (0..variables).map(row).collect(),
            is_feasible: true,
        }
    }

    /// Adds the constraint `expression >= 0`. It may come after a solution, which is then continued
    /// from.
    pub fn require_non_negative(&mut self, expression: &Linear) -> Answer<()> {
        expression.check()?;
        let mut sum = Row {
            entries: vec![0; self.variables + 1],
            denominator: 1,
        };
        sum.entries[0] = expression.constant();
        for (variable, factor) in expression.terms() {
            let term = &self.rows[variable];
            let scale = factor
                .checked_mul(sum.denominator)
                .ok_or(Unknown::Overflow)?;
            let entries = sum
                .entries
                .iter()
                .zip(&term.entries)
                .map(|(&a, &b)| product(a, term.denominator) + product(b, scale));
            sum = Row::reduced(entries, product(sum.denominator, term.denominator))?;
        }
        self.rows.push(sum);
        Ok(())
    }

    /// The first solution in lexicographic order, if there is any.
    pub fn lexicographic_minimum(&mut self, budget: &Budget) -> Answer<Option<Vec<i64>>> {
        while self.is_rationally_feasible(budget)? {
            if let Some(row) = self.rows[..self.variables]
                .iter()
                .find(|row| row.entries[0] % row.denominator != 0)
            {
                let mut entries: Vec<i64> = row
                    .entries
                    .iter()
                    .map(|entry| entry.rem_euclid(row.denominator))
                    .collect();
                entries[0] -= row.denominator;
                self.rows.push(Row {
                    entries,
                    denominator: row.denominator,
                });
            } else {
                return Ok(Some(
                    self.rows[..self.variables]
                        .iter()
                        .map(|row| row.entries[0] / row.denominator)
                        .collect(),
                ));
            }
        }
        Ok(None)
    }

    fn is_rationally_feasible(&mut self, budget: &Budget) -> Answer<bool> {
        while let Some(violated) = self
            .rows
            .iter()
            .position(|row| row.entries[0] < 0)
            .filter(|_| self.is_feasible)
        {
            self.pivot(violated, budget)?;
        }
        Ok(self.is_feasible)
    }

    /// Makes the row a column, in place of the one that raises the solution least.
    fn pivot(&mut self, violated: usize, budget: &Budget) -> Answer<()> {
        budget.spend(self.rows.len() / 4 + 1)?;
        let pivot = self.rows[violated].clone();
        let order = |&a: &usize, &b: &usize| {
            let scaled = |row: &Row| {
                product(row.entries[a], pivot.entries[b])
                    .cmp(&product(row.entries[b], pivot.entries[a]))
            };
            self.rows[..self.variables]
                .iter()
                .map(scaled)
                .find(|order| order.is_ne())
                .unwrap_or(std::cmp::Ordering::Equal)
        };
        let Some(column) = (1..=self.variables)
            .filter(|&column| pivot.entries[column] > 0)
            .min_by(order)
        else {
            self.is_feasible = false;
            return Ok(());
        };
        let lead = pivot.entries[column];
        for row in self.rows.iter_mut().filter(|row| row.entries[column] != 0) {
            budget.spend(self.variables / 8 + 1)?;
            let factor = row.entries[column];
            let entries =
                row.entries
                    .iter()
                    .zip(&pivot.entries)
                    .enumerate()
                    .map(|(at, (&entry, &other))| match at == column {
                        true => product(factor, pivot.denominator),
                        false => product(entry, lead) - product(factor, other),
                    });
            *row = Row::reduced(entries, product(row.denominator, lead))?;
        }
        Ok(())
    }
}

/// Constraints on integers of any sign, of which only the rational points are considered. It is for
/// asking many questions in one context: a copy goes on from the solution that it has.
#[derive(Clone)]
pub struct Relaxation(IntegerProgram);

impl Relaxation {
    /// One with no constraints.
    pub fn new(variables: usize) -> Self {
        Self(IntegerProgram::new(variables + 1))
    }

    /// Adds the constraint `expression >= 0`, and returns whether there may still be an integer
    /// point.
    pub fn require_non_negative(&mut self, expression: &Linear, budget: &Budget) -> Answer<bool> {
        budget.spend(1 + self.0.rows.len() / 8)?;
        let mut row = expression.clone();
        row.check()?;
        row.divide(row.content().max(1));
        // Each variable is stated as the difference of its own and of one that all share, both at
        // least zero.
        let shared = Linear::variable(self.0.variables - 1);
        self.0
            .require_non_negative(&row.substituted(|at| Linear::variable(at) - &shared))?;
        self.0.is_rationally_feasible(budget)
    }
}
