//! Brings the control ops of an area to one form: `affine.for` with a step of one, and `affine.if`,
//! without results.

use foldhash::HashSet;
use laminir::prelude::*;
use laminir_affine::{self as affine, Applied, Inputs};
use laminir_memref as memref;

use super::area::{Area, is_control, outline};

/// Returns the loops that were parallel.
pub(super) fn prepare(rw: &mut Rewriter, area: &mut Area) -> HashSet<Op> {
    let mut parallel = HashSet::default();
    for op in outline(rw, &area.ops(rw)) {
        if !rw.contains(op) {
            continue;
        } else if rw.is::<memref::Alloca>(op) {
            rw.move_op(op, InsertPoint::After(area.start));
        } else if let Some(parallel_loop) = rw
            .cast::<affine::Parallel>(op)
            .filter(|_| is_control(rw, op))
        {
            parallel.extend(serialize(rw, &parallel_loop).into_iter().flatten());
        } else if is_control(rw, op) && !rw.results(op).is_empty() {
            demote(rw, area, op);
        }
    }
    for op in outline(rw, &area.ops(rw)) {
        normalize_step(rw, op);
    }
    parallel
}

fn serialize(rw: &mut Rewriter, op: &View<affine::Parallel>) -> Option<Vec<Op>> {
    let (lower_operands, upper_operands) = op.bound_operands();
    let mut loops = Vec::new();
    let mut counters = Vec::new();
    rw.focus(op);
    for ((lower, upper), &step) in op.bounds().zip(&op.steps) {
        let attributes = if loops.is_empty() {
            rw.attributes(op.id)
        } else {
            &[]
        };
        let new = affine::For::new(
            &lower,
            lower_operands,
            &upper,
            upper_operands,
            step,
            &[],
            &[],
        );
        let new = rw.build(new.with_attributes(attributes));
        let end = rw.block(rw.regions(new)[0], &[Type::INDEX], |rw, counter| {
            counters.push(counter[0]);
            rw.build(affine::Yield::new(&[]))
        });
        rw.go_to(InsertPoint::Before(end));
        loops.push(new);
    }
    rw.splice_block(rw.entry(op.body)?, rw.insertion_point(), &counters);
    rw.erase(op);
    Some(loops)
}

/// A buffer for one value, at the start of the area.
pub(super) fn scalar(rw: &mut Rewriter, area: &Area, ty: Type) -> Value {
    rw.at(InsertPoint::After(area.start), |rw| {
        rw.value(memref::Alloca::new(
            &[],
            &[],
            MemRefType::new([], ty).into(),
        ))
    })
}

pub(super) fn store(rw: &mut Rewriter, point: InsertPoint, value: Value, scalar: Value) -> Op {
    rw.at(point, |rw| {
        rw.build(affine::Store::new(
            value,
            scalar,
            &AffineMap::new(0, 0, []),
            &[],
        ))
    })
}

pub(super) fn load(rw: &mut Rewriter, point: InsertPoint, scalar: Value) -> Value {
    rw.at(point, |rw| {
        rw.value(affine::Load::new(scalar, &AffineMap::new(0, 0, []), &[]))
    })
}

/// Passes through memory what `op` carries and gives.
fn demote(rw: &mut Rewriter, area: &mut Area, op: Op) {
    let blocks: Vec<Block> = rw
        .regions(op)
        .iter()
        .filter_map(|&region| rw.entry(region))
        .collect();
    let results = rw.results(op).to_vec();
    let mut received = Vec::new();
    rw.focus(op);
    for (at, &result) in results.iter().enumerate() {
        let cell = scalar(rw, area, rw.type_of(result));
        if let Some(looping) = rw.cast::<affine::For>(op) {
            store(rw, InsertPoint::Before(op), looping.inits[at], cell);
            let argument = rw.arguments(blocks[0])[at + 1];
            let current = load(rw, InsertPoint::Start(blocks[0]), cell);
            rw.replace_uses(argument, current);
            received.push(argument);
        }
        for end in blocks
            .iter()
            .filter_map(|&block| rw.last_op(block))
            .collect::<Vec<_>>()
        {
            store(rw, InsertPoint::Before(end), rw.operands(end)[at], cell);
        }
        let last = load(rw, InsertPoint::After(op), cell);
        rw.replace_uses(result, last);
        for given in area.results.iter_mut().filter(|given| **given == result) {
            *given = last;
        }
    }
    rw.erase_received(&[received, results].concat());
}

fn normalize_step(rw: &mut Rewriter, op: Op) -> Option<()> {
    let looping = rw
        .cast::<affine::For>(op)
        .filter(|looping| looping.step > 1 && looping.lower_map.results().len() == 1)?;
    let block = rw.entry(looping.body)?;
    let mut inputs = Inputs::default();
    let first = inputs
        .import(looping.lower_map, &looping.lower_operands)
        .pop()?;
    let trips: Vec<_> = inputs
        .import(looping.upper_map, &looping.upper_operands)
        .iter()
        .map(|end| (end - &first).ceil_div(looping.step))
        .collect();
    let Applied { map, operands } = inputs.finish(trips);
    let zero = AffineMap::constant(0);
    let lowered = rw
        .copy_of(&looping)
        .with(affine::For::LOWER_MAP, &zero)
        .with(affine::For::LOWER_OPERANDS, &[]);
    rw.update(
        op,
        lowered
            .with(affine::For::UPPER_MAP, &map)
            .with(affine::For::UPPER_OPERANDS, &operands)
            .with(affine::For::STEP, 1),
    );

    let counter = rw.arguments(block)[0];
    let mut inputs = Inputs::default();
    let value = inputs
        .import(looping.lower_map, &looping.lower_operands)
        .pop()?
        + inputs.leaf(counter, false) * looping.step;
    let Applied { map, operands } = inputs.finish([value]);
    let apply = rw.at(InsertPoint::Start(block), |rw| {
        rw.build(affine::Apply::new(&map, &operands))
    });
    rw.replace_uses_where(counter, rw.result(apply), |_, user| user.op != apply)
}
