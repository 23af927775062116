//! States some statements as a [`Nest`].

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_arith::IndexCast;
use laminir_kernels::{self as kernels, Access, Accumulator, Buffer, Nest, Node, NodeId, Variable};

use super::{Extent, Home, Input};
use crate::model::{Address, Description, Reference, Statement, stored_value};
use crate::{Atom, AtomKind, Polynomial};

/// A nest, with what its numbers stand for.
#[derive(Clone, Default)]
pub(crate) struct Bound {
    pub nest: Nest,
    /// Its parameters.
    pub inputs: Vec<Input>,
    /// Its buffers.
    pub homes: Vec<Home>,
}

/// `statements` share their loops, and are in the order that they have at one point. Those from
/// `level` on have `extents`. `None` if a nest cannot say what they do.
pub(super) fn read(
    body: &Body,
    model: &Description,
    statements: &[&Statement],
    level: usize,
    extents: &[Extent],
) -> Option<Bound> {
    let mut reader = Reader {
        body,
        model,
        outermost: statements[0].loops[level],
        counters: &statements[0].counters[level..],
        level,
        bound: Bound::default(),
        positions: Vec::new(),
        nodes: HashMap::default(),
        cells: Vec::new(),
    };
    for (position, extent) in extents.iter().enumerate() {
        reader.add_loop(position, extent);
    }
    let references = || statements.iter().flat_map(|it| &it.references);
    for write in references().filter(|it| it.is_write) {
        let mut rivals = references().filter(|it| it.array == write.array);
        require(write.place.is_some() && rivals.all(|it| it.place == write.place))?;
        reader.add_cell(write)?;
    }
    for statement in statements {
        for &op in &statement.ops {
            reader.op(op, statement)?;
        }
    }
    Some(reader.finish())
}

/// The one element of an array that a point writes.
struct Cell {
    array: usize,
    access: Access,
    /// What memory has before.
    first: NodeId,
    /// What it has after the ops that have been read.
    current: NodeId,
}

struct Reader<'a> {
    body: &'a Body,
    model: &'a Description,
    outermost: Op,
    counters: &'a [Atom],
    level: usize,
    bound: Bound,
    /// The value of each of `counters`.
    positions: Vec<kernels::Polynomial>,
    nodes: HashMap<Value, NodeId>,
    cells: Vec<Cell>,
}

impl Reader<'_> {
    fn input(&mut self, input: Input) -> usize {
        let inputs = &mut self.bound.inputs;
        inputs
            .iter()
            .position(|it| *it == input)
            .unwrap_or_else(|| {
                inputs.push(input);
                inputs.len() - 1
            })
    }

    fn parameter(&mut self, input: Input) -> kernels::Polynomial {
        Variable::Parameter(self.input(input)).into()
    }

    fn add_loop(&mut self, position: usize, extent: &Extent) {
        let dimension = self.level + position;
        let [start, size] = [
            (extent.start, Input::Start(dimension)),
            (extent.size, Input::Size(dimension)),
        ]
        .map(|(known, input)| known.map_or_else(|| self.parameter(input), Into::into));
        self.positions
            .push(&start + &kernels::Polynomial::counter(position));
        self.bound.nest.loops.push(kernels::Loop {
            size,
            is_reduction: extent.is_reduction,
        });
    }

    fn has_reduction(&self) -> bool {
        self.bound.nest.loops.iter().any(|it| it.is_reduction)
    }

    fn add_cell(&mut self, write: &Reference) -> Option<()> {
        if self.cells.iter().any(|cell| cell.array == write.array) {
            return Some(());
        }
        let ty = self.body.type_of(stored_value(self.body, write.op)?);
        let access = self.access(write, ty)?;
        for (position, it) in self.bound.nest.loops.iter().enumerate() {
            let stays = access.subscripts.iter().all(|at| at.step(position).is(0));
            require(stays == it.is_reduction)?;
        }
        let first = self.bound.nest.add(Node::Load(access.clone()), ty);
        let current = if self.has_reduction() {
            self.bound.nest.add(Node::Partial(self.cells.len()), ty)
        } else {
            first
        };
        self.cells.push(Cell {
            array: write.array,
            access,
            first,
            current,
        });
        Some(())
    }

    fn finish(mut self) -> Bound {
        let has_reduction = self.has_reduction();
        let nest = &mut self.bound.nest;
        for (number, cell) in self.cells.into_iter().enumerate() {
            let mut last = cell.current;
            if has_reduction {
                nest.accumulators.push(Accumulator {
                    init: cell.first,
                    update: cell.current,
                });
                last = nest.add(Node::Total(number), nest.nodes[cell.first].1);
            }
            nest.stores.push((cell.access, last));
        }
        let kept = nest.prune().into_iter();
        self.bound.homes = kept.map(|it| self.bound.homes[it]).collect();
        self.bound
    }

    fn op(&mut self, op: Op, statement: &Statement) -> Option<()> {
        let Some(reference) = statement.references.iter().find(|it| it.op == op) else {
            return self.compute(op).map(drop);
        };
        let cell = self.cells.iter().position(|it| it.array == reference.array);
        if let Some(stored) = stored_value(self.body, op) {
            self.cells[cell?].current = self.value(stored)?;
            return Some(());
        }
        let &[result] = self.body.results(op) else {
            return None;
        };
        let ty = self.body.type_of(result);
        let node = match cell {
            Some(cell) => self.cells[cell].current,
            None => {
                let access = self.access(reference, ty)?;
                self.bound.nest.add(Node::Load(access), ty)
            }
        };
        self.nodes.insert(result, node);
        Some(())
    }

    fn compute(&mut self, op: Op) -> Option<NodeId> {
        let body = self.body;
        let &[result] = body.results(op) else {
            return None;
        };
        require(body.regions(op).is_empty() && body.is_effect_free(op))?;
        let mut values = body.operands(op).iter().chain([&result]);
        require(values.all(|&it| body.type_of(it).width().is_some()))?;

        let operands = body.operands(op).iter().map(|&it| self.value(it));
        let node = Node::like(op, operands.collect::<Option<_>>()?, body);
        let node = self.bound.nest.add(node, body.type_of(result));
        self.nodes.insert(result, node);
        Some(node)
    }

    fn value(&mut self, value: Value) -> Option<NodeId> {
        if let Some(&node) = self.nodes.get(&value) {
            return Some(node);
        }
        let ty = self.body.type_of(value);
        let is_it = |atom: &Atom| self.model.kinds[atom.number()] == AtomKind::Value(value);
        let node = if let Some(constant) = self.body.constant(value) {
            Node::Constant(constant)
        } else if let Some(position) = self.counters.iter().position(is_it) {
            Node::Index(self.positions[position].clone())
        } else if !self.body.is_defined_inside(value, self.outermost) {
            Node::Parameter(self.input(Input::Value(value)))
        } else if let Some(formula) = self.model.formulas.get(&value) {
            let index = Node::Index(self.polynomial(formula)?);
            if ty == Type::INDEX {
                index
            } else {
                Node::of::<IndexCast>(&[self.bound.nest.add(index, Type::INDEX)])
            }
        } else {
            return self.compute(self.body.defining_op(value)?);
        };
        let node = self.bound.nest.add(node, ty);
        self.nodes.insert(value, node);
        Some(node)
    }

    fn access(&mut self, reference: &Reference, element: Type) -> Option<Access> {
        let (home, subscripts) = match reference.address.as_ref()? {
            Address::Memref(memref, subscripts) => {
                require(!self.body.is_defined_inside(*memref, self.outermost))?;
                let layout = self.body.type_of(*memref).as_memref()?;
                let strides = layout.strides_and_offset()?.strides;
                require(strides.last().is_none_or(|&last| last == 1))?;
                (Home::Memref(*memref), subscripts)
            }
            Address::Temporary(number, subscripts) => {
                require(!self.model.temporaries[*number].is_contracted)?;
                (Home::Temporary(*number), subscripts)
            }
            Address::Mapped(..) => return None,
        };
        require(element.width().is_some())?;
        let subscripts = subscripts.iter().map(|it| self.polynomial(it));
        let subscripts = subscripts.collect::<Option<_>>()?;

        let length = self.elements_read_once(reference);
        let buffer = Buffer {
            element,
            length,
            is_constant: false,
        };
        let Bound { nest, homes, .. } = &mut self.bound;
        let is_same = |known: (&Home, &Buffer)| known == (&home, &buffer);
        let known = homes.iter().zip(&nest.buffers).position(is_same);
        let number = known.unwrap_or_else(|| {
            homes.push(home);
            nest.buffers.push(buffer);
            homes.len() - 1
        });
        Some(Access::new(number, subscripts))
    }

    /// How many elements `reference` reaches, if each has one value of the counters that it uses.
    fn elements_read_once(&self, reference: &Reference) -> Option<kernels::Polynomial> {
        let first = self.model.parameters.len() + self.level;
        let mut positions = Vec::new();
        for row in reference.place.as_ref()? {
            let mut counters = row.terms().filter_map(|term| term.0.checked_sub(first));
            positions.extend(counters.next());
            require(counters.next().is_none())?;
        }
        positions.sort_unstable();
        positions.dedup();
        let sizes = positions.iter().map(|&it| &self.bound.nest.loops[it].size);
        Some(kernels::Polynomial::product(sizes))
    }

    fn polynomial(&mut self, polynomial: &Polynomial) -> Option<kernels::Polynomial> {
        let mut sum = kernels::Polynomial::default();
        for (monomial, factor) in polynomial.terms() {
            require(monomial.iter().filter(|&&it| self.varies(it)).count() <= 1)?;
            let mut product = kernels::Polynomial::from(factor);
            for &atom in monomial {
                product = &product * &self.atom(atom)?;
            }
            sum = &sum + &product;
        }
        Some(sum)
    }

    fn atom(&mut self, atom: Atom) -> Option<kernels::Polynomial> {
        if let Some(position) = self.counters.iter().position(|&it| it == atom) {
            return Some(self.positions[position].clone());
        }
        match &self.model.kinds[atom.number()] {
            _ if !self.varies(atom) => Some(self.parameter(Input::Atom(atom))),
            AtomKind::Group(inner) => self.polynomial(inner),
            _ => None,
        }
    }

    /// Whether `atom` changes within the nest.
    fn varies(&self, atom: Atom) -> bool {
        match &self.model.kinds[atom.number()] {
            AtomKind::Value(_) | AtomKind::Trips(_) => self.counters.contains(&atom),
            AtomKind::Quotient(inner, _) | AtomKind::Group(inner) | AtomKind::Clamp(inner) => {
                inner.atoms().any(|it| self.varies(it))
            }
        }
    }
}
