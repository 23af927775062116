//! Facts that flow from uses to definitions.

use laminir_core::{Body, Definition, Op, Use, Value};

use super::{EXACT_MERGES, EXACT_STEPS, Lattice, Solution, Solver, Task, is_return, parameters};
use crate::{BodyId, CallGraph, Point};

/// An analysis that finds what is asked of values.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// /// Whether a value may go into something that is printed.
/// struct Printed;
///
/// impl Backward for Printed {
///     type Fact = bool;
///
///     fn anything(&self, _: Value, _: &Body) -> bool {
///         true
///     }
///
///     fn operands(&self, op: Op, results: &[Option<&bool>], body: &Body) -> Vec<Option<bool>> {
///         let is_printed = body.kind(op).has(Trait::Prints) || results.contains(&Some(&true));
///         vec![Some(is_printed); body.operands(op).len()]
///     }
/// }
///
/// let module = context.parse("in.mlir", "func.func @f() {
///     %x = arith.constant 2 : i32
///     %y = arith.constant 3 : i32
///     %square = arith.muli %x, %x : i32
///     %sum = arith.addi %x, %y : i32
///     vector.print %square : i32
///     return
/// }")?;
/// let graph = CallGraph::new(&module);
/// let unit = graph.child(laminir::BodyId::ROOT, module.nested_ops()[0]).unwrap();
/// let function = graph.body(&module, unit);
/// # let named = |name| function.values_in(function.root()).find(|&value| function.source_name(value) == Some(name)).unwrap();
///
/// let solution = Printed.solve(&module, &graph);
/// assert_eq!(solution.get(unit, named("%x")), Some(&true));
/// assert_ne!(solution.get(unit, named("%y")), Some(&true));
/// # Ok::<(), Diagnostic>(())
/// ```
pub trait Backward: Sized {
    /// What is asked of a value.
    type Fact: Lattice;

    /// What may be asked of a value by code that cannot be seen. Values that no pass could remove,
    /// such as the arguments of a public function, get this fact too.
    fn anything(&self, value: Value, body: &Body) -> Self::Fact;

    /// What `op` asks of each of its operands, given what is asked of its `results`. The answer
    /// does not count for operands that it merely passes on.
    fn operands(
        &self,
        op: Op,
        results: &[Option<&Self::Fact>],
        body: &Body,
    ) -> Vec<Option<Self::Fact>>;

    /// Analyzes `root` and the bodies nested in it. Values that receive the same operand get the
    /// same fact.
    fn solve(&self, root: &Body, graph: &CallGraph) -> Solution<Self::Fact> {
        let mut run = Run {
            analysis: self,
            solver: Solver::new(root, graph),
            returns: Vec::new(),
        };
        for unit in graph.units() {
            run.start(unit);
        }
        while let Some((unit, task)) = run.solver.next() {
            match task {
                Task::Visit(op) => run.visit(unit, op),
                Task::Pass(operand) => run.pass(unit, operand),
                Task::Return(index) => run.share_result(unit, index),
            }
        }
        run.solver.facts
    }
}

struct Run<'a, A: Backward> {
    analysis: &'a A,
    solver: Solver<'a, A::Fact>,
    /// The ops that leave each unit.
    returns: Vec<Vec<Op>>,
}

impl<A: Backward> Run<'_, A> {
    fn is_transparent(&self, unit: BodyId) -> bool {
        self.solver.graph.is_closed(unit) && self.solver.graph.returns_plainly(unit)
    }

    fn start(&mut self, unit: BodyId) {
        let body = self.solver.body(unit);
        let ops: Vec<Op> = body.walk_post_order(body.root()).collect();
        self.returns.push(
            ops.iter()
                .copied()
                .filter(|&op| is_return(body, op))
                .collect(),
        );
        for &op in ops.iter().rev().skip(1) {
            self.solver.enqueue(unit, op);
        }
        let followed = if self.is_transparent(unit) {
            parameters(body)
        } else {
            &[]
        };
        for value in body.values_in(body.root()) {
            let Some((_, index)) = Point::defining(body, value) else {
                continue;
            };
            if followed.get(index) != Some(&value)
                && self.solver.flow(unit).sources(body, value).is_none()
            {
                // Every op is in the queue, or is yet to be put there, and a visit covers all its
                // operands.
                self.solver.raise(
                    unit,
                    value,
                    self.analysis.anything(value, body),
                    EXACT_STEPS,
                );
            }
        }
    }

    fn raise(&mut self, unit: BodyId, value: Value, fact: Option<A::Fact>, exact_changes: u8) {
        if !fact.is_some_and(|fact| self.solver.raise(unit, value, fact, exact_changes)) {
            return;
        }

        let body = self.solver.body(unit);
        let graph = self.solver.graph;
        let mut senders = Vec::new();
        if let Some((point, index)) = Point::defining(body, value) {
            let edges = self.solver.flow(unit).edges_to(point);
            senders.extend(
                edges
                    .iter()
                    .filter_map(|edge| Some((unit, edge.source(body, index)?))),
            );
        }

        match body.definition(value) {
            Definition::Result(op, index) => {
                self.solver.enqueue(unit, op);
                if let Some(callee) = graph
                    .callee(unit, op)
                    .filter(|&callee| self.is_transparent(callee))
                {
                    self.solver.enqueue_task(callee, Task::Return(index));
                }
            }
            Definition::Argument(block, index) if body.block_owner(block) == Some(body.root()) => {
                let all = parameters(body);
                let argument = |&(caller, op): &(BodyId, Op)| {
                    let count = self.solver.body(caller).operands(op).len();
                    let index = count + index - all.len();
                    (caller, Use { op, index })
                };
                if all.get(index) == Some(&value) {
                    senders.extend(graph.callers(unit).iter().map(argument));
                }
            }
            Definition::Argument(..) => {}
        }
        for (unit, operand) in senders {
            self.solver.enqueue_task(unit, Task::Pass(operand));
        }
    }

    /// The values that an operand other than a return's is passed on to.
    fn destinations(&self, unit: BodyId, operand: Use) -> Vec<(BodyId, Value)> {
        let along_edges = || {
            self.solver
                .flow(unit)
                .destinations(self.solver.body(unit), operand)
        };
        match self.solver.parameter(unit, operand) {
            Some(parameter) => vec![parameter],
            None => along_edges().map(|(_, value)| (unit, value)).collect(),
        }
    }

    /// Asks of all `receivers` and `senders` whatever is asked of one of the receivers.
    fn share(
        &mut self,
        receivers: Vec<(BodyId, Value)>,
        senders: impl IntoIterator<Item = (BodyId, Value)>,
    ) {
        let facts = receivers
            .iter()
            .filter_map(|&(unit, value)| self.solver.facts.get(unit, value));
        let fact = facts.cloned().reduce(|all, fact| all.join(&fact));
        for (unit, value) in receivers.into_iter().chain(senders) {
            self.raise(unit, value, fact.clone(), EXACT_MERGES);
        }
    }

    fn pass(&mut self, unit: BodyId, operand: Use) {
        let sent = self.solver.body(unit).operands(operand.op)[operand.index];
        self.share(self.destinations(unit, operand), [(unit, sent)]);
    }

    fn share_result(&mut self, unit: BodyId, index: usize) {
        let result = |&(caller, call)| (caller, self.solver.body(caller).results(call)[index]);
        let returned = |&end: &Op| (unit, self.solver.body(unit).operands(end)[index]);
        let senders: Vec<_> = self.returns[unit.index()].iter().map(returned).collect();
        self.share(
            self.solver.graph.callers(unit).iter().map(result).collect(),
            senders,
        );
    }

    fn visit(&mut self, unit: BodyId, op: Op) {
        let body = self.solver.body(unit);
        let operands = body.operands(op);
        let is_followed =
            || self.is_transparent(unit) && !self.solver.graph.callers(unit).is_empty();
        if operands.is_empty() || is_return(body, op) && is_followed() {
            return;
        }
        let results: Vec<_> = body
            .results(op)
            .iter()
            .map(|&result| self.solver.facts.get(unit, result))
            .collect();
        let facts = self.analysis.operands(op, &results, body);
        for (index, (&operand, from_results)) in operands.iter().zip(facts).enumerate() {
            let destinations = self.destinations(unit, Use { op, index });
            if destinations.is_empty() {
                let fact = if is_return(body, op) {
                    Some(self.analysis.anything(operand, body))
                } else {
                    from_results
                };
                self.raise(unit, operand, fact, EXACT_STEPS);
            } else {
                self.share(destinations, [(unit, operand)]);
            }
        }
    }
}
