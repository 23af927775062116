//! Equality saturation: a driver that applies rules in every order, and keeps the cheapest result.
//!
//! ```text
//! a*c + d*b + b*c + d*a    ==>    (a + b) * (c + d)     by commutativity, associativity and factoring
//! ```
//!
//! The pure ops of a block go into an e-graph, whose classes hold ops with equal values. Rules only
//! add to it, so they may undo each other. All other ops are a skeleton that stays as it is.

extern crate laminir_framework as laminir;

mod admission;
mod extract;
mod graph;
mod matching;
mod pass;
mod scratch;
mod stretch;

use std::fmt;

use laminir::prelude::*;
use laminir::{LonePattern, Outcome, Severity};
pub use pass::Saturate;

use crate::admission::Admission;
use crate::stretch::Stretch;

/// The most ops that start one e-graph. A longer block is taken in parts.
const MAX_OPS: usize = 500;

/// What an op costs to run. Without this, a constant costs 0, an [expensive](Trait::Expensive) op 8, and
/// any other 1.
#[interface]
pub trait Cost {
    /// It may depend on the op's types and properties, but not on what defines its operands.
    fn cost(&self, body: &Body) -> u64;
}

/// The driver. It takes the rules among some patterns, and passes over those that are functions.
///
/// Where an op has no [`Arithmetic`], the rules that name it must be equalities, and not only refinements.
#[non_exhaustive]
pub struct Saturation {
    /// The most nodes of one e-graph: 100,000, at first.
    pub max_nodes: usize,
    /// The most rounds, in each of which all rules are tried everywhere: 30, at first.
    pub max_rounds: usize,
    patterns: Vec<LonePattern>,
    admission: Admission,
}

/// Why an e-graph has stopped growing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Stop {
    /// No rule adds anything.
    Saturated,
    /// It has about [`Saturation::max_nodes`], or ten matches in one round for each of those.
    Nodes,
    /// It has had [`Saturation::max_rounds`].
    Rounds,
}

/// What has become of the pure ops of one block. It displays as a sentence.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Report {
    /// That of the first op.
    pub location: Location,
    /// Why the search has ended.
    pub stop: Stop,
    /// How many rounds it has taken.
    pub rounds: usize,
    /// The size of the e-graph then.
    pub nodes: usize,
    /// What the ops cost before, and what they do now, which is never more.
    pub costs: [u64; 2],
}

impl Saturation {
    /// One with the rules of `patterns`.
    pub fn new(patterns: impl Into<Patterns>) -> Self {
        let mut patterns = patterns.into().each();
        patterns.retain(|it| it.rule().is_some_and(|(rule, _)| rule.users.is_empty()));
        Self {
            max_nodes: 100_000,
            max_rounds: 30,
            admission: Admission::new(&patterns),
            patterns,
        }
    }

    /// Improves each block of `body`, but not the bodies that are nested in it.
    pub fn run(&self, body: &mut Body) -> Vec<Report> {
        let regions = body
            .walk(body.root())
            .filter(|&op| op == body.root() || body.nested(op).is_none())
            .flat_map(|op| body.regions(op));
        let blocks: Vec<Block> = regions
            .filter(|&&it| body.is_ordered(it))
            .flat_map(|&it| body.blocks(it))
            .collect();
        let mut reports = Vec::new();
        for block in blocks {
            let ops: Vec<Op> = body
                .ops(block)
                .filter(|&op| self.admission.admits(op, body))
                .collect();
            for part in ops.chunks(MAX_OPS) {
                reports.extend(Stretch::new(part, body).map(|it| it.improve(self, body)));
            }
        }
        reports
    }
}

/// Each report is a remark.
impl RewriteDriver for Saturation {
    fn apply_without_nested(&self, body: &mut Body, _: Option<&Enclosing>) -> Outcome {
        let reports = self.run(body);
        let mut outcome = Outcome::default();
        outcome.changed = reports.iter().any(|it| it.costs[0] != it.costs[1]);
        if body.context().wants_remarks() {
            outcome.diagnostics = reports
                .iter()
                .map(|it| Diagnostic::new(Severity::Remark, it.location, it))
                .collect();
        }
        outcome
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            rounds,
            nodes,
            costs: [before, after],
            ..
        } = self;
        let stop = match self.stop {
            Stop::Saturated => "saturated",
            Stop::Nodes => "stopped at the limit on nodes",
            Stop::Rounds => "stopped at the limit on rounds",
        };
        write!(
            f,
            "{stop} in round {rounds}, with {nodes} nodes; the cost goes from {before} to {after}"
        )
    }
}
