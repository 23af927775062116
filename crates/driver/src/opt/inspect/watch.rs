//! The inspector's view of one pass or driver on one body.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use laminir_core::{Body, Diagnostic, Enclosing, Op, Result, Severity};
use laminir_rewrite::observer::{Actor, Attempt, Observer, Verdict, Watch, Work};

use super::page::Document;
use super::{Findings, Inspector, Statistics, selects};

struct Inspection {
    inspector: Arc<Inspector>,
    work: Work,
    started: Instant,
    attempt_started: Instant,
    /// How many rewrites came before it.
    earlier: usize,
    statistics: Statistics,
    met: BTreeSet<(&'static str, &'static str)>,
    /// For each op, the patterns that last failed on it and why.
    misses: HashMap<Op, Vec<(&'static str, String)>>,
    document: Option<Document>,
}

impl Observer for Inspector {
    fn watch(
        self: Arc<Self>,
        work: Work,
        body: &Body,
        enclosing: Option<&Enclosing>,
    ) -> Option<Box<dyn Watch>> {
        let earlier = self.findings().rewrites;
        let document = self
            .options
            .trace_html
            .as_ref()
            .map(|_| self.findings().page.open(work, body, enclosing));

        let now = Instant::now();
        Some(Box::new(Inspection {
            inspector: self,
            work,
            started: now,
            attempt_started: now,
            earlier,
            statistics: Default::default(),
            met: Default::default(),
            misses: Default::default(),
            document,
        }))
    }
}

impl Inspection {
    fn tally(&mut self, attempt: &Attempt, was_applied: bool) {
        let counts = self
            .statistics
            .entry((attempt.kind.name(), attempt.name))
            .or_default();
        counts.tried += 1;
        counts.applied += usize::from(was_applied);
        counts.time += self.attempt_started.elapsed();
    }

    fn number(&self, findings: &mut Findings, attempt: &Attempt) -> usize {
        findings.rewrites += 1;
        if Some(findings.rewrites) == self.inspector.options.stop_after {
            findings.last = Some(*attempt);
        }
        findings.rewrites
    }

    fn explanations(&self, body: &Body) -> Vec<Diagnostic> {
        let of_op = |op| {
            self.misses
                .get(&op)
                .into_iter()
                .flatten()
                .map(move |(name, reason)| {
                    let message =
                        format_args!("'{name}' does not match this '{}': {reason}", body.kind(op));
                    Diagnostic::new(Severity::Remark, body.location(op), message)
                })
        };
        if self.misses.is_empty() {
            Vec::new()
        } else {
            body.walk(body.root()).flat_map(of_op).collect()
        }
    }

    fn explain(&mut self, attempt: &Attempt, reason: &dyn Display) {
        let Some(wanted) = &self.inspector.options.explain_patterns else {
            return;
        };
        if wanted.is_empty() || is_listed(attempt, wanted) {
            let misses = self.misses.entry(attempt.op).or_default();
            misses.retain(|miss| miss.0 != attempt.name);
            misses.push((attempt.name, reason.to_string()));
        }
    }
}

/// An identity answers to its own name, and to that of all folds.
fn names_of(attempt: &Attempt) -> impl Iterator<Item = &'static str> {
    let as_fold = (attempt.actor == Actor::Fold).then_some(laminir_core::Folds::UNNAMED);
    std::iter::once(attempt.name).chain(as_fold)
}

fn is_listed(attempt: &Attempt, selectors: &[String]) -> bool {
    names_of(attempt).any(|name| {
        selectors
            .iter()
            .any(|selector| selects(selector, attempt.kind.name(), name))
    })
}

impl Watch for Inspection {
    fn allows(&mut self, attempt: &Attempt) -> Verdict {
        let options = &self.inspector.options;
        if options
            .stop_after
            .is_some_and(|last| self.inspector.findings().rewrites >= last)
        {
            return Verdict::Stop;
        }
        if attempt.actor != Actor::Pass {
            let is_left_out = attempt.actor == Actor::Pattern
                && !options.enable_patterns.is_empty()
                && !is_listed(attempt, &options.enable_patterns);
            self.met
                .extend(names_of(attempt).map(|name| (attempt.kind.name(), name)));
            if is_left_out || is_listed(attempt, &options.disable_patterns) {
                self.explain(attempt, &"it is turned off");
                return Verdict::Skip;
            }
        }
        self.attempt_started = Instant::now();
        Verdict::Go
    }

    fn missed(&mut self, attempt: &Attempt, reason: &dyn Display) {
        self.tally(attempt, false);
        self.explain(attempt, reason);
    }

    fn rewrote(&mut self, attempt: &Attempt, body: &Body, enclosing: Option<&Enclosing>) -> Result {
        self.tally(attempt, true);
        self.misses.remove(&attempt.op);
        let mut findings = self.inspector.findings();
        let number = self.number(&mut findings, attempt);
        if let Some(document) = &mut self.document {
            findings
                .page
                .step(document, Some(number), attempt, body, enclosing);
        }
        Ok(())
    }

    fn finish(
        &mut self,
        changed: bool,
        body: &Body,
        enclosing: Option<&Enclosing>,
    ) -> Vec<Diagnostic> {
        let mut findings = self.inspector.findings();
        if let Work::Pass { name, .. } = self.work {
            let attempt = Attempt::new(Actor::Pass, name, body, body.root());
            // A pass that edits with no driver counts as one rewrite.
            let is_rewrite = changed && findings.rewrites == self.earlier;
            let number = is_rewrite.then(|| self.number(&mut findings, &attempt));
            if let Some(document) = self.document.as_mut().filter(|_| changed) {
                findings
                    .page
                    .step(document, number, &attempt, body, enclosing);
            }
            if self.inspector.options.trace_chrome.is_some() {
                findings.timeline.add(name, body, self.started, changed);
            }
        }
        for (key, counts) in std::mem::take(&mut self.statistics) {
            let total = findings.statistics.entry(key).or_default();
            total.tried += counts.tried;
            total.applied += counts.applied;
            total.time += counts.time;
        }
        findings.met.append(&mut self.met);
        self.explanations(body)
    }
}
