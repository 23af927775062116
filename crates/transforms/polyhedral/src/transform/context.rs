//! What the loops and conditions around an op say of its operands.

use laminir::Constraint;
use laminir::prelude::*;
use laminir_presburger::Budget;

use super::loops::Range;
use crate::nest::{Condition, Extent, Space};
use crate::synthesis::Synthesis;
use crate::{Polynomial, Recurrences};

/// Deeper in a nest, what is around an op is not looked at.
const MAX_DEPTH: usize = 24;

/// Decides conditions on expressions at one op.
pub(super) struct Surroundings<'a> {
    extent: Extent<'a>,
    known: Vec<Condition>,
    budget: Budget,
}

impl<'a> Surroundings<'a> {
    pub fn of(values: &'a Recurrences<'a>, op: Op) -> Self {
        let extent = Extent::new(values, vec![op], None, false);
        let block = values
            .body()
            .block_of(op)
            .filter(|_| values.body().ancestors(op).nth(MAX_DEPTH).is_none());
        let around = block.map(|block| extent.enclosure(block));
        let known = around
            .filter(|around| around.cases.all.len() == 1)
            .map(|around| around.cases.all[0].clone());
        Self {
            extent,
            known: known.unwrap_or_default(),
            budget: Budget::new(200_000),
        }
    }

    /// Whether all of `tests`, which are in the terms of `table`, may hold at once. It says yes if
    /// it cannot tell.
    pub fn may_hold(&self, table: &Synthesis, tests: &[Constraint]) -> bool {
        let condition = |test: &Constraint| {
            let applied = table.applied(std::slice::from_ref(&test.expr));
            let polynomial: Polynomial = self.extent.values.of_expr(
                &applied.map.results()[0],
                applied.map.num_dims(),
                &applied.operands,
            )?;
            self.extent
                .is_affine(&polynomial, &[])
                .then_some(Condition {
                    polynomial,
                    is_equation: test.is_equality,
                })
        };
        let all: Vec<_> = self
            .known
            .iter()
            .cloned()
            .chain(tests.iter().filter_map(condition))
            .collect();
        let mut space = Space::default();
        for condition in all.iter() {
            space.declare(&self.extent, &condition.polynomial);
        }
        space
            .polyhedron(&self.extent, &[], &all)
            .is_empty(&self.budget)
            != Ok(true)
    }

    /// Whether `range` may have an iteration.
    pub fn may_run(&self, table: &Synthesis, range: &Range) -> bool {
        self.may_hold(table, &range.entry_tests().collect::<Vec<_>>())
    }

    /// Whether `range` is sure to have an iteration.
    pub fn must_run(&self, table: &Synthesis, range: &Range) -> bool {
        range
            .entry_tests()
            .all(|test| !self.may_hold(table, &[negative(&test.expr)]))
    }
}

impl Range {
    /// What holds if it has an iteration.
    pub(super) fn entry_tests(&self) -> impl Iterator<Item = Constraint> {
        self.upper
            .iter()
            .flat_map(|end| self.lower.iter().map(move |start| negative(&(start - end))))
    }
}

pub(super) fn non_negative(expr: AffineExpr) -> Constraint {
    Constraint {
        expr,
        is_equality: false,
    }
}

pub(super) fn negative(expr: &AffineExpr) -> Constraint {
    non_negative(expr * -1 - 1)
}
