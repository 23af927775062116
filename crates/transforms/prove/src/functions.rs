//! Proving the functions of two modules.

use std::time::Instant;

use laminir::prelude::*;
use laminir::start_step;
use laminir_terms::{Answer, Terms};

use crate::example::{Counterexample, Input};
use crate::inputs::Inputs;
use crate::modules::{function_in, has_code, lowered, signature};
use crate::refinement::{Pair, Run};
use crate::symbolic::{Encoded, Limits, Obstacle};
use crate::{Prover, Verdict};

/// How far loops are explored, in turn.
const TRIPS: [usize; 3] = [2, 9, 65];

/// What is known of one function.
#[non_exhaustive]
pub struct Conclusion {
    /// Its name.
    pub name: String,
    /// Whether the new one refines the old.
    pub verdict: Verdict,
    /// The passes that have given some ops their meaning.
    pub lowerings: Vec<&'static str>,
}

impl Prover {
    /// Compares each function of the verified module `after` with the one of its name in `before`. A
    /// private function need not be in both, or keep its signature.
    pub fn prove(&self, before: &Body, after: &Body) -> Vec<Conclusion> {
        let (before, mut lowerings) = lowered(before);
        let (after, more) = lowered(after);
        lowerings.extend(more);
        lowerings.sort_unstable();
        lowerings.dedup();

        let mut conclusions = Vec::<Conclusion>::new();
        let mut seen = foldhash::HashSet::default();
        for module in [&*after, &*before] {
            for op in module.nested_ops() {
                let name = module.symbol_name(op).unwrap_or_default();
                let body = module.nested(op).expect("it has a body");
                if !has_code(body) && body.nested_ops().is_empty() || !seen.insert(name) {
                    continue;
                }
                let _step = start_step(module.context(), format_args!("proving @{name}"));
                let verdict = match [&before, &after].map(|it| function_in(it, name)) {
                    _ if !has_code(body) => {
                        Verdict::Unknown("the functions of a nested module are not compared".into())
                    }
                    [Some(old), Some(new)] if signature(old) == signature(new) => {
                        self.prove_function([&before, &after], name)
                    }
                    pair if pair
                        .iter()
                        .flatten()
                        .all(|it| it.visibility(it.root()) == Visibility::Private) =>
                    {
                        continue;
                    }
                    [Some(_), Some(_)] => {
                        Verdict::Unknown("the two have different signatures".into())
                    }
                    _ => Verdict::Unknown("only one of the modules defines it".into()),
                };
                conclusions.push(Conclusion {
                    name: name.to_owned(),
                    verdict,
                    lowerings: lowerings.clone(),
                });
            }
        }
        conclusions
    }

    /// Compares one function of an old and a new module, with no lowering.
    ///
    /// # Panics
    /// Unless both `modules` define the function `name`, with one signature.
    pub fn prove_function(&self, modules: [&Body; 2], name: &str) -> Verdict {
        let mut verdict = None;
        for trips in TRIPS {
            let limits = Limits {
                trips,
                deadline: Instant::now() + self.solver.time,
            };
            match self.explore(modules, name, limits) {
                Ok(Explored::Wholly(verdict)) => return verdict,
                Ok(Explored::ToBound(reason)) => verdict = Some(reason),
                // What more iterations make too hard is no news.
                Err(obstacle) => return Verdict::Unknown(verdict.unwrap_or(obstacle.0)),
            }
        }
        Verdict::Unknown(verdict.unwrap_or_default())
    }

    fn explore(&self, modules: [&Body; 2], name: &str, limits: Limits) -> Encoded<Explored> {
        let [old, new] = modules.map(|module| function_in(module, name).expect("it is defined"));
        let FunctionType {
            inputs: parameters,
            results: types,
        } = signature(old);
        let terms = &Terms::default();
        let mut inputs = Inputs::new(terms, parameters);
        let arguments = inputs.arguments(old)?;
        let pair = Pair {
            before: Run::of(Some(modules[0]), old, &arguments, &inputs.heap, limits)?,
            after: Run::of(Some(modules[1]), new, &arguments, &inputs.heap, limits)?,
            types,
        };
        let unknown = |reason: String| Ok(Explored::Wholly(Verdict::Unknown(reason)));

        match self.ask(inputs.facts & pair.violation()?, inputs.wish) {
            Answer::Never => {}
            Answer::Unknown(reason) => return Err(Obstacle(reason)),
            Answer::Example(model) => {
                if let Some(flag) = pair.before.effects.permissions.0.first() {
                    return unknown(format!(
                        "the two differ, but the fast-math flag '{flag}' may allow that"
                    ));
                }
                let Some(input) = Input::of_model(&model, parameters, &arguments, &inputs.heap)
                else {
                    return unknown(
                        "the two differ only on inputs that are too large to run".into(),
                    );
                };
                return match Counterexample::confirm(modules, name, input, model.holds(pair.before.effects.is_aborted)) {
                    Some(example) => Ok(Explored::Wholly(Verdict::Refuted(example.into()))),
                    None => unknown("the two differ in what the interpreter does not show, such as a fast-math promise, \
                        the bits of a NaN, or the layout of a result".into()),
                };
            }
        }
        if let Some(flag) = pair.new_permission() {
            return unknown(format!("only the new code has the fast-math flag '{flag}'"));
        }

        let gaps = pair
            .before
            .effects
            .gaps
            .iter()
            .chain(&pair.after.effects.gaps);
        let reason = match self.ask(inputs.facts & pair.is_unexplored(), terms.truth(true)) {
            Answer::Never => return Ok(Explored::Wholly(Verdict::Proved)),
            Answer::Unknown(reason) => return Err(Obstacle(reason)),
            Answer::Example(model) => gaps
                .filter(|gap| model.holds(gap.0))
                .map(|gap| gap.1.0.clone())
                .next()
                .unwrap_or_default(),
        };
        if pair.before.effects.is_cut_at_loop || pair.after.effects.is_cut_at_loop {
            Ok(Explored::ToBound(reason))
        } else {
            unknown(reason)
        }
    }
}

enum Explored {
    Wholly(Verdict),
    /// Nothing is wrong so far, and more iterations may tell. This is why it is not proved.
    ToBound(String),
}
