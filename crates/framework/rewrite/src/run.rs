//! What both drivers share: trying a pattern, noticing that patterns never end, and visiting nested
//! bodies.

use std::collections::VecDeque;

use laminir_core::{
    Body, Diagnostic, Enclosing, Folded, Folder, Folds, Location, Op, OpKind, Result, Severity,
};

use crate::Rewriter;
use crate::observer::Watches;
use crate::observer::{Actor, Attempt, Verdict, Work};
use crate::pattern::Pattern;

/// A driver with its patterns: a [`Greedy`](crate::Greedy) or a [`Conversion`](crate::Conversion).
pub trait RewriteDriver: Sync {
    /// Rewrites `body`, and leaves the bodies nested in it alone.
    fn apply_without_nested(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome;

    /// Whether an error in any body is to leave all of them as they were.
    fn restores_on_failure(&self) -> bool {
        false
    }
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
        let original = driver.restores_on_failure().then(|| body.clone());
        let mut outcome = Self::of_each(driver, body, enclosing);
        if let Some(original) = original.filter(|_| outcome.failed()) {
            *body = original;
            outcome.changed = false;
        }
        outcome
    }

    pub(crate) fn of_each(
        driver: &dyn RewriteDriver,
        body: &mut Body,
        enclosing: Option<&Enclosing>,
    ) -> Outcome {
        let mut outcome = driver.apply_without_nested(body, enclosing);
        let nested = body.nested_ops();
        for inner in body.edit_in_parallel(&nested, enclosing, |body, around| {
            Self::of_each(driver, body, Some(around))
        }) {
            outcome.absorb(inner);
        }
        outcome
    }

    pub(crate) fn absorb(&mut self, other: Outcome) {
        self.changed |= other.changed;
        self.diagnostics.extend(other.diagnostics);
    }

    pub(crate) fn failed(&self) -> bool {
        self.diagnostics
            .iter()
            .any(|found| found.severity() == Severity::Error)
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
    /// The kinds of op whose folds have been warned of.
    mistaken_kinds: Vec<OpKind>,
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
            mistaken_kinds: Vec::new(),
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

    /// Whether `op` was replaced by what it folds to, or changed by its fold. `replace` does the
    /// former.
    #[inline]
    pub fn try_fold(
        &mut self,
        op: Op,
        replace: impl FnOnce(Folds, &mut Rewriter) -> Option<()>,
    ) -> Result<bool> {
        match Folder::new(&self.rw).attempt(op) {
            None => Ok(false),
            Some(Folded::Results(folds)) => {
                self.attempt(Actor::Fold, folds.name(), op, |rw| replace(folds, rw))
            }
            Some(Folded::InPlace(changed)) => self.attempt(Actor::Fold, Folds::UNNAMED, op, |rw| {
                rw.update(op, *changed)
            }),
            Some(Folded::Mistake(mistake)) => {
                self.warn_of_fold(op, &mistake);
                Ok(false)
            }
        }
    }

    /// The op is left as it is, which is still right, so this is no error.
    #[cold]
    fn warn_of_fold(&mut self, op: Op, mistake: &str) {
        let kind = self.rw.kind(op);
        if !self.mistaken_kinds.contains(&kind) {
            self.mistaken_kinds.push(kind);
            let message = format_args!("'{kind}' is not folded, since its fold {mistake}");
            self.rw.emit(Diagnostic::new(
                Severity::Warning,
                self.rw.location(op),
                message,
            ));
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
        if let Some(failure) = rw.failure.take() {
            return Err(failure(&attempt, location));
        }
        if rw.log.edits == edits && (!has_matched || rw.log.created.len() == created) {
            if rw.log.created.len() > created || !rw.log.symbols.is_empty() {
                take_back(rw, created);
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
        rw.log.symbols.clear();
        self.announce(&attempt)?;
        self.count(name, location).map(|()| true)
    }

    fn count(&mut self, name: &'static str, location: Location) -> Result {
        self.rewrites += 1;
        self.rw.context().interrupt().check(location)?;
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

/// Erases what an attempt has built before it gave up, which nothing old uses: its symbols, and the
/// ops after the first `kept`.
fn take_back(rw: &mut Rewriter, kept: usize) {
    for op in rw.log.created.split_off(kept).into_iter().rev() {
        if rw.contains(op) {
            rw.body.erase_op(op);
        }
    }
    for symbol in std::mem::take(&mut rw.log.symbols) {
        rw.body.remove_new_symbol(symbol);
    }
    rw.forget_analyses();
}
