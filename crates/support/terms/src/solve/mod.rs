//! Finding inputs that make a condition true. The cheap ways come first:
//!
//! 1. Variables that the condition fixes are replaced, and it is simplified again.
//! 2. Some edges and random values are tried.
//! 3. It is simplified in each case of its selects, and a small domain is enumerated.
//! 4. The condition becomes gates, for a SAT solver.

mod blast;
mod deadline;
mod external;
mod gates;
mod prepare;
mod search;
mod text;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use foldhash::HashMap;
use laminir_number::Int;

use self::deadline::Deadline;
pub use self::external::External;
use self::prepare::{fails_in_each_case, fix_variables, with_congruence};
pub use self::text::smtlib;
use crate::evaluate::{Input, Program};
use crate::store::{Id, Operator};
use crate::{Model, Term};

/// The nodes to evaluate that are quicker than a SAT solver, and those that are still worth it.
const QUICK_ENUMERATION: u64 = 20_000;
const LONG_ENUMERATION: u64 = 100_000_000;
/// A small condition is taken apart into at most two to this power of cases.
const MAX_SPLITS: usize = 8;
const MAX_SPLIT_NODES: usize = 200;
/// How often a solver's guess at a computed function is corrected.
const CORRECTIONS: usize = 8;

/// How conditions are decided.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solver {
    /// What one condition may take: five seconds, at first.
    pub time: Duration,
    /// The program that is asked instead of steps 2 to 4.
    pub external: Option<External>,
    /// While this is set, the time counts as spent.
    pub stop: Arc<AtomicBool>,
}

/// Whether a condition can hold.
pub enum Answer {
    /// It holds for no input.
    Never,
    /// It holds for this one.
    Example(Model),
    /// Why that is not known, as in "the solver ran out of its 5s".
    Unknown(String),
}

/// The values that a solver has given the variables and the applications, or `None` if there are none.
type Assignment = Option<HashMap<Id, Int>>;

impl Default for Solver {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(5),
            external: None,
            stop: Arc::default(),
        }
    }
}

impl Solver {
    /// Looks for an input with small numbers for which `condition` holds.
    pub fn solve(&self, condition: Term) -> Answer {
        self.solve_preferring(condition, condition.terms.truth(true))
    }

    /// As [`solve`](Self::solve). If it can, it gives an example for which `wish` holds too.
    pub fn solve_preferring(&self, condition: Term, wish: Term) -> Answer {
        let deadline = &Deadline::after(self.time, &self.stop);
        let ideal = condition & wish;
        let sampled = || {
            let (rest, fixed) = fix_variables(ideal);
            search::sample(&mut Program::new(rest), fixed)
        };
        let mut model = match self.external.is_none().then(sampled).flatten() {
            Some(model) => model,
            None => match self.decide(condition, deadline) {
                Answer::Example(model) => model,
                other => return other,
            },
        };
        if !model.holds(wish) {
            match self.decide(ideal, deadline) {
                Answer::Example(better) => model = better,
                _ => return Answer::Example(search::shrink(condition, model)),
            }
        }
        Answer::Example(search::shrink(ideal, model))
    }

    fn decide(&self, condition: Term, deadline: &Deadline) -> Answer {
        let (rest, fixed) = fix_variables(condition);
        if self.external.is_some() {
            return self.ask(rest, fixed, deadline);
        }
        let mut program = Program::new(rest);
        if program.steps.len() <= MAX_SPLIT_NODES && fails_in_each_case(rest, MAX_SPLITS) {
            return Answer::Never;
        }
        let work = search::work_of_enumeration(&program);
        if work > LONG_ENUMERATION {
            return self.ask(rest, fixed, deadline);
        }
        if work > QUICK_ENUMERATION {
            match self.ask(rest, fixed.clone(), &deadline.first_part(5)) {
                Answer::Unknown(_) => {}
                answer => return answer,
            }
        }
        search::enumerate(&mut program, fixed, deadline)
            .unwrap_or_else(|| Answer::Unknown(self.timeout()))
    }

    fn timeout(&self) -> String {
        format!("the solver ran out of its {:?}", self.time)
    }

    /// A solver takes each function for an unknown one, so its example is checked.
    fn ask(&self, condition: Term, fixed: Model, deadline: &Deadline) -> Answer {
        let mut program = Program::new(condition);
        let mut query = with_congruence(condition);
        let mut culprit = None;
        for _ in 0..CORRECTIONS {
            let answer = match self.external {
                Some(external) => external.solve(query, deadline),
                None => blast::solve(query, deadline),
            };
            let values = match answer {
                Ok(Some(values)) => values,
                Ok(None) => return Answer::Never,
                Err(reason) => return Answer::Unknown(reason.unwrap_or_else(|| self.timeout())),
            };
            let mut model = fixed.clone();
            for (name, correction) in read_assignment(query, &values, &mut model) {
                query &= correction;
                culprit = Some(name);
            }
            if program.holds(&model) {
                return Answer::Example(model);
            }
        }
        Answer::Unknown(match culprit {
            Some(name) => format!("it depends on {name}, which can only be evaluated"),
            None => "it reads too many elements that may be the same".to_owned(),
        })
    }
}

/// Adds the inputs of `query` to `model`. Returns the true value of each computed function that the
/// solver has guessed wrong, with the name of that.
fn read_assignment<'t>(
    query: Term<'t>,
    values: &HashMap<Id, Int>,
    model: &mut Model,
) -> Vec<(String, Term<'t>)> {
    let terms = query.terms;
    let mut corrections = Vec::new();
    for term in query.cone().into_iter().map(|id| terms.at(id)) {
        let arguments = || -> Vec<Int> {
            term.operands()
                .iter()
                .map(|it| values[&it.id].clone())
                .collect()
        };
        match term.operator() {
            Operator::Variable(..) => {
                _ = model
                    .0
                    .insert(Input::Variable(term.id), values[&term.id].clone())
            }
            Operator::Apply(function) => match function.code.map(|code| code(&arguments())) {
                None => {
                    _ = model.0.insert(
                        Input::Entry(function.name, arguments()),
                        values[&term.id].clone(),
                    )
                }
                Some(value) if value != values[&term.id] => {
                    let pairs = term.operands().into_iter().zip(arguments());
                    let is_there =
                        terms.all(pairs.map(|(it, value)| it.equals(terms.constant(value))));
                    corrections.push((
                        function.name.to_string(),
                        !is_there | term.equals(terms.constant(value)),
                    ));
                }
                Some(_) => {}
            },
            _ => {}
        }
    }
    corrections
}

/// The terms whose values an [`Assignment`] has.
fn observed(query: Term) -> Vec<Id> {
    let mut ids = Vec::new();
    for id in query.cone() {
        let node = query.terms.node(id);
        if matches!(node.operator, Operator::Variable(..) | Operator::Apply(_)) {
            ids.push(id);
            ids.extend(&node.operands);
        }
    }
    ids
}
