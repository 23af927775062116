//! Dense dataflow: one state for each place in the program, such as what memory holds there.
//!
//! The program is cut into runs of ops, which branches, regions and calls link. A state is kept only
//! where control enters a run, and those inside it are computed again when they are asked for.
//! A function has the same states for all its callers.

mod runs;
mod solver;

use laminir_core::{Body, Op, Value};
use runs::Runs;
pub use solver::Facts;
use solver::{Solver, Transfer, ValueFacts};

use super::Lattice;
use crate::{BodyId, CallGraph};

/// An analysis that finds what may have happened before each op.
///
/// Beside the state, it may keep a fact for each value, so that a store can move a fact into the
/// state and a load can take it out. The solver copies those facts wherever a branch, a
/// [`RegionFlow`](laminir_core::RegionFlow) op or a call passes a value on.
///
/// ```
/// use laminir::{DenseForward, Facts, prelude::*};
///
/// /// Whether anything may have been freed yet.
/// struct HasFreed;
///
/// impl DenseForward for HasFreed {
///     type State = bool;
///     type Fact = ();
///
///     fn at_entry(&self, _: &Body) -> bool {
///         false
///     }
///
///     fn transfer(&self, op: Op, has_freed: &mut bool, facts: &mut Facts<()>) {
///         *has_freed |= !facts.all_effects(op, |_, effect| effect.kind != EffectKind::Free);
///     }
/// }
///
/// let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func @f(%m: memref<f32>, %c: i1) {
///     scf.if %c { memref.dealloc %m : memref<f32> }
///     return
/// }")?;
/// let mut after_a_free = Vec::new();
/// HasFreed.solve(&module, &CallGraph::new(&module)).for_each_op(|_, body, op, &has_freed| {
///     after_a_free.extend(has_freed.then(|| body.kind(op).name()));
/// });
/// assert_eq!(after_a_free, ["scf.yield", "func.return"]);
/// # Ok::<(), Diagnostic>(())
/// ```
pub trait DenseForward: Sized {
    /// What is known at one place.
    type State: Lattice;
    /// What is known of a value, or `()`.
    type Fact: Lattice;

    /// The state at the start of `body`, when code that is not in sight runs it.
    fn at_entry(&self, body: &Body) -> Self::State;

    /// A fact about a value that comes from where the solver cannot see: an argument of a public
    /// function, a loop's counter, or a block argument or result of an op that has regions but no
    /// `RegionFlow`.
    fn opaque(&self, _value: Value, _facts: &Facts<Self::Fact>) -> Option<Self::Fact> {
        None
    }

    /// Turns the state before `op` into the one after it, and gives its results their facts. A more
    /// general state or fact must never lead to a less general one.
    ///
    /// It is not asked about `RegionFlow` ops, nor about calls to functions with code, which the
    /// solver follows itself. Any other op with regions is taken to run them in any order, any
    /// number of times, and is asked about before and after each.
    fn transfer(&self, op: Op, state: &mut Self::State, facts: &mut Facts<Self::Fact>);

    /// Analyzes `root` and the bodies nested in it.
    fn solve<'a>(
        &'a self,
        root: &'a Body,
        graph: &CallGraph,
    ) -> DenseSolution<'a, Self::State, Self::Fact> {
        let runs = Runs::new(root, graph);
        let transfer: Transfer<_, _> = Box::new(|op, state, facts| self.transfer(op, state, facts));
        let mut solver = Solver::new(&runs);
        for &(unit, entry) in &runs.outer_entries {
            solver.arrive(entry, self.at_entry(runs.body(unit)));
        }
        let (states, facts) = solver.finish(&transfer, &|value, facts| self.opaque(value, facts));
        DenseSolution {
            runs,
            states,
            facts,
            transfer,
        }
    }
}

/// An analysis that finds what may happen after each op.
///
/// ```
/// use laminir::{BodyId, DenseBackward, prelude::*};
///
/// /// Whether anything may still be printed.
/// struct WillPrint;
///
/// impl DenseBackward for WillPrint {
///     type State = bool;
///
///     fn at_exit(&self, _: &Body) -> bool {
///         false
///     }
///
///     fn transfer(&self, op: Op, will_print: &mut bool, _: BodyId, body: &Body) {
///         *will_print |= body.kind(op).has(Trait::Prints);
///     }
/// }
///
/// let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func @f(%x: i32) {
///     %y = arith.addi %x, %x : i32
///     vector.print %y : i32
///     return
/// }")?;
/// let mut before_a_print = Vec::new();
/// WillPrint.solve(&module, &CallGraph::new(&module)).for_each_op(|_, body, op, &will_print| {
///     before_a_print.extend(will_print.then(|| body.kind(op).name()));
/// });
/// assert_eq!(before_a_print, ["arith.addi"]);
/// # Ok::<(), Diagnostic>(())
/// ```
pub trait DenseBackward: Sized {
    /// What is known at one place. The default must add nothing to a join. Every place starts with
    /// it, so that code which never returns is analyzed too.
    type State: Lattice + Default;

    /// The state at the end of `body`, when it returns to code that is not in sight.
    fn at_exit(&self, body: &Body) -> Self::State;

    /// Turns the state after `op` into the one before it. It is asked about the same ops as
    /// [`DenseForward::transfer`].
    fn transfer(&self, op: Op, state: &mut Self::State, unit: BodyId, body: &Body);

    /// Analyzes `root` and the bodies nested in it.
    fn solve<'a>(&'a self, root: &'a Body, graph: &CallGraph) -> DenseSolution<'a, Self::State> {
        let runs = Runs::new(root, graph).reversed();
        let transfer: Transfer<_, _> =
            Box::new(|op, state, facts| self.transfer(op, state, facts.unit(), facts));
        let mut solver = Solver::new(&runs);
        for run in runs.ids() {
            solver.arrive(run, Self::State::default());
        }
        for &(unit, exit) in &runs.outer_exits {
            solver.arrive(exit, self.at_exit(runs.body(unit)));
        }
        let (states, facts) = solver.finish(&transfer, &|_, _| None);
        DenseSolution {
            runs,
            states,
            facts,
            transfer,
        }
    }
}

/// What a dense analysis found. The state at an op is the one before it for a [`DenseForward`]
/// analysis, and the one after it for a [`DenseBackward`] one. For an op that the solver follows,
/// that is the state as its regions or its callee start.
pub struct DenseSolution<'a, S, F = ()> {
    runs: Runs<'a>,
    /// The state with which each run is entered, unless none is.
    states: Vec<Option<S>>,
    facts: ValueFacts<F>,
    transfer: Transfer<'a, S, F>,
}

impl<S: Lattice, F: Lattice> DenseSolution<'_, S, F> {
    /// The fact about a value of `unit`, if it was given any.
    pub fn fact(&self, unit: BodyId, value: Value) -> Option<&F> {
        self.facts.get(unit, value)
    }

    /// The state at `op`, an op of `unit`. There is none where a forward analysis finds that control
    /// never gets.
    ///
    /// It goes through the straight code that leads to `op`. To look at many ops, use
    /// [`for_each_op`](Self::for_each_op).
    pub fn state_at(&self, unit: BodyId, op: Op) -> Option<S> {
        let mut found = None;
        self.replay(self.runs.run_of(unit, op)?, |seen, state| {
            if seen == op {
                found = Some(state.clone());
            }
        });
        found
    }

    /// Calls `visit` once for each op that has a [state](Self::state_at), with its body and that
    /// state. The order is the same each time.
    pub fn for_each_op(&self, mut visit: impl FnMut(BodyId, &Body, Op, &S)) {
        for run in self.runs.ids() {
            let unit = self.runs[run].unit;
            self.replay(run, |op, state| {
                visit(unit, self.runs.body(unit), op, state)
            });
        }
    }

    fn replay(&self, id: runs::RunId, mut visit: impl FnMut(Op, &S)) {
        let Some(mut state) = self.states[id.index()].clone() else {
            return;
        };
        let run = &self.runs[id];
        let mut facts = Facts::settled(run.unit, self.runs.body(run.unit), &self.facts);
        for step in &run.steps {
            visit(step.op, &state);
            if !step.is_followed {
                (self.transfer)(step.op, &mut state, &mut facts);
            }
        }
    }
}
