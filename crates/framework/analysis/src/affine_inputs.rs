//! The values whose place in an affine scope matters.

use laminir_core::{Body, Op, Table, Trait, Type, Value};

/// The `index` values that ops with [`Trait::AffineOperands`] may rely on to be dimensions or
/// symbols. A value that is defined directly in an affine scope is a symbol for that reason, and
/// may stop being one elsewhere.
pub struct AffineInputs(Table<Value, bool>);

impl AffineInputs {
    /// Analyzes `body`, in linear time.
    pub fn new(body: &Body) -> Self {
        let mut found = Table::<Value, bool>::default();
        let users = body
            .walk(body.root())
            .filter(|&op| body.kind(op).has(Trait::AffineOperands));
        let mut pending: Vec<Value> = users.flat_map(|op| body.operands(op)).copied().collect();
        pending.retain(|&value| body.type_of(value) == Type::INDEX);
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut found[value], true) {
                pending.extend(
                    body.defining_op(value)
                        .map_or(&[][..], |op| body.operands(op)),
                );
            }
        }
        Self(found)
    }

    /// Whether `value` is such a value, or one that such a value is computed from.
    pub fn contains(&self, value: Value) -> bool {
        self.0[value]
    }

    /// Whether `op` is directly in an affine scope.
    pub fn is_top_level(body: &Body, op: Op) -> bool {
        body.parent_op(op)
            .is_some_and(|parent| body.kind(parent).has(Trait::AffineScope))
    }

    /// Whether the results of `op` can do the same for affine ops wherever it is, if its operands
    /// are symbols.
    pub fn can_move(&self, body: &Body, op: Op) -> bool {
        let is_index = |&value: &Value| body.type_of(value) == Type::INDEX;
        !body.results(op).iter().any(|&result| self.contains(result))
            || body.kind(op).has(Trait::ConstantLike)
            || body
                .operands(op)
                .iter()
                .chain(body.results(op))
                .all(is_index)
                && body.is_effect_free(op)
                && body.is_speculatable(op)
    }
}
