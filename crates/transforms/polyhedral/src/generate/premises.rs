//! What generated loops rest on: the tests of their guard, and the proof that no new bound
//! overflows under those.

use laminir::Counter;
use laminir::prelude::*;
use laminir_affine::{self as affine, Inputs};

use super::{Failure, Outcome};
use crate::Recurrences;
use crate::guard::Tests;
use crate::headroom::Headroom;
use crate::model::{Address, MODEST, Model, stored_value};
use crate::nest::{Extent, limits_around};
use crate::recurrence::{Interval, Limits};
use crate::schedule::Threshold;
use crate::synthesis::Synthesis;

/// What must be at least zero for the new loops of `model` to be right, and to pay. `controls`
/// are their ops that compare numbers.
pub(super) fn needs(
    rw: &mut Rewriter,
    model: &Model,
    synthesis: &mut Synthesis,
    controls: &[Op],
    thresholds: &[Threshold],
) -> Outcome<Vec<AffineExpr>> {
    let description = &model.description;
    let mut tests = Tests::default();
    let mut limits = limits_around(rw, model.area.start);
    if description.is_modesty_assumed || !do_all_fit(rw, controls, limits.clone()) {
        tests.require_modest(rw, synthesis, &description.modest, MODEST);
        for &value in &description.modest {
            limits.insert(synthesis.hoist(rw, value), Interval::around_zero(MODEST));
        }
        if !do_all_fit(rw, controls, limits) {
            return Err(Failure("a new bound could overflow".into()));
        }
        redirect_fallback(rw, model)?;
    }
    for Threshold { parameter, least } in thresholds {
        tests.require_at_least(rw, synthesis, &description.parameters[*parameter], *least);
    }
    tests.require_widths(rw, synthesis, &description.widths);
    tests.require_apart(rw, synthesis, &description.checks);

    let mut needs: Vec<AffineExpr> = description
        .needs
        .iter()
        .map(|need| synthesis.expr(rw, need))
        .collect();
    needs.extend(tests.flag(rw, synthesis));
    Ok(needs)
}

/// Whether all that `controls` compare or divide fits in 64 bits where `limits` hold.
fn do_all_fit(body: &Body, controls: &[Op], limits: Limits) -> bool {
    let values = Recurrences::with_limits(body, limits);
    let extent = Extent::new(&values, Vec::new(), None, false);
    let does_fit = |op: Op, limits: &Limits| {
        compared(body, op)
            .iter()
            .all(|LoopBound { map, operands, .. }| {
                let (dims, symbols) = operands.split_at(map.num_dims() as usize);
                Headroom::new(&values, limits, dims, symbols).all_fit(map.results())
            })
    };
    controls
        .iter()
        .all(|&op| does_fit(op, &Limits::default()) || does_fit(op, &extent.limits_at(op)))
}

/// The maps whose results `op` compares.
fn compared(body: &Body, op: Op) -> Vec<LoopBound> {
    if let Some(looping) = body.interface::<dyn LoopLike>(op) {
        looping
            .counters(body)
            .into_iter()
            .flat_map(|counter| [counter.lower, counter.upper])
            .collect()
    } else if let Some(branch) = body.cast::<affine::If>(op) {
        let set = branch.condition;
        let map = AffineMap::new(
            set.num_dims(),
            set.num_symbols(),
            set.constraints().iter().map(|test| test.expr.clone()),
        );
        vec![(&map, body.operands(op)).into()]
    } else {
        let map = body.attribute(op, "map").and_then(Attribute::as_affine_map);
        map.map(|map| (map, body.operands(op)).into())
            .into_iter()
            .collect()
    }
}

/// Gives the old loops the relations that [`Model::redirect`] has set, so that they can be fallen
/// back on.
fn redirect_fallback(rw: &mut Rewriter, model: &Model) -> Outcome {
    let mut redirected = Vec::new();
    for reference in model
        .description
        .statements
        .iter()
        .flat_map(|statement| &statement.references)
    {
        if let Some(Address::Mapped(memref, map, symbols)) = &reference.address {
            let copy = model.area.fallback.copy_of(reference.op);
            let copy = copy.ok_or_else(|| {
                Failure("a new bound could overflow, and the old loops lack an access".into())
            })?;
            redirected.push((copy, *memref, map, symbols));
        }
    }

    for (access, memref, map, symbols) in redirected {
        if !rw.contains(access) {
            continue;
        }
        let mut inputs = Inputs::default();
        let mut around: Vec<Op> = rw.ancestors(access).skip(1).collect();
        around.reverse();
        let counters = around
            .into_iter()
            .filter_map(|op| rw.interface::<dyn LoopLike>(op))
            .flat_map(|op| op.counters(rw));
        let dims: Vec<AffineExpr> = counters
            .map(|counter| trip_number(&counter, &mut inputs))
            .collect();
        let symbols: Vec<AffineExpr> = symbols
            .iter()
            .map(|&symbol| inputs.leaf(symbol, true))
            .collect();
        let applied = inputs.finish(
            map.results()
                .iter()
                .map(|result| result.replace(&dims, &symbols)),
        );

        rw.focus(access);
        match stored_value(rw, access) {
            Some(value) => rw.replace(
                access,
                affine::Store::new(value, memref, &applied.map, &applied.operands),
            ),
            None => rw.replace(
                access,
                affine::Load::new(memref, &applied.map, &applied.operands),
            ),
        };
    }
    Ok(())
}

/// What stands for `counter` in a model: itself, or the number of the iteration if it has a step.
fn trip_number(counter: &Counter, inputs: &mut Inputs) -> AffineExpr {
    let value = inputs.leaf(counter.value, false);
    match (
        counter.step,
        &inputs.import(&counter.lower.map, &counter.lower.operands)[..],
    ) {
        (Mixed::Static(step @ 2..), [first]) => (value - first).floor_div(step),
        _ => value,
    }
}
