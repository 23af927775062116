//! Verifying what a pattern has done, for patterns that no compiler has checked.

use laminir_core::{Enclosing, Op, Result, Trait, Value};

use super::Rewriter;

const FOLLOWED_USES: usize = 8;

impl Rewriter<'_> {
    /// Runs `pattern`, and fails it if it leaves an invalid op, which the next fold could trip over.
    /// What takes the whole body to judge is left to [`verify_after_checked`](Self::verify_after_checked).
    pub(crate) fn checked(&mut self, pattern: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let old_created = self.log.created.len();
        let old_modified = self.log.modified.len();
        pattern(self)?;
        self.needs_verifying = true;

        let created = &self.log.created[old_created..];
        // In a conversion, an op that is not converted yet need not fit those around it.
        let modified = match self.types {
            Some(_) => &[],
            None => &self.log.modified[old_modified..],
        };
        let alive = created
            .iter()
            .chain(modified)
            .filter(|&&op| self.contains(op));
        let verdict = alive.copied().try_for_each(|op| self.check(op));
        match verdict {
            Ok(()) => Some(()),
            Err(error) => self.fail(format!("makes invalid IR: {}", error.message())),
        }
    }

    /// Verifies the body if such a pattern has applied. Simplifying regions takes it to be valid.
    pub(crate) fn verify_after_checked(&mut self) -> Result {
        if !std::mem::take(&mut self.needs_verifying) {
            return Ok(());
        }
        let verdict = self.verify_without_nested(self.enclosing);
        verdict.map_err(|error| {
            error.note(
                self.location(self.root()),
                "a pattern has left this invalid",
            )
        })
    }

    fn check(&self, op: Op) -> Result {
        let own_uses = self.operands(op).iter().map(|&operand| (operand, op));
        // It may have moved away from its users. Following them all would take long for a constant.
        let first_uses = self.results(op).iter().flat_map(|&result| {
            self.users(result)
                .take(FOLLOWED_USES)
                .map(move |user| (result, user))
        });
        let mut uses = own_uses.chain(first_uses);
        if let Some((_, user)) = uses.find(|&(value, user)| self.is_out_of_sight(value, user)) {
            return Err(self.error_at(user, "uses a value before it is defined"));
        }
        if let Some(nested) = self.nested(op) {
            // No driver has seen what the pattern has done in there.
            let around = Enclosing {
                body: self,
                op,
                outer: self.enclosing,
            };
            nested
                .verify(Some(&around))
                .map_err(|mut errors| errors.remove(0))?;
        } else if self.kind(op).0.regions.is_empty() {
            self.verify_alone(op, self.enclosing)?;
        }
        Ok(())
    }

    /// Whether `value` is defined in no region around `user`, or later in a block around it.
    fn is_out_of_sight(&self, value: Value, user: Op) -> bool {
        let block = self.defining_block(value);
        let region = block.and_then(|block| self.region_of(block));
        let mut around = self.ancestors(user);
        let Some(beside) = around.find(|&op| self.parent_region(op) == region) else {
            return true;
        };
        let is_in_graph = self
            .parent_op(beside)
            .is_some_and(|parent| self.kind(parent).might_have(Trait::GraphRegions));
        let is_not_before = |definition| definition == beside || self.is_before(beside, definition);
        self.block_of(beside) == block
            && !is_in_graph
            && self.defining_op(value).is_some_and(is_not_before)
    }
}
