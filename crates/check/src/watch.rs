//! The check of one pass or driver on one body.

use std::collections::HashSet;
use std::sync::Arc;

use laminir_core::{Body, Diagnostic, Enclosing, FunctionLike, Result, Severity};
use laminir_rewrite::observer::{Actor, Attempt, Watch, Work};

use crate::RewriteCheck;
use crate::behaviour::{Finding, Plan, Record, record};
use crate::inputs::Material;
use crate::seen::list;

/// The most rewrites that one error lists as suspects.
const SHOWN_SUSPECTS: usize = 8;

pub(crate) struct Comparison {
    check: Arc<RewriteCheck>,
    work: Work,
    /// The code at the start, unless there is nothing to run. It is run only once something changes.
    original: Option<Body>,
    baseline: Option<Baseline>,
    /// Each rewrite so far, and whether it has been compared.
    history: Vec<(Attempt, bool)>,
    /// The rewrite since which the IR has been invalid.
    invalid_since: Option<Attempt>,
    has_failed: bool,
}

/// For each trial, the last run that could be followed to its end. Code in the midst of a conversion often cannot.
struct Baseline {
    material: Arc<Material>,
    /// The opaque functions and ops that the original can reach.
    known: HashSet<String>,
    records: Vec<Record>,
    /// For each record, the length of the history when each trial was run.
    ages: Vec<Vec<usize>>,
}

impl Comparison {
    pub fn new(check: Arc<RewriteCheck>, work: Work, body: &Body) -> Self {
        let has_subject = body.implements::<dyn FunctionLike>(body.root())
            || matches!(work, Work::Pass { includes_nested: true, .. });
        let (original, (baseline, history, invalid_since, has_failed)) =
            (has_subject.then(|| body.clone()), Default::default());
        Self { check, work, original, baseline, history, invalid_since, has_failed }
    }

    fn compare(&mut self, body: &Body, enclosing: Option<&Enclosing>) -> Result {
        if let Some(original) = self.original.take().filter(|original| original.verify(enclosing).is_ok()) {
            let (material, mut known) = (Material::new(&original, self.check.seed), HashSet::new());
            gather_names(&original, &mut known);
            let records = record(&original, enclosing, &material, Plan::Explore(self.check.inputs));
            let ages = records.iter().map(|record| vec![0; record.trials.len()]).collect();
            self.baseline = Some(Baseline { material, known, records, ages });
        }
        let Some(Baseline { material, known, records, ages }) = &mut self.baseline else { return Ok(()) };
        if body.verify(enclosing).is_err() {
            self.invalid_since = self.invalid_since.or(self.history.last().map(|latest| latest.0));
            return Ok(());
        }
        self.invalid_since = None;
        for new in record(body, enclosing, material, Plan::Repeat(records)) {
            let Some((old, ages)) = records.iter_mut().zip(&mut *ages).find(|old| old.0.name == new.name)
            else {
                continue;
            };
            for (((_, old), age), (_, trial)) in old.trials.iter_mut().zip(ages).zip(new.trials) {
                let suspects = &mut self.history[*age..];
                match old.compare(&trial, |name| known.contains(name)) {
                    Finding::Undecided => continue,
                    Finding::Same => suspects.iter_mut().for_each(|suspect| suspect.1 = true),
                    Finding::Differs(before, after, failure) if !suspects.is_empty() => {
                        self.has_failed = true;
                        suspects.iter_mut().for_each(|suspect| suspect.1 = true);
                        let place = body.location(body.root());
                        let error = blame(suspects, new.name)
                            .note(place, format_args!("on the input ({})", list(&old.inputs)))
                            .note(place, format_args!("the code before {before}"))
                            .note(place, format_args!("the code after {after}"));
                        return Err(failure
                            .into_iter()
                            .fold(error, |error, it| error.note(it.location(), it.message())));
                    }
                    Finding::Differs(..) => continue,
                }
                (*old, *age) = (trial, self.history.len());
            }
        }
        Ok(())
    }
}

fn gather_names(body: &Body, names: &mut HashSet<String>) {
    for op in body.walk(body.root()) {
        names.insert(body.kind(op).name().to_owned());
        body.for_each_symbol_ref(op, |path| names.extend(path.last().map(|name| format!("@{name}"))));
        body.nested(op).inspect(|nested| gather_names(nested, names));
    }
}

fn blame(suspects: &[(Attempt, bool)], function: &str) -> Diagnostic {
    let (last, _) = suspects[suspects.len() - 1];
    if suspects.len() == 1 {
        return Diagnostic::error(last.location, format_args!("{last} changes what @{function} does"));
    }
    let count = suspects.len();
    let message =
        format_args!("one of {count} rewrites, between which it cannot run, changes what @{function} does");
    let shown = suspects.iter().take(SHOWN_SUSPECTS);
    shown.fold(Diagnostic::error(last.location, message), |error, (it, _)| {
        error.note(it.location, format_args!("one is by {it}"))
    })
}

impl Watch for Comparison {
    fn rewrote(&mut self, attempt: &Attempt, body: &Body, enclosing: Option<&Enclosing>) -> Result {
        self.history.push((*attempt, false));
        self.compare(body, enclosing)
    }

    fn finish(&mut self, changed: bool, body: &Body, enclosing: Option<&Enclosing>) -> Vec<Diagnostic> {
        if let (Work::Pass { name, .. }, true) = (self.work, changed) {
            self.history.push((Attempt::new(Actor::Pass, name, body, body.root()), false));
        }
        // A conversion removes its casts last, and only then can its work be run.
        let is_due = changed && !self.has_failed && self.work != Work::Greedy;
        let error = if is_due { self.compare(body, enclosing).err() } else { None };
        self.history.iter().for_each(|(attempt, was_compared)| self.check.count(attempt, *was_compared));
        let broken = self.invalid_since.filter(|_| self.work == Work::Greedy).map(|attempt| {
            Diagnostic::new(
                Severity::Warning,
                attempt.location,
                format_args!("{attempt} leaves the IR invalid"),
            )
        });
        error.into_iter().chain(broken).collect()
    }
}
