//! Where the poison constants of a module can get to.
//!
//! A loop may take its bound from poison as long as it is never reached. Code that tests that bound
//! any earlier would be undefined, so a pass asks here first. Only constants count as sources:
//! overflow and uninitialized memory are not followed.

use foldhash::HashSet;
use laminir_core::{Body, CallLike, Definition, MemoryAccess, Op, Trait, Type, Value};

use crate::{CallGraph, sources_of};

/// The ways by which poison gets from one function to another.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct PoisonFlow {
    /// The functions that are passed poison, each with the position of the argument.
    arguments: HashSet<(&'static str, usize)>,
    /// Whether poison is returned or stored. Then any call or load may give it.
    escapes: bool,
    /// Whether any argument of any function may be poison.
    is_everywhere: bool,
}

impl PoisonFlow {
    pub fn new(module: &Body, graph: &CallGraph) -> Self {
        /// Each round follows at least one more call.
        const MAX_ROUNDS: usize = 8;
        let bodies = || graph.units().map(|unit| graph.body(module, unit));
        let mut flow = Self::default();
        if !bodies().any(|body| body.walk(body.root()).any(|op| is_poison(body, op))) {
            return flow;
        }

        for _ in 0..MAX_ROUNDS {
            let before = flow.clone();
            for body in bodies() {
                flow.add_exits(body);
            }
            if flow == before {
                return flow;
            }
        }
        flow.escapes = true;
        flow.is_everywhere = true;
        flow
    }

    /// Records the poison that leaves `body`.
    fn add_exits(&mut self, body: &Body) {
        let mut defined = HashSet::default();
        for op in body.walk(body.root()) {
            let callee = body.interface::<dyn CallLike>(op);
            let is_return =
                body.kind(op).has(Trait::ReturnLike) && body.parent_op(op) == Some(body.root());
            let is_store = body.implements::<dyn MemoryAccess>(op) && body.results(op).is_empty();
            let leaving = match &callee {
                Some(call) => call.arguments(),
                None if is_return || is_store => body.operands(op),
                None => continue,
            };
            for (position, &value) in leaving.iter().enumerate() {
                if !can_steer(body.type_of(value)) || !self.reaches(body, value, &mut defined) {
                    continue;
                }
                match callee.as_ref().map(|call| call.callee().name()) {
                    Some(Some(name)) => {
                        self.arguments.insert((name.as_str(), position));
                    }
                    Some(None) => self.is_everywhere = true,
                    None => self.escapes = true,
                }
            }
        }
    }

    /// Whether poison may reach `value`. `defined` holds values that it is known not to reach, and
    /// gains those that the search finds.
    pub fn reaches(&self, body: &Body, value: Value, defined: &mut HashSet<Value>) -> bool {
        /// A longer search gives up, and trusts the function to make no poison that far back.
        const MAX_STEPS: usize = 4096;
        let mut seen = HashSet::default();
        let mut pending = vec![value];
        while let Some(value) = pending.pop().filter(|_| seen.len() < MAX_STEPS) {
            if defined.contains(&value) || !seen.insert(value) {
                continue;
            }
            if self.is_entry_point(body, value) {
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

    /// Whether `value` is poison that starts in `body`, or comes into it.
    fn is_entry_point(&self, body: &Body, value: Value) -> bool {
        match body.definition(value) {
            Definition::Result(op, _) => {
                let may_fetch = can_steer(body.type_of(value)) && is_call_or_access(body, op);
                is_poison(body, op) || self.escapes && may_fetch
            }
            Definition::Argument(block, position) => {
                let is_parameter = body.block_owner(block) == Some(body.root())
                    && body.previous_block(block).is_none();
                let is_passed = |name| self.arguments.contains(&(name, position));
                is_parameter
                    && (self.is_everywhere || body.symbol_name(body.root()).is_some_and(is_passed))
            }
        }
    }
}

/// Whether values of type `ty` can be bounds, conditions or addresses.
fn can_steer(ty: Type) -> bool {
    ty.is_signless_or_index() || ty.is_memref()
}

fn is_call_or_access(body: &Body, op: Op) -> bool {
    body.implements::<dyn CallLike>(op) || body.implements::<dyn MemoryAccess>(op)
}

/// Whether `op` is a constant of such a type that holds no number.
fn is_poison(body: &Body, op: Op) -> bool {
    let &[result] = body.results(op) else {
        return false;
    };
    body.kind(op).has(Trait::ConstantLike)
        && can_steer(body.type_of(result))
        && body.constant(result).is_none_or(|it| it.as_int().is_none())
}
