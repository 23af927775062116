//! The check of one pass or driver on one body.

use std::collections::HashSet;
use std::sync::Arc;

use laminir_core::{Body, Diagnostic, Enclosing, FunctionLike, Result, Severity};
use laminir_rewrite::observer::{Actor, Attempt, Watch, Work};

use crate::RewriteCheck;
use crate::behaviour::{Plan, Record, entry_points, has_code, record};
use crate::inputs::Material;
use crate::surroundings::{code_of, with_callees};
use crate::trial::{Finding, Trial};

/// The most rewrites that one error lists as suspects.
const SHOWN_SUSPECTS: usize = 8;

/// What speaks for a rewrite.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Evidence {
    Nothing,
    Compared,
    Proved,
}

pub(crate) struct Comparison {
    check: Arc<RewriteCheck>,
    work: Work,
    /// The code at the start, unless there is nothing to run.
    original: Option<Body>,
    /// It is recorded only once something changes.
    baseline: Option<Baseline>,
    /// Where proofs are tried: the latest valid code, and the length of the history then.
    latest: Option<(Body, usize)>,
    /// Each rewrite so far.
    history: Vec<(Attempt, Evidence)>,
    /// The rewrite since which the IR has been invalid.
    invalid_since: Option<Attempt>,
    has_failed: bool,
}

/// For each trial, the last run that could be followed to its end. Code in the midst of a
/// conversion often cannot.
struct Baseline {
    material: Arc<Material>,
    /// Where the code of the callees is taken from, once their stand-ins have led to a difference.
    module: Option<Arc<Body>>,
    /// The opaque functions and ops that the original can reach.
    known: HashSet<String>,
    records: Vec<Record>,
    /// For each record, the length of the history when each trial was run.
    ages: Vec<Vec<usize>>,
}

/// A trial whose outcome has changed.
struct Difference {
    /// The length of the history when it was last as it should be.
    age: usize,
    error: Diagnostic,
    /// The opaque functions and ops that it reached.
    called: Vec<String>,
}

impl Baseline {
    fn new(
        check: &RewriteCheck,
        original: &Body,
        enclosing: Option<&Enclosing>,
        module: Option<Arc<Body>>,
    ) -> Self {
        let material = Material::new(original, check.seed);
        let mut known = HashSet::new();
        gather_names(original, &mut known);
        if let Some(module) = &module {
            gather_names(&with_callees(original, module), &mut known);
        }
        let mut baseline = Self {
            material,
            module,
            known,
            records: Vec::new(),
            ages: Vec::new(),
        };
        baseline.records = baseline.run(original, enclosing, Plan::Explore(check));
        baseline.ages = baseline
            .records
            .iter()
            .map(|record| vec![0; record.trials.len()])
            .collect();
        baseline
    }

    fn run(&self, body: &Body, enclosing: Option<&Enclosing>, plan: Plan) -> Vec<Record> {
        let Some(module) = &self.module else {
            return record(body, &entry_points(body), enclosing, &self.material, plan);
        };
        let whole = with_callees(body, module);
        if whole.verify(None).is_err() {
            return Vec::new();
        }
        record(&whole, &whole.nested_ops()[..1], None, &self.material, plan)
    }

    /// Repeats the trials on `body`, which is the code after all of `history`.
    fn advance(
        &mut self,
        body: &Body,
        enclosing: Option<&Enclosing>,
        history: &mut [(Attempt, Evidence)],
    ) -> Option<Difference> {
        for new in self.run(body, enclosing, Plan::Repeat(&self.records)) {
            let mut records = self.records.iter_mut().zip(&mut self.ages);
            let Some((old, ages)) = records.find(|old| old.0.name == new.name) else {
                continue;
            };
            for (((_, old), age), (_, trial)) in old.trials.iter_mut().zip(ages).zip(new.trials) {
                let suspects = &mut history[*age..];
                let finding = old.compare(&trial, |name| self.known.contains(name));
                if suspects.is_empty() || matches!(finding, Finding::Undecided) {
                    continue;
                }
                for suspect in suspects.iter_mut().filter(|it| it.1 == Evidence::Nothing) {
                    suspect.1 = Evidence::Compared;
                }
                if let Finding::Differs(before, after, failure) = finding {
                    let error = explain(
                        blame(suspects, new.name),
                        body,
                        old,
                        [before, after],
                        failure,
                    );
                    let called = old
                        .calls
                        .iter()
                        .chain(&trial.calls)
                        .map(|call| call.name.clone())
                        .collect();
                    return Some(Difference {
                        age: *age,
                        error,
                        called,
                    });
                }
                *old = trial;
                *age = history.len();
            }
        }
        None
    }
}

fn explain(
    error: Diagnostic,
    body: &Body,
    old: &Trial,
    [before, after]: [String; 2],
    failure: Option<Diagnostic>,
) -> Diagnostic {
    let outcomes = [
        format!("the code before {before}"),
        format!("the code after {after}"),
    ];
    let notes = old.describe_input().into_iter().chain(outcomes);
    let error = notes.fold(error, |error, note| {
        error.note(body.location(body.root()), note)
    });
    failure
        .into_iter()
        .fold(error, |error, it| error.note(it.location(), it.message()))
}

impl Comparison {
    pub fn new(check: Arc<RewriteCheck>, work: Work, body: &Body) -> Self {
        let has_subject = body.implements::<dyn FunctionLike>(body.root())
            || matches!(
                work,
                Work::Pass {
                    includes_nested: true,
                    ..
                }
            );
        let original = has_subject.then(|| body.clone());
        let latest = (check.proof.is_some() && has_code(body)).then(|| (body.clone(), 0));

        Self {
            check,
            work,
            latest,
            original,
            baseline: Default::default(),
            history: Default::default(),
            invalid_since: Default::default(),
            has_failed: Default::default(),
        }
    }

    /// Whether the rewrites since the latest valid code are proved.
    fn prove(&mut self, body: &Body, enclosing: Option<&Enclosing>) -> bool {
        let (Some(proof), Some((latest, age))) = (&self.check.proof, &mut self.latest) else {
            return false;
        };
        let is_valid = |body: &Body| body.verify(enclosing).is_ok();
        if !is_valid(body) {
            return false;
        }
        let is_proved = (*age > 0 || is_valid(latest)) && proof(latest, body);
        if is_proved {
            self.invalid_since = None;
            self.history[*age..]
                .iter_mut()
                .for_each(|it| it.1 = Evidence::Proved);
        }
        *latest = body.clone();
        *age = self.history.len();
        is_proved
    }

    fn compare(&mut self, body: &Body, enclosing: Option<&Enclosing>) -> Result {
        if self.prove(body, enclosing) {
            return Ok(());
        }
        if self.baseline.is_none() {
            self.original
                .take_if(|original| original.verify(enclosing).is_err());
            self.baseline = self
                .original
                .as_ref()
                .map(|it| Baseline::new(&self.check, it, enclosing, None));
        }
        let Some(baseline) = &mut self.baseline else {
            return Ok(());
        };
        if body.verify(enclosing).is_err() {
            self.invalid_since = self
                .invalid_since
                .or(self.history.last().map(|latest| latest.0));
            return Ok(());
        }
        self.invalid_since = None;

        let Some(mut difference) = baseline.advance(body, enclosing, &mut self.history) else {
            return Ok(());
        };
        if let Some(informed) = self.baseline_with_callees(&difference, enclosing) {
            match self
                .baseline
                .insert(informed)
                .advance(body, enclosing, &mut self.history)
            {
                Some(confirmed) => difference = confirmed,
                None => return Ok(()),
            }
        }
        self.has_failed = true;
        Err(difference.error)
    }

    /// A stand-in does more than the function that it stands for may. Where one is involved in
    /// `difference`, this is a baseline with the real code, if that can be run.
    fn baseline_with_callees(
        &self,
        difference: &Difference,
        enclosing: Option<&Enclosing>,
    ) -> Option<Baseline> {
        let original = self
            .original
            .as_ref()
            .filter(|original| has_code(original))?;
        let module = self.check.modules.around(enclosing)?;
        let is_defined = |name: &String| {
            name.strip_prefix('@')
                .and_then(|it| code_of(it, &module))
                .is_some_and(has_code)
        };
        if self.baseline.as_ref()?.module.is_some() || !difference.called.iter().any(is_defined) {
            return None;
        }
        let mut baseline = Baseline::new(&self.check, original, enclosing, Some(module));
        baseline
            .ages
            .iter_mut()
            .for_each(|ages| ages.fill(difference.age));
        baseline
            .records
            .iter()
            .any(|record| !record.trials.is_empty())
            .then_some(baseline)
    }
}

fn gather_names(body: &Body, names: &mut HashSet<String>) {
    for op in body.walk(body.root()) {
        names.insert(body.kind(op).name().to_owned());
        body.for_each_symbol_ref(op, |path| {
            names.extend(path.last().map(|name| format!("@{name}")))
        });
        body.nested(op)
            .inspect(|nested| gather_names(nested, names));
    }
}

fn blame(suspects: &[(Attempt, Evidence)], function: &str) -> Diagnostic {
    let mut suspects = suspects.to_vec();
    if suspects.iter().any(|it| it.1 != Evidence::Proved) {
        suspects.retain(|it| it.1 != Evidence::Proved);
    }
    let (last, _) = suspects[suspects.len() - 1];
    if suspects.len() == 1 {
        return Diagnostic::error(
            last.location,
            format_args!("{last} changes what @{function} does"),
        );
    }
    let count = suspects.len();
    let message = format_args!(
        "one of {count} rewrites, between which it cannot run, changes what @{function} does"
    );
    let shown = suspects.iter().take(SHOWN_SUSPECTS);
    shown.fold(
        Diagnostic::error(last.location, message),
        |error, (it, _)| error.note(it.location, format_args!("one is by {it}")),
    )
}

impl Watch for Comparison {
    fn rewrote(&mut self, attempt: &Attempt, body: &Body, enclosing: Option<&Enclosing>) -> Result {
        self.history.push((*attempt, Evidence::Nothing));
        self.compare(body, enclosing)
    }

    fn finish(
        &mut self,
        changed: bool,
        body: &Body,
        enclosing: Option<&Enclosing>,
    ) -> Vec<Diagnostic> {
        if let (Work::Pass { name, .. }, true) = (self.work, changed) {
            self.history.push((
                Attempt::new(Actor::Pass, name, body, body.root()),
                Evidence::Nothing,
            ));
        }
        // A conversion removes its casts last, and only then can its work be run.
        let is_due = changed && !self.has_failed && self.work != Work::Greedy;
        let error = if is_due {
            self.compare(body, enclosing).err()
        } else {
            None
        };
        self.history
            .iter()
            .for_each(|(attempt, evidence)| self.check.count(attempt, *evidence));
        let broken = self
            .invalid_since
            .filter(|_| self.work == Work::Greedy)
            .map(|attempt| {
                Diagnostic::new(
                    Severity::Warning,
                    attempt.location,
                    format_args!("{attempt} leaves the IR invalid"),
                )
            });
        error.into_iter().chain(broken).collect()
    }
}
