//! Facts that flow from definitions to uses, along the edges that can be taken.

use std::cell::RefCell;
use std::ops::Deref;

use foldhash::{HashMap, HashSet};
use laminir_core::{Attribute, Body, Branch, Folder, Op, RegionFlow, Value};

use super::{EXACT_MERGES, EXACT_STEPS, Lattice, Solution, Solver, call_arguments, is_return, parameters};
use crate::{BodyId, CallGraph, Edge, Point, Way};

/// An analysis that finds what values can be.
pub trait Forward: Sized {
    /// What is known of a value.
    type Fact: Lattice;

    /// A fact about `value` where it is not a copy of another and not the result of an op that
    /// [`results`](Self::results) describes: an argument of a public function, say, or a loop's counter.
    fn opaque(&self, value: Value, known: &Known<Self::Fact>) -> Self::Fact;

    /// A fact for each result of `op`, which has no regions and whose operands all have facts.
    fn results(&self, op: Op, known: &Known<Self::Fact>) -> Option<Vec<Self::Fact>>;

    /// The constant that `value` is, given `fact`. It decides which way branches go.
    fn constant(&self, _fact: &Self::Fact, _value: Value, _body: &Body) -> Option<Attribute> {
        None
    }

    /// Analyzes `root` and the bodies nested in it.
    fn solve(&self, root: &Body, graph: &CallGraph) -> Solution<Self::Fact> {
        let (reached, readers, returned) = Default::default();
        let mut run = Run { analysis: self, solver: Solver::new(root, graph), reached, readers, returned };
        graph.units().filter(|&unit| !graph.is_closed(unit)).for_each(|unit| run.enter_from_outside(unit));
        while let Some((unit, op)) = run.solver.next() {
            run.visit(unit, op);
        }
        run.solver.facts
    }
}

/// The facts so far. It dereferences to the body. The question is asked again if a fact that it read changes.
pub struct Known<'a, F> {
    body: &'a Body,
    unit: BodyId,
    facts: &'a Solution<F>,
    read: RefCell<Vec<Value>>,
}

impl<F> Deref for Known<'_, F> {
    type Target = Body;

    fn deref(&self) -> &Body {
        self.body
    }
}

impl<F> Known<'_, F> {
    /// The fact about `value`, unless it has none yet.
    pub fn get(&self, value: Value) -> Option<&F> {
        self.read.borrow_mut().push(value);
        self.facts.get(self.unit, value)
    }
}

struct Run<'a, A: Forward> {
    analysis: &'a A,
    solver: Solver<'a, A::Fact>,
    reached: HashSet<(BodyId, Point)>,
    /// The ops that read a fact about something other than an operand of theirs.
    readers: HashMap<(BodyId, Value), Vec<Op>>,
    /// What each function is seen to return.
    returned: HashMap<BodyId, Vec<A::Fact>>,
}

impl<A: Forward> Run<'_, A> {
    fn ask<R>(&mut self, unit: BodyId, op: Op, question: impl FnOnce(&A, &Known<A::Fact>) -> R) -> R {
        let body = self.solver.body(unit);
        let known = Known { body, unit, facts: &self.solver.facts, read: RefCell::default() };
        let answer = question(self.analysis, &known);
        let few_operands = body.operands(op).get(..8).unwrap_or(body.operands(op));
        for value in known.read.into_inner().into_iter().filter(|value| !few_operands.contains(value)) {
            let readers = self.readers.entry((unit, value)).or_default();
            readers.extend((readers.last() != Some(&op)).then_some(op));
        }
        answer
    }

    fn raise(&mut self, unit: BodyId, value: Value, fact: A::Fact, exact_changes: u8) {
        if self.solver.raise(unit, value, fact, exact_changes) {
            let readers = self.readers.remove(&(unit, value)).unwrap_or_default();
            for user in self.solver.body(unit).users(value).chain(readers) {
                self.solver.enqueue(unit, user);
            }
        }
    }

    fn give_up(&mut self, unit: BodyId, op: Op, values: &[Value]) {
        for &value in values {
            let fact = self.ask(unit, op, |analysis, known| analysis.opaque(value, known));
            self.raise(unit, value, fact, EXACT_STEPS);
        }
    }

    fn reach(&mut self, unit: BodyId, point: Point) {
        if self.reached.insert((unit, point)) {
            point.ops(self.solver.body(unit)).for_each(|op| self.solver.enqueue(unit, op));
        }
    }

    fn enter_from_outside(&mut self, unit: BodyId) {
        let body = self.solver.body(unit);
        for entry in body.regions(body.root()).iter().filter_map(|&region| body.entry(region)) {
            self.reach(unit, Point::Entry(entry));
            let known = Known { body, unit, facts: &self.solver.facts, read: RefCell::default() };
            let facts: Vec<_> =
                body.arguments(entry).iter().map(|&value| self.analysis.opaque(value, &known)).collect();
            self.receive(unit, body.arguments(entry), facts);
        }
    }

    fn receive(&mut self, unit: BodyId, values: &[Value], facts: Vec<A::Fact>) {
        values.iter().zip(facts).for_each(|(&value, fact)| self.raise(unit, value, fact, EXACT_MERGES));
    }

    fn facts(&self, unit: BodyId, values: &[Value]) -> Vec<A::Fact> {
        values
            .iter()
            .map(|&value| self.solver.facts.get(unit, value).expect("operands have facts").clone())
            .collect()
    }

    fn visit(&mut self, unit: BodyId, op: Op) {
        let body = self.solver.body(unit);
        if !self.reached.contains(&(unit, self.solver.flow(unit).start_of(op))) {
            return;
        }
        let is_known = |value| self.solver.facts.get(unit, value).is_some();
        if !body.operands(op).iter().all(|&value| is_known(value)) {
            // In a graph region an operand may wait for this very op, or for one that waits for it.
            let is_unordered = |value| {
                let region = body.defining_block(value).and_then(|block| body.region_of(block));
                region.is_some_and(|region| !body.is_ordered(region))
            };
            let mut late = body.operands(op).to_vec();
            late.retain(|&value| !is_known(value) && is_unordered(value));
            return self.give_up(unit, op, &late);
        }
        if let Some(callee) = self.solver.graph.callee(unit, op) {
            self.call(unit, op, callee);
        } else if is_return(body, op) {
            self.leave(unit, op);
        } else if body.regions(op).is_empty() && !body.results(op).is_empty() {
            match self.ask(unit, op, |analysis, known| analysis.results(op, known)) {
                Some(facts) => (body.results(op).iter().zip(facts))
                    .for_each(|(&result, fact)| self.raise(unit, result, fact, EXACT_STEPS)),
                None => self.give_up(unit, op, body.results(op)),
            }
        }
        for edge in self.open_edges(unit, op) {
            self.reach(unit, edge.to);
            let values = edge.to.values(body);
            self.give_up(unit, op, &values[..values.len() - edge.sent.len()]);
            self.receive(unit, edge.received(body), self.facts(unit, &body.operands(op)[edge.sent.clone()]));
        }
    }

    fn open_edges(&mut self, unit: BodyId, op: Op) -> Vec<Edge> {
        let mut edges = self.solver.flow(unit).edges_from(op).to_vec();
        if edges.is_empty() {
            return edges;
        }
        self.ask(unit, op, |analysis, known| {
            let assumed = |value| analysis.constant(known.get(value)?, value, known);
            let folder = Folder::assuming(known, &assumed);
            let taken = known.interface::<dyn Branch>(op).and_then(|branch| branch.taken(&folder));
            edges.retain(|edge| match edge.way {
                Way::Successor(index) => taken.is_none_or(|taken| taken == index),
                Way::Region(owner, transfer) => known
                    .interface::<dyn RegionFlow>(owner)
                    .is_none_or(|flow| flow.may_take(transfer, &folder)),
                Way::Assumed => true,
            });
        });
        edges
    }

    fn call(&mut self, unit: BodyId, op: Op, callee: BodyId) {
        let (body, code) = (self.solver.body(unit), self.solver.body(callee));
        if self.solver.graph.is_closed(callee) {
            let entry = code.entry(code.regions(code.root())[0]).expect("the function has code");
            self.reach(callee, Point::Entry(entry));
            self.receive(callee, parameters(code), self.facts(unit, &call_arguments(body, op)));
        }
        if let Some(facts) = self.returned.get(&callee) {
            self.receive(unit, body.results(op), facts.clone());
        }
        if !self.solver.graph.returns_plainly(callee) {
            self.give_up(unit, op, body.results(op));
        }
    }

    fn leave(&mut self, unit: BodyId, op: Op) {
        let mut facts = self.facts(unit, self.solver.body(unit).operands(op));
        if let Some(old) = self.returned.get(&unit) {
            facts = old.iter().zip(&facts).map(|(old, new)| old.join(new)).collect();
            if facts == *old {
                return;
            }
        }
        self.returned.insert(unit, facts);
        self.solver.graph.callers(unit).iter().for_each(|&(caller, call)| self.solver.enqueue(caller, call));
    }
}
