//! One control-flow graph for a whole body, across branches and regions.
//!
//! Its nodes are stretches of ops that run one after another. A stretch starts at a [`Point`], and
//! ends with its block or with an op that has regions.

use std::ops::Range;

use foldhash::HashMap;
use laminir_core::{
    Block, Body, Branch, Definition, Op, RegionFlow, RegionTransfer, Table, Use, Value,
};

/// Where control arrives from somewhere other than the op before.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Point {
    /// The start of a block.
    Entry(Block),
    /// The place after an op with regions.
    After(Op),
}

impl Point {
    /// The values that are defined as control arrives.
    pub fn values(self, body: &Body) -> &[Value] {
        match self {
            Self::Entry(block) => body.arguments(block),
            Self::After(op) => body.results(op),
        }
    }

    /// The ops of the stretch that starts here.
    pub fn ops(self, body: &Body) -> impl Iterator<Item = Op> {
        let first = match self {
            Self::Entry(block) => body.first_op(block),
            Self::After(op) => body.next_op(op),
        };
        std::iter::successors(first, |&op| {
            body.next_op(op).filter(|_| body.regions(op).is_empty())
        })
    }

    /// The point that defines `value`, and its position there. `None` for a result of an op without
    /// regions.
    pub fn defining(body: &Body, value: Value) -> Option<(Self, usize)> {
        match body.definition(value) {
            Definition::Argument(block, index) => Some((Self::Entry(block), index)),
            Definition::Result(op, index) => {
                (!body.regions(op).is_empty()).then_some((Self::After(op), index))
            }
        }
    }
}

/// Why control can take an [`Edge`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Way {
    /// It is the successor with this number.
    Successor(usize),
    /// The [`RegionFlow`] of this op lists it.
    Region(Op, RegionTransfer),
    /// An op that says nothing of its regions may run them in any order, any number of times. It
    /// has an edge to each, and each has one to the place after it. Those between the regions are
    /// left out, as there would be one for each pair.
    Assumed,
}

/// A step that control can take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edge {
    /// The op that ends a stretch.
    pub from: Op,
    /// Where it leads.
    pub to: Point,
    /// The operands of `from` that become the last values of `to`. Nothing is known of the other
    /// values.
    pub sent: Range<usize>,
    /// Why it exists.
    pub way: Way,
}

impl Edge {
    /// The operand that it sends to the value at position `index` of its point.
    pub fn source(&self, body: &Body, index: usize) -> Option<Use> {
        let from_end = self.to.values(body).len() - index;
        (from_end <= self.sent.len()).then(|| Use {
            op: self.from,
            index: self.sent.end - from_end,
        })
    }

    /// The values that receive its operands, in order.
    pub fn received<'a>(&self, body: &'a Body) -> &'a [Value] {
        let values = self.to.values(body);
        &values[values.len() - self.sent.len()..]
    }
}

/// How control and values move through a body.
///
/// ```
/// # use laminir::prelude::*;
/// # let context = laminir::Driver::standard().context().build();
/// let module = context.parse("in.mlir", "func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {
///     %r = scf.if %c -> i32 { scf.yield %a : i32 } else { scf.yield %b : i32 }
///     return %r : i32
/// }")?;
/// let function = module.nested(module.nested_ops()[0]).unwrap();
/// # let named = |name| function.values_in(function.root()).find(|&value| function.source_name(value) == Some(name)).unwrap();
///
/// let sources = laminir::Flow::new(function).sources(function, named("%r")).unwrap();
/// let values: Vec<Value> = sources.iter().map(|source| function.operands(source.op)[source.index]).collect();
/// assert_eq!(values, [named("%a"), named("%b")]);
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct Flow {
    starts: Table<Op, Option<Point>>,
    /// Those of one op are sorted by what they send.
    outgoing: HashMap<Op, Vec<Edge>>,
    incoming: HashMap<Point, Vec<Edge>>,
}

impl Flow {
    /// Analyzes `body`, in linear time.
    pub fn new(body: &Body) -> Self {
        let mut flow = Self {
            starts: Table::default(),
            outgoing: HashMap::default(),
            incoming: HashMap::default(),
        };
        for op in body.walk(body.root()) {
            flow.starts[op] = match body.previous_op(op) {
                Some(previous) if body.regions(previous).is_empty() => flow.starts[previous],
                Some(previous) => Some(Point::After(previous)),
                None => body.block_of(op).map(Point::Entry),
            };
            if !body.successors(op).is_empty() {
                flow.add_branch(body, op);
            }
            if op != body.root() && !body.regions(op).is_empty() {
                flow.add_regions(body, op);
            }
        }
        for edges in flow.outgoing.values_mut() {
            edges.sort_by_key(|edge| (edge.sent.end, edge.sent.start));
        }
        flow
    }

    fn add(&mut self, edge: Edge) {
        self.incoming.entry(edge.to).or_default().push(edge.clone());
        self.outgoing.entry(edge.from).or_default().push(edge);
    }

    fn add_branch(&mut self, body: &Body, from: Op) {
        let branch = body.interface::<dyn Branch>(from);
        for (index, &block) in body.successors(from).iter().enumerate() {
            let sent = branch
                .as_ref()
                .map_or(0..0, |branch| branch.forwarded(index));
            self.add(Edge {
                from,
                to: Point::Entry(block),
                sent,
                way: Way::Successor(index),
            });
        }
    }

    fn add_regions(&mut self, body: &Body, op: Op) {
        if let Some(flow) = body.interface::<dyn RegionFlow>(op) {
            for transfer @ RegionTransfer { from, count, .. } in flow.transfers(body, op) {
                let to = transfer
                    .to
                    .and_then(|region| body.entry(region))
                    .map_or(Point::After(op), Point::Entry);
                let end = body.operands(from).len();
                self.add(Edge {
                    from,
                    to,
                    sent: end - count..end,
                    way: Way::Region(op, transfer),
                });
            }
            return;
        }
        let regions = body.regions(op).iter();
        let ends = regions
            .clone()
            .flat_map(|&region| body.blocks(region))
            .filter_map(|block| body.last_op(block));
        let entries = regions
            .filter_map(|&region| body.entry(region))
            .map(Point::Entry);
        let exits = [op]
            .into_iter()
            .chain(ends.filter(|&end| body.successors(end).is_empty()));
        for (from, to) in entries
            .map(|to| (op, to))
            .chain(exits.map(|from| (from, Point::After(op))))
        {
            self.add(Edge {
                from,
                to,
                sent: 0..0,
                way: Way::Assumed,
            });
        }
    }

    /// The start of the stretch that holds `op`, which is not the root.
    pub fn start_of(&self, op: Op) -> Point {
        self.starts[op].expect("the op was inside the body when that was analyzed")
    }

    /// The edges that leave `op`.
    pub fn edges_from(&self, op: Op) -> &[Edge] {
        self.outgoing.get(&op).map_or(&[], Vec::as_slice)
    }

    /// The edges that lead to `point`. The entry blocks of the root have none.
    pub fn edges_to(&self, point: Point) -> &[Edge] {
        self.incoming.get(&point).map_or(&[], Vec::as_slice)
    }

    /// All the operands that `value` can be a copy of. `None` if it can get its value in another
    /// way.
    pub fn sources(&self, body: &Body, value: Value) -> Option<Vec<Use>> {
        let (point, index) = Point::defining(body, value)?;
        let edges = Some(self.edges_to(point)).filter(|edges| !edges.is_empty())?;
        edges.iter().map(|edge| edge.source(body, index)).collect()
    }

    /// The values that `operand` is sent to, each with its edge.
    pub fn destinations<'a>(
        &'a self,
        body: &'a Body,
        operand: Use,
    ) -> impl Iterator<Item = (&'a Edge, Value)> {
        let edges = self.edges_from(operand.op);
        edges[edges.partition_point(|edge| edge.sent.end <= operand.index)..]
            .iter()
            .take_while(move |edge| edge.sent.start <= operand.index)
            .map(move |edge| (edge, edge.received(body)[operand.index - edge.sent.start]))
    }
}
