//! Moving what every iteration repeats to before the loop.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use laminir::Constraint;
use laminir::prelude::*;
use laminir_affine as affine;

use super::context::Surroundings;
use super::legality::may_stop;
use super::loops::{Loop, outermost_of_band};
use super::room::Source;
use super::{Attempt, Refusal, refuse_unless};
use crate::recurrence::MAX_DEPTH;
use crate::synthesis::Synthesis;
use crate::{Access, CallFacts, LoopAnalysis, Memory, Nest, Recurrences};

/// Moves the ops of the `affine.for` `op` that do the same in each iteration to before it, loads
/// and stores too. If that takes the loop to run, and it may not, they go into an `affine.if` with
/// it. Returns the ops that stay although their operands do not change, and why.
pub fn hoist_invariants(
    rw: &mut Rewriter,
    facts: &CallFacts,
    op: Op,
) -> Attempt<Vec<(Op, Refusal)>> {
    refuse_unless(
        rw.ancestors(op).nth(MAX_DEPTH).is_none(),
        "it is nested too deeply",
    )?;
    let looping = Loop::of(rw, op)?;
    let mut table = Synthesis::table(op);
    let range = table.range(&looping);
    let values = Recurrences::new(rw);
    let around = Surroundings::of(&values, op);
    let must_run = around.must_run(&table, &range);
    let may_run = around.may_run(&table, &range);
    let hoist = |rw: &mut Rewriter, chosen: &HashSet<Op>| {
        let ops = looping
            .ops(rw)
            .into_iter()
            .filter(|inner| chosen.contains(inner));
        for inner in ops {
            rw.move_op(inner, InsertPoint::Before(op));
        }
    };
    let (chosen, refusals) = choose(rw, facts, &looping, must_run);
    hoist(rw, &chosen);
    if must_run || !may_run || refusals.is_empty() {
        return Ok(refusals);
    }
    let (chosen, mut refusals) = choose(rw, facts, &looping, true);
    if chosen.is_empty() {
        return Ok(refusals);
    }

    let tests: Vec<Constraint> = range.entry_tests().collect();
    rw.focus(outermost_of_band(rw, op));
    let source = Source {
        op,
        ranges: std::slice::from_ref(&range),
        is_rectangular: true,
    };
    match table.make_room(rw, facts, &source, |room| {
        room.all_fit(tests.iter().map(|test| &test.expr))
    }) {
        Ok(_) => {
            guard(rw, &table, &looping, &tests);
            hoist(rw, &chosen);
        }
        Err(refusal) => {
            let staying = looping
                .ops(rw)
                .into_iter()
                .filter(|inner| chosen.contains(inner));
            refusals.extend(staying.map(|inner| (inner, refusal.clone())));
        }
    }
    Ok(refusals)
}

/// Puts `own` in an `affine.if` with `tests`, which say whether it has an iteration.
fn guard(rw: &mut Rewriter, table: &Synthesis, looping: &Loop, tests: &[Constraint]) {
    rw.focus(looping.op);
    let branch = table.branch(rw, tests, &rw.types_of(&looping.inits));
    let results = rw.results(looping.op).to_vec();
    for (at, &result) in results.iter().enumerate() {
        rw.replace_uses(result, rw.results(branch)[at]);
    }
    let end = rw.block(rw.regions(branch)[0], &[], |rw, _| {
        rw.build(affine::Yield::new(&results))
    });
    rw.move_op(looping.op, InsertPoint::Before(end));
    if !results.is_empty() {
        rw.block(rw.regions(branch)[1], &[], |rw, _| {
            rw.build(affine::Yield::new(&looping.inits))
        });
    }
}

/// The ops to hoist, and those that stay for a reason, if the loop `is_entered` for sure or not.
fn choose(
    body: &Body,
    facts: &CallFacts,
    looping: &Loop,
    is_entered: bool,
) -> (HashSet<Op>, Vec<(Op, Refusal)>) {
    let analysis = LoopAnalysis::new(body, facts);
    let nest = LazyCell::new(|| {
        analysis
            .nest(&[looping.op])
            .map(|nest| Accesses::of(body, nest, looping.block))
    });

    let mut hoisted = HashSet::default();
    let mut refusals = Vec::new();
    let mut is_guarded = false;
    for op in looping.ops(body) {
        let is_fixed = |&value: &Value| {
            body.defining_block(value) != Some(looping.block)
                || body
                    .defining_op(value)
                    .is_some_and(|source| hoisted.contains(&source))
        };
        let is_access = |_, effect: Effect| {
            matches!(effect.kind, EffectKind::Read | EffectKind::Write) && effect.value.is_some()
        };
        let is_candidate = body
            .walk(op)
            .all(|inner| body.operands(inner).iter().all(is_fixed))
            && !body.kind(op).needs_parent()
            && body.all_effects(op, is_access);

        let check = || {
            if !body.is_effect_free(op) || !body.is_speculatable(op) {
                refuse_unless(is_entered, "the loop may not run at all")?;
                refuse_unless(!is_guarded, "an op before it may print or end the program")?;
            }
            if body.is_effect_free(op) {
                return Ok(());
            }
            let accesses = nest.as_ref().map_err(|&unknown| unknown)?;
            accesses.check(body, op, &hoisted)
        };
        match is_candidate.then(check) {
            Some(Ok(())) => _ = hoisted.insert(op),
            Some(Err(refusal)) => refusals.push((op, refusal)),
            None => {}
        }

        let prints = || {
            analysis
                .aliases
                .all_touches(op)
                .iter()
                .any(|(_, touch)| touch.memory == Memory::Output)
        };
        is_guarded = is_guarded || may_stop(&analysis.aliases, op) || prints();
    }
    (hoisted, refusals)
}

struct Accesses<'a> {
    nest: Nest<'a>,
    /// For the op of each access, the one in the loop's own block that holds it.
    homes: HashMap<Op, Op>,
}

impl<'a> Accesses<'a> {
    fn of(body: &Body, nest: Nest<'a>, block: Block) -> Self {
        let home = |op| {
            Some((
                op,
                body.ancestors(op)
                    .find(|&around| body.block_of(around) == Some(block))?,
            ))
        };
        Self {
            homes: nest
                .accesses()
                .iter()
                .filter_map(|access| home(access.op))
                .collect(),
            nest,
        }
    }

    /// Checks that `op` would read and write the same in each iteration, and that nothing sees it
    /// come early.
    fn check(&self, body: &Body, op: Op, gone: &HashSet<Op>) -> Attempt {
        let nest = &self.nest;
        let home = |access: &Access| self.homes[&access.op];
        for access in nest.accesses().iter().filter(|access| home(access) == op) {
            let matters = |other: &&Access| match (access.touch.is_write, other.touch.is_write) {
                (true, true) => home(other) != op,
                (true, false) => body.is_before(home(other), op),
                (false, is_write) => is_write,
            };
            let meets = |other: &&Access| {
                nest.overlaps(access, other)
                    .is_some_and(|pairs| pairs.may_exist(nest.budget()))
            };
            if let Some(other) = nest
                .accesses()
                .iter()
                .filter(|other| !gone.contains(&home(other)))
                .filter(matters)
                .find(meets)
            {
                return Err(Refusal::of_memory(format!(
                    "{} may meet {}",
                    nest.display_access(access),
                    nest.display_access(other)
                )));
            }
        }
        Ok(())
    }
}
