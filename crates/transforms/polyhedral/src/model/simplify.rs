//! Removes from an area what would only get in the way of a schedule: very short loops, and scalars
//! that merely pass a value along a block.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_affine as affine;

use super::area::{Area, is_control, outline};
use super::expansion::{is_scalar, stored_value};

/// The most trips, and the most ops in all, of a loop that is unrolled.
const MAX_TRIPS: u64 = 4;
const MAX_UNROLLED: usize = 150;

/// Unrolls the short innermost loops that are inside others. Returns the new ops, which are best
/// kept together.
pub(super) fn unroll_short_loops(rw: &mut Rewriter, area: &Area) -> HashSet<Op> {
    let outermost = area.ops(rw);
    let mut unrolled = HashSet::default();
    for op in outline(rw, &outermost)
        .into_iter()
        .rev()
        .filter(|op| !outermost.contains(op))
    {
        if rw.contains(op) {
            unroll(rw, op, &mut unrolled);
        }
    }
    unrolled
}

fn unroll(rw: &mut Rewriter, op: Op, unrolled: &mut HashSet<Op>) -> Option<()> {
    let looping = rw.cast::<affine::For>(op)?;
    let trips = looping.trip_count().filter(|&trips| trips <= MAX_TRIPS)?;
    let first = looping.lower_map.as_constant()?;
    let block = rw.entry(looping.body)?;
    let is_innermost = !rw.walk(op).skip(1).any(|inner| is_control(rw, inner));
    require(is_innermost && rw.walk(op).count() * trips as usize <= MAX_UNROLLED)?;
    let mut ops = rw.ops(block).collect::<Vec<_>>();
    let mut carried = looping.inits.to_vec();
    let end = ops.pop()?;
    rw.focus(op);
    for trip in 0..trips as i64 {
        let counter = rw.index(first + trip * looping.step);
        let mut copies = Mapping::default();
        copies.insert_all(rw.arguments(block), &[&[counter], &carried[..]].concat());
        unrolled.extend(rw.defining_op(counter));
        unrolled.extend(ops.iter().map(|&op| rw.clone_op(None, op, &mut copies)));
        carried = rw
            .operands(end)
            .iter()
            .map(|&value| copies.get(value))
            .collect();
    }
    rw.replace(op, &carried[..])
}

/// `local` are the buffers from before the area that nothing reads after it.
pub(super) fn forward_scalars(rw: &mut Rewriter, area: &Area, local: &HashSet<Value>) {
    let mut contents = HashMap::<Value, Value>::default();
    let mut stores = Vec::new();
    let mut are_read = HashSet::default();
    let mut scalars = HashMap::default();
    let outermost = area.ops(rw);
    for op in outline(rw, &outermost) {
        let place = rw.plain_access(op).map(|footprint| footprint.memref);
        let is_scalar = |&buffer: &Value| {
            *scalars
                .entry(buffer)
                .or_insert_with(|| is_scalar(rw, buffer))
        };
        let Some(buffer) = place.filter(is_scalar) else {
            if !rw.regions(op).is_empty() || rw.kind(op).has(Trait::Terminator) {
                contents.clear();
                if !is_control(rw, op) {
                    are_read.extend(rw.walk(op).flat_map(|inner| rw.operands(inner)).copied());
                }
            }
            continue;
        };

        match (rw.results(op), contents.get(&buffer)) {
            ([], _) => {
                contents.extend(stored_value(rw, op).map(|value| (buffer, value)));
                stores.push((op, buffer));
            }
            (&[result], Some(&content)) if !area.results.contains(&result) => {
                _ = rw.replace(op, content)
            }
            _ => _ = are_read.insert(buffer),
        }
    }

    // A store that nothing reads any more goes.
    let is_dead_after = |buffer| {
        local.contains(&buffer)
            || rw
                .defining_op(buffer)
                .is_some_and(|op| outermost.contains(&op))
    };
    stores.retain(|&(_, buffer)| !are_read.contains(&buffer) && is_dead_after(buffer));
    for (op, _) in stores {
        rw.erase(op);
    }
}
