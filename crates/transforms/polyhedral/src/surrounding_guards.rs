//! What the [guards](crate::guard) around an op say of it.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir::{AffineOp, Constraint};
use laminir_affine as affine;
use laminir_arith as arith;

/// The attribute of an `affine.if` that is a guard.
pub(crate) const MARK: &str = "laminir.guard";

pub(crate) fn is_guard(body: &Body, op: Op) -> bool {
    body.is::<affine::If>(op) && body.attribute(op, MARK).is_some()
}

/// Whether `op` is among the ops that a guard falls back on.
pub(crate) fn is_in_fallback(body: &Body, op: Op) -> bool {
    body.ancestors(op).any(|inner| {
        let guard = body
            .parent_op(inner)
            .filter(|&parent| is_guard(body, parent));
        guard.is_some_and(|guard| body.parent_region(inner) == Some(body.regions(guard)[1]))
    })
}

/// The tests of the guards around `op`, which are true whenever it runs.
pub(crate) fn passed_tests(body: &Body, op: Op) -> Vec<Value> {
    let mut pending = Vec::new();
    for inner in body.ancestors(op) {
        let guard = body
            .parent_op(inner)
            .filter(|&parent| is_guard(body, parent));
        let Some(guard) = guard.and_then(|guard| body.cast::<affine::If>(guard)) else {
            continue;
        };
        if body.parent_region(inner) == Some(guard.then_region) {
            let constraints = guard.condition.constraints().iter();
            pending.extend(constraints.filter_map(|constraint| flag_of(body, &guard, constraint)));
        }
    }

    let mut tests = Vec::new();
    let mut seen = HashSet::default();
    while let Some(test) = pending.pop() {
        match body.producer::<arith::AndI>(test) {
            _ if !seen.insert(test) => {}
            Some(both) => pending.extend([both.lhs, both.rhs]),
            None => tests.push(test),
        }
    }
    tests
}

/// The `i1` that `constraint` requires to be true, if it has the form that `Tests::flag` gives.
fn flag_of(body: &Body, guard: &affine::If, constraint: &Constraint) -> Option<Value> {
    let (symbol, -1) = constraint.expr.as_binary_with_constant(AffineOp::Add)? else {
        return None;
    };
    let flag = guard.operands[(guard.condition.num_dims() + symbol.as_symbol()?) as usize];
    let cast = body.producer::<arith::IndexCastUI>(flag)?;
    Some(body.operands(cast.id)[0]).filter(|&test| body.type_of(test) == Type::I1)
}
