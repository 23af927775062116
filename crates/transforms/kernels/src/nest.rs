//! What a kernel computes.

use foldhash::HashMap;
use laminir::prelude::*;

use crate::{Polynomial, Variable};

/// Loops from zero to their sizes, around a graph of scalar operations.
///
/// ```text
/// for each point of the parallel loops, in any order:
///   partial = init of each accumulator
///   for each point of the reduction loops, in order:  partial = update
///   store what follows from the totals
/// ```
///
/// No point of the parallel loops may read or write what another writes.
#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub struct Nest {
    /// At most [`MAX_LOOPS`](Self::MAX_LOOPS).
    pub loops: Vec<Loop>,
    /// What is read and written.
    pub buffers: Vec<Buffer>,
    /// Each with its type, and after its operands.
    pub nodes: Vec<(Node, Type)>,
    /// What the reduction loops carry.
    pub accumulators: Vec<Accumulator>,
    /// Neither a place nor a value depends on a reduction loop.
    pub stores: Vec<(Access, NodeId)>,
}

/// A position in [`Nest::nodes`].
pub type NodeId = usize;

/// A loop of a [`Nest`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Loop {
    /// It has no counters, and is not negative.
    pub size: Polynomial,
    /// Whether it carries the accumulators.
    pub is_reduction: bool,
}

/// A memref whose last stride is 1.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Buffer {
    /// The type of its elements.
    pub element: Type,
    /// How many it has, if a copy in another order could be read instead.
    pub length: Option<Polynomial>,
    /// Whether such a copy is free, since it can be made ahead of time.
    pub is_constant: bool,
}

/// One scalar that the reduction loops carry.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Accumulator {
    /// Its value before them.
    pub init: NodeId,
    /// Its value after an iteration.
    pub update: NodeId,
}

/// A scalar.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Node {
    /// A number.
    Constant(Attribute),
    /// The parameter of this number, which may have any type.
    Parameter(usize),
    /// An `index`.
    Index(Polynomial),
    /// An element of a buffer.
    Load(Access),
    /// The result of an op that has no effects or regions, with its attributes and operands.
    Compute(OpKind, Vec<NamedAttribute>, Vec<NodeId>),
    /// The accumulator of this number, before an iteration.
    Partial(usize),
    /// The accumulator of this number, after the last.
    Total(usize),
}

/// An element of a buffer.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Access {
    /// A position in [`Nest::buffers`].
    pub buffer: usize,
    /// One for each dimension.
    pub subscripts: Vec<Polynomial>,
    /// An `index` that is added to the last subscript.
    pub offset: Option<NodeId>,
    pub(crate) panels: Option<Panels>,
}

/// Adds `counter / width * stride + counter % width` of a loop to the last subscript.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Panels {
    pub along: usize,
    pub width: i64,
    pub stride: Polynomial,
}

/// Some of the loops of a nest, one bit for each.
pub(crate) type LoopSet = u64;

impl Access {
    /// The element of `buffer` at `subscripts`.
    pub fn new(buffer: usize, subscripts: Vec<Polynomial>) -> Self {
        Self {
            buffer,
            subscripts,
            offset: None,
            panels: None,
        }
    }

    /// Whether, but for its offset, it goes to the next element with each iteration of a loop.
    pub(crate) fn is_consecutive(&self, position: usize) -> bool {
        if let Some(panels) = &self.panels {
            return panels.along == position;
        }
        self.subscripts.split_last().is_some_and(|(last, others)| {
            last.step(position).is(1) && others.iter().all(|it| it.step(position).is(0))
        })
    }

    pub(crate) fn loops(&self, of_nodes: &[LoopSet]) -> LoopSet {
        let of_subscripts = self.subscripts.iter().fold(0, |all, it| all | loops_in(it));
        let of_panels = self.panels.as_ref().map_or(0, |it| 1 << it.along);
        of_subscripts | of_panels | self.offset.map_or(0, |node| of_nodes[node])
    }
}

fn loops_in(polynomial: &Polynomial) -> LoopSet {
    let bit = |variable| match variable {
        Variable::Loop(position) => 1 << position,
        Variable::Parameter(_) => 0,
    };
    polynomial.variables().fold(0, |all, it| all | bit(it))
}

impl Node {
    /// What `op` computes of `operands`, which stand for its own.
    pub fn like(op: Op, operands: Vec<NodeId>, body: &Body) -> Self {
        Self::Compute(body.kind(op), body.named_attributes(op).collect(), operands)
    }

    /// What an op of type `T` with no attributes computes.
    pub fn of<T: OpClass>(operands: &[NodeId]) -> Self {
        Self::Compute(T::kind(), Vec::new(), operands.to_vec())
    }

    /// The nodes that it is computed from.
    pub fn operands(&self) -> &[NodeId] {
        match self {
            Self::Load(access) => access.offset.as_slice(),
            Self::Compute(.., operands) => operands,
            _ => &[],
        }
    }

    /// As [`operands`](Self::operands), to change.
    pub fn operands_mut(&mut self) -> &mut [NodeId] {
        match self {
            Self::Load(access) => access.offset.as_mut_slice(),
            Self::Compute(.., operands) => operands,
            _ => &mut [],
        }
    }
}

impl Nest {
    /// The most loops of a nest.
    pub const MAX_LOOPS: usize = 32;

    /// Adds a node, whose operands are there already.
    pub fn add(&mut self, node: Node, ty: Type) -> NodeId {
        self.nodes.push((node, ty));
        self.nodes.len() - 1
    }

    /// The numbers of the parameters that it uses, in order.
    pub fn parameters(&self) -> Vec<usize> {
        let mut copy = self.clone();
        let mut variables = Vec::new();
        copy.for_each_position(|it| variables.extend(it.variables()));
        variables.extend(self.loops.iter().flat_map(|it| it.size.variables()));
        let mut numbers = Vec::new();
        for variable in variables {
            if let Variable::Parameter(number) = variable {
                numbers.push(number);
            }
        }
        for (node, _) in &self.nodes {
            if let Node::Parameter(number) = node {
                numbers.push(*number);
            }
        }
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// Visits each polynomial that may have counters.
    pub(crate) fn for_each_position(&mut self, mut visit: impl FnMut(&mut Polynomial)) {
        let mut accesses: Vec<&mut Access> = self.stores.iter_mut().map(|it| &mut it.0).collect();
        for (node, _) in &mut self.nodes {
            match node {
                Node::Index(polynomial) => visit(polynomial),
                Node::Load(access) => accesses.push(access),
                _ => {}
            }
        }
        for access in accesses {
            access.subscripts.iter_mut().for_each(&mut visit);
            access
                .panels
                .iter_mut()
                .for_each(|it| visit(&mut it.stride));
        }
    }

    /// The positions of the reduction loops or of the others, but for those that run once.
    pub(crate) fn loops_where(&self, is_reduction: bool) -> Vec<usize> {
        let is_wanted = |&position: &usize| {
            let it: &Loop = &self.loops[position];
            it.is_reduction == is_reduction && !it.size.is(1)
        };
        (0..self.loops.len()).filter(is_wanted).collect()
    }

    pub(crate) fn loop_set(&self, is_reduction: bool) -> LoopSet {
        let positions = self.loops_where(is_reduction).into_iter();
        positions.fold(0, |all, position| all | 1 << position)
    }

    /// A guess at the number of points that these loops have.
    pub(crate) fn volume(&self, loops: LoopSet) -> f64 {
        let chosen = (0..self.loops.len()).filter(|position| loops >> position & 1 == 1);
        chosen.map(|it| self.loops[it].size.estimate()).product()
    }

    /// For each node, the loops along which it changes.
    pub(crate) fn dependences(&self) -> Vec<LoopSet> {
        let mut all: Vec<LoopSet> = Vec::new();
        for (node, _) in &self.nodes {
            all.push(match node {
                Node::Constant(_) | Node::Parameter(_) => 0,
                Node::Index(polynomial) => loops_in(polynomial),
                Node::Load(access) => access.loops(&all),
                Node::Compute(.., operands) => operands.iter().fold(0, |set, &it| set | all[it]),
                Node::Partial(_) => self.loop_set(false) | self.loop_set(true),
                Node::Total(_) => self.loop_set(false),
            });
        }
        all
    }

    /// Drops the nodes and buffers that nothing needs, and makes equal nodes one. Returns the
    /// earlier position of each buffer that is left.
    pub fn prune(&mut self) -> Vec<usize> {
        let mut is_needed = vec![false; self.nodes.len()];
        self.for_each_root(|node| is_needed[*node] = true);
        for (id, (node, _)) in self.nodes.iter().enumerate().rev() {
            if is_needed[id] {
                node.operands().iter().for_each(|&it| is_needed[it] = true);
            }
        }

        let mut kept_buffers = Vec::new();
        let mut renumber_buffer = |access: &mut Access| {
            let known = kept_buffers.iter().position(|&it| it == access.buffer);
            access.buffer = known.unwrap_or_else(|| {
                kept_buffers.push(access.buffer);
                kept_buffers.len() - 1
            });
        };
        let mut numbers = vec![0; self.nodes.len()];
        let mut known = HashMap::default();
        for (id, (mut node, ty)) in std::mem::take(&mut self.nodes).into_iter().enumerate() {
            if !is_needed[id] {
                continue;
            }
            node.operands_mut()
                .iter_mut()
                .for_each(|it| *it = numbers[*it]);
            if let Node::Load(access) = &mut node {
                renumber_buffer(access);
            }
            numbers[id] = *known
                .entry((node.clone(), ty))
                .or_insert_with(|| self.add(node, ty));
        }
        self.stores
            .iter_mut()
            .for_each(|it| renumber_buffer(&mut it.0));
        self.for_each_root(|node| *node = numbers[*node]);
        self.buffers = kept_buffers
            .iter()
            .map(|&it| self.buffers[it].clone())
            .collect();
        kept_buffers
    }

    /// Visits the nodes that the stores and the accumulators name.
    pub fn for_each_root(&mut self, mut visit: impl FnMut(&mut NodeId)) {
        for accumulator in &mut self.accumulators {
            visit(&mut accumulator.init);
            visit(&mut accumulator.update);
        }
        self.stores.iter_mut().for_each(|store| visit(&mut store.1));
    }
}
