//! A loop nest while it is being made, in which some elements of tensors are still only wanted.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_arith::{ExtUI, TruncI};
use laminir_kernels::{
    Access, Accumulator, Buffer, Loop, Nest, Node, NodeId, Polynomial, Variable,
};

use crate::graph::{Graph, Source, TensorId};
use crate::subscripts;

/// A buffer of the whole graph.
pub struct Storage {
    pub element: Type,
    pub length: Polynomial,
    pub home: Home,
}

pub enum Home {
    /// That of a tensor from outside.
    Input(Value),
    Constant(DenseElements),
    /// A new buffer for a tensor that other ops use.
    Output(TensorId),
    Arena,
}

/// A nest, and the storage that each of its buffers is.
pub struct Kernel {
    pub nest: Nest,
    pub storage: Vec<usize>,
    pub location: Location,
}

/// Where an element is in its tensor.
pub enum Place {
    At(Vec<Polynomial>),
    /// In row-major order, with a node to add that depends on data.
    Flat(Polynomial, Option<NodeId>),
}

/// An element that a draft needs.
#[derive(Clone)]
pub struct Wanted {
    pub tensor: TensorId,
    /// Unless a reshape has lost them.
    pub subscripts: Option<Vec<Polynomial>>,
    pub position: Polynomial,
    pub offset: Option<NodeId>,
    /// What stands for it.
    node: NodeId,
}

enum Slot {
    Node(Node),
    /// Until it is resolved, it is itself.
    Same(NodeId),
}

/// Its accesses name storage instead of buffers, and its nodes are in no order.
pub struct Draft {
    nest: Nest,
    slots: Vec<(Slot, Type)>,
    /// How many of those are nodes.
    size: usize,
    elements: HashMap<(TensorId, Polynomial, Option<NodeId>), NodeId>,
    newly_wanted: Vec<Wanted>,
    location: Location,
}

impl Draft {
    pub fn new(location: Location) -> Self {
        Self {
            nest: Nest::default(),
            slots: Vec::new(),
            size: 0,
            elements: HashMap::default(),
            newly_wanted: Vec::new(),
            location,
        }
    }

    pub fn loops(&self) -> &[Loop] {
        &self.nest.loops
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn has_reduction(&self) -> bool {
        !self.nest.accumulators.is_empty()
    }

    /// Returns its counter.
    pub fn add_loop(&mut self, size: &Polynomial, is_reduction: bool) -> Polynomial {
        if size.is(1) {
            return 0.into();
        }
        self.nest.loops.push(Loop {
            size: size.clone(),
            is_reduction,
        });
        Polynomial::counter(self.nest.loops.len() - 1)
    }

    pub fn add(&mut self, node: Node, ty: Type) -> NodeId {
        self.size += 1;
        self.slots.push((Slot::Node(node), ty));
        self.slots.len() - 1
    }

    /// The polynomial that `node` is, if it is a plain index.
    pub fn as_index(&self, node: NodeId) -> Option<Polynomial> {
        match &self.slots[node] {
            (Slot::Node(Node::Index(polynomial)), _) => Some(polynomial.clone()),
            (Slot::Node(Node::Constant(constant)), _) => constant.as_i64().map(Into::into),
            _ => None,
        }
    }

    pub fn set_accumulators(&mut self, accumulators: Vec<Accumulator>) {
        self.nest.accumulators = accumulators;
    }

    /// The node for an element of a tensor.
    pub fn element(&mut self, graph: &Graph, id: TensorId, place: Place) -> NodeId {
        let tensor = &graph.tensors[id];
        if let Source::Splat(scalar) = &tensor.source {
            return self.add(scalar.clone(), tensor.element);
        }
        let (position, subscripts, offset) = match place {
            Place::At(all) => (subscripts::flatten(&all, &tensor.shape), Some(all), None),
            Place::Flat(position, offset) => (position, None, offset),
        };
        let key = (id, position.clone(), offset);
        *self.elements.entry(key).or_insert_with(|| {
            let node = self.slots.len();
            self.slots.push((Slot::Same(node), tensor.element));
            self.newly_wanted.push(Wanted {
                tensor: id,
                subscripts,
                position,
                offset,
                node,
            });
            node
        })
    }

    pub fn take_wanted(&mut self) -> Vec<Wanted> {
        std::mem::take(&mut self.newly_wanted)
    }

    /// A guess at how often the nest would compute `wanted`.
    pub fn evaluations(&self, wanted: &Wanted) -> f64 {
        let loops = &self.nest.loops;
        let is_reduction =
            |it| matches!(it, Variable::Loop(position) if loops[position].is_reduction);
        let is_inside = wanted.position.variables().any(is_reduction);
        let around = loops.iter().filter(|it| is_inside || !it.is_reduction);
        Polynomial::product(around.map(|it| &it.size)).estimate()
    }

    pub fn resolve(&mut self, wanted: &Wanted, value: NodeId) {
        self.slots[wanted.node].0 = Slot::Same(value);
    }

    /// Reads `wanted` from `storage`, whose elements may be wider.
    pub fn load(&mut self, wanted: &Wanted, storage: usize, element: Type) {
        let mut access = Access::new(storage, vec![wanted.position.clone()]);
        access.offset = wanted.offset;
        let mut value = self.add(Node::Load(access), element);
        let ty = self.slots[wanted.node].1;
        if ty != element {
            value = self.add(Node::of::<TruncI>(&[value]), ty);
        }
        self.resolve(wanted, value);
    }

    pub fn store(
        &mut self,
        mut value: NodeId,
        storage: usize,
        element: Type,
        position: Polynomial,
    ) {
        if self.slots[value].1 != element {
            value = self.add(Node::of::<ExtUI>(&[value]), element);
        }
        self.nest
            .stores
            .push((Access::new(storage, vec![position]), value));
    }

    /// All that was wanted must have been resolved.
    pub fn finish(self, storage: &[Storage]) -> Kernel {
        let mut sorter = Sorter {
            slots: &self.slots,
            sorted: vec![None; self.slots.len()],
            nest: Nest::default(),
            storage: Vec::new(),
        };
        let mut nest = self.nest;
        nest.for_each_root(|node| *node = sorter.sort(*node));
        nest.stores
            .iter_mut()
            .for_each(|store| sorter.name_buffer(&mut store.0));
        nest.nodes = sorter.nest.nodes;

        let buffer = |&number: &usize| Buffer {
            element: storage[number].element,
            length: Some(storage[number].length.clone()),
            is_constant: matches!(storage[number].home, Home::Constant(_)),
        };
        nest.buffers = sorter.storage.iter().map(buffer).collect();
        nest.merge_loops();
        let kept = nest.prune();
        Kernel {
            nest,
            storage: kept.into_iter().map(|it| sorter.storage[it]).collect(),
            location: self.location,
        }
    }
}

/// Puts each node after its operands.
struct Sorter<'a> {
    slots: &'a [(Slot, Type)],
    sorted: Vec<Option<NodeId>>,
    nest: Nest,
    storage: Vec<usize>,
}

impl Sorter<'_> {
    fn sort(&mut self, mut id: NodeId) -> NodeId {
        // A chain of views may be far longer than any chain of operations.
        let mut node = loop {
            match &self.slots[id].0 {
                Slot::Same(other) => id = *other,
                Slot::Node(node) => break node.clone(),
            }
        };
        if let Some(sorted) = self.sorted[id] {
            return sorted;
        }
        node.operands_mut()
            .iter_mut()
            .for_each(|it| *it = self.sort(*it));
        if let Node::Load(access) = &mut node {
            self.name_buffer(access);
        }
        *self.sorted[id].insert(self.nest.add(node, self.slots[id].1))
    }

    fn name_buffer(&mut self, access: &mut Access) {
        let known = self.storage.iter().position(|&it| it == access.buffer);
        access.buffer = known.unwrap_or_else(|| {
            self.storage.push(access.buffer);
            self.storage.len() - 1
        });
    }
}
