//! What the printer's survey may pass over: IR with no type or attribute that may have or hold an alias.

use super::entries::OpData;
use super::{Body, Op, Value};
use crate::Attribute;

#[inline]
fn is_contextual(slot: Option<Attribute>) -> bool {
    slot.is_some_and(|attribute| attribute.extent().is_contextual)
}

impl Body {
    /// Whether `op` has regions, or such a type or attribute.
    #[inline]
    pub(crate) fn may_need_alias(&self, op: Op) -> bool {
        let has_contextual_type = |&value: &Value| self.type_of(value).extent().is_contextual;
        !self.regions(op).is_empty()
            || self.operands(op).iter().any(has_contextual_type)
            || self.results(op).iter().any(has_contextual_type)
            || self.properties(op).iter().copied().any(is_contextual)
            || is_contextual(self.op(op).attributes())
    }

    /// Whether any op here may. It reads the tables, which is several times as fast as a walk.
    pub(crate) fn may_need_aliases(&self) -> bool {
        let mut types = self.values.iter().map(|(_, value)| value.ty);
        let has_contextual_attribute = |op: &OpData| {
            let properties = self.properties.get(op.property_span());
            is_contextual(op.attributes()) || properties.iter().copied().any(is_contextual)
        };
        self.may_hold_nested()
            || self.ops.iter().any(|(_, op)| has_contextual_attribute(op))
            || types.any(|ty| ty.extent().is_contextual)
    }
}
