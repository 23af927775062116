//! Running a pipeline. Each body gathers its own report, and reports are joined in the order of the
//! text, so nothing depends on the number of threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use laminir_core::{Body, Diagnostic, Enclosing, Op, PrintOptions, Result, Severity};
use laminir_rewrite::__private::Watches;
use laminir_rewrite::observer::{Actor, Attempt, Verdict, Work};

use super::{Pipeline, Step};
use crate::context::Analyses;
use crate::pass::Instance;
use crate::{PassContext, Scope, Survey, Upkeep};

/// A choice of passes.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum PassFilter {
    /// No pass.
    #[default]
    None,
    /// Every pass.
    All,
    /// The passes with these names.
    Named(Vec<String>),
}

impl PassFilter {
    fn admits(&self, pass: &Instance) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Named(names) => names.iter().any(|name| name == pass.name),
        }
    }
}

/// What [`Pipeline::run_with`] does around each pass.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct PipelineOptions {
    /// Do not verify after each pass.
    pub skip_verification: bool,
    /// The passes before which the IR is dumped.
    pub print_before: PassFilter,
    /// The passes after which the IR is dumped.
    pub print_after: PassFilter,
    /// Dump the IR after a pass only if its text changed.
    pub print_only_changes: bool,
    /// Dump the IR after a pass only if it failed.
    pub print_only_failures: bool,
    /// Dump the outermost op, also for a nested pass. That then runs on all its ops before the next
    /// pass starts.
    pub print_outermost: bool,
    /// How dumps are written.
    pub print: PrintOptions,
    /// Measure the passes.
    pub timing: bool,
    /// Turn a panic into an error that names the pass. The IR is then not fit even to be printed.
    pub catch_panics: bool,
}

/// What running a pipeline came to.
#[derive(Default, Debug)]
#[must_use = "it may hold an error"]
#[non_exhaustive]
pub struct PipelineReport {
    /// What the passes and the verifier reported. After an error the IR may be invalid.
    pub diagnostics: Vec<Diagnostic>,
    /// The IR that [`PipelineOptions`] asked for, each piece under a heading, and what passes
    /// printed.
    pub dumps: String,
    /// The time that each pass and the verifier took, added over all threads.
    pub times: Vec<(&'static str, Duration)>,
    changed: bool,
    failed: bool,
    panicked: bool,
}

impl PipelineReport {
    /// Whether there was an error.
    pub fn failed(&self) -> bool {
        self.failed
    }

    /// Whether a panic was [caught](PipelineOptions::catch_panics).
    pub fn panicked(&self) -> bool {
        self.panicked
    }

    /// The first error, if any.
    pub fn into_result(self) -> Result {
        self.diagnostics
            .into_iter()
            .find(|found| found.severity() == Severity::Error)
            .map_or(Ok(()), Err)
    }

    fn report(&mut self, diagnostics: Vec<Diagnostic>) {
        self.failed |= diagnostics
            .iter()
            .any(|found| found.severity() == Severity::Error);
        self.diagnostics.extend(diagnostics);
    }

    fn add_time(&mut self, name: &'static str, time: Duration) {
        match self.times.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 += time,
            None => self.times.push((name, time)),
        }
    }
}

impl Pipeline {
    /// As [`run`](Self::run), with control over verification, dumps and timing.
    pub fn run_with(&self, body: &mut Body, options: &PipelineOptions) -> PipelineReport {
        body.context().clone().run(|| {
            let mut visit = Visit::new(body, None, options);
            match self.other_op_needed(visit.body.kind(visit.body.root())) {
                None if self.is_on_unregistered_op() => {
                    visit.refuse_unregistered(visit.body.root())
                }
                None => visit.steps(&self.steps),
                Some(needed) => {
                    let message =
                        format_args!("is the outermost op, but the pipeline runs on '{needed}'");
                    visit
                        .report
                        .report(vec![visit.body.error_at(visit.body.root(), message)]);
                }
            }
            visit.report
        })
    }

    /// Runs the passes on a body in the midst of another pass, after which it will be verified.
    pub(crate) fn run_inside(&self, body: &mut Body, enclosing: &Enclosing) -> PipelineReport {
        let options = PipelineOptions {
            skip_verification: true,
            ..PipelineOptions::default()
        };
        let mut visit = Visit::new(body, Some(enclosing), &options);
        visit.steps(&self.steps);
        visit.report
    }

    fn is_on_unregistered_op(&self) -> bool {
        self.anchor.is_some_and(|kind| !kind.is_registered()) && !self.steps.is_empty()
    }

    /// Adds its passes to `all`, those of nested pipelines too.
    fn list_passes<'a>(&'a self, all: &mut Vec<&'a Instance>) {
        for step in &self.steps {
            match step {
                Step::Pass(pass) => all.push(pass),
                Step::Nested(pipelines) => pipelines.iter().for_each(|it| it.list_passes(all)),
                Step::Implicit(pipeline) => pipeline.list_passes(all),
            }
        }
    }

    /// Whether it can run on an op of this kind.
    pub(crate) fn fits(&self, kind: laminir_core::OpKind) -> bool {
        self.other_op_needed(kind).is_none()
    }
}

/// The work on one body.
struct Visit<'a> {
    body: &'a mut Body,
    enclosing: Option<&'a Enclosing<'a>>,
    options: &'a PipelineOptions,
    analyses: Analyses,
    /// Those of the passes that are under way, each with the address of its pass.
    surveys: Vec<(usize, Survey)>,
    /// The address of the one pass to run, if the outermost op is dumped around each.
    only_pass: Option<usize>,
    report: PipelineReport,
}

impl<'a> Visit<'a> {
    fn new(
        body: &'a mut Body,
        enclosing: Option<&'a Enclosing<'a>>,
        options: &'a PipelineOptions,
    ) -> Self {
        Self {
            body,
            enclosing,
            options,
            analyses: Default::default(),
            surveys: Default::default(),
            only_pass: None,
            report: Default::default(),
        }
    }

    fn survey(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Pass(pass) => {
                    let found = pass.pass.look(self.body);
                    self.surveys
                        .extend(found.map(|found| (std::ptr::from_ref(pass).addr(), found)));
                }
                Step::Nested(pipelines) => pipelines
                    .iter()
                    .for_each(|nested| self.survey(&nested.steps)),
                Step::Implicit(pipeline) => self.survey(&pipeline.steps),
            }
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        let options = self.options;
        // A dump shows the IR between two passes, so there has to be such a moment.
        let can_join = |step: &Step| {
            matches!(step, Step::Pass(pass) if pass.scope == Scope::EachBody
                && !options.print_before.admits(pass) && !options.print_after.admits(pass))
        };
        let mut later = steps;
        for group in steps.chunk_by(|first, second| can_join(first) && can_join(second)) {
            later = &later[group.len()..];
            let old_symbols = self.body.new_symbol_count();
            if self.enclosing.is_none() && !self.report.failed {
                self.surveys.clear();
                self.survey(group);
            }
            match &group[0] {
                _ if self.report.failed => return,
                Step::Pass(pass) if pass.scope == Scope::EachBody => {
                    self.dumping(pass, |visit| visit.each_body(group));
                }
                Step::Pass(pass) => self.dumping(pass, |visit| visit.pass(pass)),
                Step::Nested(pipelines) => self.children(pipelines),
                Step::Implicit(pipeline)
                    if pipeline.anchor == Some(self.body.kind(self.body.root())) =>
                {
                    self.steps(&pipeline.steps);
                }
                Step::Implicit(pipeline) => self.children(std::slice::from_ref(pipeline)),
            }
            let kind = self.body.kind(self.body.root());
            self.catch_up(old_symbols, |visit| {
                if visit.body.kind(visit.body.root()) == kind {
                    visit.steps(later);
                }
            });
        }
    }

    fn refuse_unregistered(&mut self, op: Op) {
        let message =
            "is not registered, so it is not known to be isolated, and no pass can run on it";
        self.report.report(vec![self.body.error_at(op, message)]);
    }

    fn children(&mut self, pipelines: &[Pipeline]) {
        if !self.options.print_outermost || self.only_pass.is_some() {
            return self.children_at_once(pipelines);
        }
        let mut passes = Vec::new();
        pipelines.iter().for_each(|it| it.list_passes(&mut passes));
        for pass in passes {
            if self.report.failed {
                return;
            }
            self.dumping(pass, |visit| {
                visit.only_pass = Some(std::ptr::from_ref(pass).addr());
                visit.children_at_once(pipelines);
                visit.only_pass = None;
            });
        }
    }

    fn children_at_once(&mut self, pipelines: &[Pipeline]) {
        for nested in pipelines
            .iter()
            .filter(|nested| nested.is_on_unregistered_op())
        {
            let body = &*self.body;
            let is_anchor = |&op: &Op| {
                Some(body.kind(op)) == nested.anchor && body.parent_op(op) == Some(body.root())
            };
            let found = body.walk(body.root()).find(is_anchor);
            if let Some(op) = found {
                return self.refuse_unregistered(op);
            }
        }

        let fitting = |kind| {
            pipelines
                .iter()
                .filter(move |nested| nested.other_op_needed(kind).is_none())
        };
        let mut children = self.body.nested_ops();
        children.retain(|&op| {
            self.body.parent_op(op) == Some(self.body.root())
                && fitting(self.body.kind(op)).next().is_some()
        });
        let changed = self.in_parallel(&children, |visit| {
            fitting(visit.body.kind(visit.body.root()))
                .for_each(|nested| visit.steps(&nested.steps));
        });
        // The children have been verified, but not how they fit together: two may have one name by
        // now.
        if changed {
            self.verify(false, "the passes nested here");
        }
    }

    fn each_body(&mut self, passes: &[Step]) {
        for (position, step) in passes.iter().enumerate() {
            if let Step::Pass(pass) = step
                && !self.report.failed
            {
                let old_symbols = self.body.new_symbol_count();
                self.pass(pass);
                self.catch_up(old_symbols, |visit| {
                    visit.each_body(&passes[position + 1..])
                });
            }
        }
        if self.report.failed {
            return;
        }
        let op_count = self.body.op_count();
        self.in_parallel(&self.body.nested_ops(), |visit| visit.each_body(passes));
        // Symbols have arrived from the functions, and two of them may disagree.
        if self.body.op_count() != op_count {
            self.verify(false, "the passes on the functions here");
        }
    }

    /// Runs `work` on the symbols that the body has made for its table since it had `old_count`.
    /// They are not in that yet, so the passes that are still to come would miss them.
    fn catch_up(&mut self, old_count: usize, work: impl Fn(&mut Visit) + Sync) {
        if self.report.failed || self.body.new_symbol_count() == old_count {
            return;
        }
        let options = self.options;
        let only_pass = self.only_pass;
        let reports = self
            .body
            .edit_new_symbols(old_count, self.enclosing, |body, around| {
                let mut visit = Visit::new(body, Some(around), options);
                visit.only_pass = only_pass;
                work(&mut visit);
                visit.report
            });
        self.absorb(reports);
    }

    /// Returns whether any of the bodies changed.
    fn in_parallel(&mut self, ops: &[Op], work: impl Fn(&mut Visit) + Sync) -> bool {
        let options = self.options;
        let surveys = &self.surveys;
        let only_pass = self.only_pass;
        let _observers = (!ops.is_empty()).then(|| Watches::announce_split(self.body));
        let reports = self
            .body
            .edit_in_parallel(ops, self.enclosing, |body, around| {
                let mut visit = Visit::new(body, Some(around), options);
                visit.surveys.clone_from(surveys);
                visit.only_pass = only_pass;
                work(&mut visit);
                visit.report
            });
        self.absorb(reports)
    }

    /// Returns whether any of the reports tells of a change.
    fn absorb(&mut self, reports: Vec<PipelineReport>) -> bool {
        let mut changed = false;
        for report in reports {
            changed |= report.changed;
            self.report.panicked |= report.panicked;
            self.report.report(report.diagnostics);
            self.report.dumps += &report.dumps;
            report
                .times
                .into_iter()
                .for_each(|(name, time)| self.report.add_time(name, time));
        }
        if changed {
            self.report.changed = true;
            self.analyses.clear();
        }
        changed
    }

    fn pass(&mut self, pass: &Instance) {
        if (self.only_pass).is_some_and(|only| only != std::ptr::from_ref(pass).addr()) {
            return;
        }
        let location = self.body.location(self.body.root());
        if let Err(interrupted) = self.body.context().interrupt().check(location) {
            return self.report.report(vec![interrupted]);
        }
        let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.unguarded_pass(pass))) else {
            return;
        };
        if !self.options.catch_panics {
            resume_unwind(panic);
        }
        let said = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let editor = self.body.editor().filter(|&editor| editor != pass.name);
        let within = editor
            .map(|editor| format!(" in '{editor}'"))
            .unwrap_or_default();
        let message = format_args!(
            "the pass '{}' panicked{within}: {}",
            pass.name,
            said.unwrap_or("no message")
        );
        self.report
            .report(vec![Diagnostic::error(location, message)]);
        self.report.panicked = true;
    }

    fn unguarded_pass(&mut self, pass: &Instance) {
        let root = self.body.root();
        let _span = tracing::info_span!(
            "pass",
            name = pass.name,
            symbol = self.body.symbol_name(root)
        )
        .entered();
        let includes_nested = pass.scope != Scope::EachBody;
        let mut watches = Watches::start(
            Work::Pass {
                name: pass.name,
                includes_nested,
            },
            self.body,
            self.enclosing,
        );
        if watches.allows(&Attempt::new(Actor::Pass, pass.name, self.body, root)) != Verdict::Go {
            return;
        }
        let old_symbols = self.body.new_symbol_count();
        self.body.set_editor(Some(pass.name));
        let (changed, diagnostics, printed) = self.timed(pass.name, |visit| {
            let mut cx = PassContext::new(
                visit.body,
                visit.enclosing,
                &mut visit.analyses,
                includes_nested,
            );
            let survey = visit
                .surveys
                .iter()
                .find(|found| found.0 == std::ptr::from_ref(pass).addr());
            cx.survey = survey.map(|found| found.1.clone());
            cx.run(|cx| pass.pass.work(cx))
        });
        self.body.set_editor(None);
        self.report.dumps += &printed;
        self.report.report(diagnostics);
        if changed
            && !self.report.failed
            && Upkeep::apply_all(self.body, self.enclosing, includes_nested)
        {
            self.analyses.clear();
        }
        tracing::info!(changed, "ran");
        let observed = watches.finish(changed, self.body, self.enclosing);
        // A failed pass need not keep the meaning of the code.
        if !self.report.failed {
            self.report.report(observed);
        }
        if changed {
            self.report.changed = true;
            let has_new_symbols = self.body.new_symbol_count() != old_symbols;
            self.verify(
                includes_nested || has_new_symbols,
                format_args!("the pass '{}'", pass.name),
            );
        }
    }

    fn verify(&mut self, includes_nested: bool, culprit: impl std::fmt::Display) {
        if self.options.skip_verification || self.report.failed {
            return;
        }
        let result = self.timed("verifier", |visit| match includes_nested {
            true => visit.body.verify(visit.enclosing),
            false => visit
                .body
                .verify_without_nested(visit.enclosing)
                .map_err(|error| vec![error]),
        });
        if let Err(errors) = result {
            let location = self.body.location(self.body.root());
            let blame = |error: Diagnostic| {
                error.note(location, format_args!("this was valid before {culprit}"))
            };
            self.report.report(errors.into_iter().map(blame).collect());
        }
    }

    fn timed<R>(&mut self, name: &'static str, work: impl FnOnce(&mut Self) -> R) -> R {
        let start = self.options.timing.then(Instant::now);
        let result = work(self);
        if let Some(start) = start {
            self.report.add_time(name, start.elapsed());
        }
        result
    }

    fn dumping(&mut self, pass: &Instance, work: impl FnOnce(&mut Self)) {
        if self.only_pass.is_some() {
            return work(self);
        }
        let options = self.options;
        let mut prints_after = options.print_after.admits(pass);
        if options.print_before.admits(pass) {
            self.dump("Before", pass, &self.text());
        }
        let before = (prints_after && options.print_only_changes).then(|| self.text());
        work(self);
        prints_after &= !self.report.panicked;
        prints_after &= self.report.failed || !options.print_only_failures;
        if let Some(after) = prints_after
            .then(|| self.text())
            .filter(|after| before.as_ref() != Some(after))
        {
            self.dump("After", pass, &after);
        }
    }

    fn text(&self) -> String {
        let mut print = self.options.print;
        print.local_scope |= self.enclosing.is_some();
        print.generic |= self.body.verify(self.enclosing).is_err();
        self.body.to_text(print)
    }

    fn dump(&mut self, moment: &str, pass: &Instance, text: &str) {
        let failure = if self.report.failed { " Failed" } else { "" };
        self.report.dumps += &format!(
            "// -----// IR Dump {moment} {}{failure} //----- //\n{text}\n",
            pass.name
        );
    }
}
