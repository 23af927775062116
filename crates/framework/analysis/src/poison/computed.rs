//! Poison that a program makes as it runs: by overflow, by a shift that is too wide, or by reading
//! what it has not written. It is followed into direct calls, but not back out or through memory.

use foldhash::{HashMap, HashSet};
use laminir_core::{Body, CallLike, Footprint, Op, PlainAccess, Value};

use super::{can_steer, comes_from, parameter_position};

/// Only so many uses of a buffer are searched for the store that a load reads.
const MOST_USES: usize = 1024;

/// Each nest searches on its own, so it follows a size through only so many values.
const MOST_INVARIANTS: usize = 256;

#[derive(Default)]
pub(super) struct ComputedPoison {
    /// The functions that may be passed poison, each with the position of the argument.
    arguments: HashSet<(&'static str, usize)>,
}

/// Why a value may be poison although those that it is computed from are not.
#[derive(PartialEq)]
enum Cause {
    /// A flag of this op, such as `nsw`.
    Flag(Op),
    Other,
}

impl ComputedPoison {
    pub fn new(bodies: &[&Body]) -> Self {
        let mut by_name = HashMap::<&str, Vec<usize>>::default();
        for (number, body) in bodies.iter().enumerate() {
            if let Some(name) = body.symbol_name(body.root()) {
                by_name.entry(name).or_default().push(number);
            }
        }

        let mut flow = Self::default();
        let mut pending: Vec<usize> = (0..bodies.len()).collect();
        let mut is_pending = vec![true; bodies.len()];
        while let Some(number) = pending.pop() {
            is_pending[number] = false;
            for argument @ (name, _) in flow.passed_on(bodies[number]) {
                if flow.arguments.insert(argument) {
                    let callees = by_name.get(name).into_iter().flatten();
                    pending.extend(
                        callees.filter(|&&it| !std::mem::replace(&mut is_pending[it], true)),
                    );
                }
            }
        }
        flow
    }

    /// The arguments for which `body` may pass poison.
    fn passed_on(&self, body: &Body) -> Vec<(&'static str, usize)> {
        let mut defined = HashSet::default();
        let mut found = Vec::new();
        for op in body.walk(body.root()) {
            let Some(call) = body.interface::<dyn CallLike>(op) else {
                continue;
            };
            let Some(name) = call.callee().name() else {
                continue;
            };
            for (position, &value) in call.arguments().iter().enumerate() {
                let is_source = |value| self.cause(body, value).is_some();
                if body.type_of(value).is_signless_or_index()
                    && comes_from(body, value, &mut defined, is_source)
                {
                    found.push((name.as_str(), position));
                }
            }
        }
        found
    }

    /// The ops whose flags can make one of `steering` poison before `nest` starts. `None` if
    /// something else can.
    pub fn flags_behind(&self, steering: &[Value], body: &Body, nest: Op) -> Option<Vec<Op>> {
        // What `nest` itself branches on is tested there in any case.
        let mut defined: HashSet<Value> = body.control_operands(nest).iter().copied().collect();
        let varying = varying_values(body, nest);
        let mut flagged = Vec::new();
        for &value in steering {
            let mut invariants = 0;
            let is_source = |value| {
                if varying.contains(&value) {
                    return false;
                }
                invariants += 1;
                let cause = self.cause(body, value);
                if let Some(Cause::Flag(op)) = cause {
                    flagged.push(op);
                }
                cause == Some(Cause::Other) || invariants > MOST_INVARIANTS
            };
            if comes_from(body, value, &mut defined, is_source) {
                return None;
            }
        }
        Some(flagged)
    }

    fn cause(&self, body: &Body, value: Value) -> Option<Cause> {
        if !can_steer(body.type_of(value)) {
            return None;
        }
        let Some(op) = body.defining_op(value) else {
            let argument = (
                body.symbol_name(body.root())?,
                parameter_position(body, value)?,
            );
            return self.arguments.contains(&argument).then_some(Cause::Other);
        };
        if may_read_uninitialized(body, op) {
            return Some(Cause::Other);
        }
        let risks = body.arithmetic_risks(op)?;
        if risks.is_poison {
            Some(Cause::Other)
        } else {
            risks.breaks_flag.then_some(Cause::Flag(op))
        }
    }
}

/// The values of `nest` that cannot be computed before it, and so are never tested early.
fn varying_values(body: &Body, nest: Op) -> HashSet<Value> {
    let mut varying = HashSet::default();
    for op in body.walk(nest) {
        let blocks = body.regions(op).iter().flat_map(|&it| body.blocks(it));
        varying.extend(blocks.flat_map(|block| body.arguments(block)));
        let varies = !body.regions(op).is_empty()
            || !body.is_effect_free(op)
            || body.operands(op).iter().any(|it| varying.contains(it));
        if varies {
            varying.extend(body.results(op));
        }
    }
    varying
}

/// Whether `op` loads from a buffer of this function, at a place that no store is sure to have set.
fn may_read_uninitialized(body: &Body, op: Op) -> bool {
    let Some(load) = body.plain_access(op) else {
        return false;
    };
    let sets_it = |store: Footprint| {
        matches!(store.plain, Some(PlainAccess::Store(_)))
            && store.memref == load.memref
            && store.map == load.map
            && store.operands == load.operands
    };
    let is_earlier_store =
        |user: Op| body.plain_access(user).is_some_and(sets_it) && runs_before(body, user, op);
    let mut users = body.users(load.memref).take(MOST_USES);
    body.is_allocation(load.memref) && !users.any(is_earlier_store)
}

/// Whether `first` is plainly on every path to `second`.
fn runs_before(body: &Body, first: Op, second: Op) -> bool {
    let block = body.block_of(first);
    match body
        .ancestors(second)
        .find(|&it| body.block_of(it) == block)
    {
        Some(sibling) => body.is_before(first, sibling),
        None => block == body.entry(body.regions(body.root())[0]),
    }
}
