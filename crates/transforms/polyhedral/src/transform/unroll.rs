//! Several iterations in one: one after the other, or jammed into shared inner loops.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;

use super::edit::replace_with;
use super::legality::{MAY_TRAP, check_lockstep, may_stop, may_trap};
use super::loops::{Loop, mapped};
use super::room::Source;
use super::{Attempt, Refusal, refuse_unless};
use crate::synthesis::Synthesis;
use crate::{CallFacts, LoopAnalysis};

fn check_size(body: &Body, looping: &Loop, copies: i64, limit: usize) -> Attempt {
    let weight: usize = looping
        .ops(body)
        .into_iter()
        .map(|op| body.weight(op))
        .sum();
    let ops = weight
        .max(1)
        .saturating_mul(copies.try_into().unwrap_or(usize::MAX));
    if ops <= limit || copies <= 1 {
        return Ok(());
    }
    Err(Refusal::new(format!(
        "it would have {ops} ops, and the limit is {limit}"
    )))
}

/// Replaces the `affine.for` `op` with a copy of its body for each iteration, unless that makes
/// over `limit` ops.
pub fn unroll_fully(rw: &mut Rewriter, op: Op, limit: usize) -> Attempt {
    let looping = Loop::of(rw, op)?;
    let mut table = Synthesis::table(op);
    let trips = looping
        .trips(rw)
        .ok_or("its trip count is not a constant")?;
    check_size(rw, &looping, trips, limit)?;
    let start = table.range(&looping).start()?;
    let needs_scopes = if trips > 1 {
        !rw.stack_allocations(op).is_empty()
    } else {
        !rw.can_dissolve_scope(op)
    };
    let copies = |rw: &mut Rewriter| {
        Ok((0..trips).fold(looping.inits.clone(), |carried, trip| {
            let counter = table.index(rw, &start + trip * looping.step);
            let copy = |rw: &mut Rewriter| {
                looping.copy_iteration(rw, counter, &carried, &Mapping::default())
            };
            if needs_scopes {
                in_alloca_scope(&rw.types_of(&carried), rw, copy)
            } else {
                copy(rw)
            }
        }))
    };
    replace_with(rw, op, copies).map(drop)
}

/// Lets `fill` build in a scope that frees its stack memory, as the iteration of a loop does.
fn in_alloca_scope(
    types: &[Type],
    rw: &mut Rewriter,
    fill: impl FnOnce(&mut Rewriter) -> Vec<Value>,
) -> Vec<Value> {
    let scope = rw.build(memref::AllocaScope::new(types));
    rw.block(rw.regions(scope)[0], &[], |rw, _| {
        let values = fill(rw);
        rw.build(memref::AllocaScopeReturn::new(&values));
    });
    rw.results(scope).to_vec()
}

/// Makes each iteration of the `affine.for` `op` do `factor` of them, unless that makes over
/// `limit` ops. Returns the loops that then run the iterations which are left over.
pub fn unroll(rw: &mut Rewriter, op: Op, factor: i64, limit: usize) -> Attempt<Vec<Op>> {
    let looping = Loop::of(rw, op)?;
    if looping.trips(rw) == Some(factor) {
        return unroll_fully(rw, op, limit).map(|()| Vec::new());
    }
    check_factor(rw, &looping, factor, limit)?;
    Jam::default().apply(rw, &CallFacts::default(), &looping, factor)
}

/// As [`unroll`], but the copies share the inner loops whose bounds are the same for all of them.
pub fn unroll_and_jam(
    rw: &mut Rewriter,
    facts: &CallFacts,
    op: Op,
    factor: i64,
    limit: usize,
) -> Attempt<Vec<Op>> {
    let looping = Loop::of(rw, op)?;
    let mut jam = Jam::default();
    check_factor(rw, &looping, factor, limit)?;
    jam.divide(rw, &looping, &looping);
    if jam.shared.is_empty() {
        let has_loops = looping
            .ops(rw)
            .into_iter()
            .any(|inner| rw.is::<affine::For>(inner));
        refuse_unless(
            !has_loops,
            "the inner loops depend on its counter or on what it carries",
        )?;
    } else {
        let analysis = LoopAnalysis::new(rw, facts);
        refuse_unless(
            !(may_stop(&analysis.aliases, op) && may_trap(rw, op)),
            MAY_TRAP,
        )?;
        let stage = |inner| {
            rw.ancestors(inner)
                .find_map(|around| jam.stages.get(&around).copied())
                .unwrap_or(0)
        };
        let reach = looping.step.saturating_mul(factor - 1);
        check_lockstep(
            &analysis.nest(&[op])?,
            reach,
            |inner| jam.shared.contains_key(&inner),
            stage,
            false,
        )?;
    }
    jam.apply(rw, facts, &looping, factor)
}

fn check_factor(body: &Body, looping: &Loop, factor: i64, limit: usize) -> Attempt {
    refuse_unless(factor > 1, "the factor is less than 2")?;
    refuse_unless(
        looping.trips(body).is_none_or(|trips| trips >= factor),
        "it has fewer iterations than the factor",
    )?;
    check_size(body, looping, factor, limit)
}

/// A loop's body, divided into the inner loops that the copies share and the stages between those.
#[derive(Default)]
struct Jam {
    shared: HashMap<Op, Loop>,
    stages: HashMap<Op, usize>,
    stage: usize,
    /// The values in the loop that are the same in all copies, and may be in bounds.
    uniform: HashSet<Value>,
}

impl Jam {
    fn divide(&mut self, body: &Body, outer: &Loop, current: &Loop) {
        // A copy gets its carried values only when the one before it ends, so they must wait for
        // the last stage.
        let mut has_met_carried = false;
        for op in current.ops(body) {
            has_met_carried |= current.op == outer.op
                && body
                    .walk(op)
                    .flat_map(|inner| body.operands(inner))
                    .any(|value| outer.carried.contains(value));
            let is_uniform = |value: Value| {
                !body.is_defined_inside(value, outer.op) || self.uniform.contains(&value)
            };
            let inner = Loop::of(body, op).ok();
            if let Some(inner) =
                inner.filter(|inner| !has_met_carried && inner.bound_operands().all(is_uniform))
            {
                self.uniform.insert(inner.counter);
                self.stage += 1;
                self.divide(body, outer, &inner);
                self.stage += 1;
                self.shared.insert(op, inner);
                continue;
            }
            let is_formula = body.is::<affine::Apply>(op) || body.kind(op).has(Trait::ConstantLike);
            if is_formula && body.operands(op).iter().copied().all(is_uniform) {
                self.uniform.extend(body.results(op));
            }
            self.stages.insert(op, self.stage);
        }
    }

    fn apply(
        &self,
        rw: &mut Rewriter,
        facts: &CallFacts,
        looping: &Loop,
        factor: i64,
    ) -> Attempt<Vec<Op>> {
        let mut table = Synthesis::table(looping.op);
        let ranges = [table.range(looping)];
        let trips = looping.trips(rw);
        let (groups, rest) = ranges[0].grouped(factor, trips)?;
        let new = replace_with(rw, looping.op, |rw| {
            let source = Source {
                op: looping.op,
                ranges: &ranges,
                is_rectangular: true,
            };
            table.make_room(rw, facts, &source, |room| {
                ranges[0].has_room_for(&groups, trips, room)
            })?;
            let results = table.repeat(
                rw,
                &groups,
                &looping.attributes,
                &looping.inits,
                |table, rw, first, carried| {
                    let mut copies = vec![Mapping::default(); factor as usize];
                    for (number, copy) in (0..).zip(&mut copies) {
                        let counter = table.dimension(first) + number * looping.step;
                        copy.insert(looping.counter, table.index(rw, counter));
                    }
                    let last_stage = self.copy_to_last_stage(table, rw, looping, &mut copies)?;
                    Ok(copies.iter_mut().fold(carried.to_vec(), |carried, copy| {
                        copy.insert_all(&looping.carried, &carried);
                        copy_all(rw, &last_stage, std::slice::from_mut(copy));
                        looping.yielded(rw, copy)
                    }))
                },
            )?;
            table.copy_over(rw, looping, &rest, results)
        })?;
        Ok(new
            .into_iter()
            .filter(|&op| rw.is::<affine::For>(op))
            .skip(1)
            .collect())
    }

    /// Builds all the stages of `looping` but the last, whose ops it returns.
    fn copy_to_last_stage(
        &self,
        table: &mut Synthesis,
        rw: &mut Rewriter,
        looping: &Loop,
        copies: &mut [Mapping],
    ) -> Attempt<Vec<Op>> {
        let mut stage = Vec::new();
        for op in looping.ops(rw) {
            let Some(inner) = self.shared.get(&op) else {
                stage.push(op);
                continue;
            };
            copy_all(rw, &std::mem::take(&mut stage), copies);

            let inits: Vec<Value> = copies
                .iter()
                .flat_map(|copy| mapped(&inner.inits, copy))
                .collect();
            let range = table.mapped_range(inner, &copies[0]);
            let width = inner.inits.len();
            let deal = |copies: &mut [Mapping], old: &[Value], new: &[Value]| {
                for (at, copy) in copies.iter_mut().enumerate() {
                    copy.insert_all(old, &new[at * width..]);
                }
            };

            let results = table.repeat(
                rw,
                &range,
                &inner.attributes,
                &inits,
                |table, rw, counter, carried| {
                    for copy in copies.iter_mut() {
                        copy.insert(inner.counter, counter);
                    }
                    deal(copies, &inner.carried, carried);
                    let last_stage = self.copy_to_last_stage(table, rw, inner, copies)?;
                    copy_all(rw, &last_stage, copies);
                    Ok(copies
                        .iter()
                        .flat_map(|copy| inner.yielded(rw, copy))
                        .collect())
                },
            )?;
            deal(copies, rw.results(op), &results);
        }
        Ok(stage)
    }
}

fn copy_all(rw: &mut Rewriter, ops: &[Op], copies: &mut [Mapping]) {
    for copy in copies {
        for &op in ops.iter() {
            rw.clone_op(None, op, copy);
        }
    }
}
