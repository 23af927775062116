//! The control-flow graph of a whole module, across branches, regions and calls.

use std::ops::Index;

use foldhash::HashMap;
use laminir_core::{Body, Branch, Folder, Op, RegionFlow, Table, Value};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::dataflow::{MAX_DECIDED_REGIONS, is_return, parameters};
use crate::{BodyId, CallGraph, Edge, Flow, Point, Way};

pub(super) type RunId = NodeIndex;

/// A value, and the body that it belongs to.
pub(super) type ValueId = (BodyId, Value);

pub(super) struct Step {
    pub op: Op,
    /// Whether the links of the graph say all that the op does.
    pub is_followed: bool,
}

/// Ops that run one after another. There may be none, where paths only meet.
pub(super) struct Run {
    pub unit: BodyId,
    pub steps: Vec<Step>,
    /// The values that are defined at its start and are not known to be copies.
    pub opaque: Vec<Value>,
}

/// Where a value's fact comes from or goes to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Value(ValueId),
    /// The result of a function at this position, which joins its returns to its calls.
    Returned(BodyId, usize),
}

pub(super) struct Runs<'a> {
    bodies: Vec<&'a Body>,
    pub links: DiGraph<Run, ()>,
    run_of: Vec<Table<Op, Option<RunId>>>,
    /// Where each value is passed on to.
    pub copies: HashMap<Holder, Vec<Holder>>,
    /// The starts and ends of the bodies that unseen code may run.
    pub outer_entries: Vec<(BodyId, RunId)>,
    pub outer_exits: Vec<(BodyId, RunId)>,
}

impl Index<RunId> for Runs<'_> {
    type Output = Run;

    fn index(&self, id: RunId) -> &Run {
        &self.links[id]
    }
}

/// The empty runs through which control enters and leaves a body.
#[derive(Clone, Copy)]
struct Ends {
    entry: RunId,
    exit: RunId,
}

impl<'a> Runs<'a> {
    pub fn new(root: &'a Body, graph: &CallGraph) -> Self {
        let mut runs = Self {
            bodies: graph.units().map(|unit| graph.body(root, unit)).collect(),
            links: DiGraph::new(),
            run_of: graph.units().map(|_| Table::default()).collect(),
            copies: HashMap::default(),
            outer_entries: Vec::new(),
            outer_exits: Vec::new(),
        };
        let ends: Vec<Ends> = graph
            .units()
            .map(|unit| Ends {
                entry: runs.add_run(unit),
                exit: runs.add_run(unit),
            })
            .collect();
        for unit in graph.units() {
            let body = runs.body(unit);
            let mut builder = Builder {
                runs: &mut runs,
                graph,
                ends: &ends,
                unit,
                body,
                starts: HashMap::default(),
            };
            builder.cut_into_runs();
            builder.link_ends();
            builder.link_edges();
        }
        runs
    }

    /// The graph for going against control. It passes no values on.
    pub fn reversed(mut self) -> Self {
        self.links.reverse();
        self.copies.clear();
        for run in self.links.node_weights_mut() {
            run.steps.reverse();
            run.opaque.clear();
        }
        self
    }

    pub fn body(&self, unit: BodyId) -> &'a Body {
        self.bodies[unit.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = RunId> + use<> {
        self.links.node_indices()
    }

    pub fn run_of(&self, unit: BodyId, op: Op) -> Option<RunId> {
        self.run_of[unit.index()][op]
    }

    fn add_run(&mut self, unit: BodyId) -> RunId {
        self.links.add_node(Run {
            unit,
            steps: Vec::new(),
            opaque: Vec::new(),
        })
    }

    fn link(&mut self, from: RunId, to: RunId) {
        self.links.add_edge(from, to, ());
    }

    fn copy(&mut self, from: Holder, to: Holder) {
        self.copies.entry(from).or_default().push(to);
    }
}

/// Adds the runs of one body.
struct Builder<'a, 'b> {
    runs: &'b mut Runs<'a>,
    graph: &'b CallGraph,
    ends: &'b [Ends],
    unit: BodyId,
    body: &'a Body,
    starts: HashMap<Point, RunId>,
}

impl Builder<'_, '_> {
    fn holder(&self, value: Value) -> Holder {
        Holder::Value((self.unit, value))
    }

    fn run_of(&self, op: Op) -> RunId {
        self.runs
            .run_of(self.unit, op)
            .expect("every op but the root is in a run")
    }

    fn start(&mut self, point: Point) -> RunId {
        *self
            .starts
            .entry(point)
            .or_insert_with(|| self.runs.add_run(self.unit))
    }

    fn cut_into_runs(&mut self) {
        let body = self.body;
        for op in body.walk(body.root()).skip(1) {
            let mut run = match body.previous_op(op) {
                None => self.start(Point::Entry(body.block_of(op).expect("it is not the root"))),
                Some(previous) if self.ends_run(previous) => self.start(Point::After(previous)),
                Some(previous) => self.run_of(previous),
            };
            let is_followed = self.graph.callee(self.unit, op).is_some()
                && body.regions(op).is_empty()
                || body.implements::<dyn RegionFlow>(op);
            if !is_followed && !body.regions(op).is_empty() {
                // Control comes back to such an op after each region, so it is a run of its own.
                let hub = self.runs.add_run(self.unit);
                self.runs.link(run, hub);
                run = hub;
            }
            self.runs.links[run].steps.push(Step { op, is_followed });
            self.runs.run_of[self.unit.index()][op] = Some(run);

            if let Some(callee) = self
                .graph
                .callee(self.unit, op)
                .filter(|_| body.regions(op).is_empty())
            {
                self.link_call(op, callee);
            }
        }
    }

    fn ends_run(&self, op: Op) -> bool {
        !self.body.regions(op).is_empty() || self.graph.callee(self.unit, op).is_some()
    }

    fn link_call(&mut self, call: Op, callee: BodyId) {
        let Ends { entry, exit } = self.ends[callee.index()];
        let after = self.start(Point::After(call));
        self.runs.link(self.run_of(call), entry);
        self.runs.link(exit, after);

        // The arguments are the last operands.
        let parameters = parameters(self.runs.body(callee)).iter().rev();
        for (&argument, &parameter) in self.body.operands(call).iter().rev().zip(parameters) {
            self.runs
                .copy(self.holder(argument), Holder::Value((callee, parameter)));
        }
        let results = self.body.results(call);
        for (position, &result) in results.iter().enumerate() {
            self.runs
                .copy(Holder::Returned(callee, position), self.holder(result));
        }
        if !self.graph.returns_plainly(callee) {
            self.runs.links[after].opaque.extend(results);
        }
    }

    fn link_ends(&mut self) {
        let body = self.body;
        let Ends { entry, exit } = self.ends[self.unit.index()];
        let is_open = !self.graph.is_closed(self.unit);
        if is_open {
            self.runs.outer_entries.push((self.unit, entry));
            self.runs.outer_exits.push((self.unit, exit));
        }

        for &region in body.regions(body.root()) {
            let Some(first) = body.entry(region) else {
                continue;
            };
            let start = self.start(Point::Entry(first));
            self.runs.link(entry, start);
            if is_open {
                self.runs.links[start].opaque.extend(body.arguments(first));
            }
            let last_ops = body.blocks(region).filter_map(|block| body.last_op(block));
            for last in last_ops.filter(|&last| body.successors(last).is_empty()) {
                self.link_exit(last, exit);
            }
        }
    }

    fn link_exit(&mut self, last: Op, exit: RunId) {
        let run = self.run_after(last);
        self.runs.link(run, exit);
        if is_return(self.body, last) {
            for (position, &value) in self.body.operands(last).iter().enumerate() {
                self.runs
                    .copy(self.holder(value), Holder::Returned(self.unit, position));
            }
        }
    }

    /// The run that control is in once `op`, which ends a block, has done all its work.
    fn run_after(&mut self, op: Op) -> RunId {
        if self.ends_run(op) {
            self.start(Point::After(op))
        } else {
            self.run_of(op)
        }
    }

    fn link_edges(&mut self) {
        let body = self.body;
        let flow = Flow::new(body);
        // How many of the first values of each point some edge sends nothing to.
        let mut unsent = HashMap::<Point, usize>::default();
        for op in body.walk(body.root()).skip(1) {
            for edge in open_edges(body, &flow, op) {
                self.link_edge(edge);
                let count = unsent.entry(edge.to).or_default();
                *count = (edge.to.values(body).len() - edge.sent.len()).max(*count);
            }
        }
        for (point, count) in unsent {
            let run = self.start(point);
            self.runs.links[run]
                .opaque
                .extend(&point.values(body)[..count]);
        }
    }

    fn link_edge(&mut self, edge: &Edge) {
        let body = self.body;
        let target = self.start(edge.to);
        let (from, to) = match (edge.way, edge.to) {
            (Way::Assumed, Point::After(owner)) if owner != edge.from => {
                (self.run_after(edge.from), self.run_of(owner))
            }
            (Way::Assumed, _) => (self.run_of(edge.from), target),
            (Way::Region(owner, _), _) if owner == edge.from => (self.run_of(owner), target),
            _ => (self.run_after(edge.from), target),
        };
        self.runs.link(from, to);

        let sent = &body.operands(edge.from)[edge.sent.clone()];
        for (&source, &received) in sent.iter().zip(edge.received(body)) {
            self.runs.copy(self.holder(source), self.holder(received));
        }
    }
}

/// The edges from `op` that no constant rules out.
fn open_edges<'a>(body: &Body, flow: &'a Flow, op: Op) -> Vec<&'a Edge> {
    let edges = flow.edges_from(op);
    if edges.is_empty() {
        return Vec::new();
    }
    let folder = Folder::new(body);
    let taken = body
        .interface::<dyn Branch>(op)
        .and_then(|branch| branch.taken(&folder));
    let is_open = |edge: &&Edge| match edge.way {
        Way::Successor(index) => taken.is_none_or(|taken| taken == index),
        Way::Region(owner, transfer) if body.regions(owner).len() <= MAX_DECIDED_REGIONS => body
            .interface::<dyn RegionFlow>(owner)
            .is_none_or(|flow| flow.may_take(transfer, &folder)),
        Way::Region(..) | Way::Assumed => true,
    };
    edges.iter().filter(is_open).collect()
}
