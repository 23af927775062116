//! What a running pass is given.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use laminir_analysis::Analysis;
use laminir_core::{Body, Diagnostic, Enclosing, Result, Severity};
use laminir_rewrite::{RewriteDriver, Rewriter};

use crate::Survey;

/// The analyses of one body that are still right.
pub(crate) type Analyses = Vec<(TypeId, Rc<dyn Any>)>;

/// One body, as a pass sees it. It dereferences to the [`Body`] for reading, and notices every
/// edit.
pub struct PassContext<'a> {
    body: &'a mut Body,
    enclosing: Option<&'a Enclosing<'a>>,
    analyses: &'a mut Analyses,
    preserved: Vec<TypeId>,
    pub(crate) survey: Option<Survey>,
    /// If not, the caller visits the nested bodies itself.
    includes_nested: bool,
    changed: bool,
    diagnostics: Vec<Diagnostic>,
    printed: String,
}

impl Deref for PassContext<'_> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

impl<'a> PassContext<'a> {
    pub(crate) fn new(
        body: &'a mut Body,
        enclosing: Option<&'a Enclosing<'a>>,
        analyses: &'a mut Analyses,
        includes_nested: bool,
    ) -> Self {
        Self {
            body,
            enclosing,
            analyses,
            preserved: Default::default(),
            survey: Default::default(),
            includes_nested,
            changed: Default::default(),
            diagnostics: Default::default(),
            printed: Default::default(),
        }
    }

    /// Runs `work`, and returns whether the body changed, all that was reported, and what was
    /// printed.
    pub(crate) fn run(
        mut self,
        work: impl FnOnce(&mut Self) -> Result,
    ) -> (bool, Vec<Diagnostic>, String) {
        let result = work(&mut self);
        self.diagnostics.extend(result.err());
        (self.changed, self.diagnostics, self.printed)
    }

    /// What is around the body, for looking up symbols.
    pub fn enclosing(&self) -> Option<&'a Enclosing<'a>> {
        self.enclosing
    }

    /// What the pass's [`survey`](crate::Pass::survey) found. A pass that runs inside another pass
    /// has none.
    pub fn survey<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.survey.clone()?.downcast().ok()
    }

    /// How many ops a pass that copies code may add to the body: 16 for each that it has, and an
    /// equal share of `spare` among the ops around it. So a module grows by a bounded factor,
    /// however it is split into functions.
    pub fn room_to_grow(&self, spare: usize) -> usize {
        let around = std::iter::successors(self.enclosing, |enclosing| enclosing.outer);
        let share = around.fold(spare, |share, around| {
            share / (around.body.op_count() - 1).max(1)
        });
        share.saturating_add(16 * self.op_count())
    }

    /// Reports a diagnostic. An error makes the pass fail, but lets it go on to report more.
    pub fn emit(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Adds `text` to what the pipeline prints beside the IR. The order never depends on the
    /// threads.
    pub fn print(&mut self, text: &str) {
        self.printed += text;
    }

    /// The analysis `A` of the body as it is now, computed unless it is known.
    pub fn analysis<A: Analysis>(&mut self) -> Rc<A> {
        let known = self
            .analyses
            .iter()
            .find_map(|(_, known)| known.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let analysis = Rc::new(A::compute(self.body));
            self.analyses.push((TypeId::of::<A>(), analysis.clone()));
            analysis
        })
    }

    /// Promises that the edits which this pass makes from now on leave `A` right.
    pub fn preserve<A: Analysis>(&mut self) {
        self.preserved.push(TypeId::of::<A>());
    }

    fn note_change(&mut self) {
        self.changed = true;
        self.analyses.retain(|(id, _)| self.preserved.contains(id));
    }

    fn absorb(&mut self, changed: bool, diagnostics: Vec<Diagnostic>) {
        if changed {
            self.note_change();
        }
        self.diagnostics.extend(diagnostics);
    }

    /// Returns the last error that was reported from position `start` on, to be reported again by
    /// `?`.
    fn take_error(&mut self, start: usize) -> Result {
        let error = self.diagnostics[start..]
            .iter()
            .rposition(|found| found.severity() == Severity::Error);
        error.map_or(Ok(()), |index| Err(self.diagnostics.remove(start + index)))
    }

    /// The body, for any edit. It then counts as changed.
    pub fn body_mut(&mut self) -> &mut Body {
        self.note_change();
        self.body
    }

    /// Edits the body through a rewriter. It counts as changed only if `edit` does change it.
    pub fn rewrite<R>(&mut self, edit: impl FnOnce(&mut Rewriter) -> R) -> R {
        let mut rewriter = Rewriter::new(self.body, self.enclosing);
        let result = edit(&mut rewriter);
        let changed = rewriter.has_edited();
        let diagnostics = rewriter.finish();
        self.absorb(changed, diagnostics);
        result
    }

    /// Applies a [`Greedy`](laminir_rewrite::Greedy) or a
    /// [`Conversion`](laminir_rewrite::Conversion) to all that is in the pass's
    /// [`Scope`](crate::Scope).
    pub fn apply(&mut self, driver: &impl RewriteDriver) -> Result {
        let start = self.diagnostics.len();
        let original = driver.restores_on_failure().then(|| self.body.clone());
        let result = self.each_body(|cx| {
            let outcome = driver.apply_without_nested(cx.body, cx.enclosing);
            cx.absorb(outcome.changed, outcome.diagnostics);
            Ok(())
        });
        if let Some(original) = original.filter(|_| result.is_err()) {
            // Several bodies may have failed. A caller that goes on must be left with no error.
            self.diagnostics.truncate(start);
            *self.body_mut() = original;
        }
        result
    }

    /// Runs `work` on this body, and then in parallel on all the nested ones in the pass's
    /// [`Scope`](crate::Scope). Each call is to see to one body alone.
    pub fn each_body(&mut self, work: impl Fn(&mut PassContext) -> Result + Sync) -> Result {
        let start = self.diagnostics.len();
        self.visit(&work);
        self.take_error(start)
    }

    /// As [`each_body`](Self::each_body), but on a body only after all those that are nested in it.
    pub fn each_body_inner_first(
        &mut self,
        work: impl Fn(&mut PassContext) -> Result + Sync,
    ) -> Result {
        let start = self.diagnostics.len();
        self.visit_inner_first(&work);
        self.take_error(start)
    }

    fn visit(&mut self, work: &(dyn Fn(&mut PassContext) -> Result + Sync)) {
        self.visit_alone(work);
        self.visit_nested(&|cx| cx.visit(work));
    }

    fn visit_inner_first(&mut self, work: &(dyn Fn(&mut PassContext) -> Result + Sync)) {
        self.visit_nested(&|cx| cx.visit_inner_first(work));
        self.visit_alone(work);
    }

    fn visit_alone(&mut self, work: &(dyn Fn(&mut PassContext) -> Result + Sync)) {
        let includes_nested = std::mem::replace(&mut self.includes_nested, false);
        let result = work(self);
        self.diagnostics.extend(result.err());
        self.includes_nested = includes_nested;
    }

    fn visit_nested(&mut self, visit: &(dyn Fn(&mut PassContext) + Sync)) {
        if !self.includes_nested {
            return;
        }
        let nested = self.body.nested_ops();
        let survey = &self.survey;
        let outcomes = self
            .body
            .edit_in_parallel(&nested, self.enclosing, |body, around| {
                PassContext::new(body, Some(around), &mut Analyses::new(), true).run(|cx| {
                    cx.survey = survey.clone();
                    visit(cx);
                    Ok(())
                })
            });
        for (changed, diagnostics, printed) in outcomes {
            self.absorb(changed, diagnostics);
            self.print(&printed);
        }
    }
}
