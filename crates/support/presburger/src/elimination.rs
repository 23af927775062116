//! Removing existential variables, by the method of Pugh's Omega test.

use std::ops::ControlFlow;

use crate::{Answer, Budget, Linear, Polyhedron, Unknown};

/// The most constraints that one query holds at a time. A budget alone bounds time, but would let
/// them fill gigabytes.
const MAX_ROWS: usize = 50_000;

/// How to treat a variable whose real shadow holds more than the integer one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    Exact,
    /// Take the real shadow.
    Relaxed,
}

/// Whether two lists of coefficients are equal (1), opposite (-1) or neither (0).
fn parallel(a: &Linear, b: &Linear) -> i64 {
    let a = a.coefficients();
    let b = b.coefficients();
    if a.len() != b.len() {
        0
    } else if a.iter().rev().eq(b.iter().rev()) {
        1
    } else {
        -i64::from(a.iter().zip(b).all(|(a, b)| *a == -b))
    }
}

/// The same for two rows that are equal or opposite but for their constants.
fn direction_key(row: &Linear) -> u64 {
    let sign = row.coefficients().last().map_or(1, |last| last.signum());
    row.coefficients().iter().fold(0u64, |key, &factor| {
        (key ^ (factor * sign) as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(23)
            ^ 1
    })
}

impl Polyhedron {
    /// Reduces each constraint, drops those that a parallel one implies, and turns tight pairs into
    /// equations. Returns false on meeting a contradiction.
    pub(crate) fn normalize(&mut self, budget: &Budget) -> Answer<bool> {
        budget.spend(1 + self.equations.len() + self.inequalities.len())?;
        for row in &mut self.equations {
            row.check()?;
            match row.content() {
                0 if row.constant() != 0 => return Ok(false),
                0 | 1 => {}
                divisor if row.constant() % divisor != 0 => return Ok(false),
                divisor => row.divide(divisor),
            }
        }
        self.equations.retain(|row| row.as_constant().is_none());
        let mut keys = Vec::with_capacity(self.inequalities.len());
        for (index, row) in self.inequalities.iter_mut().enumerate() {
            row.check()?;
            match row.content() {
                0 if row.constant() < 0 => return Ok(false),
                0 => continue,
                1 => {}
                divisor => row.divide(divisor),
            }
            keys.push((direction_key(row), row.constant(), index));
        }
        keys.sort_unstable();
        let mut is_kept = vec![false; self.inequalities.len()];
        for group in keys.chunk_by(|a, b| a.0 == b.0) {
            let first = &self.inequalities[group[0].2];
            let mut has_opposite = false;
            is_kept[group[0].2] = true;
            for &(_, constant, index) in &group[1..] {
                match parallel(first, &self.inequalities[index]) {
                    0 => is_kept[index] = true,
                    -1 if !std::mem::replace(&mut has_opposite, true) => {
                        match constant.cmp(&-first.constant()) {
                            std::cmp::Ordering::Less => return Ok(false),
                            std::cmp::Ordering::Equal => {
                                is_kept[group[0].2] = false;
                                self.equations.push(first.clone());
                            }
                            std::cmp::Ordering::Greater => is_kept[index] = true,
                        }
                    }
                    _ => {}
                }
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.inequalities.retain(|_| is_kept.next() == Some(true));
        Ok(true)
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut Linear> {
        self.equations.iter_mut().chain(&mut self.inequalities)
    }

    /// Uses `equation`, which is not among the constraints, to remove `variable` from all of them.
    pub(crate) fn substitute(&mut self, equation: &Linear, variable: usize) {
        let pivot = equation.coefficient(variable);
        for row in self.rows_mut().filter(|row| row.coefficient(variable) != 0) {
            *row = row.combined(
                pivot.abs(),
                equation,
                -row.coefficient(variable) * pivot.signum(),
            );
        }
    }

    /// Whether `row`, an equation, only says that an expression of the visible variables is a
    /// multiple.
    fn is_congruence(&self, row: &Linear) -> bool {
        let mut locals = row
            .terms()
            .filter(|&(variable, _)| variable >= self.variables);
        let (Some((local, factor)), None) = (locals.next(), locals.next()) else {
            return false;
        };
        let mut rows = self
            .equations
            .iter()
            .chain(&self.inequalities)
            .filter(|row| row.coefficient(local) != 0);
        factor.abs() > 1 && rows.nth(1).is_none()
    }

    /// Takes one step towards having existential variables in equations only as congruences.
    fn reduce_equation(&mut self) -> bool {
        let variables = self.variables;
        let smallest = |row: &Linear| {
            row.terms()
                .filter(|term| term.0 >= variables)
                .min_by_key(|term| term.1.abs())
        };
        let candidates = self
            .equations
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((index, smallest(row)?)));
        let open = candidates.filter(|&(index, (_, pivot))| {
            pivot.abs() == 1 || !self.is_congruence(&self.equations[index])
        });
        let Some((index, (local, pivot))) = open.min_by_key(|(_, (_, pivot))| pivot.abs()) else {
            return false;
        };
        let is_alone = self.equations[index]
            .terms()
            .all(|(variable, _)| variable < variables || variable == local);
        if pivot.abs() == 1 || is_alone {
            let equation = self.equations.swap_remove(index);
            self.substitute(&equation, local);
            self.equations.extend((pivot.abs() > 1).then_some(equation));
        } else {
            // A change of variable that is a step of Euclid's algorithm on the equation's
            // coefficients.
            let factors = self.equations[index].coefficients().iter().enumerate();
            let shift = Linear::new(
                factors.map(|(at, factor)| {
                    if at < variables || at == local {
                        0
                    } else {
                        factor / pivot
                    }
                }),
                0,
            );
            for row in self.rows_mut().filter(|row| row.coefficient(local) != 0) {
                *row = row.combined(1, &shift, -row.coefficient(local));
            }
        }
        true
    }

    /// The existential variable of the inequalities that is cheapest to remove, and whether its
    /// shadow is exact.
    fn choose_local(&self) -> Option<(usize, bool)> {
        #[derive(Clone, Copy, Default)]
        struct Side {
            count: i64,
            is_scaled: bool,
        }
        let mut sides =
            smallvec::SmallVec::<[[Side; 2]; 32]>::from_elem([Side::default(); 2], self.locals);
        for (variable, factor) in self
            .inequalities
            .iter()
            .flat_map(Linear::terms)
            .filter(|term| term.0 >= self.variables)
        {
            let side = &mut sides[variable - self.variables][usize::from(factor < 0)];
            side.count += 1;
            side.is_scaled |= factor.abs() > 1;
        }
        let used = sides
            .iter()
            .enumerate()
            .filter(|(_, [lower, upper])| lower.count + upper.count > 0);
        let costs = used.map(|(local, [lower, upper])| {
            (
                lower.is_scaled && upper.is_scaled,
                lower.count * upper.count - lower.count - upper.count,
                local,
            )
        });
        costs
            .min()
            .map(|(is_inexact, _, local)| (self.variables + local, !is_inexact))
    }

    /// Replaces the bounds on `variable` by what they imply for the others. The dark shadow holds
    /// only points where the bounds are so far apart that an integer must lie between them.
    fn shadow(&mut self, variable: usize, is_dark: bool, budget: &Budget) -> Answer<()> {
        let bounds: Vec<Linear> = self
            .inequalities
            .extract_if(.., |row| row.coefficient(variable) != 0)
            .collect();
        let lower_bounds = bounds
            .iter()
            .filter(|row| row.coefficient(variable) > 0)
            .count();
        if self.inequalities.len() + lower_bounds * (bounds.len() - lower_bounds) > MAX_ROWS {
            return Err(Unknown::OutOfBudget);
        }
        for lower in bounds.iter().filter(|row| row.coefficient(variable) > 0) {
            budget.spend(bounds.len())?;
            for upper in bounds.iter().filter(|row| row.coefficient(variable) < 0) {
                let a = lower.coefficient(variable);
                let b = -upper.coefficient(variable);
                let real = lower.combined(b, upper, a);
                self.inequalities.push(if is_dark {
                    real - Linear::from(a - 1) * (b - 1)
                } else {
                    real
                });
            }
        }
        Ok(())
    }

    /// Calls `found` on pieces that together hold the same points, and whose existential variables
    /// each only state a congruence. A piece without visible variables has no constraints left.
    pub(crate) fn eliminate(
        self,
        precision: Precision,
        budget: &Budget,
        found: &mut dyn FnMut(Self) -> ControlFlow<()>,
    ) -> Answer<ControlFlow<()>> {
        let mut pending = vec![self];
        'pieces: while let Some(mut piece) = pending.pop() {
            loop {
                if !piece.normalize(budget)? {
                    continue 'pieces;
                }
                if piece.reduce_equation() {
                    continue;
                }
                let Some((local, is_exact)) = piece.choose_local() else {
                    break;
                };
                let is_split = !is_exact && precision == Precision::Exact;
                if is_split {
                    if piece.is_surely_empty(budget)? {
                        continue 'pieces;
                    }
                    piece.splinters(local, &mut pending, budget)?;
                }
                piece.shadow(local, is_split, budget)?;
            }
            if found(piece).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whether it is empty even over the real shadows.
    fn is_surely_empty(&self, budget: &Budget) -> Answer<bool> {
        Ok(self
            .hiding_all()
            .eliminate(Precision::Relaxed, budget, &mut |_| ControlFlow::Break(()))?
            .is_continue())
    }

    /// Adds the slices that hold each point which the dark shadow of `variable` misses: those close
    /// to a bound.
    fn splinters(&self, variable: usize, pieces: &mut Vec<Self>, budget: &Budget) -> Answer<()> {
        let side = |sign: i64| {
            self.inequalities
                .iter()
                .map(move |row| (row, i128::from(row.coefficient(variable) * sign)))
                .filter(|bound| bound.1 > 0)
        };
        let slices = |sign: i64| {
            let other = side(-sign).map(|bound| bound.1).max().unwrap_or(1);
            side(sign).map(move |(row, factor)| {
                (row, (factor * other - factor - other).div_euclid(other) + 1)
            })
        };
        let total = |sign| slices(sign).map(|slice| slice.1).sum::<i128>();
        let sign = if total(1) <= total(-1) { 1 } else { -1 };
        let new_rows =
            usize::try_from(total(sign) * self.inequalities.len() as i128).unwrap_or(usize::MAX);
        budget.spend(new_rows)?;
        if new_rows
            + pieces
                .iter()
                .map(|piece| piece.inequalities.len())
                .sum::<usize>()
            > MAX_ROWS
        {
            return Err(Unknown::OutOfBudget);
        }
        for (row, count) in slices(sign) {
            pieces.extend((0..count as i64).map(|distance| self.clone().with_zero(row - distance)));
        }
        Ok(())
    }
}
