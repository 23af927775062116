//! Counting the owners of strings and builders.
//!
//! Each value that makes or receives one has a slot, which owns it until the value is defined again
//! or its scope is left. So a scope holds at most one object for each of its values, however long
//! it runs. A scope is a function, or a region of an op without [`RegionFlow`]. What enters or
//! leaves a scope is handed over.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_memref as memref;

use super::runtime::call;
use super::types::lowered;
use crate::*;

pub fn kind_name(ty: Type) -> &'static str {
    if Str::admits(ty) { "str" } else { "builder" }
}

pub fn count(value: Value, change: i64, rw: &mut Rewriter) {
    let change = rw.integer(Type::I64, change);
    call(
        &format!("{}.count", kind_name(rw.type_of(value))),
        &[value, change],
        &[],
        rw,
    );
}

fn managed(values: &[Value], body: &Body) -> Vec<Value> {
    values
        .iter()
        .copied()
        .filter(|&value| is_managed(body.type_of(value)))
        .collect()
}

fn has_scopes(op: Op, body: &Body) -> bool {
    !body.regions(op).is_empty() && !body.implements::<dyn RegionFlow>(op)
}

/// Values that are defined together, just before `next`.
struct Arrival {
    values: Vec<Value>,
    next: Op,
    is_handed_over: bool,
}

/// Adds the counting to all the scopes of the body, whose types are not yet lowered.
pub fn count_owners(rw: &mut Rewriter) {
    // The ops directly in a module never run.
    let owners = rw
        .walk(rw.root())
        .filter(|&op| has_scopes(op, rw) && !rw.kind(op).has(Trait::SymbolTable));
    let scopes: Vec<Region> = owners.flat_map(|op| rw.regions(op)).copied().collect();
    // Inner scopes go first: an outer one may close its slots at the very end of one of them.
    for scope in scopes.into_iter().rev() {
        let (arrivals, givers) = survey(scope, rw);
        for giver in givers {
            rw.focus(giver);
            for value in managed(rw.operands(giver), rw) {
                count(value, 1, rw);
            }
        }
        if !arrivals.is_empty() {
            keep_in_slots(scope, &arrivals, rw);
        }
    }
}

/// The ops that end `scope`.
fn exits(scope: Region, body: &Body) -> Vec<Op> {
    body.blocks(scope)
        .filter_map(|block| body.last_op(block))
        .filter(|&op| body.successors(op).is_empty())
        .collect()
}

/// What needs slots in `scope`, and the ops that hand their operands to another scope or to memory.
fn survey(scope: Region, body: &Body) -> (Vec<Arrival>, Vec<Op>) {
    let mut arrivals = Vec::new();
    let mut givers = exits(scope, body);
    let mut arrive = |values, next: Option<Op>, is_handed_over| {
        let values = managed(values, body);
        if let Some(next) = next
            && !values.is_empty()
        {
            arrivals.push(Arrival {
                values,
                next,
                is_handed_over,
            });
        }
    };

    let mut blocks: Vec<Block> = body.blocks(scope).collect();
    while let Some(block) = blocks.pop() {
        arrive(
            body.arguments(block),
            body.first_op(block),
            body.entry(scope) == Some(block),
        );
        for op in body
            .ops(block)
            .filter(|&op| !body.kind(op).has(Trait::Terminator))
        {
            let crosses_scopes = has_scopes(op, body) || body.implements::<dyn CallLike>(op);
            let is_maker = body.is::<Concat>(op)
                || body.is::<FromInt>(op)
                || body.is::<NewBuilder>(op)
                || body.is::<Snapshot>(op);
            // The result of these lives no longer than their operands do, or for ever.
            let only_names = body.is::<Append>(op)
                || body.is::<Constant>(op)
                || body.is::<laminir_arith::Select>(op);
            if !only_names {
                arrive(
                    body.results(op),
                    body.next_op(op),
                    crosses_scopes || is_maker,
                );
            }

            if body.implements::<dyn RegionFlow>(op) {
                blocks.extend(
                    body.regions(op)
                        .iter()
                        .flat_map(|&region| body.blocks(region)),
                );
            } else if crosses_scopes || !only_names && body.kind(op).dialect() != "string" {
                givers.push(op);
            }
        }
    }
    (arrivals, givers)
}

fn keep_in_slots(scope: Region, arrivals: &[Arrival], rw: &mut Rewriter) {
    let entry = rw.entry(scope).expect("it has values");
    let is_function = rw
        .owner_of(scope)
        .is_some_and(|owner| rw.implements::<dyn FunctionLike>(owner));
    let values = || {
        arrivals
            .iter()
            .flat_map(|arrival| arrival.values.iter().copied())
    };

    rw.focus(rw.first_op(entry).expect("it has a terminator"));
    let mut tables = HashMap::default();
    let kinds: [Type; 2] = [Str.into(), StrBuilder.into()];
    for ty in kinds {
        let slot_count = values().filter(|&value| rw.type_of(value) == ty).count();
        if slot_count > 0 {
            tables.insert(ty, (open(ty, slot_count, is_function, rw), 0));
        }
    }

    for Arrival {
        values,
        next,
        is_handed_over,
    } in arrivals
    {
        rw.focus(*next);
        // One of them may be what another's slot is about to let go.
        if !is_handed_over {
            for &value in values {
                count(value, 1, rw);
            }
        }
        for &value in values {
            let (slots, used) = tables
                .get_mut(&rw.type_of(value))
                .expect("each kind has its slots");
            let slot = rw.index(*used);
            *used += 1;
            let keep = format!("{}.keep", kind_name(rw.type_of(value)));
            call(&keep, &[*slots, slot, value], &[], rw);
        }
    }

    for exit in exits(scope, rw) {
        rw.focus(last_to_run(exit, rw));
        for (ty, &(slots, _)) in kinds
            .into_iter()
            .filter_map(|ty| Some((ty, tables.get(&ty)?)))
        {
            call(&format!("{}.close", kind_name(ty)), &[slots], &[], rw);
            if !is_function {
                rw.build(memref::Dealloc::new(slots));
            }
        }
    }
}

/// The op before which the scope that `exit` ends can let go of its values.
fn last_to_run(exit: Op, body: &Body) -> Op {
    let is_in_a_slot = |&value: &Value| {
        is_managed(body.type_of(value))
            && body.defining_block(value) == body.block_of(exit)
            && body.constant(value).is_none()
    };
    // The regions of `scf.reduce` run in order, after all that can be put before it.
    let mut inner_operands = body.walk(exit).skip(1).flat_map(|op| body.operands(op));
    let last_region = body.regions(exit).last();
    let inner_end = last_region.and_then(|&region| body.last_op(body.entry(region)?));
    inner_end
        .filter(|_| inner_operands.any(is_in_a_slot))
        .unwrap_or(exit)
}

/// Other scopes may run many times in one stack frame, so their slots are on the heap.
fn open(ty: Type, slot_count: usize, is_on_stack: bool, rw: &mut Rewriter) -> Value {
    let size = rw.index(slot_count as i64);
    let table = MemRefType::new([DYNAMIC], lowered(ty)).into();
    let slots = match is_on_stack {
        true => rw.value(memref::Alloca::new(&[size], &[], table)),
        false => rw.value(memref::Alloc::new(&[size], &[], table)),
    };
    let placeholder = placeholder(ty, rw);
    call(
        &format!("{}.open", kind_name(ty)),
        &[slots, placeholder],
        &[],
        rw,
    );
    count(placeholder, -1, rw);
    slots
}

/// Builds a string or builder, with one owner, for places that have not been written yet.
pub fn placeholder(ty: Type, rw: &mut Rewriter) -> Value {
    if Str::admits(ty) {
        rw.value(Constant::new(""))
    } else {
        rw.value(NewBuilder::new(None))
    }
}
