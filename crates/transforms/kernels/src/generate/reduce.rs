//! The reduction loops of a block, which carry its accumulators in registers.

use laminir::prelude::*;
use laminir_scf::For;
use laminir_vector as vector;

use super::block::{Block, Cell};
use super::indices::end_of_whole_steps;
use crate::Node;
use crate::cost::has;
use crate::simplify::Combiner;

/// Given the values that are carried, builds what is inside the loops and returns the next ones.
type Inside<'a, 'b> = &'b dyn Fn(&mut Rewriter, &mut Block<'a>, Vec<Value>) -> Vec<Value>;

impl<'a> Block<'a> {
    pub fn build(mut self, rw: &mut Rewriter) {
        let totals = if has(self.facts.reductions, self.shape.column_loop) {
            self.reduce_across_lanes(rw)
        } else {
            self.reduce_in_order(rw)
        };
        self.bind(Node::Total, &totals);
        self.store_all(rw);
    }

    /// Gives the nodes of one kind their values, which are by cell and then by accumulator.
    fn bind(&mut self, kind: fn(usize) -> Node, values: &[Value]) {
        let nest = self.facts.nest;
        let count = nest.accumulators.len();
        for number in 0..count {
            let Some(node) = nest.nodes.iter().position(|it| it.0 == kind(number)) else {
                continue;
            };
            for (index, cell) in self.cells().into_iter().enumerate() {
                self.values
                    .insert((node, cell), values[index * count + number]);
            }
        }
    }

    /// Each lane has its own accumulators.
    fn reduce_in_order(&mut self, rw: &mut Rewriter) -> Vec<Value> {
        let nest = self.facts.nest;
        let cells = self.cells();
        // The operands of the inner direction stay in registers, so that is the shorter one.
        let mut in_order_of_work = cells.clone();
        if self.shape.rows < self.shape.columns {
            in_order_of_work.sort_by_key(|&(row, column)| (column, row));
        }
        let each = |rw: &mut Rewriter, this: &mut Self, is_update: bool| {
            let mut values_at = |cells: Vec<Cell>| {
                let mut values = Vec::new();
                for cell in cells {
                    for it in &nest.accumulators {
                        values.push(this.wide(
                            rw,
                            if is_update { it.update } else { it.init },
                            cell,
                        ));
                    }
                }
                values
            };
            values_at(in_order_of_work.clone());
            values_at(cells.clone())
        };
        let inits = each(rw, self, false);
        self.carry(rw, &nest.loops_where(true), inits, &|rw, this, partials| {
            this.bind(Node::Partial, &partials);
            each(rw, this, true)
        })
    }

    fn carry(
        &mut self,
        rw: &mut Rewriter,
        loops: &[usize],
        values: Vec<Value>,
        inside: Inside<'a, '_>,
    ) -> Vec<Value> {
        let Some((&position, inner)) = loops.split_first() else {
            return inside(rw, self, values);
        };
        let end = self
            .indices
            .value(rw, &self.facts.nest.loops[position].size);
        For::build(
            rw,
            Mixed::Static(0)..Mixed::Dynamic(end),
            values,
            |rw, counter, values| {
                let mut this = self.clone();
                this.indices.set_counter(position, counter);
                this.carry(rw, inner, values, inside)
            },
        )
    }

    /// The lanes and columns of a row share the terms of one accumulator, and are combined at the
    /// end. This leaves the block with one lane and one column.
    fn reduce_across_lanes(&mut self, rw: &mut Rewriter) -> Vec<Value> {
        let nest = self.facts.nest;
        let combiner = nest.combiner().expect("the plan has checked it");
        let wide_shape = self.shape;
        let wide_cells = self.cells();
        let neutral = rw.literal(combiner.neutral);
        let neutral = match wide_shape.lanes {
            1 => neutral,
            _ => rw.folded(vector::Broadcast::new(
                neutral,
                self.wide_type(rw.type_of(neutral)),
            )),
        };
        self.shape.columns = 1;
        self.shape.lanes = 1;
        let rows = self.cells();

        // The vectors, and then a scalar for each row, which takes the terms that are left over.
        let mut values = vec![neutral; wide_cells.len()];
        values.extend(
            rows.iter()
                .map(|&row| self.value(rw, nest.accumulators[0].init, row)),
        );
        let mut loops = nest.loops_where(true);
        let last = loops.pop().expect("the columns are a reduction loop");
        let mut values = self.carry(rw, &loops, values, &|rw, this, mut vectors| {
            let scalars = vectors.split_off(wide_cells.len());
            let start = rw.index(0);
            let end = this.indices.value(rw, &nest.loops[last].size);
            let middle =
                end_of_whole_steps(rw, [start, end], wide_shape.columns * wide_shape.lanes);
            let wide = Block {
                shape: wide_shape,
                ..this.clone()
            };
            let mut values = wide.add_terms(rw, combiner, [start, middle], vectors);
            values.extend(this.add_terms(rw, combiner, [middle, end], scalars));
            values
        });

        let scalars = values.split_off(wide_cells.len());
        let total = |(vectors, scalar): (&[Value], Value)| {
            let vector = vectors[1..]
                .iter()
                .fold(vectors[0], |all, &next| combine(rw, combiner, all, next));
            let lanes = combine_lanes(rw, combiner, vector);
            combine(rw, combiner, scalar, lanes)
        };
        values
            .chunks(wide_shape.columns as usize)
            .zip(scalars)
            .map(total)
            .collect()
    }

    /// Combines the terms of a range of the last loop with `sums`, of which each cell has one.
    fn add_terms(
        &self,
        rw: &mut Rewriter,
        combiner: Combiner,
        [start, end]: [Value; 2],
        sums: Vec<Value>,
    ) -> Vec<Value> {
        if rw.constant_int(start).is_some() && rw.constant_int(start) == rw.constant_int(end) {
            return sums;
        }
        let step = rw.index(self.shape.columns * self.shape.lanes);
        For::build_with_step(rw, start..end, step, sums, |rw, counter, sums| {
            let mut this = self.clone();
            this.indices.set_counter(
                self.shape.column_loop.expect("it is the last loop"),
                counter,
            );
            let add = |(cell, sum): (Cell, Value)| {
                let term = this.wide(rw, combiner.term, cell);
                combine(rw, combiner, sum, term)
            };
            self.cells()
                .into_iter()
                .zip(sums)
                .map(add)
                .collect::<Vec<_>>()
        })
    }
}

/// It has no flags, since those of the source say nothing of other partial sums.
fn combine(rw: &mut Rewriter, combiner: Combiner, first: Value, second: Value) -> Value {
    let new = NewOp::of_kind(combiner.kind).with_operands(&[first, second]);
    rw.value(new.with_result_types(&[rw.type_of(first)]))
}

/// `vector` is a scalar, or has a power of two of lanes.
fn combine_lanes(rw: &mut Rewriter, combiner: Combiner, mut vector: Value) -> Value {
    let ty = rw.type_of(vector);
    let Some(mut lanes) = ty.as_vector().map(|it| it.shape[0]) else {
        return vector;
    };
    while lanes > 1 {
        lanes /= 2;
        let [low, high] = [0, lanes].map(|first| {
            let half: Vec<i64> = (first..first + lanes).collect();
            rw.value(vector::Shuffle::new(vector, vector, &half))
        });
        vector = combine(rw, combiner, low, high);
    }
    rw.value(vector::Extract::new(vector, &[], &[0], ty.element()))
}
