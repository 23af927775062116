//! Running parallel loops on the pool.
//!
//! ```mlir
//! scf.parallel (%i) = (%a) to (%b) ...      scf.if %has_work_for_several_chunks {
//!                                             %chunk = call @laminir.each_chunk(%count)
//!                                             call @laminir.loop0(%chunk, ...)
//!                                           } else {
//!                                             scf.parallel (%i) = (%a) to (%b) ...
//!                                           }
//! ```
//!
//! A result never depends on the number of threads. A loop whose order would show stays serial, and
//! a reduction that is not associative has one chunk for each iteration, so that it is combined in
//! order.

mod callees;
mod cost;
pub(super) mod fork;
mod reduction;

use std::collections::HashSet;

use laminir::prelude::*;
use laminir_arith::*;
use laminir_func::{Call, Func, Return};
use laminir_memref::{Alloc, Dealloc, Load, Store};
use laminir_scf::{For, Forall, If, Parallel, Reduce};

use super::functions::{add_function, each_function};
use crate::runtime::CHUNK_COUNT;
use callees::Callees;
use cost::{WORK_PER_CHUNK, real};
use fork::EACH_CHUNK;

/// The ops of an iteration that pay for making it a chunk of its own, once the threads are busy.
const WORK_PER_SINGLE_ITERATION: f64 = 2_000.0;
/// A larger loop takes too long to compile for the serial case to have a copy of its own.
const MAX_REPEATED_OPS: usize = 200;

fn forall_to_parallel(op: Op, rw: &mut Rewriter) -> Option<()> {
    let op = rw
        .cast::<Forall>(op)
        .filter(|op| !op.static_steps.is_empty() && op.outputs.is_empty())?;
    rw.focus(&op);
    let [lower, upper, steps] = op.bounds().map(|bounds| {
        bounds
            .into_iter()
            .map(|bound| rw.index_value(bound))
            .collect::<Vec<_>>()
    });
    let block = rw.entry(op.body)?;
    let new = rw.build(Parallel::new(&lower, &upper, &steps, &[], &[]));
    rw.block(rw.regions(new)[0], &rw.types_of(&steps), |rw, counters| {
        rw.splice_block(block, rw.insertion_point(), counters);
        rw.build(Reduce::new(&[]));
    });
    rw.erase(&op)
}

/// Distributes the outermost parallel loops whose order cannot show.
pub(super) fn distribute_loops(module: &mut Body) {
    each_function(module, |rw| {
        let loops: Vec<Op> = rw
            .walk(rw.root())
            .filter(|&op| rw.is::<Forall>(op))
            .collect();
        loops
            .into_iter()
            .for_each(|op| _ = forall_to_parallel(op, rw));
    });

    let callees = Callees::of(module);
    let mut outlined = Vec::new();
    each_function(module, |rw| {
        let mut loops = Vec::new();
        let mut walk = rw.walk(rw.root());
        while let Some(op) = walk.next() {
            let can_run = |op: &View<Parallel>| {
                !callees.shows_order(op.id, rw) && reduction::can_be_split(op, rw)
            };
            if rw.cast::<Parallel>(op).filter(can_run).is_some() {
                loops.push(op);
                walk.skip_regions();
            }
        }
        for op in loops {
            // Viewed only now, as its operands may be the results of a loop that has been replaced.
            let op = rw.cast::<Parallel>(op).expect("it was one");
            rw.focus(&op);
            let name = format!("laminir.loop{}", outlined.len());
            outlined.push(distribute(&op, &name, &callees, rw));
        }
    });
    outlined
        .into_iter()
        .for_each(|function| add_function(module, function));
}

/// Returns the function `name`, which runs one chunk.
fn distribute(op: &View<Parallel>, name: &str, callees: &Callees, rw: &mut Rewriter) -> Body {
    let trips: Vec<Value> = (0..op.steps.len())
        .map(|level| trip_count([op.lower[level], op.upper[level], op.steps[level]], rw))
        .collect();
    let (parts, count) = cut(op, &trips, callees, rw);
    let zero = rw.index(0);
    let one = rw.index(1);
    let types = rw.types_of(&op.results);
    let is_large = rw.walk(op.id).nth(MAX_REPEATED_OPS).is_some();
    if is_large && op.results.is_empty() {
        return call_for_chunks(op, name, &parts, count, rw);
    }
    let is_cut = rw.value(CmpI::new(IntPredicate::Sgt, count, one));
    let mut function = None;
    let results = If::build_branches(rw, is_cut, |rw, is_cut| {
        if !is_cut {
            let serial = rw.clone_op(None, op.id, &mut Mapping::default());
            return rw.results(serial).to_vec();
        }
        let allocate = |&ty| {
            rw.value(Alloc::new(
                &[count],
                &[],
                MemRefType::new([DYNAMIC], ty).into(),
            ))
        };
        let partials: Vec<Value> = types.iter().map(allocate).collect();
        let (outlined, mut arguments) = outline(op, name, &parts, &partials, rw);
        function = Some(outlined);
        arguments.insert(
            0,
            rw.value(Call::new(EACH_CHUNK.into(), &[count], &[Type::INDEX])),
        );
        rw.build(Call::new(Ident::from(name), &arguments, &[]));
        let results = For::build(rw, zero..count, op.inits.clone(), |rw, chunk, totals| {
            let values: Vec<Value> = partials
                .iter()
                .map(|&list| rw.value(Load::new(list, &[chunk])))
                .collect();
            reduction::combine(op, &totals, &values, rw)
        });
        partials
            .iter()
            .for_each(|&list| _ = rw.build(Dealloc::new(list)));
        results
    });
    rw.replace(op, results);
    function.expect("both arms are built")
}

/// Replaces a loop that has no results by calls of the function `name`, also where one thread runs it.
fn call_for_chunks(
    op: &View<Parallel>,
    name: &str,
    parts: &[Value],
    count: Value,
    rw: &mut Rewriter,
) -> Body {
    let (function, captured) = outline(op, name, parts, &[], rw);
    let call = |rw: &mut Rewriter, chunk: Value| {
        let arguments = [&[chunk], &captured[..]].concat();
        rw.build(Call::new(Ident::from(name), &arguments, &[]));
    };
    let zero = rw.index(0);
    let one = rw.index(1);
    let is_cut = rw.value(CmpI::new(IntPredicate::Sgt, count, one));
    If::build_branches(rw, is_cut, |rw, is_cut| {
        if is_cut {
            let chunk = rw.value(Call::new(EACH_CHUNK.into(), &[count], &[Type::INDEX]));
            call(rw, chunk);
        } else {
            For::build(rw, zero..count, (), |rw, chunk, ()| call(rw, chunk));
        }
    });
    rw.erase(op);
    function
}

fn trip_count([lower, upper, step]: [Value; 3], rw: &mut Rewriter) -> Value {
    let [zero, one] = [0, 1].map(|number| rw.index(number));
    let span = rw.value(SubI::new(upper, lower));
    let last = rw.value(SubI::new(span, one));
    // A loop that does not run may have any step.
    let divisor = rw.value(MaxUI::new(step, one));
    let later = rw.value(DivUI::new(last, divisor));
    let count = rw.value(AddI::new(later, one));
    let runs = rw.value(CmpI::new(IntPredicate::Slt, lower, upper));
    rw.value(Select::new(runs, count, zero))
}

/// Into how many parts each counter's range is cut, and how many chunks that makes.
fn cut(
    op: &View<Parallel>,
    trips: &[Value],
    callees: &Callees,
    rw: &mut Rewriter,
) -> (Vec<Value>, Value) {
    let (work, each) = cost::estimate(op, callees, rw);
    let one = rw.index(1);
    let per_chunk = real(rw, WORK_PER_CHUNK);
    let worthwhile = rw.value(DivF::new(work, per_chunk));
    let mut wanted = rw.value(Call::new(CHUNK_COUNT.into(), &[worthwhile], &[Type::INDEX]));
    if !reduction::is_associative(op, rw) {
        let least = real(rw, WORK_PER_SINGLE_ITERATION);
        let unlimited = rw.index(i64::MAX);
        let is_heavy = rw.value(CmpF::new(FloatPredicate::Oge, each, least));
        let has_threads = rw.value(CmpI::new(IntPredicate::Sgt, wanted, one));
        let pays = rw.value(AndI::new(is_heavy, has_threads));
        wanted = rw.value(Select::new(pays, unlimited, one));
    }
    let mut parts = Vec::new();
    let mut count = one;
    for &trips in trips {
        let part_count = rw.value(MinUI::new(wanted, trips));
        let divisor = rw.value(MaxUI::new(part_count, one));
        wanted = rw.value(DivUI::new(wanted, divisor));
        count = rw.value(MulI::new(count, part_count));
        parts.push(part_count);
    }
    (parts, count)
}

/// A function that runs the chunk that its first argument numbers, and what to pass for its other
/// arguments.
fn outline(
    op: &View<Parallel>,
    name: &str,
    parts: &[Value],
    partials: &[Value],
    source: &Body,
) -> (Body, Vec<Value>) {
    let mut seen = HashSet::new();
    let used = source
        .walk(op.id)
        .flat_map(|inner| source.operands(inner))
        .chain(parts)
        .chain(partials)
        .copied();
    let (constants, captured): (Vec<Value>, Vec<Value>) = used
        .filter(|&value| !source.is_defined_inside(value, op.id) && seen.insert(value))
        .partition(|&value| source.constant(value).is_some());

    let inputs = [vec![Type::INDEX], source.types_of(&captured)].concat();
    let location = source.location(op);
    let head = Func::private(name, Type::function(inputs.clone(), []));
    let mut function = Body::new(source.context(), head.at(location));

    let rw = &mut Rewriter::new(&mut function, None);
    rw.locate(location);
    rw.block(rw.regions(rw.root())[0], &inputs, |rw, arguments| {
        let chunk = arguments[0];
        let mut mapping = Mapping::default();
        mapping.insert_all(&captured, &arguments[1..]);
        for constant in constants
            .iter()
            .filter_map(|&value| source.defining_op(value))
        {
            rw.clone_op(Some(source), constant, &mut mapping);
        }

        let copy = rw.clone_op(Some(source), op.id, &mut mapping);
        rw.at(InsertPoint::Before(copy), |rw| {
            let parts: Vec<Value> = parts.iter().map(|&value| mapping.get(value)).collect();
            narrow(copy, chunk, &parts, rw);
            reduction::start_afresh(copy, rw);
        });
        for (index, &list) in partials.iter().enumerate() {
            rw.build(Store::new(
                rw.results(copy)[index],
                mapping.get(list),
                &[chunk],
            ));
        }
        rw.build(Return::new(&[]));
    });
    (function, captured)
}

/// Restricts the loop `op` to one chunk. Chunks are numbered in the order of their iterations.
fn narrow(op: Op, mut chunk: Value, parts: &[Value], rw: &mut Rewriter) {
    let rank = parts.len();
    let one = rw.index(1);
    for (level, &part_count) in parts.iter().enumerate().rev() {
        let [lower, upper, step] = [0, 1, 2].map(|list| rw.operands(op)[list * rank + level]);
        let trips = trip_count([lower, upper, step], rw);
        let part = rw.value(RemUI::new(chunk, part_count));
        chunk = rw.value(DivUI::new(chunk, part_count));
        let size = rw.value(DivUI::new(trips, part_count));
        let longer = rw.value(RemUI::new(trips, part_count));
        let next = rw.value(AddI::new(part, one));
        let [start, end] = [part, next].map(|part| {
            let even = rw.value(MulI::new(part, size));
            let extra = rw.value(MinUI::new(part, longer));
            let skipped = rw.value(AddI::new(even, extra));
            let distance = rw.value(MulI::new(skipped, step));
            rw.value(AddI::new(lower, distance))
        });
        let is_last = rw.value(CmpI::new(IntPredicate::Eq, next, part_count));
        let end = rw.value(Select::new(is_last, upper, end));
        rw.set_operand(op, level, start);
        rw.set_operand(op, rank + level, end);
    }
}
