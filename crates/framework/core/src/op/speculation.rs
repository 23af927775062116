//! Whether an op may run where the program would not have run it.
//!
//! An op declares that through its traits or its `speculatable` hook. Poison is seen to here, for
//! all ops alike: it is undefined to let it decide which region runs or how often, and any argument
//! of a function may be poison.

use crate::{Body, Definition, LoopLike, Op, RegionFlow, Trait, Value};

impl Body {
    /// Whether `op` may run where the program would not have run it: it ends, and it cannot have
    /// undefined behaviour. Its effects are a separate question.
    pub fn is_speculatable(&self, op: Op) -> bool {
        self.is_speculatable_if(op, |_| false)
    }

    /// As [`is_speculatable`](Self::is_speculatable), for a caller who knows more values not to be
    /// poison.
    pub fn is_speculatable_if(&self, op: Op, is_defined: impl Fn(Value) -> bool) -> bool {
        let is_safe = |&value: &Value| is_defined(value) || self.is_never_poison(value);
        self.walk(op).all(|inner| {
            let kind = self.kind(inner);
            let is_declared = match kind.0.speculatable {
                Some(hook) => hook(self, inner),
                None => kind.has(Trait::Pure) || kind.has(Trait::RecursivelySpeculatable),
            };
            // Branches may go round for ever.
            is_declared
                && self.successors(inner).is_empty()
                && self.control_operands(inner).iter().all(is_safe)
        })
    }

    /// The operands that decide which regions of `op` run, and how often: a condition, or bounds
    /// and steps.
    pub fn control_operands(&self, op: Op) -> &[Value] {
        if self.regions(op).is_empty() {
            return &[];
        }
        let operands = self.operands(op);
        match self.interface::<dyn RegionFlow>(op) {
            Some(flow) => {
                let entries = flow
                    .transfers(self, op)
                    .into_iter()
                    .filter(|transfer| transfer.from == op);
                let passed_on = entries.map(|transfer| transfer.count).max().unwrap_or(0);
                &operands[..operands.len() - passed_on]
            }
            None if self.implements::<dyn LoopLike>(op) => operands,
            None => &[],
        }
    }

    /// Whether `value` is an integer constant or the counter of a loop.
    fn is_never_poison(&self, value: Value) -> bool {
        match self.definition(value) {
            Definition::Result(..) => self.constant(value).is_some_and(|it| it.as_int().is_some()),
            Definition::Argument(block, _) => {
                let owner = self
                    .block_owner(block)
                    .and_then(|op| self.interface::<dyn LoopLike>(op));
                owner.is_some_and(|owner| {
                    owner
                        .counters(self)
                        .iter()
                        .any(|counter| counter.value == value)
                })
            }
        }
    }
}
