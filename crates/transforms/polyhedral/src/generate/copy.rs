//! Copies a statement into the new loops. A value that belongs to no statement is made when
//! something first uses it: from its recurrence if it has one, and else by copying its op.

use foldhash::HashMap;
use laminir::Constraint;
use laminir::prelude::*;
use laminir_affine::{self as affine, Applied};

use super::{Generator, Outcome, Piece};
use crate::AtomKind;
use crate::model::{Address, Statement, inputs, stored_value};

/// What stands for each value in one copy of a statement.
pub(super) type Copies = HashMap<Value, Value>;

impl Generator<'_, '_> {
    pub(super) fn statement(&mut self, piece: &Piece) -> Outcome {
        if self.is_empty(&piece.rows)? {
            return Ok(());
        }
        let statement = &self.model.statements[piece.statement];
        let rows = self.gist(piece.rows.clone(), &[])?;
        self.bind(piece.statement);
        let test = |test: &crate::nest::Condition| Constraint {
            expr: self.synthesis.expr(self.rw, &test.polynomial),
            is_equality: test.is_equation,
        };
        let tests = statement.tests.iter().map(test).collect();
        let copy = |this: &mut Self| {
            let mut copies = Copies::default();
            for &op in statement.ops.iter() {
                this.copy(statement, op, &mut copies);
            }
            Ok(())
        };
        self.guarded(&rows, tests, copy).map(drop)
    }

    /// Makes the counters of a statement those of the current point.
    pub(super) fn bind(&mut self, statement: usize) {
        for (&atom, counter) in self.model.statements[statement]
            .counters
            .iter()
            .zip(self.placements[statement].counters.clone())
        {
            let value = self.expr(&counter);
            self.synthesis.bindings.insert(atom, value);
        }
    }

    fn copy(&mut self, statement: &Statement, op: Op, copies: &mut Copies) {
        let address_of = |op| {
            statement
                .references
                .iter()
                .find(|reference| reference.op == op)?
                .address
                .as_ref()
        };
        self.rw.locate(self.rw.location(op));
        if let Some(address) = address_of(op) {
            let stored = self
                .stored(op)
                .map(|value| self.demand(statement, value, copies));
            let new = self.access(statement, address, stored, copies);
            return copies.extend(self.rw.results(op).iter().copied().zip(new));
        }
        let new = self.clone_with_inputs(statement, op, copies);
        for (old, new) in self.rw.walk(op).zip(self.rw.walk(new)).collect::<Vec<_>>() {
            if let Some(address) =
                address_of(old).filter(|address| !matches!(address, Address::Memref(..)))
            {
                let before = self.rw.insertion_point();
                self.rw.focus(new);
                let value = self.access(statement, address, self.stored(new), &mut copies.clone());
                self.rw.replace(new, value.as_slice());
                self.rw.go_to(before);
            }
        }
    }

    /// What `op`, a load or a store, stores.
    pub(super) fn stored(&self, op: Op) -> Option<Value> {
        stored_value(self.rw, op)
    }

    fn clone_with_inputs(&mut self, statement: &Statement, op: Op, copies: &mut Copies) -> Op {
        let mut mapping = Mapping::default();
        for input in inputs(self.rw, op) {
            mapping.insert(input, self.demand(statement, input, copies));
        }
        let new = self.rw.clone_op(None, op, &mut mapping);
        copies.extend(
            self.rw
                .results(op)
                .iter()
                .copied()
                .zip(self.rw.results(new).iter().copied()),
        );
        new
    }

    pub(super) fn demand(
        &mut self,
        statement: &Statement,
        value: Value,
        copies: &mut Copies,
    ) -> Value {
        if let Some(&copy) = copies.get(&value) {
            return copy;
        }
        let counter = statement
            .counters
            .iter()
            .find(|atom| self.model.kinds[atom.number()] == AtomKind::Value(value));
        let formula = counter
            .map(|&atom| atom.into())
            .or_else(|| self.model.formulas.get(&value).cloned());
        if let Some(formula) = formula {
            let expr = self.synthesis.expr(self.rw, &formula);
            copies.insert(
                value,
                self.synthesis.value(self.rw, expr, self.rw.type_of(value)),
            );
        } else if let Some(op) = self
            .rw
            .defining_op(value)
            .filter(|op| self.old.contains(op))
        {
            self.clone_with_inputs(statement, op, copies);
        }
        copies.get(&value).copied().unwrap_or(value)
    }

    /// The memref and the subscripts of `address` at the current point.
    pub(super) fn locate(
        &mut self,
        statement: &Statement,
        address: &Address,
        copies: &mut Copies,
    ) -> (Value, Applied) {
        match address {
            Address::Memref(memref, subscripts) => (
                self.demand(statement, *memref, copies),
                self.synthesis.map(self.rw, subscripts),
            ),
            &Address::Temporary(number, ref subscripts) => {
                let subscripts = if self.model.temporaries[number].is_contracted {
                    &[]
                } else {
                    &subscripts[..]
                };
                (
                    self.temporaries[number],
                    self.synthesis.map(self.rw, subscripts),
                )
            }
            Address::Mapped(memref, map, symbols) => {
                let dims: Vec<_> = statement
                    .counters
                    .iter()
                    .map(|&atom| self.synthesis.expr(self.rw, &atom.into()))
                    .collect();
                let symbols: Vec<_> = symbols
                    .iter()
                    .map(|&symbol| self.synthesis.symbol(symbol))
                    .collect();
                (
                    *memref,
                    self.synthesis.applied(
                        &map.results()
                            .iter()
                            .map(|result| result.replace(&dims, &symbols))
                            .collect::<Vec<_>>(),
                    ),
                )
            }
        }
    }

    /// Stores a value at `address`, or else loads one.
    pub(super) fn access(
        &mut self,
        statement: &Statement,
        address: &Address,
        stored: Option<Value>,
        copies: &mut Copies,
    ) -> Option<Value> {
        let (memref, Applied { map, operands }) = self.locate(statement, address, copies);
        let Some(value) = stored else {
            return Some(self.rw.value(affine::Load::new(memref, &map, &operands)));
        };
        self.rw
            .build(affine::Store::new(value, memref, &map, &operands));
        None
    }
}
