//! Splits a statement whose innermost loop is tied by one iteration alone, so that the rest of it
//! is parallel.
//!
//! In `for j: A[i][j] += A[i][k]`, that is the iteration with `j == k`.

use laminir_presburger::{Answer, Budget, Linear, Polyhedron};

use super::{Description, Edge};

/// No statement is split once there are this many.
const MAX_STATEMENTS: usize = 24;

impl Description {
    pub fn split_at_pivots(&mut self, budget: &Budget) -> Answer<()> {
        for statement in (0..self.statements.len()).rev() {
            if let Some(pivot) = self
                .pivot(statement, budget)?
                .filter(|_| self.statements.len() < MAX_STATEMENTS)
            {
                self.split(statement, &pivot, budget);
            }
        }
        Ok(())
    }

    /// An expression that grows by one with the innermost counter, and is zero at one end of each
    /// dependence that the innermost loop carries from the statement to itself.
    fn pivot(&self, statement: usize, budget: &Budget) -> Answer<Option<Linear>> {
        let unsplit = &self.statements[statement];
        let variables = unsplit.domain.variables();
        let depth = unsplit.loops.len();
        let is_tie = |edge: &&Edge| {
            (edge.source, edge.target, edge.level + 1) == (statement, statement, depth)
        };
        let ties: Vec<&Edge> = self.edges.iter().filter(is_tie).collect();
        let Some(first) = ties.first() else {
            return Ok(None);
        };

        // A row as it reads at the source of a dependence, and at its target.
        let ends: [fn(&Edge, &Linear) -> Linear; 2] =
            [|_, row| row.clone(), |edge, row| edge.pairs.of_target(row)];
        for end in ends {
            let position = |at| {
                (0..variables)
                    .find(|&counter| end(first, &Linear::variable(counter)) == Linear::variable(at))
            };
            let shadow = first
                .pairs
                .set
                .rearranged(variables, position)
                .relaxed(budget)?;

            let equations = shadow.iter().flat_map(Polyhedron::equations);
            for row in equations.filter(|row| row.coefficient(variables - 1).abs() == 1) {
                let pivot = row * row.coefficient(variables - 1);
                let is_pinned = |edge: &&Edge| {
                    ends.iter().any(|end| {
                        [&pivot, &-&pivot]
                            .iter()
                            .all(|row| !edge.pairs.may_be_negative(&end(edge, row), budget))
                    })
                };
                // A dependence from the first iteration to the last of a loop of two is pinned too,
                // but by its bounds.
                let has_side = |sign: i64| {
                    let side = unsplit.domain.clone().with_non_negative(&pivot * sign - 2);
                    side.is_empty(budget) == Ok(false)
                };
                if ties.iter().all(is_pinned) && (has_side(1) || has_side(-1)) {
                    return Ok(Some(pivot));
                }
            }
        }
        Ok(None)
    }

    /// Puts in the place of `statement` its parts before, at and after the zero of `pivot`.
    fn split(&mut self, statement: usize, pivot: &Linear, budget: &Budget) {
        let unsplit = self.statements[statement].clone();
        let domain = |rows: &Vec<Linear>| {
            rows.iter()
                .cloned()
                .fold(unsplit.domain.clone(), Polyhedron::with_non_negative)
        };
        let mut parts = vec![
            vec![-pivot - 1],
            vec![-pivot, pivot.clone()],
            vec![pivot - 1],
        ];
        parts.retain(|rows| domain(rows).is_empty(budget) != Ok(true));
        self.statements.splice(
            statement..=statement,
            parts.iter().map(|rows| super::Statement {
                domain: domain(rows),
                ..unsplit.clone()
            }),
        );

        // The statements that stand for an old one, each with the rows that narrow it.
        let heirs = |old: usize| match old.cmp(&statement) {
            std::cmp::Ordering::Less => vec![(old, &[][..])],
            std::cmp::Ordering::Equal => (old..).zip(parts.iter().map(Vec::as_slice)).collect(),
            std::cmp::Ordering::Greater => vec![(old + parts.len() - 1, &[][..])],
        };
        let split_edges = |edges: &mut Vec<Edge>| {
            for edge in std::mem::take(edges) {
                for (source, source_rows) in heirs(edge.source) {
                    for (target, target_rows) in heirs(edge.target) {
                        let mut pairs = edge.pairs.clone();
                        for row in source_rows {
                            pairs = pairs.with_non_negative(row.clone());
                        }
                        for row in target_rows {
                            pairs = pairs.with_non_negative(edge.pairs.of_target(row));
                        }
                        if pairs.may_exist(budget) {
                            edges.push(Edge {
                                source,
                                target,
                                pairs,
                                ..edge
                            });
                        }
                    }
                }
            }
        };
        for temporary in &mut self.temporaries {
            split_edges(&mut temporary.if_contracted);
        }
        split_edges(&mut self.edges);
    }
}
