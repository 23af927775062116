//! `--sccp` and `--int-range-optimizations`.
//!
//! ```mlir
//! %r = scf.if %true -> i32 { scf.yield %c1 } else { scf.yield %x }    ==>    return %c1
//! return %r
//! ```

use laminir_analysis::{BodyId, CallGraph, ConstantAnalysis, Forward, RangeAnalysis, Solution};
use laminir_core::{Body, Definition, Fold, InsertPoint, RangeRule, Result, Trait, Value};
use laminir_rewrite::{Greedy, Patterns, Rewriter};

use crate::{Pass, PassContext};

/// Replaces the values that are the same constant on every path that can be taken, across calls
/// too.
#[derive(Default)]
pub struct Sccp;

impl Pass for Sccp {
    const NAME: &str = "sccp";
    const SUMMARY: &str = "Propagate constants along the paths that can be taken";

    fn run(&self, cx: &mut PassContext) -> Result {
        propagate(cx, &ConstantAnalysis, |_, _, _, _| None);
        Ok(())
    }
}

/// Replaces the integers whose range has one member, and the ops that the ranges of their operands
/// make idle.
#[derive(Default)]
pub struct IntRangeOptimizations;

impl Pass for IntRangeOptimizations {
    const NAME: &str = "int-range-optimizations";
    const SUMMARY: &str = "Simplify integer ops by the ranges of their operands";

    fn run(&self, cx: &mut PassContext) -> Result {
        propagate(cx, &RangeAnalysis, |body, value, unit, ranges| {
            let rule = body.interface::<dyn RangeRule>(body.defining_op(value)?)?;
            rule.equal_operand(&|operand| *ranges.get(unit, operand)?)
        });
        cx.apply(&Greedy::new(Patterns::default()))
    }
}

/// A constant of more [parts](laminir_core::Attribute::parts) is not copied to each place that it
/// reaches.
const MAX_COPIED_PARTS: usize = 1 << 10;

/// Replaces each value that `analysis` finds a constant for, or `equal` another value.
fn propagate<A: Forward>(
    cx: &mut PassContext,
    analysis: &A,
    equal: impl Fn(&Body, Value, BodyId, &Solution<A::Fact>) -> Option<Value>,
) {
    let graph = CallGraph::new(cx);
    let solution = analysis.solve(cx, &graph);
    for unit in graph.units() {
        let body = graph.body(cx, unit);
        let replacement = |value| {
            let fact = solution
                .get(unit, value)
                .filter(|_| body.constant(value).is_none())?;
            let constant = analysis.constant(fact, value, body);
            let constant = constant
                .filter(|constant| constant.parts() <= MAX_COPIED_PARTS)
                .map(Fold::from);
            Some((
                value,
                constant.or_else(|| equal(body, value, unit, &solution).map(Fold::from))?,
            ))
        };
        let plan: Vec<(Value, Fold)> = body
            .values_in(body.root())
            .filter_map(replacement)
            .collect();
        if !plan.is_empty() {
            graph.edit(cx.body_mut(), unit, &mut |body| {
                replace(&mut Rewriter::new(body, None), &plan)
            });
        }
    }
}

fn replace(rw: &mut Rewriter, plan: &[(Value, Fold)]) {
    let mut replaced = foldhash::HashMap::<Value, Value>::default();
    let mut idle = Vec::new();
    for &(value, fold) in plan {
        let Some(point) = place_for_constant(rw, value) else {
            continue;
        };
        idle.extend(rw.defining_op(value));
        if rw.is_unused(value) {
            continue;
        }
        rw.focus(rw.defining_op(value).unwrap_or(rw.root()));
        rw.go_to(point);
        let Some(mut new) = rw.materialize(fold, rw.type_of(value)) else {
            continue;
        };
        while let Some(&newer) = replaced.get(&new) {
            new = newer;
        }
        replaced.extend((new != value).then_some((value, new)));
        rw.replace_uses(value, new);
    }
    for op in idle.into_iter().rev() {
        if rw.contains(op) && rw.is_dead(op) {
            rw.erase(op);
        }
    }
}

/// Next to the definition of `value`, unless the region there may admit only certain ops.
fn place_for_constant(body: &Body, value: Value) -> Option<InsertPoint> {
    let owner = body.block_owner(body.defining_block(value)?)?;
    (!body.kind(owner).has(Trait::Predicating)).then(|| match body.definition(value) {
        Definition::Result(op, _) => InsertPoint::Before(op),
        Definition::Argument(block, _) => InsertPoint::Start(block),
    })
}
