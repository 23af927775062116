//! Transformations that are only right if a run-time check holds.
//!
//! A transformation is tried on what is proved. If it refuses for want of something that can be
//! tested, the nest is put in a [guard](crate::guard) and it is tried again. If that does not help
//! either, the guard is taken away.

use laminir::OverlapChecks;
use laminir::prelude::*;
use laminir_affine as affine;

use super::{Attempt, Refusal, Remedy};
use crate::guard::{Fallback, Guard, Tests, make_testable};
use crate::nest::{Extent, size_parameters};
use crate::recurrence::Interval;
use crate::surrounding_guards::is_guard;
use crate::synthesis::{Synthesis, anchor_of, erase_unused};
use crate::{CallFacts, LoopAnalysis, Recurrences};

/// What a guard tests.
#[derive(Clone, Copy)]
enum Question {
    AreBuffersApart,
    AreSizesWithin(i64),
}

/// Each is asked at most once. The lesser limits are for products of sizes.
const QUESTIONS: [(Remedy, Question); 4] = [
    (Remedy::Apart, Question::AreBuffersApart),
    (Remedy::Modest, Question::AreSizesWithin(1 << 40)),
    (Remedy::Modest, Question::AreSizesWithin(1 << 31)),
    (Remedy::Modest, Question::AreSizesWithin(1 << 20)),
];

/// Runs `transform`, which works on the loop `op` alone, under a run-time check if it needs one.
///
/// The check is that the buffers of the nest do not overlap, or that its sizes are far from the
/// ends of `index`. The nest then is in an `affine.if`, with a copy of how it was in the `else`.
/// `transform` must use the facts that it is given, and change nothing if it refuses.
pub fn guarded<T>(
    rw: &mut Rewriter,
    facts: &CallFacts,
    op: Op,
    mut transform: impl FnMut(&mut Rewriter, &CallFacts) -> Attempt<T>,
) -> Attempt<T> {
    transform(rw, facts).or_else(|refusal| retry_guarded(rw, facts, &[op], refusal, transform))
}

/// As [`guarded`], for a `transform` of the neighbouring `ops` that has just refused.
pub(crate) fn retry_guarded<T>(
    rw: &mut Rewriter,
    facts: &CallFacts,
    ops: &[Op],
    mut refusal: Refusal,
    mut transform: impl FnMut(&mut Rewriter, &CallFacts) -> Attempt<T>,
) -> Attempt<T> {
    if !refusal.has_remedy() {
        return Err(refusal);
    }
    let scope = scope_of(rw, ops);
    if !scope.iter().all(|&op| make_testable(rw, facts, op)) {
        return Err(refusal);
    }

    let mut facts = facts.clone();
    let mut guards: Vec<(Remedy, Guard)> = Vec::new();
    let mut questions = QUESTIONS.to_vec();
    while let Some(at) = questions
        .iter()
        .position(|&(remedy, _)| Some(remedy) == refusal.remedy)
    {
        let (remedy, question) = questions.remove(at);
        if let Some((_, weaker)) = guards.pop_if(|(earlier, _)| *earlier == remedy) {
            weaker.remove(rw);
        }
        let Some(anchor) = anchor_of(rw, scope[0]) else {
            break;
        };
        let mut synthesis = Synthesis::table(anchor);
        let Some(tests) = question.ask(rw, &mut synthesis, &mut facts, &scope) else {
            continue;
        };
        guards.extend(install(rw, &mut synthesis, tests, &scope).map(|guard| (remedy, guard)));
        match transform(rw, &facts) {
            Ok(outcome) => return Ok(outcome),
            Err(next) => refusal = next,
        }
    }
    for (_, guard) in guards.into_iter().rev() {
        guard.remove(rw);
    }
    Err(refusal)
}

/// The facts that would hold in a guard around `op`. They serve to choose what to try, and prove
/// nothing.
pub(crate) fn hopeful_facts(body: &Body, facts: &CallFacts, op: Op) -> CallFacts {
    let checks = anchor_of(body, op).map(|anchor| wanted_checks(body, facts, anchor, &[op]));
    facts.given(checks.unwrap_or_default())
}

impl Question {
    /// Builds the tests, and adds to `facts` what they say. `None` if there is nothing to test.
    fn ask(
        self,
        rw: &mut Rewriter,
        synthesis: &mut Synthesis,
        facts: &mut CallFacts,
        scope: &[Op],
    ) -> Option<Tests> {
        let mut tests = Tests::default();
        match self {
            Self::AreBuffersApart => {
                let checks = wanted_checks(rw, facts, synthesis.anchor, scope);
                if checks.is_empty() {
                    return None;
                }
                tests.require_apart(rw, synthesis, &checks);
                *facts = facts.given(checks);
            }
            Self::AreSizesWithin(limit) => {
                let values = Recurrences::new(rw);
                let top = top_level(&values, synthesis.anchor, scope);
                let parameters = size_parameters(&top, scope, Interval::around_zero(limit), false);
                if parameters.is_empty() {
                    return None;
                }
                tests.require_modest(rw, synthesis, &parameters, limit);
                // The loops must use the very values that are tested.
                for parameter in parameters {
                    let tested = synthesis.hoist(rw, parameter);
                    if tested != parameter {
                        rw.replace_uses(parameter, tested);
                    }
                }
            }
        }
        Some(tests)
    }
}

/// What comes after the tests: `scope`, or else `anchor`, which holds it.
fn top_level<'a>(values: &'a Recurrences<'a>, anchor: Op, scope: &[Op]) -> Extent<'a> {
    Extent::new(
        values,
        if anchor == scope[0] {
            scope.to_vec()
        } else {
            vec![anchor]
        },
        None,
        false,
    )
}

fn wanted_checks(body: &Body, facts: &CallFacts, anchor: Op, scope: &[Op]) -> OverlapChecks {
    let analysis = LoopAnalysis::new(body, facts);
    let top = top_level(&analysis.values, anchor, scope);
    OverlapChecks::wanted_by(body, &analysis.aliases, scope, |memref| {
        top.is_invariant(memref)
    })
}

/// Puts `scope` in a guard, unless those around it have made all of `tests`.
fn install(
    rw: &mut Rewriter,
    synthesis: &mut Synthesis,
    mut tests: Tests,
    scope: &[Op],
) -> Option<Guard> {
    let repeated = tests.take_passed(rw, scope[0]);
    let flag = tests.flag(rw, synthesis);
    erase_unused(rw, repeated);
    let flag = flag?;
    let results: Vec<Value> = scope
        .iter()
        .flat_map(|&op| rw.results(op))
        .copied()
        .collect();
    Fallback::of(rw, scope).install(rw, synthesis, vec![flag], scope, &results)
}

/// What a guard for `ops` goes around: the whole nest, so that later transformations can share it.
/// Of a large nest it takes only a part, since each attempt copies all that is in the guard.
fn scope_of(body: &Body, ops: &[Op]) -> Vec<Op> {
    const MAX_OPS: usize = 1000;
    let mut scope = ops.to_vec();
    let mut inner = ops[0];
    while let Some(parent) = body.parent_op(inner) {
        let is_loop = body.is::<affine::For>(parent) || body.is::<affine::Parallel>(parent);
        let is_condition = body.is::<affine::If>(parent) && !is_guard(body, parent);
        let is_alone = body.previous_op(inner).is_none()
            && body
                .next_op(inner)
                .is_none_or(|next| body.next_op(next).is_none());
        if !(is_loop || is_condition) || !is_alone && body.walk(parent).nth(MAX_OPS).is_some() {
            break;
        }
        if is_loop {
            scope = vec![parent];
        }
        inner = parent;
    }
    scope
}
