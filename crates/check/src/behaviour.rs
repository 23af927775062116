//! What a function does on each of its inputs, and how two such records differ.

use std::sync::{Arc, Mutex};

use laminir_core::{Body, Diagnostic, Enclosing, FunctionLike, FunctionType, Op, Visibility};
use laminir_interpreter::{Datum, Failure, Fault, Interpreter, Machine, Opaque, Session};

use crate::inputs::{Inputs, Material};
use crate::seen::{Seen, allow_all, first_difference, list};

const MAX_STEPS: u64 = 20_000;
const MAX_BYTES: usize = 16 << 20;
const MAX_CALLS: usize = 256;
/// What the trials of one function may cost on average, in scalars made up and steps taken. A function with large
/// buffers or long loops gets fewer trials.
const COST_OF_TRIAL: usize = 2000;

/// A function, and what it did in each trial.
pub(crate) struct Record {
    pub name: &'static str,
    pub signature: &'static FunctionType,
    /// With the number of each.
    pub trials: Vec<(u64, Trial)>,
}

/// Which trials to run.
#[derive(Clone, Copy)]
pub(crate) enum Plan<'a> {
    /// Up to this many, to keep those that come to an end.
    Explore(u64),
    /// Those that were kept for a function with the same name and signature.
    Repeat(&'a [Record]),
}

pub(crate) struct Trial {
    pub inputs: Vec<Seen>,
    /// The opaque functions and ops that it reached, with their arguments.
    calls: Vec<(String, Vec<Seen>)>,
    output: String,
    steps: u64,
    /// The results, and the arguments afterwards.
    end: Result<(Vec<Seen>, Vec<Seen>), Failure>,
}

pub(crate) enum Finding {
    Same,
    /// The new code could not be run.
    Undecided,
    /// What the old code and the new code do, and the report of the latter if it fails.
    Differs(String, String, Option<Diagnostic>),
}

/// The state of the trial that is running, which the stand-in for opaque calls shares.
struct Live {
    inputs: Inputs,
    calls: Vec<(String, Vec<Seen>)>,
}

/// Runs `body` if it is a function, and otherwise the functions in it that can be called from outside.
pub(crate) fn record(
    body: &Body,
    enclosing: Option<&Enclosing>,
    material: &Arc<Material>,
    plan: Plan,
) -> Vec<Record> {
    let has_code = |op: Op| {
        let (code, root) = body.nested(op).map_or((body, op), |nested| (nested, nested.root()));
        code.interface::<dyn FunctionLike>(root).is_some_and(|function| function.code(code, root).is_some())
    };
    let mut functions = vec![body.root()];
    if !has_code(body.root()) {
        functions = body.nested_ops();
        functions.retain(|&op| has_code(op) && body.visibility(op) != Visibility::Private);
    }
    if functions.is_empty() || allows_fast_math(body) {
        return Vec::new();
    }
    let live = Arc::new(Mutex::new(Live { inputs: Inputs::new(material, 0), calls: Vec::new() }));
    let shared = live.clone();
    let interpreter = Interpreter::default().max_steps(MAX_STEPS).max_memory(MAX_BYTES);
    let interpreter =
        interpreter.opaque(move |m, call| shared.lock().expect("one thread has it").answer(m, call));
    let run_all = |session: &mut Session| {
        let one = |op| {
            let signature = body.interface::<dyn FunctionLike>(op)?.signature();
            let name = body.symbol_name(op).unwrap_or_default();
            let mut trial = |number, is_in_order| {
                run(session, body, op, signature, Inputs::new(material, number), is_in_order, &live)
            };
            let trials = match plan {
                Plan::Explore(count) => {
                    let within_budget = |left: &mut usize, trial: (u64, Trial)| {
                        (std::mem::replace(left, left.saturating_sub(trial.1.cost())) > 0).then_some(trial)
                    };
                    let all = (0..count).map(|number| (number, trial(number, false)));
                    let mut all: Vec<_> = all.scan(count as usize * COST_OF_TRIAL, within_budget).collect();
                    // Where the order of a parallel loop shows, a rewrite may choose another.
                    all.retain(|(number, first)| {
                        first.end.is_ok()
                            && matches!(first.compare(&trial(*number, true), |_| true), Finding::Same)
                    });
                    all
                }
                Plan::Repeat(records) => {
                    let old = records.iter().find(|old| old.name == name && old.signature == signature)?;
                    old.trials.iter().map(|&(number, _)| (number, trial(number, false))).collect()
                }
            };
            Some(Record { name, signature, trials })
        };
        functions.iter().copied().filter_map(one).collect()
    };
    interpreter.session(body, enclosing, run_all).expect("the system starts threads")
}

/// Such code may give other results after a rewrite, and any result may depend on them.
fn allows_fast_math(body: &Body) -> bool {
    body.walk(body.root()).any(|op| match body.nested(op) {
        Some(nested) => allows_fast_math(nested),
        None => body.attribute(op, "fastmath").is_some_and(|flags| !flags.to_string().ends_with("<none>")),
    })
}

fn run(
    session: &mut Session,
    body: &Body,
    op: Op,
    signature: &FunctionType,
    mut made: Inputs,
    is_in_order: bool,
    live: &Mutex<Live>,
) -> Trial {
    let (mut inputs, mut output, mut steps) = (Vec::new(), Vec::new(), 0);
    let end = session.run(op, &mut output, |m, call| {
        let arguments = made.all(m, &signature.inputs)?;
        inputs = Seen::all(&arguments, &signature.inputs);
        live.lock().expect("one thread has it").inputs = made;
        if is_in_order {
            m.run_parallel_in_order();
        }
        let results = call(m, arguments.clone());
        steps = m.steps();
        Ok((Seen::all(&results?, &signature.results), Seen::all(&arguments, &signature.inputs)))
    });
    Trial {
        inputs,
        steps,
        calls: std::mem::take(&mut live.lock().expect("one thread has it").calls),
        output: String::from_utf8_lossy(&output).replace("-nan", "nan"),
        end: end.map_err(|fault| fault.into_failure(body.location(op))),
    }
}

impl Live {
    fn answer(&mut self, m: &mut Machine, call: Opaque) -> Result<Vec<Datum>, Fault> {
        if self.calls.len() == MAX_CALLS {
            return Err(Fault::undecided("makes too many calls to follow"));
        }
        self.calls.push((call.name.to_owned(), Seen::all(call.arguments, &call.signature.inputs)));
        for (argument, &ty) in call.arguments.iter().zip(&call.signature.inputs) {
            if let Datum::MemRef(buffer) = argument {
                self.inputs.scribble(m, buffer, ty);
            }
        }
        self.inputs.all(m, &call.signature.results)
    }
}

impl Trial {
    fn cost(&self) -> usize {
        let values = self.inputs.iter().chain(self.calls.iter().flat_map(|call| &call.1));
        self.steps as usize + values.map(Seen::size).sum::<usize>()
    }

    /// `is_old` tells the functions and ops that the old code knew. Any other, such as the run-time library that a
    /// lowering calls, has a meaning that the stand-in does not give it.
    pub fn compare(&self, new: &Self, is_old: impl Fn(&str) -> bool) -> Finding {
        let Ok((old_results, old_arguments)) = &self.end else { return Finding::Undecided };
        if new.calls.iter().any(|(name, _)| !is_old(name)) {
            return Finding::Undecided;
        }
        let (results, arguments) = match &new.end {
            Ok(end) => end,
            Err(failure) if failure.is_undecided => return Finding::Undecided,
            Err(failure) => {
                let old = format!("returns ({})", list(old_results));
                return Finding::Differs(old, "fails".into(), Some(failure.diagnostic.clone()));
            }
        };
        let both = |words: &dyn Fn(&Self) -> String| Finding::Differs(words(self), words(new), None);
        let is_same_call = |at: &usize| match (self.calls.get(*at), new.calls.get(*at)) {
            (Some(old), Some(new)) => old.0 == new.0 && allow_all(&old.1, &new.1),
            _ => false,
        };
        if let Some(at) = (0..self.calls.len().max(new.calls.len())).find(|at| !is_same_call(at)) {
            return both(&|trial| match trial.calls.get(at) {
                Some((name, arguments)) => format!("makes call #{at} to {name}({})", list(arguments)),
                None => format!("makes no call #{at}"),
            });
        }
        if self.output != new.output {
            let same =
                self.output.lines().zip(new.output.lines()).take_while(|(old, new)| old == new).count();
            return both(&|trial| {
                format!("prints {:?} as line {}", trial.output.lines().nth(same).unwrap_or(""), same + 1)
            });
        }
        let contrast = |old: &[Seen], new: &[Seen], words: fn(usize, String) -> String| {
            let at = first_difference(old, new)?;
            let (old, new) = old[at].contrast(&new[at]);
            Some(Finding::Differs(words(at, old), words(at, new), None))
        };
        contrast(old_results, results, |at, value| format!("returns {value} as result #{at}"))
            .or_else(|| {
                contrast(old_arguments, arguments, |at, value| format!("leaves {value} in argument #{at}"))
            })
            .unwrap_or(Finding::Same)
    }
}
