//! Makes loops, conditions and accesses affine.

mod branches;
mod counted;
mod diamonds;
mod plan;
mod wrap;

use laminir::prelude::*;
use laminir::{Constraint, PlainAccess};
use laminir_affine::{self as affine, Applied};
use laminir_arith as arith;

use laminir_scf as scf;
use plan::{Carried, Change, Plan, Range};

use crate::guard::{Fallback, Tests, WidthLimit, make_testable};
use crate::nest::Extent;
use crate::surrounding_guards::is_in_fallback;
use crate::synthesis::{
    Synthesis, anchor_of, count_trips, is_affine_counter, is_expressible, set_attributes, sweep,
};
use crate::{CallFacts, LoopAnalysis};

/// Raises all the loops of a body. If it `tests_shapes`, a nest whose flat arrays may leave their
/// shapes is guarded by a test of that, from which later passes can prove the shapes.
pub(crate) fn raise(rw: &mut Rewriter, facts: &CallFacts, tests_shapes: bool) {
    if !rw.implements::<dyn AffineScope>(rw.root()) {
        return;
    }
    branches::lift_loops(rw);
    let mut nests = Vec::new();
    let mut walk = rw.walk(rw.root());
    while let Some(op) = walk.next() {
        if rw.implements::<dyn LoopLike>(op) {
            nests.push(op);
            walk.skip_regions();
        }
    }
    nests.retain(|&nest| !is_in_fallback(rw, nest) && make_testable(rw, facts, nest));
    let shapes = tests_shapes.then_some(facts);
    for nest in nests {
        raise_nest(rw, nest, shapes);
    }
    if rw.has_edited() {
        sweep(rw, rw.root());
    }
}

fn raise_nest(rw: &mut Rewriter, mut nest: Op, shapes: Option<&CallFacts>) -> Option<()> {
    let anchor = anchor_of(rw, nest)?;
    for op in rw.walk(nest).collect::<Vec<_>>() {
        count_in_ones(rw, op, anchor);
    }
    let Plan {
        changes,
        limits,
        refusals,
        kinds,
    } = plan::plan(rw, nest, anchor);
    for (op, reason) in refusals {
        rw.decline::<()>(op, format_args!("this is not raised: {reason}"));
    }
    changes.first()?;
    let mut synthesis = Synthesis::new(kinds, anchor);
    let fallback = Fallback::of(rw, &[nest]);
    let mut tests = Tests::default();
    tests.require_widths(rw, &mut synthesis, &limits);

    // The values that loops carry go first, while the loops are still those of the plan.
    let (carried, others): (Vec<_>, Vec<_>) = changes
        .into_iter()
        .partition(|change| matches!(change, Change::Carried(..)));
    let mut exits = Vec::new();
    for change in carried {
        let Change::Carried(Carried {
            value,
            polynomial,
            may_wrap,
        }) = change
        else {
            continue;
        };
        let stand_in = match rw.definition(value) {
            Definition::Result(op, _) => InsertPoint::After(op),
            Definition::Argument(block, _) => InsertPoint::Start(block),
        };
        let stand_in = rw.at(stand_in, |rw| {
            rw.build(laminir_ub::Poison::new(rw.type_of(value)))
        });
        rw.replace_uses_where(value, rw.result(stand_in), |_, _| true);
        exits.push((stand_in, polynomial, may_wrap));
    }
    for change in others {
        let (old, new) = apply(rw, &mut synthesis, change)?;
        nest = if old == nest { new } else { nest };
    }
    for (stand_in, polynomial, may_wrap) in exits {
        rw.focus(stand_in);
        let ty = rw.type_of(rw.result(stand_in));
        let value = if may_wrap {
            synthesis.wrapping_value(rw, &polynomial, ty)
        } else {
            let expr = synthesis.expr(rw, &polynomial);
            synthesis.value(rw, expr, ty)
        };
        rw.replace(stand_in, value);
    }

    let mut needs = shapes.map_or(Vec::new(), |facts| {
        shape_needs(rw, facts, nest, &mut synthesis, &mut tests)
    });
    needs.splice(..0, tests.flag(rw, &mut synthesis));
    let results = rw.results(nest).to_vec();
    fallback.install(rw, &synthesis, needs, &[nest], &results);
    for op in rw.walk_post_order(nest).collect::<Vec<_>>() {
        drop_unused_carried(rw, op);
    }
    Some(())
}

/// What must be at least zero for the shapes to hold. That these fit in 64 bits is added to
/// `tests`.
fn shape_needs(
    rw: &mut Rewriter,
    facts: &CallFacts,
    nest: Op,
    synthesis: &mut Synthesis,
    tests: &mut Tests,
) -> Vec<AffineExpr> {
    let analysis = LoopAnalysis::new(rw, facts);
    let top = Extent::new(&analysis.values, vec![synthesis.anchor], None, false);
    let mut needs = analysis
        .hopeful_nest(&[nest])
        .map_or(Vec::new(), |nest| nest.needs().to_vec());
    needs.retain(|need| is_expressible(&top, need, &|value| is_affine_counter(rw, value)));
    let mut limits = Vec::new();
    needs.retain(|need| {
        WidthLimit::of_need(&top, need)
            .map(|found| limits.extend(found))
            .is_some()
    });
    synthesis.renumber(analysis.values.kinds());
    tests.require_widths(rw, synthesis, &limits);
    needs.iter().map(|need| synthesis.expr(rw, need)).collect()
}

/// Gives a loop with a symbolic step a counter with a step of one.
fn count_in_ones(rw: &mut Rewriter, op: Op, anchor: Op) -> Option<()> {
    let looping = rw
        .cast::<scf::For>(op)
        .filter(|looping| !looping.unsigned && rw.type_of(looping.step) == Type::INDEX)?;
    let is_ready = |&value: &Value| !rw.is_defined_inside(value, anchor);
    require(
        rw.constant_int(looping.step).is_none()
            && [looping.lower, looping.upper, looping.step]
                .iter()
                .all(is_ready),
    )?;
    rw.focus(anchor);
    // The step need only be positive where the loop is reached.
    let zero = rw.index(0);
    let one = rw.index(1);
    let step = rw.value(arith::MaxSI::new(looping.step, one));
    let trips = count_trips(rw, [looping.lower, looping.upper, step]);
    // The count is unsigned, and a loop that is longer than this can only be left by the end of the
    // program.
    let most = rw.index(i64::MAX);
    let trips = rw.folded(arith::MinUI::new(trips, most));
    rw.update(
        op,
        rw.copy_of(&looping)
            .with(scf::For::LOWER, zero)
            .with(scf::For::UPPER, trips)
            .with(scf::For::STEP, one),
    );
    let block = rw.entry(looping.body)?;
    let counter = rw.arguments(block)[0];
    rw.go_to(InsertPoint::Start(block));
    let travelled = rw.build(arith::MulI::new(counter, looping.step));
    let value = rw.at(InsertPoint::After(travelled), |rw| {
        rw.value(arith::AddI::new(looping.lower, rw.result(travelled)))
    });
    rw.replace_uses_where(counter, value, |_, user| user.op != travelled)
}

/// Returns the old op and the new one.
fn apply(rw: &mut Rewriter, synthesis: &mut Synthesis, change: Change) -> Option<(Op, Op)> {
    let (old, new) = match change {
        Change::Loop(op, ranges) => (op, raise_loop(rw, synthesis, op, &ranges)?),
        Change::Access(op, subscripts) => {
            let Applied { map, operands } = synthesis.map(rw, &subscripts);
            rw.focus(op);

            let Footprint { memref, plain, .. } = rw.plain_access(op)?;
            let new = match plain? {
                PlainAccess::Store(value) => {
                    affine::Store::new(value, memref, &map, &operands).untyped()
                }
                PlainAccess::Load => affine::Load::new(memref, &map, &operands).untyped(),
            };
            (op, rw.build(new))
        }
        Change::Branch(op, conditions, is_turned) => {
            let test = |condition: &crate::nest::Condition| Constraint {
                expr: synthesis.expr(rw, &condition.polynomial),
                is_equality: condition.is_equation,
            };
            let tests: Vec<_> = conditions.iter().map(test).collect();
            rw.focus(op);
            let new = synthesis.branch(rw, &tests, &rw.types_of(rw.results(op)));

            for at in 0..2 {
                let to = if is_turned { 1 - at } else { at };
                rw.move_blocks(rw.regions(op)[at], rw.regions(new)[to], None);
            }
            if rw.entry(rw.regions(new)[0]).is_none() {
                rw.block(rw.regions(new)[0], &[], |rw, _| {
                    rw.build(affine::Yield::new(&[]))
                });
            }
            (op, new)
        }
        Change::Carried(..) => return None,
    };

    let ends: Vec<Op> = rw
        .regions(new)
        .iter()
        .filter_map(|&region| rw.last_op(rw.entry(region)?))
        .collect();
    for end in ends {
        rw.focus(end);
        rw.build(affine::Yield::new(rw.operands(end)));
        rw.erase(end);
    }
    let attributes = rw.attributes(old).to_vec();
    set_attributes(rw, new, &attributes);
    rw.replace(old, new)?;
    if synthesis.anchor == old {
        synthesis.anchor = new;
    }
    Some((old, new))
}

fn raise_loop(
    rw: &mut Rewriter,
    synthesis: &mut Synthesis,
    op: Op,
    ranges: &[Range],
) -> Option<Op> {
    let [lower, upper] = [0, 1].map(|side| {
        let bounds = ranges.iter().flat_map(|range| range.0[side].clone());
        synthesis.map(rw, &bounds.collect::<Vec<_>>())
    });
    rw.focus(op);
    if rw.is::<scf::Parallel>(op) {
        let groups = [0, 1].map(|side| ranges.iter().map(|range| range.0[side].len()).collect());
        let new = crate::synthesis::parallel_loop(
            [lower, upper],
            groups,
            ranges.iter().map(|range| range.1).collect(),
        );
        return Some(rw.rebuild(op, new));
    }

    let types = rw.types_of(rw.results(op));
    let inits = &rw.operands(op)[rw.operands(op).len() - types.len()..];
    let new = affine::For::new(
        &lower.map,
        &lower.operands,
        &upper.map,
        &upper.operands,
        ranges[0].1,
        inits,
        &types,
    );
    let block = rw.entry(rw.regions(op)[0])?;
    let new = rw.rebuild(op, new);

    let counter = rw.arguments(block)[0];
    let ty = rw.type_of(counter);
    if ty != Type::INDEX {
        rw.set_type(counter, Type::INDEX);
        let cast = rw.at(InsertPoint::Start(block), |rw| {
            rw.build(arith::IndexCast::new(counter, ty))
        });
        rw.replace_uses_where(counter, rw.result(cast), |_, user| user.op != cast);
    }
    Some(new)
}

fn drop_unused_carried(rw: &mut Rewriter, op: Op) -> Option<()> {
    let looping = rw.contains(op).then(|| rw.cast::<affine::For>(op))??;
    let pairs = rw.arguments(rw.entry(looping.body)?)[1..]
        .iter()
        .zip(looping.results.iter());
    let unused = pairs
        .map(|(&argument, &result)| [argument, result])
        .filter(|pair| pair.iter().all(|&value| rw.is_unused(value)));
    let unused: Vec<Value> = unused.flatten().collect();
    rw.erase_received(&unused);
    Some(())
}
