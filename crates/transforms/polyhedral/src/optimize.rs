//! Finds the parts of a body that have static control, and gives each the best schedule that is
//! found.

use laminir::Severity;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_presburger::Budget;

use crate::guard::make_testable;
use crate::model::Description;
use crate::model::{is_control, obstacle, run_from, tighten};
use crate::schedule::{Schedule, is_legal, mark_parallel, search};
use crate::surrounding_guards::is_guard;
use crate::synthesis::sweep;
use crate::{Aliases, CallFacts, Model, Obstacle};

/// The work that scheduling one model, and again generating it, may do.
pub(crate) const BUDGET: u64 = 12_000_000;

pub(crate) struct Optimizer<'a> {
    pub facts: &'a CallFacts,
    /// Whether the new loops run even at sizes where no gain is expected.
    pub any_size: bool,
    /// Gathers the models and their schedules, if those are wanted.
    pub listing: Option<String>,
}

impl Optimizer<'_> {
    pub fn run(&mut self, rw: &mut Rewriter) {
        crate::raise::raise(rw, self.facts, false);
        let mut pending: Vec<Op> = vec![rw.root()];
        while let Some(owner) = pending.pop() {
            // What a guard falls back on stays as it is.
            let regions =
                rw.regions(owner)
                    .iter()
                    .take(if is_guard(rw, owner) { 1 } else { usize::MAX });
            let mut inner = Vec::new();
            for block in regions
                .flat_map(|&region| rw.blocks(region))
                .collect::<Vec<_>>()
            {
                self.block(rw, block, &mut inner);
            }
            pending.extend(inner.into_iter().rev());
        }
        if rw.has_edited() {
            sweep(rw, rw.root());
        }
    }

    /// Adds to `inner` the ops that are to be looked into instead.
    fn block(&mut self, rw: &mut Rewriter, block: Block, inner: &mut Vec<Op>) {
        let mut next = rw.first_op(block);
        while let Some(op) = next {
            next = rw.next_op(op);
            if !is_control(rw, op) || rw.is::<affine::If>(op) {
                inner.extend((!rw.regions(op).is_empty()).then_some(op));
                continue;
            }
            if !make_testable(rw, self.facts, op) {
                remark(
                    rw,
                    rw.location(op),
                    "not optimized: a bound or an address may be poison",
                );
                continue;
            }
            let aliases = Aliases::new(rw, self.facts);
            if let Some((culprit, reason)) = obstacle(rw, &aliases, op) {
                let name = rw.kind(culprit).name();
                remark(
                    rw,
                    rw.location(op),
                    format_args!("not modelled, because of '{name}': {reason}"),
                );
                inner.push(op);
                continue;
            }
            let mut run = run_from(rw, &aliases, op);
            if let Some(end) = run
                .iter()
                .position(|&op| !make_testable(rw, self.facts, op))
            {
                run.truncate(end);
            }
            next = rw.next_op(run[run.len() - 1]);
            let run = tighten(rw, &run);
            self.optimize(rw, &run, inner);
        }
    }

    fn optimize(&mut self, rw: &mut Rewriter, run: &[Op], inner: &mut Vec<Op>) {
        let location = rw.location(run[0]);
        let (Obstacle { location, reason }, ops) = match Model::of_run(rw, self.facts, run, true)
            .and_then(|model| self.schedule(rw, model))
        {
            Ok(outcome) => return remark(rw, location, outcome),
            Err(failure) => failure,
        };
        if let [only] = ops[..] {
            remark(rw, location, format_args!("not optimized: {reason}"));
            return inner.push(only);
        }
        // One of the loops may be all that is in the way.
        for op in ops {
            if is_control(rw, op) {
                self.optimize(rw, &[op], inner);
            }
        }
    }

    /// Returns what was done.
    fn schedule(
        &mut self,
        rw: &mut Rewriter,
        mut model: Model,
    ) -> Result<String, (Obstacle, Vec<Op>)> {
        let budget = Budget::new(BUDGET);
        model.description.advance_scans();
        // Without its parts, a statement is still right as a whole.
        let _ = model.description.split_at_pivots(&budget);
        let description = &model.description;
        let mut schedule = search(rw, description, &budget);
        if self.any_size {
            schedule.thresholds.clear();
        }
        // Loops that are parallel already gain nothing from being marked.
        if mark_parallel(&mut schedule, &description.edges, &budget)
            && description.parallel.is_empty()
        {
            schedule.gains.push("made parallel".into());
        }
        if let Some(listing) = &mut self.listing {
            *listing += &format!("{model}{}", schedule.display(description));
        }

        if !is_legal(&schedule, &description.edges, &budget) {
            let reason = if budget.left() == 0 {
                "the analysis ran out of its budget"
            } else {
                "the schedule could not be proved right"
            };
            let obstacle = Obstacle {
                location: rw.location(model.area.start),
                reason: reason.into(),
            };
            return Err((obstacle, model.area.restore(rw)));
        }
        if schedule.gains.is_empty() {
            model.abandon(rw);
            return Ok(
                "left alone: no gain is expected from an order that the dependences allow".into(),
            );
        }

        model.contract(&schedule, &budget);
        let summary = summary(&schedule, &model.description);
        model.generate_as(rw, &schedule, &Budget::new(BUDGET))?;
        Ok(format!("optimized: {summary}"))
    }
}

fn remark(rw: &mut Rewriter, location: Location, text: impl std::fmt::Display) {
    if rw.context().wants_remarks() {
        rw.emit(Diagnostic::new(Severity::Remark, location, text));
    }
}

/// The gains, each once, and the run-time checks that they rest on.
fn summary(schedule: &Schedule, description: &Description) -> String {
    let mut items = Vec::new();
    for gain in &schedule.gains {
        if !items.contains(gain) {
            items.push(gain.clone());
        }
    }

    let overlaps = &description.checks;
    let checks = [
        (overlaps.apart.len() + overlaps.unfolded.len(), "overlap"),
        (description.needs.len(), "shapes"),
        (
            description.modest.len() + schedule.thresholds.len(),
            "sizes",
        ),
    ];
    for (count, what) in checks {
        if count > 0 {
            items.push(format!("under a run-time check of {what}"));
        }
    }
    items.join("; ")
}
