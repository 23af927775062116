//! What a function does on each of its inputs.

use std::sync::{Arc, Mutex};

use laminir_core::{Attribute, Body, Enclosing, FunctionLike, FunctionType, Op, Visibility};
use laminir_interpreter::{Interpreter, Session};

use crate::RewriteCheck;
use crate::inputs::Material;
use crate::recipes::{self, EDGES, Recipe};
use crate::surroundings::Global;
use crate::trial::{Finding, Mode, Runner, StandIn, Trial};

const MAX_STEPS: u64 = 20_000;
/// A rewrite may spread one op over many.
const MAX_STEPS_AFTERWARDS: u64 = 100 * MAX_STEPS;
const MAX_BYTES: usize = 16 << 20;
/// What the trials of one function may cost on average, in scalars made up and steps taken. A
/// function with large buffers or long loops gets fewer trials.
const COST_OF_TRIAL: usize = 2000;
/// After so many trials that do not end, the others are given up on sooner.
const PATIENCE: usize = 3;

/// A function, and what it did in each trial.
pub(crate) struct Record {
    pub name: &'static str,
    pub signature: &'static FunctionType,
    globals: Vec<Global>,
    pub trials: Vec<(Recipe, Trial)>,
}

/// Which trials to run.
#[derive(Clone, Copy)]
pub(crate) enum Plan<'a> {
    /// As many as these settings ask for, to keep those that come to an end.
    Explore(&'a RewriteCheck),
    /// Those that were kept for a function with the same name, signature and globals.
    Repeat(&'a [Record]),
}

/// The functions of `body` to run: itself if it is one, and otherwise those that can be called from
/// outside.
pub(crate) fn entry_points(body: &Body) -> Vec<Op> {
    if has_code(body) {
        return vec![body.root()];
    }
    let mut functions = body.nested_ops();
    functions.retain(|&op| {
        body.nested(op).is_some_and(has_code) && body.visibility(op) != Visibility::Private
    });
    functions
}

pub(crate) fn has_code(body: &Body) -> bool {
    let function = body.interface::<dyn FunctionLike>(body.root());
    function.is_some_and(|function| function.code(body, body.root()).is_some())
}

/// Runs `functions`, each the root of `body` or an op in it.
pub(crate) fn record(
    body: &Body,
    functions: &[Op],
    enclosing: Option<&Enclosing>,
    material: &Arc<Material>,
    plan: Plan,
) -> Vec<Record> {
    if functions.is_empty() || allows_fast_math(body) {
        return Vec::new();
    }
    let stand_in = Arc::new(Mutex::new(StandIn::default()));
    let shared = stand_in.clone();
    let interpreter = Interpreter::default().max_memory(MAX_BYTES);
    let interpreter = interpreter
        .opaque(move |m, call| shared.lock().expect("one thread has it").answer(m, call));

    let run_all = |session: &mut Session| {
        let run_one = |&function: &Op| {
            let signature = body.interface::<dyn FunctionLike>(function)?.signature();
            let name = body.symbol_name(function).unwrap_or_default();
            let old = match plan {
                Plan::Explore(_) => None,
                Plan::Repeat(all) => Some(
                    all.iter()
                        .find(|old| old.name == name && old.signature == signature)?,
                ),
            };
            let globals = old.map_or_else(
                || Global::reached_by(function, body, enclosing),
                |old| old.globals.clone(),
            );
            // A pass on a module may find that a global is constant, or needed by no one.
            if globals
                .iter()
                .any(|&global| Global::named(global.name, body, enclosing) != Some(global))
            {
                return None;
            }

            let mut runner = Runner {
                session,
                body,
                function,
                signature,
                globals: &globals,
                material,
                stand_in: &stand_in,
            };
            let trials = match plan {
                Plan::Explore(check) => explore(&mut runner, check),
                Plan::Repeat(_) => repeat(&mut runner, old?),
            };
            Some(Record {
                name,
                signature,
                globals,
                trials,
            })
        };
        functions.iter().filter_map(run_one).collect()
    };
    interpreter
        .session(body, enclosing, run_all)
        .expect("the system starts threads")
}

fn repeat(runner: &mut Runner, old: &Record) -> Vec<(Recipe, Trial)> {
    let mut trials = Vec::new();
    for (recipe, _) in &old.trials {
        let trial = runner.run(recipe, Mode::Rewritten, MAX_STEPS_AFTERWARDS);
        let is_endless = trial.is_endless;
        trials.push((recipe.clone(), trial));
        if is_endless {
            break;
        }
    }
    trials
}

fn explore(runner: &mut Runner, check: &RewriteCheck) -> Vec<(Recipe, Trial)> {
    let types = &runner.signature.inputs;
    let seed = runner.material.seed;
    let extra = check.inputs.saturating_sub(EDGES);
    let are_distinct =
        check.has_distinct_arguments || runner.body.context().assumes_distinct_arguments();
    let sharers = if are_distinct {
        Vec::new()
    } else {
        sharers(runner)
    };
    let families = [
        recipes::plain(check.inputs),
        recipes::extremes(types, extra, seed),
        recipes::overlaps(types, &sharers, runner.globals, extra, seed),
    ];

    let mut kept = Vec::new();
    let mut longest = 0;
    let mut endless = 0;
    for family in families {
        let mut budget = family.len() * COST_OF_TRIAL;
        for recipe in family {
            let limit = if endless < PATIENCE {
                MAX_STEPS
            } else {
                (2 * longest).clamp(MAX_STEPS / 20, MAX_STEPS)
            };
            let trial = runner.run(&recipe, Mode::Reference, limit);
            endless += usize::from(trial.is_endless);
            budget = budget.saturating_sub(trial.cost());
            if trial.has_ended() && !shows_order(&trial, &recipe, runner) {
                longest = longest.max(trial.steps);
                kept.push((recipe, trial));
            }
            if budget == 0 {
                break;
            }
        }
    }
    kept
}

/// Where the order of a parallel loop shows, a rewrite may choose another.
fn shows_order(trial: &Trial, recipe: &Recipe, runner: &mut Runner) -> bool {
    trial.has_parallel_loop
        && !matches!(
            trial.compare(&runner.run(recipe, Mode::InOrder, MAX_STEPS), |_| true),
            Finding::Same
        )
}

/// The positions of the memref arguments that a caller may make overlap. Those of a private
/// function are as its callers pass them, which a pass may rely on.
fn sharers(runner: &Runner) -> Vec<usize> {
    let Runner {
        body,
        function,
        signature,
        ..
    } = *runner;
    if body.visibility(function) == Visibility::Private {
        return Vec::new();
    }
    let all_attributes = body
        .attribute(function, "arg_attrs")
        .and_then(Attribute::as_array)
        .unwrap_or_default();
    let is_noalias = |at: usize| {
        let attributes = all_attributes
            .get(at)
            .and_then(|it| it.as_dictionary())
            .unwrap_or_default();
        attributes
            .iter()
            .any(|(name, _)| name.as_str() == "llvm.noalias")
    };
    (0..signature.inputs.len())
        .filter(|&at| signature.inputs[at].as_memref().is_some() && !is_noalias(at))
        .collect()
}

/// Such code may give other results after a rewrite, and any result may depend on them.
fn allows_fast_math(body: &Body) -> bool {
    body.walk(body.root()).any(|op| match body.nested(op) {
        Some(nested) => allows_fast_math(nested),
        None => body
            .attribute(op, "fastmath")
            .or_else(|| body.attribute(op, "fastmathFlags"))
            .is_some_and(|flags| !flags.to_string().ends_with("<none>")),
    })
}
