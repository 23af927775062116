//! The straight code of one block: a copy of each node for each row and column that it changes
//! along. One that changes along the columns is a vector.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_arith::{self as arith, AddI, CmpF, DivUI, FloatPredicate, MulI, RemUI, Select};
use laminir_math::Fma;
use laminir_memref as memref;
use laminir_vector as vector;

use super::indices::Indices;
use crate::cost::{Estimator, Shape, has};
use crate::{Access, Node, NodeId, Polynomial};

/// A row and a column of a block.
pub(super) type Cell = (i64, i64);

#[derive(Clone)]
pub(super) struct Block<'a> {
    pub facts: &'a Estimator<'a>,
    pub shape: Shape,
    pub indices: Indices<'a>,
    pub buffers: &'a [Value],
    pub values: HashMap<(NodeId, Cell), Value>,
    /// What has been read, by buffer, subscripts and type.
    pub loaded: HashMap<(Value, Vec<Value>, Type), Value>,
}

impl Block<'_> {
    pub fn cells(&self) -> Vec<Cell> {
        let columns = self.shape.columns;
        let of_row = |row| (0..columns).map(move |column| (row, column));
        (0..self.shape.rows).flat_map(of_row).collect()
    }

    /// Builds the stores, once the totals are known.
    pub fn store_all(&mut self, rw: &mut Rewriter) {
        let nest = self.facts.nest;
        for cell in self.cells() {
            // A store may overwrite what the value of another is computed from.
            let values: Vec<Value> = nest
                .stores
                .iter()
                .map(|it| self.wide(rw, it.1, cell))
                .collect();
            for ((access, _), value) in nest.stores.iter().zip(values) {
                self.store(rw, access, cell, value);
            }
        }
    }

    /// The first cell that has the same value of `node`.
    pub fn home(&self, node: NodeId, (row, column): Cell) -> Cell {
        let along = |position, index| {
            if has(self.facts.dependences[node], position) {
                index
            } else {
                0
            }
        };
        (
            along(self.shape.row_loop, row),
            along(self.shape.column_loop, column),
        )
    }

    pub fn wide_type(&self, element: Type) -> Type {
        match self.shape.lanes {
            1 => element,
            lanes => VectorType::new([lanes], element).into(),
        }
    }

    /// As [`value`](Self::value), with as many lanes as the block has.
    pub fn wide(&mut self, rw: &mut Rewriter, node: NodeId, cell: Cell) -> Value {
        let value = self.value(rw, node, cell);
        if self.shape.lanes == 1 || self.is_vector(node) {
            return value;
        }
        // No cell has this column, so it can stand for the broadcast.
        let key = (node, (self.home(node, cell).0, -1));
        let ty = self.wide_type(self.facts.nest.nodes[node].1);
        *self
            .values
            .entry(key)
            .or_insert_with(|| rw.folded(vector::Broadcast::new(value, ty)))
    }

    fn is_vector(&self, node: NodeId) -> bool {
        self.shape.lanes > 1 && has(self.facts.dependences[node], self.shape.column_loop)
    }

    pub fn value(&mut self, rw: &mut Rewriter, node: NodeId, cell: Cell) -> Value {
        let cell = self.home(node, cell);
        if let Some(&value) = self.values.get(&(node, cell)) {
            return value;
        }
        let value = match &self.facts.nest.nodes[node].0 {
            Node::Constant(constant) => rw.literal(*constant),
            Node::Parameter(number) => self.indices.parameters[number],
            Node::Index(polynomial) if self.is_vector(node) => {
                self.index_of_each_lane(rw, polynomial, cell)
            }
            Node::Index(polynomial) => self.index(rw, polynomial, cell, 0),
            Node::Load(access) => self.load(rw, access, node, cell),
            Node::Compute(kind, attributes, operands) => {
                let new = NewOp::of_kind(*kind).with_attributes(&without_reassociation(attributes));
                self.compute(rw, node, new, operands, cell)
            }
            Node::Partial(_) | Node::Total(_) => unreachable!("the reduction loops give its value"),
        };
        self.values.insert((node, cell), value);
        value
    }

    fn compute(
        &mut self,
        rw: &mut Rewriter,
        node: NodeId,
        new: NewOp,
        operands: &[NodeId],
        cell: Cell,
    ) -> Value {
        let nest = self.facts.nest;
        let fused = nest.as_fused(node).filter(|_| self.facts.target.has_fma);
        let is_vector = self.is_vector(node);
        let mut ty = nest.nodes[node].1;
        if is_vector {
            ty = self.wide_type(ty);
        }
        let mut operand = |node: NodeId| match is_vector {
            true => self.wide(rw, node, cell),
            false => self.value(rw, node, cell),
        };

        if let Some(operands) = fused {
            let [first, second, addend] = operands.map(operand);
            return rw.value(Fma::new(first, second, addend));
        }
        let values: Vec<Value> = operands.iter().map(|&it| operand(it)).collect();
        clamp(rw, new.kind(), &values)
            .unwrap_or_else(|| rw.value(new.with_operands(&values).with_result_types(&[ty])))
    }

    fn index(
        &mut self,
        rw: &mut Rewriter,
        polynomial: &Polynomial,
        (row, column): Cell,
        lane: i64,
    ) -> Value {
        let mut moved = polynomial.clone();
        let distances = [
            (self.shape.row_loop, row),
            (self.shape.column_loop, column * self.shape.lanes + lane),
        ];
        for (position, distance) in distances {
            if let Some(position) = position {
                moved = &moved + &(&polynomial.step(position) * &distance.into());
            }
        }
        self.indices.value(rw, &moved)
    }

    fn index_of_each_lane(
        &mut self,
        rw: &mut Rewriter,
        polynomial: &Polynomial,
        cell: Cell,
    ) -> Value {
        let ty = self.wide_type(Type::INDEX);
        let lanes = 0..self.shape.lanes;
        let step = self
            .shape
            .column_loop
            .and_then(|it| polynomial.step(it).as_constant());
        let Some(step) = step else {
            let all: Vec<Value> = lanes
                .map(|lane| self.index(rw, polynomial, cell, lane))
                .collect();
            return rw.value(vector::FromElements::new(&all, ty));
        };
        let first = self.index(rw, polynomial, cell, 0);
        let firsts = rw.value(vector::Broadcast::new(first, ty));
        let distances = lanes.map(|lane| Int::new(64, lane.wrapping_mul(step)));
        let distances = rw.literal(DenseElements::from_ints(ty, distances).into());
        rw.value(AddI::new(firsts, distances))
    }

    fn subscripts(
        &mut self,
        rw: &mut Rewriter,
        access: &Access,
        cell: Cell,
        lane: i64,
    ) -> Vec<Value> {
        let mut polynomials = access.subscripts.clone();
        let mut offsets = Vec::new();
        if let Some(panels) = &access.panels {
            // A block lies within one panel.
            polynomials[0] = &polynomials[0] + &(cell.1 * self.shape.lanes + lane).into();
            let column = self.indices.value(rw, &Polynomial::counter(panels.along));
            let width = self.indices.value(rw, &panels.width.into());
            let stride = self.indices.value(rw, &panels.stride);
            let panel = rw.folded(DivUI::new(column, width));
            offsets.push(rw.folded(MulI::new(panel, stride)));
            offsets.push(rw.folded(RemUI::new(column, width)));
        }
        if let Some(node) = access.offset {
            let mut offset = self.value(rw, node, cell);
            if self.is_vector(node) {
                offset = rw.value(vector::Extract::new(offset, &[], &[lane], Type::INDEX));
            }
            offsets.push(offset);
        }

        let mut values: Vec<Value> = polynomials
            .iter()
            .map(|it| self.index(rw, it, cell, lane))
            .collect();
        if let Some(last) = values.last_mut() {
            *last = offsets
                .into_iter()
                .fold(*last, |sum, offset| rw.folded(AddI::new(sum, offset)));
        }
        values
    }

    fn is_one_vector(&self, access: &Access) -> bool {
        self.shape
            .column_loop
            .is_some_and(|it| self.facts.is_one_vector(access, it))
    }

    fn load(&mut self, rw: &mut Rewriter, access: &Access, node: NodeId, cell: Cell) -> Value {
        let buffer = self.buffers[access.buffer];
        let ty = self.wide_type(self.facts.nest.nodes[node].1);
        let element = |this: &mut Self, rw: &mut Rewriter, lane| {
            let subscripts = this.subscripts(rw, access, cell, lane);
            let entry = this.loaded.entry((buffer, subscripts, ty.element()));
            *entry.or_insert_with_key(|key| rw.value(memref::Load::new(buffer, &key.1)))
        };
        if !self.is_vector(node) {
            element(self, rw, 0)
        } else if self.is_one_vector(access) {
            let subscripts = self.subscripts(rw, access, cell, 0);
            let entry = self.loaded.entry((buffer, subscripts, ty));
            *entry.or_insert_with_key(|key| rw.value(vector::Load::new(buffer, &key.1, ty)))
        } else {
            let all: Vec<Value> = (0..self.shape.lanes)
                .map(|lane| element(self, rw, lane))
                .collect();
            rw.value(vector::FromElements::new(&all, ty))
        }
    }

    fn store(&mut self, rw: &mut Rewriter, access: &Access, cell: Cell, value: Value) {
        let buffer = self.buffers[access.buffer];
        if self.shape.lanes > 1 && self.is_one_vector(access) {
            let subscripts = self.subscripts(rw, access, cell, 0);
            rw.build(vector::Store::new(value, buffer, &subscripts));
            return;
        }
        for lane in 0..self.shape.lanes {
            let element = match self.shape.lanes {
                1 => value,
                _ => rw.value(vector::Extract::new(
                    value,
                    &[],
                    &[lane],
                    rw.type_of(value).element(),
                )),
            };
            let subscripts = self.subscripts(rw, access, cell, lane);
            rw.build(memref::Store::new(element, buffer, &subscripts));
        }
    }
}

/// The plan has settled the order, and a back end would only undo it.
fn without_reassociation(attributes: &[NamedAttribute]) -> Vec<NamedAttribute> {
    let weakened = |&(name, value): &NamedAttribute| match Flags::<arith::FastMath>::decode(value) {
        Some(flags) => (name, (flags - arith::FastMath::Reassoc).into()),
        None => (name, value),
    };
    attributes.iter().map(weakened).collect()
}

/// A `maximumf` or `minimumf` with a constant, as a comparison and a choice with the same result.
/// Processors have few instructions for those, and need many for the general case.
fn clamp(rw: &mut Rewriter, kind: OpKind, operands: &[Value]) -> Option<Value> {
    let is_maximum = kind == arith::MaximumF::kind();
    require(is_maximum || kind == arith::MinimumF::kind())?;
    let bound_at = |index: usize| {
        Some((
            operands[1 - index],
            operands[index],
            rw.constant(operands[index])?.as_float()?,
        ))
    };
    let (value, bound, number) = bound_at(1).or_else(|| bound_at(0))?;
    require(!number.is_nan())?;

    let choose = |rw: &mut Rewriter, predicate, first, second| {
        let holds = rw.value(CmpF::new(predicate, first, second));
        Some(rw.value(Select::new(holds, first, second)))
    };
    let is_positive_zero = number.is_zero() && number.to_bits() == 0;
    match (is_maximum, number.is_zero()) {
        (true, false) => choose(rw, FloatPredicate::Ogt, bound, value),
        (false, false) => choose(rw, FloatPredicate::Olt, bound, value),
        (true, true) if is_positive_zero => choose(rw, FloatPredicate::Ugt, value, bound),
        _ => None,
    }
}
