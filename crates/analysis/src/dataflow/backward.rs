//! Facts that flow from uses to definitions.

use laminir_core::{Body, CallLike, Definition, Op, Use, Value};

use super::{EXACT_MERGES, EXACT_STEPS, Lattice, Solution, Solver, is_return, parameters};
use crate::{BodyId, CallGraph, Point};

/// An analysis that finds what is asked of values.
pub trait Backward: Sized {
    /// What is asked of a value.
    type Fact: Lattice;

    /// What may be asked of a value by code that cannot be seen.
    fn anything(&self, value: Value, body: &Body) -> Self::Fact;

    /// What `op` asks of each of its operands, given what is asked of its `results`. The answer does not
    /// count for operands that it merely passes on.
    fn operands(&self, op: Op, results: &[Option<&Self::Fact>], body: &Body) -> Vec<Option<Self::Fact>>;

    /// Analyzes `root` and the bodies nested in it. Values that receive the same operand get the same fact.
    fn solve(&self, root: &Body, graph: &CallGraph) -> Solution<Self::Fact> {
        let mut run = Run { analysis: self, solver: Solver::new(root, graph), returns: Vec::new() };
        graph.units().for_each(|unit| run.start(unit));
        while let Some((unit, op)) = run.solver.next() {
            run.visit(unit, op);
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
        self.returns.push(ops.iter().copied().filter(|&op| is_return(body, op)).collect());
        ops.iter().rev().skip(1).for_each(|&op| self.solver.enqueue(unit, op));
        let followed = if self.is_transparent(unit) { parameters(body) } else { &[] };
        for value in body.values_in(body.root()) {
            let Some((_, index)) = Point::defining(body, value) else { continue };
            if followed.get(index) != Some(&value) && self.solver.flow(unit).sources(body, value).is_none() {
                // Every op is in the queue, or is yet to be put there.
                self.solver.raise(unit, value, self.analysis.anything(value, body), EXACT_STEPS);
            }
        }
    }

    fn raise(&mut self, unit: BodyId, value: Value, fact: Option<A::Fact>, exact_changes: u8) {
        if !fact.is_some_and(|fact| self.solver.raise(unit, value, fact, exact_changes)) {
            return;
        }
        let (body, graph) = (self.solver.body(unit), self.solver.graph);
        let edges =
            Point::defining(body, value).map_or(&[][..], |(point, _)| self.solver.flow(unit).edges_to(point));
        let mut affected: Vec<(BodyId, Op)> = edges.iter().map(|edge| (unit, edge.from)).collect();
        match body.definition(value) {
            Definition::Result(op, _) => {
                affected.push((unit, op));
                if let Some(callee) = graph.callee(unit, op) {
                    affected.extend(self.returns[callee.index()].iter().map(|&end| (callee, end)));
                }
            }
            Definition::Argument(..) if affected.is_empty() => affected.extend(graph.callers(unit)),
            Definition::Argument(..) => {}
        }
        affected.into_iter().for_each(|(unit, op)| self.solver.enqueue(unit, op));
    }

    /// The values that an operand of `op` is passed on to. `arguments` are the positions of a call's.
    fn destinations(
        &self,
        unit: BodyId,
        operand: Use,
        arguments: &std::ops::Range<usize>,
    ) -> Vec<(BodyId, Value)> {
        let (body, graph) = (self.solver.body(unit), self.solver.graph);
        if let Some(callee) = graph.callee(unit, operand.op).filter(|_| arguments.contains(&operand.index)) {
            return vec![(callee, parameters(self.solver.body(callee))[operand.index - arguments.start])];
        }
        if is_return(body, operand.op) && self.is_transparent(unit) {
            let result = |&(caller, call)| (caller, self.solver.body(caller).results(call)[operand.index]);
            return graph.callers(unit).iter().map(result).collect();
        }
        self.solver.flow(unit).destinations(body, operand).map(|(_, value)| (unit, value)).collect()
    }

    fn visit(&mut self, unit: BodyId, op: Op) {
        let body = self.solver.body(unit);
        let operands = body.operands(op);
        if operands.is_empty() {
            return;
        }
        let results: Vec<_> =
            body.results(op).iter().map(|&result| self.solver.facts.get(unit, result)).collect();
        let own = self.analysis.operands(op, &results, body);
        let count = body.interface::<dyn CallLike>(op).map_or(0, |call| call.arguments().len());
        let arguments = operands.len() - count..operands.len();
        for (index, (&operand, own)) in operands.iter().zip(own).enumerate() {
            let destinations = self.destinations(unit, Use { op, index }, &arguments);
            if destinations.is_empty() {
                let fact =
                    if is_return(body, op) { Some(self.analysis.anything(operand, body)) } else { own };
                self.raise(unit, operand, fact, EXACT_STEPS);
                continue;
            }
            let facts = destinations.iter().filter_map(|&(unit, value)| self.solver.facts.get(unit, value));
            let fact = facts.cloned().reduce(|all, fact| all.join(&fact));
            for (unit, value) in destinations.into_iter().chain([(unit, operand)]) {
                self.raise(unit, value, fact.clone(), EXACT_MERGES);
            }
        }
    }
}
