//! Facts that flow from definitions to uses, along the edges that can be taken.

use std::cell::RefCell;
use std::ops::Deref;

use foldhash::{HashMap, HashSet};
use laminir_core::{Attribute, Body, Branch, Folder, Op, RegionFlow, Table, Use, Value};

use super::{
    EXACT_MERGES, EXACT_STEPS, FEW_OPERANDS, Lattice, MAX_DECIDED_REGIONS, Solution, Solver, Task,
    is_return,
};
use crate::{BodyId, CallGraph, Edge, Point, Way};

/// An analysis that finds what values can be.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// /// Whether a value may be computed from a function's argument.
/// struct FromInput;
///
/// impl Forward for FromInput {
///     type Fact = bool;
///
///     fn opaque(&self, _: Value, _: &Known<bool>) -> bool {
///         true
///     }
///
///     fn results(&self, op: Op, known: &Known<bool>) -> Option<Vec<bool>> {
///         let any = known.operands(op).iter().any(|&operand| known.get(operand) == Some(&true));
///         Some(vec![any; known.results(op).len()])
///     }
/// }
///
/// let module = context.parse("in.mlir", "func.func @f(%x: i32) {
///     %one = arith.constant 1 : i32
///     %two = arith.addi %one, %one : i32
///     %sum = arith.addi %two, %x : i32
///     return
/// }")?;
/// let graph = CallGraph::new(&module);
/// let unit = graph.child(laminir::BodyId::ROOT, module.nested_ops()[0]).unwrap();
/// let function = graph.body(&module, unit);
/// # let named = |name| function.values_in(function.root()).find(|&value| function.source_name(value) == Some(name)).unwrap();
///
/// let solution = FromInput.solve(&module, &graph);
/// assert_eq!(solution.get(unit, named("%two")), Some(&false));
/// assert_eq!(solution.get(unit, named("%sum")), Some(&true));
/// # Ok::<(), Diagnostic>(())
/// ```
pub trait Forward: Sized {
    /// What is known of a value.
    type Fact: Lattice;

    /// A fact about `value` where it is not a copy of another and not the result of an op that
    /// [`results`](Self::results) describes: an argument of a public function, say, or a loop's
    /// counter.
    fn opaque(&self, value: Value, known: &Known<Self::Fact>) -> Self::Fact;

    /// A fact for each result of `op`, which has no regions and whose operands all have facts.
    fn results(&self, op: Op, known: &Known<Self::Fact>) -> Option<Vec<Self::Fact>>;

    /// The constant that `value` is, given `fact`. It decides which way branches go.
    fn constant(&self, _fact: &Self::Fact, _value: Value, _body: &Body) -> Option<Attribute> {
        None
    }

    /// Analyzes `root` and the bodies nested in it.
    fn solve(&self, root: &Body, graph: &CallGraph) -> Solution<Self::Fact> {
        let solver = Solver::new(root, graph);
        let stages = graph.units().map(|_| Table::default()).collect();
        let mut run = Run {
            analysis: self,
            solver,
            stages,
            reached: Default::default(),
            open: Default::default(),
            readers: Default::default(),
            returned: Default::default(),
        };
        for unit in graph.units().filter(|&unit| !graph.is_closed(unit)) {
            run.enter_from_outside(unit);
        }
        while let Some((unit, task)) = run.solver.next() {
            match task {
                Task::Visit(op) => run.visit(unit, op),
                Task::Pass(operand) => run.pass(unit, operand),
                Task::Return(index) => run.tell_callers(unit, index),
            }
        }
        run.solver.facts
    }
}

/// The facts so far. It dereferences to the body. The question is asked again if a fact that it
/// read changes.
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

/// How far an op has come.
#[derive(Clone, Copy, PartialEq, Default)]
enum Stage {
    #[default]
    Unreached,
    /// So many of its first operands have facts, but not all.
    Waiting(usize),
    /// Its results follow from its operands.
    Computing,
    /// It passes its operands on. It is looked at again only if a fact that decided where to
    /// changes.
    Passing,
}

struct Run<'a, A: Forward> {
    analysis: &'a A,
    solver: Solver<'a, A::Fact>,
    stages: Vec<Table<Op, Stage>>,
    reached: HashSet<(BodyId, Point)>,
    /// The edges that can be taken, each by its first operand and where it leads.
    open: HashSet<(BodyId, Use, Point)>,
    /// The ops to look at again if a fact changes, other than those that compute with it.
    readers: HashMap<(BodyId, Value), Vec<Op>>,
    /// What each function is seen to return at each position, and how often that has changed.
    returned: HashMap<(BodyId, usize), (A::Fact, u8)>,
}

fn edge_key(unit: BodyId, edge: &Edge) -> (BodyId, Use, Point) {
    (
        unit,
        Use {
            op: edge.from,
            index: edge.sent.start,
        },
        edge.to,
    )
}

impl<A: Forward> Run<'_, A> {
    fn ask<R>(
        &mut self,
        unit: BodyId,
        op: Op,
        question: impl FnOnce(&A, &Known<A::Fact>) -> R,
    ) -> R {
        let body = self.solver.body(unit);
        let known = Known {
            body,
            unit,
            facts: &self.solver.facts,
            read: RefCell::default(),
        };
        let answer = question(self.analysis, &known);
        let is_computing = self.stages[unit.index()][op] == Stage::Computing;
        let is_followed = |value: &Value| {
            is_computing
                && body
                    .operands(op)
                    .iter()
                    .take(FEW_OPERANDS)
                    .any(|operand| operand == value)
        };
        for value in known
            .read
            .into_inner()
            .into_iter()
            .filter(|value| !is_followed(value))
        {
            let readers = self.readers.entry((unit, value)).or_default();
            readers.extend((readers.last() != Some(&op)).then_some(op));
        }
        answer
    }

    fn raise(&mut self, unit: BodyId, value: Value, fact: A::Fact, exact_changes: u8) {
        if !self.solver.raise(unit, value, fact, exact_changes) {
            return;
        }
        for operand in self.solver.body(unit).uses(value) {
            match self.stages[unit.index()][operand.op] {
                Stage::Unreached => {}
                Stage::Waiting(_) | Stage::Computing => self.solver.enqueue(unit, operand.op),
                Stage::Passing => self.solver.enqueue_task(unit, Task::Pass(operand)),
            }
        }
        for reader in self.readers.remove(&(unit, value)).unwrap_or_default() {
            self.solver.enqueue(unit, reader);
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
            for op in point.ops(self.solver.body(unit)) {
                self.solver.enqueue(unit, op);
            }
        }
    }

    fn enter_from_outside(&mut self, unit: BodyId) {
        let body = self.solver.body(unit);
        for entry in body
            .regions(body.root())
            .iter()
            .filter_map(|&region| body.entry(region))
        {
            self.reach(unit, Point::Entry(entry));
            for &value in body.arguments(entry) {
                let known = Known {
                    body,
                    unit,
                    facts: &self.solver.facts,
                    read: RefCell::default(),
                };
                let fact = self.analysis.opaque(value, &known);
                self.raise(unit, value, fact, EXACT_MERGES);
            }
        }
    }

    /// Whether all the operands of `op` have facts.
    fn is_ready(&mut self, unit: BodyId, op: Op) -> bool {
        let body = self.solver.body(unit);
        let operands = body.operands(op);
        let stage = self.stages[unit.index()][op];
        let is_unknown = |run: &Self, value| run.solver.facts.get(unit, value).is_none();
        let known = match stage {
            Stage::Computing | Stage::Passing => return true,
            Stage::Waiting(known) => known,
            Stage::Unreached => {
                // In a graph region an operand may wait for this very op, or for one that waits for
                // it.
                let is_unordered = |value| {
                    let region = body
                        .defining_block(value)
                        .and_then(|block| body.region_of(block));
                    region.is_some_and(|region| !body.is_ordered(region))
                };
                for &value in operands {
                    if is_unknown(self, value) && is_unordered(value) {
                        self.give_up(unit, op, &[value]);
                    }
                }
                0
            }
        };
        let missing = (known..operands.len()).find(|&index| is_unknown(self, operands[index]));
        missing
            .inspect(|&index| self.stages[unit.index()][op] = Stage::Waiting(index))
            .is_none()
    }

    fn visit(&mut self, unit: BodyId, op: Op) {
        if !self.is_ready(unit, op) {
            return;
        }
        let body = self.solver.body(unit);
        let callee = self.solver.graph.callee(unit, op);
        let computes =
            callee.is_none() && body.regions(op).is_empty() && !body.results(op).is_empty();
        let stage = if computes {
            Stage::Computing
        } else {
            Stage::Passing
        };
        let is_first = std::mem::replace(&mut self.stages[unit.index()][op], stage) != stage;

        if let Some(callee) = callee {
            self.call(unit, op, callee);
        } else if computes {
            match self.ask(unit, op, |analysis, known| analysis.results(op, known)) {
                Some(facts) => {
                    for (&result, fact) in body.results(op).iter().zip(facts) {
                        self.raise(unit, result, fact, EXACT_STEPS);
                    }
                }
                None => self.give_up(unit, op, body.results(op)),
            }
        }
        if is_first && (callee.is_some() || is_return(body, op)) {
            for index in 0..body.operands(op).len() {
                self.pass(unit, Use { op, index });
            }
        }

        for edge in self.open_edges(unit, op) {
            self.reach(unit, edge.to);
            let values = edge.to.values(body);
            self.give_up(unit, op, &values[..values.len() - edge.sent.len()]);
            if self.open.insert(edge_key(unit, &edge)) || computes {
                for (index, &value) in edge.sent.clone().zip(edge.received(body)) {
                    self.raise(
                        unit,
                        value,
                        self.fact(unit, Use { op, index }),
                        EXACT_MERGES,
                    );
                }
            }
        }
    }

    fn fact(&self, unit: BodyId, operand: Use) -> A::Fact {
        let value = self.solver.body(unit).operands(operand.op)[operand.index];
        self.solver
            .facts
            .get(unit, value)
            .expect("operands have facts")
            .clone()
    }

    fn pass(&mut self, unit: BodyId, operand: Use) {
        let body = self.solver.body(unit);
        let fact = self.fact(unit, operand);
        if let Some((callee, parameter)) = self.solver.parameter(unit, operand) {
            if self.solver.graph.is_closed(callee) {
                self.raise(callee, parameter, fact, EXACT_MERGES);
            }
        } else if is_return(body, operand.op) {
            self.leave(unit, operand.index, fact);
        } else {
            let all = self.solver.flow(unit).destinations(body, operand);
            let open = all.filter(|(edge, _)| self.open.contains(&edge_key(unit, edge)));
            for value in open.map(|(_, value)| value).collect::<Vec<_>>() {
                self.raise(unit, value, fact.clone(), EXACT_MERGES);
            }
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
            let taken = known
                .interface::<dyn Branch>(op)
                .and_then(|branch| branch.taken(&folder));
            edges.retain(|edge| match edge.way {
                Way::Successor(index) => taken.is_none_or(|taken| taken == index),
                Way::Region(owner, _) if known.regions(owner).len() > MAX_DECIDED_REGIONS => true,
                Way::Region(owner, transfer) => known
                    .interface::<dyn RegionFlow>(owner)
                    .is_none_or(|flow| flow.may_take(transfer, &folder)),
                Way::Assumed => true,
            });
        });
        edges
    }

    fn call(&mut self, unit: BodyId, op: Op, callee: BodyId) {
        let body = self.solver.body(unit);
        let code = self.solver.body(callee);
        if self.solver.graph.is_closed(callee) {
            let entry = code
                .entry(code.regions(code.root())[0])
                .expect("the function has code");
            self.reach(callee, Point::Entry(entry));
        }
        for (index, &result) in body.results(op).iter().enumerate() {
            if let Some((fact, _)) = self.returned.get(&(callee, index)) {
                self.raise(unit, result, fact.clone(), EXACT_MERGES);
            }
        }
        if !self.solver.graph.returns_plainly(callee) {
            self.give_up(unit, op, body.results(op));
        }
    }

    fn leave(&mut self, unit: BodyId, index: usize, mut fact: A::Fact) {
        let mut changes = 0;
        if let Some((old, before)) = self.returned.get(&(unit, index)) {
            fact = old.join(&fact);
            changes = before.saturating_add(1);
            if fact == *old {
                return;
            } else if changes > EXACT_STEPS {
                fact = old.widen(fact);
            }
        }
        self.returned.insert((unit, index), (fact, changes));
        self.solver.enqueue_task(unit, Task::Return(index));
    }

    fn tell_callers(&mut self, unit: BodyId, index: usize) {
        for &(caller, call) in self.solver.graph.callers(unit) {
            if self.stages[caller.index()][call] == Stage::Passing {
                let result = self.solver.body(caller).results(call)[index];
                self.raise(
                    caller,
                    result,
                    self.returned[&(unit, index)].0.clone(),
                    EXACT_MERGES,
                );
            }
        }
    }
}
