//! Keeps the original of some ops, for when what their new form rests on does not hold.

use foldhash::HashMap;
use laminir::Constraint;
use laminir::prelude::*;
use laminir_affine as affine;

use crate::surrounding_guards::MARK;
use crate::synthesis::{Synthesis, erase_unused, set_attributes};

/// An `affine.if` with new code in its first region, and the original in its second.
pub(crate) struct Guard(Op);

impl Guard {
    /// Leaves the code of the first region in its place.
    pub fn remove(self, rw: &mut Rewriter) {
        let inputs = rw.operands(self.0).to_vec();
        let block = rw
            .entry(rw.regions(self.0)[0])
            .expect("a guard has two blocks");
        let results = rw.splice_block(block, InsertPoint::Before(self.0), &[]);
        rw.replace(self.0, &results[..]);
        erase_unused(rw, inputs);
    }
}

/// A copy of some neighbouring ops, which is not yet a part of the program.
pub(crate) struct Fallback {
    block: Block,
    /// Those of all the ops.
    results: Vec<Value>,
    /// The copy of each op.
    copies: HashMap<Op, Op>,
}

impl Fallback {
    pub fn of(rw: &mut Rewriter, ops: &[Op]) -> Self {
        let spare = rw.create_region();
        let mut copies = Mapping::default();
        let block = rw.create_block(spare, None, &[]);
        rw.go_to(InsertPoint::End(block));
        let copies: Vec<Op> = ops
            .iter()
            .map(|&op| rw.clone_op(None, op, &mut copies))
            .collect();
        let results = copies
            .iter()
            .flat_map(|&op| rw.results(op))
            .copied()
            .collect();
        let pairs = ops
            .iter()
            .zip(copies)
            .flat_map(|(&op, copy)| rw.walk(op).zip(rw.walk(copy)));
        Self {
            block,
            results,
            copies: pairs.collect(),
        }
    }

    /// The copy of `op`, if that was there when this was made.
    pub fn copy_of(&self, op: Op) -> Option<Op> {
        self.copies.get(&op).copied()
    }

    /// Puts the copy in the place of `ops`, and returns its ops. `results` stand for those of the
    /// original.
    pub fn restore(self, rw: &mut Rewriter, ops: &[Op], results: &[Value]) -> Vec<Op> {
        let copies = rw.ops(self.block).collect();
        rw.inline_block(self.block, InsertPoint::Before(ops[0]), &[]);
        for (&result, copy) in results.iter().zip(self.results) {
            if rw.contains_value(result) {
                rw.replace_uses(result, copy);
            }
        }
        rw.erase_all(ops);
        copies
    }

    /// Puts `ops` in an `affine.if` that runs them if all of `needs` are at least zero, and else
    /// the copy. With no needs, it drops the copy. `results` stand for those of the original, one
    /// for one.
    pub fn install(
        self,
        rw: &mut Rewriter,
        synthesis: &Synthesis,
        needs: Vec<AffineExpr>,
        ops: &[Op],
        results: &[Value],
    ) -> Option<Guard> {
        if needs.is_empty() {
            rw.erase_blocks(&[self.block]);
            return None;
        }
        let is_inside = |body: &Body, user: Op| body.ancestors(user).any(|op| ops.contains(&op));
        let is_needed = |pair: &(Value, Value)| {
            rw.contains_value(pair.0) && rw.users(pair.0).any(|user| !is_inside(rw, user))
        };
        let (results, copies): (Vec<Value>, Vec<Value>) = results
            .iter()
            .copied()
            .zip(self.results)
            .filter(is_needed)
            .unzip();
        rw.focus(ops[0]);
        let tests: Vec<_> = needs
            .into_iter()
            .map(|expr| Constraint {
                expr,
                is_equality: false,
            })
            .collect();
        let guard = synthesis.branch(rw, &tests, &rw.types_of(&results));
        set_attributes(rw, guard, &[(Ident::new(MARK), Attribute::unit())]);
        for (at, &result) in results.iter().enumerate() {
            rw.replace_uses_where(result, rw.results(guard)[at], |rw, found| {
                !is_inside(rw, found.op)
            });
        }
        let then = rw.create_block(rw.regions(guard)[0], None, &[]);
        for &op in ops.iter() {
            rw.move_op(op, InsertPoint::End(then));
        }
        rw.move_block(self.block, rw.regions(guard)[1], None);
        for (block, values) in [(then, results), (self.block, copies)] {
            rw.at(InsertPoint::End(block), |rw| {
                rw.build(affine::Yield::new(&values))
            });
        }
        Some(Guard(guard))
    }
}
