//! How large the parameters of some loops are: what the code around them says, and what a guard
//! would have to test.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_arith::{self as arith, IntPredicate};

use super::Extent;
use crate::recurrence::{Interval, Limits};
use crate::surrounding_guards::passed_tests;
use crate::{Polynomial, Recurrences};

/// Deeper in a nest, what is around an op is not looked at.
const MAX_DEPTH: usize = 24;

/// What holds of single values whenever `op` runs.
pub(crate) fn limits_around(body: &Body, op: Op) -> Limits {
    Extent::new(&Recurrences::new(body), vec![op], None, false).limits_at(op)
}

impl Extent<'_> {
    /// What the guards, loops and conditions around `op` say of single values. In a loop from 0 to
    /// `%n`, that is at least 1.
    pub fn limits_at(&self, op: Op) -> Limits {
        let values = self.values;
        let body = values.body();
        let mut limits = Limits::default();
        let Some(block) = body
            .block_of(op)
            .filter(|_| body.ancestors(op).nth(MAX_DEPTH).is_none())
        else {
            return limits;
        };

        for compare in passed_tests(body, op)
            .into_iter()
            .filter_map(|test| body.producer::<arith::CmpI>(test))
        {
            match (compare.predicate, body.constant_int(compare.rhs)) {
                (IntPredicate::Sge, Some(low)) => {
                    narrow(&mut limits, compare.lhs, Interval::at_least(low.into()))
                }
                (IntPredicate::Sle, Some(high)) => {
                    narrow(&mut limits, compare.lhs, Interval::at_most(high.into()))
                }
                _ => {}
            }
        }

        let enclosure = self.enclosure(block);
        let [conditions] = &enclosure.cases.all[..] else {
            return limits;
        };
        for condition in conditions {
            for (monomial, factor) in condition.polynomial.terms() {
                let (&[atom], 1 | -1) = (monomial, factor) else {
                    continue;
                };
                let rest = condition.polynomial.plus_multiple(&atom.into(), -factor);
                let Some((value, rest)) = values.leaf(atom).zip(rest) else {
                    continue;
                };
                let slack = values.interval_under(&rest, &limits).high;
                let limit = if factor == 1 {
                    Interval::at_least(-slack)
                } else {
                    Interval::at_most(slack)
                };
                narrow(&mut limits, value, limit);
            }
        }
        limits
    }
}

fn narrow(limits: &mut Limits, value: Value, limit: Interval) {
    let known = limits.entry(value).or_insert(Interval::ANY);
    *known = known.meet(limit);
}

/// The values that decide how far the loops in and around `ops` go, and that may be beyond
/// `modest`. All can be computed before `top`. With `has_conditions`, the operands of `affine.if`
/// count too.
pub(crate) fn size_parameters(
    top: &Extent,
    ops: &[Op],
    modest: Interval,
    has_conditions: bool,
) -> Vec<Value> {
    let values = top.values;
    let body = values.body();
    let inside = || ops.iter().flat_map(|&op| body.walk(op));
    let around = ops
        .iter()
        .take(1)
        .flat_map(|&op| body.ancestors(op).skip(1));

    let mut pending: Vec<Value> = Vec::new();
    for op in inside().chain(around) {
        for counter in values.counters(LoopHead::Op(op)) {
            pending.extend(counter.lower.operands.iter().chain(&counter.upper.operands));
        }
    }
    if has_conditions {
        pending.extend(
            inside()
                .filter(|&op| body.is::<affine::If>(op))
                .flat_map(|op| body.operands(op)),
        );
    }

    let known = top.limits_at(ops[0]);
    let mut seen = HashSet::default();
    let mut parameters = Vec::new();
    while let Some(value) = pending.pop() {
        if !seen.insert(value)
            || values
                .interval_under(&values.of(value), &known)
                .is_within(modest)
        {
            continue;
        }
        // With `%n` modest, so is `%n - 1`, and it is then known not to wrap.
        let polynomial = values
            .modulo_width(value)
            .filter(is_gentle)
            .unwrap_or_else(|| values.of(value));
        for leaf in values.leaves(&polynomial) {
            if leaf != value {
                pending.push(leaf);
            } else if top.is_invariant(value) && body.type_of(value).width() == Some(64) {
                parameters.push(value);
            }
        }
    }
    parameters.reverse();
    parameters.dedup();
    parameters
}

/// Whether `polynomial` is not much larger than its atoms.
fn is_gentle(polynomial: &Polynomial) -> bool {
    polynomial
        .terms()
        .all(|(monomial, factor)| monomial.len() <= 1 && factor.abs() <= 1 << 8)
}
