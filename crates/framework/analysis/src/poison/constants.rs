//! Where the poison constants of a module can get to.

use foldhash::HashSet;
use laminir_core::{Body, CallLike, MemoryAccess, Op, Trait, Value};

use super::{can_steer, comes_from, is_call_or_access, parameter_position};

#[derive(Clone, Default, PartialEq)]
pub(super) struct ConstantPoison {
    /// Whether the module is known to have none.
    is_absent: bool,
    /// The functions that are passed poison, each with the position of the argument.
    arguments: HashSet<(&'static str, usize)>,
    /// Whether poison is returned or stored. Then any call or load may give it.
    escapes: bool,
    /// Whether any argument of any function may be poison.
    is_everywhere: bool,
}

impl ConstantPoison {
    pub fn new(bodies: &[&Body]) -> Self {
        /// Each round follows at least one more call.
        const MAX_ROUNDS: usize = 8;
        let has_poison = |body: &&Body| body.walk(body.root()).any(|op| is_poison(body, op));
        let mut flow = Self {
            is_absent: !bodies.iter().any(has_poison),
            ..Self::default()
        };
        if flow.is_absent {
            return flow;
        }

        for _ in 0..MAX_ROUNDS {
            let before = flow.clone();
            for body in bodies {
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
        !self.is_absent && comes_from(body, value, defined, |it| self.is_entry_point(body, it))
    }

    /// Whether `value` is poison that starts in `body`, or comes into it.
    fn is_entry_point(&self, body: &Body, value: Value) -> bool {
        if let Some(op) = body.defining_op(value) {
            let may_fetch = can_steer(body.type_of(value)) && is_call_or_access(body, op);
            return is_poison(body, op) || self.escapes && may_fetch;
        }
        parameter_position(body, value).is_some_and(|position| {
            let is_passed = |name| self.arguments.contains(&(name, position));
            self.is_everywhere || body.symbol_name(body.root()).is_some_and(is_passed)
        })
    }
}

/// Whether `op` is a constant that could steer, but holds no number.
fn is_poison(body: &Body, op: Op) -> bool {
    let &[result] = body.results(op) else {
        return false;
    };
    body.kind(op).has(Trait::ConstantLike)
        && can_steer(body.type_of(result))
        && body.constant(result).is_none_or(|it| it.as_int().is_none())
}
