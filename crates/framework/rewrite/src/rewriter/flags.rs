//! Giving up the promises that an op makes about its operands.

use laminir_core::__private::Presence;
use laminir_core::{NamedAttribute, Op};

use super::Rewriter;

impl Rewriter<'_> {
    /// Removes the flags by which `op` can give poison, such as `nsw`, and returns whether it has had
    /// any. That is always a refinement. `None` if it cannot do without, and then it stays as it was.
    pub fn drop_poison_flags(&mut self, op: Op) -> Option<bool> {
        let Some(flagged) = self.formula(op).filter(|it| !it.flagged.is_empty()) else {
            return Some(false);
        };
        let original: Vec<NamedAttribute> = self.named_attributes(op).collect();
        let fields = self.kind(op).0.properties.iter();
        for field in fields.filter(|it| !matches!(it.presence, Presence::Required)) {
            let whole = self.blueprint(op).with_attributes(&original);
            self.update(op, whole.without_attribute(field.name));
            let formula = self.formula(op);
            if formula.is_some_and(|it| it.flagged.is_empty() && it.value == flagged.value) {
                return Some(true);
            }
        }
        self.update(op, self.blueprint(op).with_attributes(&original));
        None
    }
}
