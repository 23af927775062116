//! Runs the code before and after each rewrite and pass in the interpreter, and blames the one that
//! changes what it does.
//!
//! A rewrite may *refine*: where the old code has undefined behaviour or gives poison, the new code
//! may do anything. Everything else must stay: results, the contents of memref arguments and of
//! globals, what is printed, and the calls to functions and ops whose meaning is not known.

mod behaviour;
mod inputs;
mod recipes;
mod seen;
mod sizes;
mod surroundings;
mod trial;
mod watch;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use laminir_core::{Body, ContextBuilder, Enclosing};
use laminir_rewrite::observer::{Attempt, Observer, Watch, Work, observe};

/// The settings of the check, and its tally.
///
/// ```
/// # use {laminir_check::RewriteCheck, laminir_core::Context};
/// let (context, check) = RewriteCheck::default().inputs(200).install(Context::builder());
/// // Every pass and driver that runs in this context now fails at a wrong rewrite.
/// let context = context.build();
/// assert_eq!(check.total().rewrites, 0);
/// ```
#[must_use]
pub struct RewriteCheck {
    inputs: u64,
    seed: u64,
    only_passes: bool,
    has_distinct_arguments: bool,
    proof: Option<Box<Proof>>,
    modules: Arc<surroundings::Modules>,
    tally: Mutex<BTreeMap<(&'static str, &'static str), Coverage>>,
}

/// Whether the second function is proved to refine the first, of which it is an edited clone.
type Proof = dyn Fn(&Body, &Body) -> bool + Send + Sync;

/// How far the check got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// The rewrites and passes that changed something.
    pub rewrites: usize,
    /// Those of them for which the code before and the code after both ran on some input.
    pub compared: usize,
    /// Those that were [proved](RewriteCheck::proving) instead.
    pub proved: usize,
}

impl Default for RewriteCheck {
    fn default() -> Self {
        Self {
            inputs: 64,
            seed: 0,
            only_passes: false,
            has_distinct_arguments: false,
            proof: None,
            modules: Arc::default(),
            tally: Mutex::default(),
        }
    }
}

impl RewriteCheck {
    /// Sets the number of ordinary inputs for each function, 64 at first. Ten fewer have arguments
    /// at the ends of their types, and as many again have buffers that overlap.
    pub fn inputs(self, inputs: u64) -> Self {
        Self { inputs, ..self }
    }

    /// Chooses other random inputs. One seed always gives the same ones.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Compares only before and after whole passes, which is much faster and names no pattern.
    pub fn only_passes(self, only_passes: bool) -> Self {
        Self {
            only_passes,
            ..self
        }
    }

    /// Passes no buffers that overlap, as if each memref argument were marked `llvm.noalias`. A
    /// context that [assumes as much](ContextBuilder::assume_distinct_arguments) has the same
    /// effect.
    pub fn assume_distinct_arguments(self, has_distinct_arguments: bool) -> Self {
        Self {
            has_distinct_arguments,
            ..self
        }
    }

    /// Tests only the changes of a function that `proof` does not show to be right. That gets the function
    /// as it was, and as it is.
    pub fn proving(self, proof: impl Fn(&Body, &Body) -> bool + Send + Sync + 'static) -> Self {
        Self {
            proof: Some(Box::new(proof)),
            ..self
        }
    }

    /// Turns the check on in `context`, and returns that with a handle to the tally.
    pub fn install(self, context: ContextBuilder) -> (ContextBuilder, Arc<Self>) {
        let check = Arc::new(self);
        (observe(context, check.clone()), check)
    }

    /// The tally of the pattern or pass `name` on ops called `op`. A fold's name is `fold`.
    pub fn coverage(&self, op: &str, name: &str) -> Coverage {
        self.tally
            .lock()
            .expect("counting cannot panic")
            .get(&(op, name))
            .copied()
            .unwrap_or_default()
    }

    /// The tally of all patterns and passes.
    pub fn total(&self) -> Coverage {
        self.tally
            .lock()
            .expect("counting cannot panic")
            .values()
            .fold(Coverage::default(), |sum, one| Coverage {
                rewrites: sum.rewrites + one.rewrites,
                compared: sum.compared + one.compared,
                proved: sum.proved + one.proved,
            })
    }

    fn count(&self, attempt: &Attempt, evidence: watch::Evidence) {
        let mut tally = self.tally.lock().expect("counting cannot panic");
        let coverage = tally
            .entry((attempt.kind.name(), attempt.name))
            .or_default();
        coverage.rewrites += 1;
        coverage.compared += usize::from(evidence == watch::Evidence::Compared);
        coverage.proved += usize::from(evidence == watch::Evidence::Proved);
    }
}

impl Observer for RewriteCheck {
    fn watch(
        self: Arc<Self>,
        work: Work,
        body: &Body,
        _: Option<&Enclosing>,
    ) -> Option<Box<dyn Watch>> {
        let is_wanted = !self.only_passes || matches!(work, Work::Pass { .. });
        is_wanted.then(|| Box::new(watch::Comparison::new(self, work, body)) as _)
    }

    fn splits(self: Arc<Self>, body: &Body) -> Option<Box<dyn Any>> {
        Some(Box::new(self.modules.remember(body)))
    }
}
