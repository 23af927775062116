//! The tests that make up the flag of a guard.

use foldhash::HashSet;
use laminir::prelude::*;

use laminir_arith::{self as arith, IntPredicate};

use crate::Polynomial;
use crate::surrounding_guards::passed_tests;
use crate::synthesis::Synthesis;

/// Values of type `i1` that must all be true. They are built at the anchor of a [`Synthesis`].
#[derive(Default)]
pub(crate) struct Tests(pub(super) Vec<Value>);

impl Tests {
    /// Adds that each of `values` is between `-limit` and `limit`.
    pub fn require_modest(
        &mut self,
        rw: &mut Rewriter,
        synthesis: &mut Synthesis,
        values: &[Value],
        limit: i64,
    ) {
        rw.focus(synthesis.anchor);
        for &value in values {
            let value = synthesis.hoist(rw, value);
            for (predicate, end) in [(IntPredicate::Sge, -limit), (IntPredicate::Sle, limit)] {
                let end = rw.integer(rw.type_of(value), end);
                self.0
                    .push(rw.value(arith::CmpI::new(predicate, value, end)));
            }
        }
    }

    /// Adds that `size` is at least `least`.
    pub fn require_at_least(
        &mut self,
        rw: &mut Rewriter,
        synthesis: &mut Synthesis,
        size: &Polynomial,
        least: i64,
    ) {
        rw.focus(synthesis.anchor);
        let size = synthesis.wrapping_value(rw, size, Type::INDEX);
        let least = rw.index(least);
        self.0
            .push(rw.value(arith::CmpI::new(IntPredicate::Sge, size, least)));
    }

    /// Takes out the tests that a guard around `op` has made already.
    pub fn take_passed(&mut self, body: &Body, op: Op) -> Vec<Value> {
        let passed = passed_tests(body, op);
        let mut equal = HashSet::default();
        self.0
            .extract_if(.., |test| {
                passed
                    .iter()
                    .any(|&known| are_equal(body, *test, known, &mut equal))
            })
            .collect()
    }

    /// An expression that is at least zero if all the tests hold, unless they are sure to.
    pub fn flag(self, rw: &mut Rewriter, synthesis: &mut Synthesis) -> Option<AffineExpr> {
        rw.focus(synthesis.anchor);
        let all = self
            .0
            .into_iter()
            .reduce(|a, b| rw.folded(arith::AndI::new(a, b)))?;
        if rw.constant(all).is_some_and(|constant| !constant.is_zero()) {
            return None;
        }
        let flag = rw.folded(arith::IndexCastUI::new(all, Type::INDEX));
        Some(synthesis.symbol(flag) - 1)
    }
}

/// Whether the same ops compute `a` and `b` from the same values. `equal` holds the pairs for which
/// they do.
fn are_equal(body: &Body, a: Value, b: Value, equal: &mut HashSet<(Value, Value)>) -> bool {
    if a == b || equal.contains(&(a, b)) {
        return true;
    }
    let (Definition::Result(first, index), Definition::Result(second, other_index)) =
        (body.definition(a), body.definition(b))
    else {
        return false;
    };
    let is_same_op = index == other_index
        && body.kind(first) == body.kind(second)
        && body.properties(first) == body.properties(second)
        && body.type_of(a) == body.type_of(b)
        && body.operands(first).len() == body.operands(second).len()
        && body.regions(first).is_empty()
        && body.is_effect_free(first);
    // Only unreachable code has an op that follows its user, and could lead in a circle.
    let is_earlier = |operand| {
        body.defining_op(operand)
            .is_none_or(|op| body.block_of(op) == body.block_of(first) && body.is_before(op, first))
    };
    let mut are_equal_to = |others: &[Value]| {
        body.operands(first)
            .iter()
            .zip(others)
            .all(|(&a, &b)| a == b || is_earlier(a) && are_equal(body, a, b, equal))
    };
    let is_equal = is_same_op
        && match *body.operands(second) {
            [lhs, rhs] if body.is::<arith::OrI>(second) => {
                are_equal_to(&[lhs, rhs]) || are_equal_to(&[rhs, lhs])
            }
            ref operands => are_equal_to(operands),
        };
    if is_equal {
        equal.insert((a, b));
    }
    is_equal
}
