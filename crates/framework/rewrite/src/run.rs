//! What both drivers share: trying a pattern, noticing that patterns never end, and visiting nested
//! bodies.

use std::collections::VecDeque;

use laminir_core::{Body, Diagnostic, Enclosing, Folder, Location, Op, Result, Severity};

use crate::Rewriter;
use crate::observer::Watches;
use crate::observer::{Actor, Attempt, Verdict, Work};
use crate::pattern::Pattern;

/// A driver with its patterns: a [`Greedy`](crate::Greedy) or a [`Conversion`](crate::Conversion).
pub trait RewriteDriver: Sync {
    /// Rewrites `body`, and leaves the bodies nested in it alone.
    fn apply_without_nested(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome;
}

/// What a driver did.
#[derive(Default, Debug)]
#[must_use = "it may hold an error"]
#[non_exhaustive]
pub struct Outcome {
    /// Whether the IR changed.
    pub changed: bool,
    /// What patterns emitted and the driver's errors, in the same order at any thread count.
    pub diagnostics: Vec<Diagnostic>,
}

impl Outcome {
    /// The first error, or else whether the IR changed.
    pub fn into_result(self) -> Result<bool> {
        self.diagnostics
            .into_iter()
            .find(|found| found.severity() == Severity::Error)
            .map_or(Ok(self.changed), Err)
    }

    /// Runs `driver` on `body`, and then in parallel on all the bodies that are left nested in it.
    pub(crate) fn of_all(
        driver: &dyn RewriteDriver,
        body: &mut Body,
        enclosing: Option<&Enclosing>,
    ) -> Outcome {
        let mut outcome = driver.apply_without_nested(body, enclosing);
        let nested = body.nested_ops();
        for inner in body.edit_in_parallel(&nested, enclosing, |body, around| {
            Self::of_all(driver, body, Some(around))
        }) {
            outcome.changed |= inner.changed;
            outcome.diagnostics.extend(inner.diagnostics);
        }
        outcome
    }
}

/// What is allowed beyond the size of the body, so that small inputs may grow a lot.
const SPARE_REWRITES: usize = 20_000;
const REWRITES_PER_OP: usize = 50;
const REMEMBERED_REWRITES: usize = 64;

/// One driver's work on one body.
pub(crate) struct Run<'a> {
    pub rw: Rewriter<'a>,
    pub rewrites: usize,
    /// Whether an observer has ended the work.
    pub is_stopped: bool,
    watches: Watches,
    initial_ops: usize,
    limit: usize,
    /// The last rewrites before the limit.
    latest: VecDeque<&'static str>,
}

impl<'a> Run<'a> {
    pub fn new(
        work: Work,
        body: &'a mut Body,
        enclosing: Option<&'a Enclosing<'a>>,
        limit: Option<usize>,
    ) -> Self {
        let initial_ops = body.op_count();
        let watches = Watches::start(work, body, enclosing);
        let mut rw = Rewriter::new(body, enclosing);
        rw.log.is_listing = true;
        rw.is_watched = !watches.0.is_empty();
        let limit = limit.unwrap_or(SPARE_REWRITES + REWRITES_PER_OP * initial_ops);
        Self {
            rw,
            rewrites: 0,
            is_stopped: false,
            watches,
            initial_ops,
            limit,
            latest: VecDeque::new(),
        }
    }

    pub fn finish(mut self, result: Result, changed: bool) -> Outcome {
        self.rw.body.set_editor(None);
        let observed = self.watches.finish(changed, &self.rw, self.rw.enclosing);
        let mut diagnostics = self.rw.finish();
        diagnostics.extend(observed);
        diagnostics.extend(result.err());
        Outcome {
            changed,
            diagnostics,
        }
    }

    /// Whether `pattern` changed the IR at `op`.
    #[inline]
    pub fn try_pattern(&mut self, pattern: &Pattern, op: Op) -> Result<bool> {
        self.attempt(Actor::Pattern, pattern.name, op, |rw| pattern.apply(op, rw))
    }

    /// Whether `op` was replaced by what it folds to.
    pub fn try_fold(&mut self, op: Op) -> Result<bool> {
        match Folder::new(&self.rw).fold(op) {
            Some(folds) => self.attempt(Actor::Fold, folds.name(), op, |rw| rw.replace(op, folds)),
            None => Ok(false),
        }
    }

    /// Does the driver's own `work` at `op`, which counts towards no limit. Returns whether it
    /// changed the IR.
    #[inline]
    pub fn tidy(
        &mut self,
        name: &'static str,
        op: Op,
        work: impl FnOnce(&mut Rewriter),
    ) -> Result<bool> {
        let attempt = Attempt::new(Actor::Driver, name, &self.rw, op);
        let edits = self.rw.log.edits;
        if self.rw.is_watched && !self.is_allowed(&attempt) {
            return Ok(false);
        }
        self.rw.body.set_editor(Some(name));
        work(&mut self.rw);
        if self.rw.log.edits == edits {
            return Ok(false);
        }
        self.announce(&attempt).map(|()| true)
    }

    #[cold]
    fn is_allowed(&mut self, attempt: &Attempt) -> bool {
        let verdict = self.watches.allows(attempt);
        self.is_stopped |= verdict == Verdict::Stop;
        (self.rw.miss, self.rw.declined) = Default::default();
        verdict == Verdict::Go
    }

    #[inline]
    fn announce(&mut self, attempt: &Attempt) -> Result {
        tracing::debug!(by = attempt.name, op = attempt.kind.name(), "rewrote");
        self.watches
            .0
            .iter_mut()
            .try_for_each(|watch| watch.rewrote(attempt, &self.rw, self.rw.enclosing))
    }

    #[cold]
    fn announce_miss(&mut self, attempt: &Attempt) {
        let miss = self.rw.miss.get();
        let reason = self
            .rw
            .declined
            .as_ref()
            .map_or(&miss as &dyn std::fmt::Display, |reason| reason);
        tracing::trace!(pattern = attempt.name, op = attempt.kind.name(), %reason, "no match");
        self.watches
            .0
            .iter_mut()
            .for_each(|watch| watch.missed(attempt, reason));
    }

    #[inline]
    pub fn attempt(
        &mut self,
        actor: Actor,
        name: &'static str,
        op: Op,
        apply: impl FnOnce(&mut Rewriter) -> Option<()>,
    ) -> Result<bool> {
        let attempt = Attempt::new(actor, name, &self.rw, op);
        if self.rw.is_watched && !self.is_allowed(&attempt) {
            return Ok(false);
        }
        let rw = &mut self.rw;
        let edits = rw.log.edits;
        let created = rw.log.created.len();
        rw.focus(op);
        rw.body.set_editor(Some(name));
        let Attempt { kind, location, .. } = attempt;
        let has_matched = apply(rw).is_some();
        if let Some(problem) = rw.failure.take() {
            return Err(Diagnostic::error(
                location,
                format_args!("{attempt} {problem}"),
            ));
        }
        if rw.log.edits == edits && (!has_matched || rw.log.created.len() == created) {
            // It gave up, having at most built ops that nothing old uses.
            while rw.log.created.len() > created {
                if let Some(unused) = rw.log.created.pop().filter(|&unused| rw.contains(unused)) {
                    rw.body.erase_op(unused);
                }
            }
            if rw.is_watched {
                self.announce_miss(&attempt);
            }
            return Ok(false);
        }
        if !has_matched {
            let message = format_args!(
                "the pattern '{name}' changed the IR at '{kind}', and then said that it did not match"
            );
            return Err(Diagnostic::error(location, message));
        }
        self.announce(&attempt)?;
        self.count(name, location).map(|()| true)
    }

    fn count(&mut self, name: &'static str, location: Location) -> Result {
        self.rewrites += 1;
        let is_too_large =
            |margin| self.rw.op_count() > self.initial_ops + self.limit.saturating_mul(margin);
        if self.rewrites + REMEMBERED_REWRITES < self.limit && !is_too_large(4) {
            return Ok(());
        }
        let is_over = self.rewrites > self.limit || is_too_large(8);
        self.latest.push_back(name);
        self.latest
            .drain(..self.latest.len().saturating_sub(REMEMBERED_REWRITES));
        if !is_over {
            return Ok(());
        }
        let mut names: Vec<String> = self.latest.iter().map(|name| format!("'{name}'")).collect();
        names.sort();
        names.dedup();
        let names = names.join(", ");
        let rewrites = self.rewrites;
        let before = self.initial_ops;
        let after = self.rw.op_count();
        let symptom = if after > before + rewrites / 4 {
            "keep growing the IR"
        } else {
            "keep undoing what was done"
        };
        let error = Diagnostic::error(
            location,
            format_args!("rewriting does not end: these patterns {symptom}: {names}"),
        );
        Err(error.note(
            self.rw.location(self.rw.root()),
            format_args!("after {rewrites} rewrites, the {before} ops here are {after}"),
        ))
    }
}
