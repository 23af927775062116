//! Questions that several transformations ask of the dependences.

use laminir::prelude::*;
use laminir_presburger::Linear;

use super::{Attempt, Refusal};
use crate::{Aliases, CallFacts, Dependence, Memory, Nest, Pairs};

/// Refuses if `is_broken` holds of any dependence.
pub(super) fn keep_all(nest: &Nest, mut is_broken: impl FnMut(&Dependence) -> bool) -> Attempt {
    let is_doubtful = |dependence: &&Dependence| {
        let [source, target] =
            [dependence.source, dependence.target].map(|at| nest.accesses()[at].array);
        source != target || source.is_some_and(|array| nest.arrays[array].may_be_folded)
    };
    let (doubtful, certain): (Vec<_>, Vec<_>) = nest.dependences()?.iter().partition(is_doubtful);
    if let Some(broken) = certain.into_iter().find(|dependence| is_broken(dependence)) {
        return Err(Refusal::new(nest.display_ends(broken)));
    }
    let broken = doubtful
        .into_iter()
        .find(|dependence| is_broken(dependence));
    broken.map_or(Ok(()), |broken| {
        Err(Refusal::of_memory(nest.display_ends(broken)))
    })
}

/// Whether a target may run before its source, if they are ordered by `leads`, each of which is how
/// far the target is ahead in one loop. `is_tie_reversed` is the answer where it is ahead in none.
pub(super) fn may_reverse(
    nest: &Nest,
    pairs: &Pairs,
    leads: impl IntoIterator<Item = Linear>,
    is_tie_reversed: bool,
) -> bool {
    let mut tied = pairs.clone();
    for lead in leads {
        if tied.may_be_negative(&lead, nest.budget()) {
            return true;
        }
        tied = tied.with_zero(lead);
    }
    is_tie_reversed && tied.may_exist(nest.budget())
}

/// Checks that iterations of the outermost loop whose counters are at most `reach` apart can run in
/// lockstep.
///
/// They share the inner loops that pass `is_shared`. In one iteration of those, the ops of one
/// `stage` run for all of them, in their order, before those of the next. With `is_at_once`, an op
/// runs for all of them at once.
pub(super) fn check_lockstep(
    nest: &Nest,
    reach: i64,
    is_shared: impl Fn(Op) -> bool,
    stage: impl Fn(Op) -> usize,
    is_at_once: bool,
) -> Attempt {
    keep_all(nest, |dependence| {
        let Dependence {
            source,
            target,
            level: 0,
            common,
            pairs,
            ..
        } = dependence
        else {
            return false;
        };
        let source = &nest.accesses()[*source];
        let target = &nest.accesses()[*target];
        let shared = (1..*common)
            .take_while(|&at| matches!(source.levels[at].head, LoopHead::Op(op) if is_shared(op)));
        let is_tie_reversed = stage(source.op) + usize::from(is_at_once) > stage(target.op);
        let near = pairs.with_non_negative(-pairs.lead(0) + reach);
        may_reverse(
            nest,
            &near,
            shared.map(|at| pairs.lead(at)),
            is_tie_reversed,
        )
    })
}

/// Whether the program may end in `op`, as at a failed assertion.
pub(super) fn may_stop(aliases: &Aliases, op: Op) -> bool {
    aliases
        .all_touches(op)
        .iter()
        .any(|(_, touch)| touch.is_write && touch.memory == Memory::Any)
}

/// Whether nothing of what `op` does can be seen before it finishes: it neither prints nor may end
/// the program.
pub(super) fn is_silent(body: &Body, facts: &CallFacts, op: Op) -> bool {
    let touches = Aliases::new(body, facts).all_touches(op);
    touches
        .iter()
        .all(|(_, touch)| !touch.is_write || matches!(touch.memory, Memory::Of(_)))
}

/// Whether `op` holds arithmetic that may trap, and so must not overtake one that [may
/// stop](may_stop).
pub(super) fn may_trap(body: &Body, op: Op) -> bool {
    body.walk(op).any(|inner| {
        let is_arithmetic = body.regions(inner).is_empty()
            && !body.results(inner).is_empty()
            && body.is_effect_free(inner);
        is_arithmetic && !body.is_speculatable(inner)
    })
}

pub(super) const MAY_TRAP: &str = "an op that may trap would overtake one that may end the program";
