//! Moving what every iteration repeats to before the loop.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_affine as affine;

use super::context::Surroundings;
use super::legality::may_stop;
use super::loops::{Loop, outermost_of_band};
use super::room::Source;
use super::{Attempt, Refusal, require};
use crate::nest::MAX_DEPTH;
use crate::synthesis::Synthesis;
use crate::{Access, CallFacts, LoopAnalysis, Memory, Nest, Recurrences};

/// Moves the ops of the `affine.for` `op` that do the same in each iteration to before it, loads and stores too.
/// If that takes the loop to run, and it may not, they go into an `affine.if` with it. Returns the ops that stay
/// although their operands do not change, and why.
pub fn hoist_invariants(rw: &mut Rewriter, facts: &CallFacts, op: Op) -> Attempt<Vec<(Op, Refusal)>> {
    require(rw.ancestors(op).nth(MAX_DEPTH).is_none(), "it is nested too deeply")?;
    let (own, mut table) = (Loop::of(rw, op)?, Synthesis::table(op));
    let (range, values) = (table.range(&own), Recurrences::new(rw));
    let around = Surroundings::of(&values, op);
    let (must_run, may_run) = (around.must_run(&table, &range), around.may_run(&table, &range));
    let hoist = |rw: &mut Rewriter, chosen: &HashSet<Op>| {
        let ops = own.ops(rw).into_iter().filter(|inner| chosen.contains(inner));
        ops.for_each(|inner| rw.move_op(inner, InsertPoint::Before(op)));
    };
    let (chosen, refusals) = choose(rw, facts, &own, must_run);
    hoist(rw, &chosen);
    if must_run || !may_run || refusals.is_empty() {
        return Ok(refusals);
    }
    let (chosen, mut refusals) = choose(rw, facts, &own, true);
    if chosen.is_empty() {
        return Ok(refusals);
    }

    let tests: Vec<Constraint> = range.entry_tests().collect();
    rw.focus(outermost_of_band(rw, op));
    let source = Source { op, ranges: std::slice::from_ref(&range), is_rectangular: true };
    match table.make_room(rw, facts, &source, |room| room.all_fit(tests.iter().map(|test| &test.expr))) {
        Ok(_) => {
            guard(rw, &table, &own, &tests);
            hoist(rw, &chosen);
        }
        Err(refusal) => {
            let staying = own.ops(rw).into_iter().filter(|inner| chosen.contains(inner));
            refusals.extend(staying.map(|inner| (inner, refusal.clone())));
        }
    }
    Ok(refusals)
}

/// Puts `own` in an `affine.if` with `tests`, which say whether it has an iteration.
fn guard(rw: &mut Rewriter, table: &Synthesis, own: &Loop, tests: &[Constraint]) {
    rw.focus(own.op);
    let branch = table.branch(rw, tests, &rw.types_of(&own.inits));
    let results = rw.results(own.op).to_vec();
    results.iter().enumerate().for_each(|(at, &result)| rw.replace_uses(result, rw.results(branch)[at]));
    let end = rw.block(rw.regions(branch)[0], &[], |rw, _| rw.build(affine::Yield::new(&results)));
    rw.move_op(own.op, InsertPoint::Before(end));
    if !results.is_empty() {
        rw.block(rw.regions(branch)[1], &[], |rw, _| rw.build(affine::Yield::new(&own.inits)));
    }
}

/// The ops to hoist, and those that stay for a reason, if the loop `is_entered` for sure or not.
fn choose(body: &Body, facts: &CallFacts, own: &Loop, is_entered: bool) -> (HashSet<Op>, Vec<(Op, Refusal)>) {
    let analysis = LoopAnalysis::new(body, facts);
    let nest = LazyCell::new(|| analysis.nest(&[own.op]).map(|nest| Accesses::of(body, nest, own.block)));
    let (mut hoisted, mut refusals, mut is_guarded) = (HashSet::default(), Vec::new(), false);
    for op in own.ops(body) {
        let is_fixed = |&value: &Value| {
            body.defining_block(value) != Some(own.block)
                || body.defining_op(value).is_some_and(|source| hoisted.contains(&source))
        };
        let is_access = |_, effect: Effect| {
            matches!(effect.kind, EffectKind::Read | EffectKind::Write) && effect.value.is_some()
        };
        let is_candidate = body.walk(op).all(|inner| body.operands(inner).iter().all(is_fixed))
            && !body.kind(op).needs_parent()
            && body.all_effects(op, is_access);
        let check = || {
            if !body.is_effect_free(op) || !body.is_speculatable(op) {
                require(is_entered, "the loop may not run at all")?;
                require(!is_guarded, "an op before it may print or end the program")?;
            }
            match body.is_effect_free(op) {
                true => Ok(()),
                false => nest.as_ref().map_err(|&unknown| unknown)?.check(body, op, &hoisted),
            }
        };
        match is_candidate.then(check) {
            Some(Ok(())) => _ = hoisted.insert(op),
            Some(Err(refusal)) => refusals.push((op, refusal)),
            None => {}
        }
        let prints =
            || analysis.aliases.all_touches(op).iter().any(|(_, touch)| touch.memory == Memory::Output);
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
        let home = |op| Some((op, body.ancestors(op).find(|&around| body.block_of(around) == Some(block))?));
        Self { homes: nest.accesses().iter().filter_map(|access| home(access.op)).collect(), nest }
    }

    /// OverlapChecks that `op` would read and write the same in each iteration, and that nothing sees it come early.
    fn check(&self, body: &Body, op: Op, gone: &HashSet<Op>) -> Attempt {
        let (nest, home) = (&self.nest, |access: &Access| self.homes[&access.op]);
        for own in nest.accesses().iter().filter(|own| home(own) == op) {
            let matters = |other: &&Access| match (own.touch.is_write, other.touch.is_write) {
                (true, true) => home(other) != op,
                (true, false) => body.is_before(home(other), op),
                (false, is_write) => is_write,
            };
            let meets = |other: &&Access| {
                nest.overlaps(own, other).is_some_and(|pairs| pairs.may_exist(nest.budget()))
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
                    nest.display_access(own),
                    nest.display_access(other)
                )));
            }
        }
        Ok(())
    }
}
