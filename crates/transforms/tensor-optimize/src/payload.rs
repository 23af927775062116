//! The body of a structured op, as nodes of a draft.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_arith::{AddI, MulI};
use laminir_kernels::{Accumulator, Node, NodeId, Polynomial};
use laminir_linalg::LoopIndex;
use laminir_tensor::Extract;

use crate::draft::{Draft, Place};
use crate::graph::{Computation, Graph};
use crate::subscripts;

/// The element of a result of `op`, which has no reduction loops, at `subscripts`.
pub fn map(
    graph: &Graph,
    op: &Computation,
    result: usize,
    subscripts: &[Polynomial],
    draft: &mut Draft,
    body: &Body,
) -> NodeId {
    let mut payload = Payload::new(graph, op, result, subscripts, draft, body);
    payload.compute(&[op.structure.yielded(body)[result]])[0]
}

/// Gives `draft` the reduction loops of `op`. Returns the total of each result at the point where
/// `result` has `subscripts`, and the counter of each loop of `op`.
pub fn reduce(
    graph: &Graph,
    op: &Computation,
    result: usize,
    subscripts: &[Polynomial],
    draft: &mut Draft,
    body: &Body,
) -> (Vec<NodeId>, Vec<Polynomial>) {
    let mut payload = Payload::new(graph, op, result, subscripts, draft, body);
    for &position in &op.reductions {
        payload.counters[position] = payload.draft.add_loop(&op.sizes[position], true);
    }

    let input_count = op.structure.inputs.len();
    let mut inits = Vec::new();
    let mut totals = Vec::new();
    for (number, &partial) in body.arguments(op.structure.block)[input_count..]
        .iter()
        .enumerate()
    {
        let ty = body.type_of(partial);
        inits.push(payload.operand(input_count + number));
        totals.push(payload.draft.add(Node::Total(number), ty));
        payload
            .nodes
            .insert(partial, payload.draft.add(Node::Partial(number), ty));
    }
    let updates = payload.compute(op.structure.yielded(body));
    let accumulators = inits
        .into_iter()
        .zip(updates)
        .map(|(init, update)| Accumulator { init, update });
    payload.draft.set_accumulators(accumulators.collect());
    (totals, payload.counters)
}

struct Payload<'a> {
    graph: &'a Graph,
    op: &'a Computation,
    draft: &'a mut Draft,
    body: &'a Body,
    /// For each loop of the op, in those of the draft.
    counters: Vec<Polynomial>,
    nodes: HashMap<Value, NodeId>,
}

impl<'a> Payload<'a> {
    fn new(
        graph: &'a Graph,
        op: &'a Computation,
        result: usize,
        subscripts: &[Polynomial],
        draft: &'a mut Draft,
        body: &'a Body,
    ) -> Self {
        let mut counters = vec![Polynomial::default(); op.sizes.len()];
        for (expr, subscript) in op.structure.init_maps()[result]
            .results()
            .iter()
            .zip(subscripts)
        {
            counters[expr.as_dim().expect("each is one loop") as usize] = subscript.clone();
        }
        Self {
            graph,
            op,
            draft,
            body,
            counters,
            nodes: HashMap::default(),
        }
    }

    /// The nodes of `values`. Only the ops that those need are looked at.
    fn compute(&mut self, values: &[Value]) -> Vec<NodeId> {
        let body = self.body;
        let mut needed: HashSet<Value> = values.iter().copied().collect();
        let mut ops = self.op.structure.payload(body);
        ops.reverse();
        ops.retain(|&op| {
            let is_needed = needed.contains(&body.result(op));
            if is_needed {
                needed.extend(body.operands(op));
            }
            is_needed
        });
        for op in ops.into_iter().rev() {
            let node = self.operation(op);
            self.nodes.insert(body.result(op), node);
        }
        values.iter().map(|&it| self.node(it)).collect()
    }

    fn node(&mut self, value: Value) -> NodeId {
        if let Some(&node) = self.nodes.get(&value) {
            return node;
        }
        match self.body.definition(value) {
            Definition::Argument(block, number) if block == self.op.structure.block => {
                self.operand(number)
            }
            _ => self.draft.element(
                self.graph,
                self.graph.by_value[&value],
                Place::At(Vec::new()),
            ),
        }
    }

    fn operand(&mut self, number: usize) -> NodeId {
        let (tensor, subscripts) = &self.op.operands[number];
        let subscripts = subscripts
            .iter()
            .map(|it| it.at(|position| self.counters[position].clone()));
        self.draft
            .element(self.graph, *tensor, Place::At(subscripts.collect()))
    }

    fn operation(&mut self, op: Op) -> NodeId {
        let body = self.body;
        if let Some(extract) = body.cast::<Extract>(op) {
            return self.gather(&extract);
        }
        let result = body.result(op);
        let node = if let Some(index) = body.cast::<LoopIndex>(op) {
            Node::Index(self.counters[index.dim as usize].clone())
        } else if let Some(constant) = body.constant(result).filter(|it| it.ty().is_some()) {
            Node::Constant(constant)
        } else {
            let operands = body.operands(op).iter().map(|&it| self.node(it));
            Node::like(op, operands.collect(), body)
        };
        self.draft.add(node, body.type_of(result))
    }

    /// Subscripts that are counters stay polynomials, so that a row can still be one vector.
    fn gather(&mut self, op: &View<Extract>) -> NodeId {
        let tensor = self.graph.by_value[&op.tensor];
        let strides = subscripts::strides(&self.graph.tensors[tensor].shape);
        let mut position = Polynomial::default();
        let mut offset = None;
        for (&index, stride) in op.indices.iter().zip(strides) {
            let node = self.node(index);
            if let Some(subscript) = self.draft.as_index(node) {
                position = &position + &(&subscript * &stride);
                continue;
            }
            let stride = self.draft.add(Node::Index(stride), Type::INDEX);
            let term = self
                .draft
                .add(Node::of::<MulI>(&[node, stride]), Type::INDEX);
            offset = Some(match offset {
                Some(sum) => self.draft.add(Node::of::<AddI>(&[sum, term]), Type::INDEX),
                None => term,
            });
        }
        self.draft
            .element(self.graph, tensor, Place::Flat(position, offset))
    }
}
