//! Which scope frees which stack memory.

use crate::{Body, LoopLike, Op, Trait};

impl Body {
    /// The ops whose stack memory is freed when control leaves a region of `scope`, in the order of
    /// the text.
    pub fn stack_allocations(&self, scope: Op) -> Vec<Op> {
        let mut allocations = Vec::new();
        let mut walk = self.walk(scope);
        while let Some(op) = walk.next() {
            if self.kind(op).has(Trait::StackAllocation) {
                allocations.push(op);
            } else if op != scope && self.kind(op).has(Trait::AllocationScope) {
                walk.skip_regions();
            }
        }
        allocations
    }

    /// The nearest [`AllocationScope`](Trait::AllocationScope) around `op`, or else the root.
    pub fn allocation_scope(&self, op: Op) -> Op {
        let mut around = self.ancestors(op).skip(1);
        around
            .find(|&outer| self.kind(outer).has(Trait::AllocationScope))
            .unwrap_or(self.root())
    }

    /// Whether `op` may run a second time before control leaves its
    /// [`allocation_scope`](Self::allocation_scope). Any block but an entry block is taken to be in
    /// a cycle.
    pub fn may_repeat_in_scope(&self, op: Op) -> bool {
        let scope = self.allocation_scope(op);
        self.ancestors(op)
            .take_while(|&inner| inner != scope)
            .any(|inner| {
                let is_loop = inner != op && self.implements::<dyn LoopLike>(inner);
                is_loop
                    || self
                        .block_of(inner)
                        .is_some_and(|block| self.previous_block(block).is_some())
            })
    }

    /// Whether the ops inside the allocation scope `scope` may take its place, as when a loop runs
    /// once. If not, their stack memory would pile up in a loop around it, or have no scope.
    pub fn can_dissolve_scope(&self, scope: Op) -> bool {
        let has_outer_scope = self
            .kind(self.allocation_scope(scope))
            .has(Trait::AllocationScope);
        has_outer_scope && !self.may_repeat_in_scope(scope)
            || self.stack_allocations(scope).is_empty()
    }
}
