//! Which bounds, conditions and addresses may be poison.
//!
//! A loop may take its bound from poison as long as it is never reached. Code that tests that bound
//! any earlier would be undefined, so a pass asks here first. What a caller outside the module passes
//! is trusted.

mod computed;
mod constants;

use computed::ComputedPoison;
use constants::ConstantPoison;
use foldhash::HashSet;
use laminir_core::{Body, CallLike, Definition, MemoryAccess, Op, Type, Value};

use crate::{CallGraph, sources_of};

/// The ways by which poison gets from one function to another.
#[derive(Default)]
pub(crate) struct PoisonFlow {
    constants: ConstantPoison,
    computed: ComputedPoison,
}

impl PoisonFlow {
    pub fn new(module: &Body, graph: &CallGraph) -> Self {
        let bodies: Vec<&Body> = graph.units().map(|unit| graph.body(module, unit)).collect();
        Self {
            constants: ConstantPoison::new(&bodies),
            computed: ComputedPoison::new(&bodies),
        }
    }

    /// See [`CallFacts::flags_that_steer`](crate::CallFacts::flags_that_steer).
    pub fn flags_that_steer(&self, body: &Body, nest: Op) -> Option<Vec<Op>> {
        let steering = steering_values(body, nest);
        let mut defined = HashSet::default();
        let mut values = steering.iter();
        if values.any(|&value| self.constants.reaches(body, value, &mut defined)) {
            return None;
        }
        self.computed.flags_behind(&steering, body, nest)
    }
}

/// The bounds, conditions and addresses in `nest`.
fn steering_values(body: &Body, nest: Op) -> Vec<Value> {
    let is_address = |&&operand: &&Value| {
        let ty = body.type_of(operand);
        ty.is_memref() || ty == Type::INDEX
    };
    let mut steering = Vec::new();
    for op in body.walk(nest) {
        steering.extend(body.control_operands(op));
        if body.implements::<dyn MemoryAccess>(op) {
            steering.extend(body.operands(op).iter().filter(is_address));
        }
    }
    steering
}

/// Whether `value` may be, or may be computed from, one that `is_source`. `defined` holds values of which
/// that is known to be false, and gains those that the search finds.
fn comes_from(
    body: &Body,
    value: Value,
    defined: &mut HashSet<Value>,
    mut is_source: impl FnMut(Value) -> bool,
) -> bool {
    /// A longer search gives up, and assumes the worst.
    const MAX_STEPS: usize = 4096;
    let mut seen = HashSet::default();
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if defined.contains(&value) || !seen.insert(value) {
            continue;
        }
        if seen.len() > MAX_STEPS || is_source(value) {
            return true;
        }
        match (sources_of(body, value), body.defining_op(value)) {
            (Some(sources), _) => pending.extend(sources.into_iter().map(|(_, sent)| sent)),
            (None, Some(op)) if !is_call_or_access(body, op) => {
                pending.extend(body.operands(op));
            }
            (None, _) => {}
        }
    }
    defined.extend(seen);
    false
}

/// Which parameter of its function `value` is, if it is one.
fn parameter_position(body: &Body, value: Value) -> Option<usize> {
    let Definition::Argument(block, position) = body.definition(value) else {
        return None;
    };
    let is_entry =
        body.block_owner(block) == Some(body.root()) && body.previous_block(block).is_none();
    is_entry.then_some(position)
}

/// Whether values of type `ty` can be bounds, conditions or addresses.
fn can_steer(ty: Type) -> bool {
    ty.is_signless_or_index() || ty.is_memref()
}

fn is_call_or_access(body: &Body, op: Op) -> bool {
    body.implements::<dyn CallLike>(op) || body.implements::<dyn MemoryAccess>(op)
}
