//! One run of a function, and how two such runs differ.

use std::sync::{Arc, Mutex};

use laminir_core::{Body, Diagnostic, FunctionType, Op};
use laminir_interpreter::{Datum, Failure, Fault, KnownFunctions, Machine, Opaque, Session};

use crate::inputs::{Inputs, Material};
use crate::recipes::{Recipe, Twist};
use crate::seen::{Seen, allow_all, first_difference, list};
use crate::surroundings::Global;

const MAX_CALLS: usize = 256;
/// Code that took no more steps than this, and reaches its limit after a rewrite, is taken never to
/// end.
const FEW_STEPS: u64 = 2000;

/// One run of an opaque function or op.
pub(crate) struct Call {
    pub name: String,
    arguments: Vec<Seen>,
    /// Whether it takes or gives a tensor.
    has_tensors: bool,
}

#[derive(Default)]
pub(crate) struct Trial {
    start: State,
    /// How the buffers overlap, in words.
    overlap: Option<String>,
    pub calls: Vec<Call>,
    output: String,
    pub steps: u64,
    /// What its buffers took in the end, large globals among them.
    bytes: usize,
    /// Whether it reached its limit on steps.
    pub is_endless: bool,
    pub has_parallel_loop: bool,
    results: Vec<Seen>,
    end: State,
    failure: Option<Failure>,
}

/// What a function can read and write.
#[derive(Default)]
struct State {
    arguments: Vec<Seen>,
    globals: Vec<(Global, Seen)>,
}

pub(crate) enum Finding {
    Same,
    /// The new code could not be run.
    Undecided,
    /// What the old code and the new code do, and the report of the latter if it fails.
    Differs(String, String, Option<Diagnostic>),
}

/// Which code is run, and how.
#[derive(Clone, Copy)]
pub(crate) enum Mode {
    Reference,
    /// The same, with its parallel loops in the other order.
    InOrder,
    Rewritten,
}

/// Answers for the functions and ops whose meaning is not known.
#[derive(Default)]
pub(crate) struct StandIn {
    /// Those of the trial that is running.
    inputs: Option<Inputs>,
    calls: Vec<Call>,
}

impl StandIn {
    pub fn answer(&mut self, m: &mut Machine, call: Opaque) -> Result<Vec<Datum>, Fault> {
        let inputs = self.inputs.as_mut().expect("a trial is running");
        let is_known = |name| {
            inputs
                .context()
                .provided::<KnownFunctions>()
                .any(|known| known.0(name))
        };
        if call.name.strip_prefix('@').is_some_and(is_known) {
            return Err(Fault::undecided(
                "calls a function whose results cannot be made up",
            ));
        }
        let mut types = call.signature.inputs.iter().chain(&call.signature.results);
        self.calls.push(Call {
            name: call.name.to_owned(),
            arguments: Seen::all(call.arguments, &call.signature.inputs),
            has_tensors: types.any(|ty| ty.is_tensor()),
        });
        if self.calls.len() > MAX_CALLS {
            return Err(Fault::undecided("makes too many calls to follow"));
        }
        for (argument, &ty) in call.arguments.iter().zip(&call.signature.inputs) {
            if let Datum::MemRef(buffer) = argument {
                inputs.scribble(m, buffer, ty);
            }
        }
        inputs.all(m, &call.signature.results)
    }
}

/// Runs the trials of one function.
pub(crate) struct Runner<'a, 's> {
    pub session: &'a mut Session<'s>,
    pub body: &'a Body,
    pub function: Op,
    pub signature: &'static FunctionType,
    pub globals: &'a [Global],
    pub material: &'a Arc<Material>,
    pub stand_in: &'a Mutex<StandIn>,
}

impl Runner<'_, '_> {
    pub fn run(&mut self, recipe: &Recipe, mode: Mode, max_steps: u64) -> Trial {
        let Self {
            signature,
            globals,
            stand_in,
            ..
        } = *self;
        let mut inputs = Inputs::new(self.material, recipe);
        let mut trial = Trial {
            overlap: describe_overlap(&recipe.twist, globals),
            ..Trial::default()
        };
        let mut output = Vec::new();

        let outcome = self.session.run(self.function, &mut output, |m, call| {
            let buffers = inputs.globals(m, globals)?;
            let arguments = inputs.arguments(m, &signature.inputs, &buffers)?;
            let observe = || State {
                arguments: Seen::all(&arguments, &signature.inputs),
                globals: globals
                    .iter()
                    .zip(&buffers)
                    .map(|(&it, buffer)| (it, Seen::new(buffer, it.ty)))
                    .collect(),
            };
            trial.start = observe();
            stand_in.lock().expect("one thread has it").inputs = Some(inputs);

            globals
                .iter()
                .zip(&buffers)
                .for_each(|(global, buffer)| m.bind_global(global.name, buffer));
            m.limit_steps(max_steps);
            match mode {
                Mode::Reference => m.run_as_reference(),
                Mode::InOrder => m.run_parallel_in_order(),
                Mode::Rewritten => {}
            }
            let results = call(m, arguments.clone());

            trial.steps = m.steps();
            trial.bytes = m.bytes_in_use();
            trial.is_endless = results.is_err() && m.is_out_of_steps();
            trial.has_parallel_loop = m.has_run_parallel();
            trial.results = Seen::all(&results?, &signature.results);
            trial.end = observe();
            Ok(())
        });
        trial.calls = std::mem::take(&mut stand_in.lock().expect("one thread has it").calls);
        trial.output = String::from_utf8_lossy(&output).replace("-nan", "nan");
        trial.failure = outcome
            .err()
            .map(|fault| fault.into_failure(self.body.location(self.function)));
        trial
    }
}

fn describe_overlap(twist: &Twist, globals: &[Global]) -> Option<String> {
    match twist {
        Twist::Plain | Twist::Extremes(_) => None,
        Twist::Shared(members) => {
            let places: Vec<_> = members
                .iter()
                .map(|(at, shift)| format!("#{at} at element {shift}"))
                .collect();
            Some(format!(
                "arguments start in one buffer: {}",
                places.join(", ")
            ))
        }
        Twist::InGlobal {
            argument, global, ..
        } => Some(format!(
            "argument #{argument} lies in @{}",
            globals[*global].name
        )),
        Twist::Folded(at) => Some(format!("the open strides of argument #{at} are 1")),
    }
}

impl Trial {
    pub fn has_ended(&self) -> bool {
        self.failure.is_none()
    }

    /// The scalars that were made up, the memory that was filled, and the steps that were taken if
    /// they led to an end.
    pub fn cost(&self) -> usize {
        const BYTES_FOR_A_STEP: usize = 128;
        let globals = self.start.globals.iter().map(|global| &global.1);
        let values = self
            .start
            .arguments
            .iter()
            .chain(globals)
            .chain(self.calls.iter().flat_map(|call| &call.arguments));
        let steps = if self.is_endless {
            0
        } else {
            self.steps as usize
        };
        steps + self.bytes / BYTES_FOR_A_STEP + values.map(Seen::size).sum::<usize>()
    }

    /// The input, in words.
    pub fn describe_input(&self) -> Vec<String> {
        let mut lines = vec![format!("on the input ({})", list(&self.start.arguments))];
        lines.extend(
            self.overlap
                .iter()
                .map(|overlap| format!("where {overlap}")),
        );
        lines.extend(
            self.start
                .globals
                .iter()
                .map(|(global, seen)| format!("with {seen} in @{}", global.name)),
        );
        lines
    }

    /// `is_old` tells the functions and ops that the old code knew. Any other, such as the run-time
    /// library that a lowering calls, has a meaning that the stand-in does not give it.
    pub fn compare(&self, new: &Self, is_old: impl Fn(&str) -> bool) -> Finding {
        if !self.has_ended() || new.calls.iter().any(|call| !is_old(&call.name)) {
            return Finding::Undecided;
        }
        // The stand-in would write to the buffers of a callee that has been bufferized.
        let is_bufferized = |(old, new): (&Call, &Call)| {
            old.name == new.name && old.has_tensors && !new.has_tensors
        };
        if self.calls.iter().zip(&new.calls).any(is_bufferized) {
            return Finding::Undecided;
        }
        let fails = |how: &str, report| {
            Finding::Differs(
                format!("returns ({})", list(&self.results)),
                how.into(),
                report,
            )
        };
        match &new.failure {
            None => self
                .contrast_effects(new)
                .or_else(|| self.contrast_values(new))
                .unwrap_or(Finding::Same),
            Some(failure) if !failure.is_undecided => {
                fails("fails", Some(failure.diagnostic.clone()))
            }
            Some(_) if new.is_endless && self.steps <= FEW_STEPS => fails("does not end", None),
            // What it did before it stopped may be too much already.
            Some(_)
                if new.calls.len() > self.calls.len() || !self.output.starts_with(&new.output) =>
            {
                self.contrast_effects(new).unwrap_or(Finding::Undecided)
            }
            Some(_) => Finding::Undecided,
        }
    }

    /// The first call or printed line that differs.
    fn contrast_effects(&self, new: &Self) -> Option<Finding> {
        let both =
            |words: &dyn Fn(&Self) -> String| Some(Finding::Differs(words(self), words(new), None));
        let is_same_call = |at: &usize| match (self.calls.get(*at), new.calls.get(*at)) {
            (Some(old), Some(new)) => {
                old.name == new.name && allow_all(&old.arguments, &new.arguments)
            }
            _ => false,
        };
        if let Some(at) = (0..self.calls.len().max(new.calls.len())).find(|at| !is_same_call(at)) {
            return both(&|trial| match trial.calls.get(at) {
                Some(Call {
                    name, arguments, ..
                }) => {
                    format!("makes call #{at} to {name}({})", list(arguments))
                }
                None => format!("makes no call #{at}"),
            });
        }
        if self.output == new.output {
            return None;
        }
        let same = self
            .output
            .lines()
            .zip(new.output.lines())
            .take_while(|(old, new)| old == new)
            .count();
        both(&|trial| {
            format!(
                "prints {:?} as line {}",
                trial.output.lines().nth(same).unwrap_or(""),
                same + 1
            )
        })
    }

    /// The first result, argument or global that differs in the end.
    fn contrast_values(&self, new: &Self) -> Option<Finding> {
        let contrast = |old: &Seen, new: &Seen, words: &dyn Fn(String) -> String| {
            let (old, new) = old.contrast(new);
            Some(Finding::Differs(words(old), words(new), None))
        };
        if let Some(at) = first_difference(&self.results, &new.results) {
            let words = |value| format!("returns {value} as result #{at}");
            return contrast(&self.results[at], &new.results[at], &words);
        }
        if let Some(at) = first_difference(&self.end.arguments, &new.end.arguments) {
            let words = |value| format!("leaves {value} in argument #{at}");
            return contrast(&self.end.arguments[at], &new.end.arguments[at], &words);
        }
        let mut globals = self.end.globals.iter().zip(&new.end.globals);
        let ((global, old), (_, new)) = globals.find(|((_, old), (_, new))| !old.allows(new))?;
        contrast(old, new, &|value| {
            format!("leaves {value} in @{}", global.name)
        })
    }
}
