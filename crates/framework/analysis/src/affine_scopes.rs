//! The rule that a pass must keep when it moves code among affine ops: a value may be a symbol of
//! an affine map only because of where it is defined.

use laminir_core::{Body, Module, Op, Table, Trait, Type, Value, interface};

/// An open trait: values defined directly in the op's regions count as symbols of affine maps.
#[interface]
pub trait AffineScope {}

/// The `affine` dialect attaches this.
impl AffineScope for Module {}

/// An open trait: the op applies affine maps to some of its operands, so it matters where in its
/// [`AffineScope`] those are defined.
#[interface]
pub trait AffineOperands {}

/// An open trait: the op's results are symbols of affine maps wherever its operands are, although it
/// is not speculatable. That holds anyway for an op that is, if it has no effects.
#[interface]
pub trait KeepsSymbols {}

/// The `index` values that ops with [`AffineOperands`] may rely on to be dimensions or
/// symbols. A value that is defined directly in an affine scope is a symbol for that reason, and
/// may stop being one elsewhere.
pub struct AffineInputs(Table<Value, bool>);

impl AffineInputs {
    /// Analyzes `body`, in linear time.
    pub fn new(body: &Body) -> Self {
        let mut found = Table::<Value, bool>::default();
        let users = body
            .walk(body.root())
            .filter(|&op| body.implements::<dyn AffineOperands>(op));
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
            .is_some_and(|parent| body.implements::<dyn AffineScope>(parent))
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
