//! Sparse dataflow: one fact for each SSA value, across branches, regions and calls. [`dense`] keeps
//! a state for each place in the program instead.
//!
//! An analysis says what a fact is ([`Lattice`]) and what an op makes of facts ([`Forward`] or
//! [`Backward`]). The solver moves facts wherever values are merely passed on, until none changes.
//! It moves them one operand at a time, so a change to one of the many values that a loop carries
//! costs no more than to the only one.

mod backward;
mod constants;
mod dense;
mod forward;
mod lattice;
mod liveness;
mod ranges;

use std::collections::VecDeque;

pub use backward::Backward;
pub use constants::{Constancy, ConstantAnalysis};
pub use dense::{DenseBackward, DenseForward, DenseSolution, Facts};
use foldhash::HashSet;
pub use forward::{Forward, Known};
use laminir_core::{Body, Op, Table, Use, Value};
pub use lattice::Lattice;
pub use liveness::{Live, LivenessAnalysis};
pub use ranges::RangeAnalysis;

use crate::{BodyId, CallGraph, Flow};

/// The facts that an analysis found.
pub struct Solution<F>(Vec<Table<Value, Option<F>>>);

impl<F> Solution<F> {
    /// The fact about a value of `unit`. There is none for a value that a forward analysis finds is
    /// never computed, or that a backward analysis finds nothing is asked of.
    pub fn get(&self, unit: BodyId, value: Value) -> Option<&F> {
        self.0[unit.index()][value].as_ref()
    }
}

/// How often a fact that merges others may change before it is widened.
const EXACT_MERGES: u8 = 4;
/// The same for any other fact. It follows its operands, which end its changes unless it is in a
/// graph region.
const EXACT_STEPS: u8 = 64;
/// An op with more operands than this is looked at only when there is nothing else to do.
const FEW_OPERANDS: usize = 8;
/// Any region of an op with more may run. Asking about one of them takes time for all.
const MAX_DECIDED_REGIONS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    /// Look at the whole op.
    Visit(Op),
    /// Move a fact between this operand and the values that it is passed on to.
    Pass(Use),
    /// Move a fact between the returns of a function and its calls, for the result at this
    /// position.
    Return(usize),
}

struct Part<'a> {
    body: &'a Body,
    flow: Flow,
    changes: Table<Value, u8>,
    is_queued: Table<Op, bool>,
}

/// The state that both directions share: facts that only get more general, and the ops to look at
/// again.
struct Solver<'a, F> {
    graph: &'a CallGraph,
    parts: Vec<Part<'a>>,
    facts: Solution<F>,
    queue: VecDeque<(BodyId, Task)>,
    wide_ops: VecDeque<(BodyId, Task)>,
    /// The tasks in the queue, other than visits.
    queued: HashSet<(BodyId, Task)>,
}

impl<'a, F: Lattice> Solver<'a, F> {
    fn new(root: &'a Body, graph: &'a CallGraph) -> Self {
        let part = |body| Part {
            body,
            flow: Flow::new(body),
            changes: Table::default(),
            is_queued: Table::default(),
        };
        Self {
            graph,
            parts: graph
                .units()
                .map(|unit| part(graph.body(root, unit)))
                .collect(),
            facts: Solution(graph.units().map(|_| Table::default()).collect()),
            queue: VecDeque::new(),
            wide_ops: VecDeque::new(),
            queued: HashSet::default(),
        }
    }

    fn body(&self, unit: BodyId) -> &'a Body {
        self.parts[unit.index()].body
    }

    fn flow(&self, unit: BodyId) -> &Flow {
        &self.parts[unit.index()].flow
    }

    fn enqueue(&mut self, unit: BodyId, op: Op) {
        if !std::mem::replace(&mut self.parts[unit.index()].is_queued[op], true) {
            let is_wide = self.body(unit).operands(op).len() > FEW_OPERANDS;
            if is_wide {
                &mut self.wide_ops
            } else {
                &mut self.queue
            }
            .push_back((unit, Task::Visit(op)));
        }
    }

    fn enqueue_task(&mut self, unit: BodyId, task: Task) {
        if self.queued.insert((unit, task)) {
            self.queue.push_back((unit, task));
        }
    }

    fn next(&mut self) -> Option<(BodyId, Task)> {
        let (unit, task) = self
            .queue
            .pop_front()
            .or_else(|| self.wide_ops.pop_front())?;
        match task {
            Task::Visit(op) => self.parts[unit.index()].is_queued[op] = false,
            _ => _ = self.queued.remove(&(unit, task)),
        }
        Some((unit, task))
    }

    /// The function that `operand` is an argument for, and the parameter that receives it.
    fn parameter(&self, unit: BodyId, operand: Use) -> Option<(BodyId, Value)> {
        let callee = self.graph.callee(unit, operand.op)?;
        let all = parameters(self.body(callee));
        let count = self.body(unit).operands(operand.op).len();
        Some((callee, all[(operand.index + all.len()).checked_sub(count)?]))
    }

    /// Joins `fact` into what is known of `value`, and returns whether that changed.
    fn raise(&mut self, unit: BodyId, value: Value, fact: F, exact_changes: u8) -> bool {
        let changes = &mut self.parts[unit.index()].changes[value];
        let known = &mut self.facts.0[unit.index()][value];
        lattice::raise(known, fact, changes, exact_changes)
    }
}

/// Whether `op` leaves the function that `body` is, with that function's results.
fn is_return(body: &Body, op: Op) -> bool {
    body.kind(op).has(laminir_core::Trait::ReturnLike) && body.parent_op(op) == Some(body.root())
}

/// The arguments of the function with code that `body` is.
fn parameters(body: &Body) -> &[Value] {
    body.entry(body.regions(body.root())[0])
        .map_or(&[], |entry| body.arguments(entry))
}
