//! `ub.poison`, its attribute, and `ub.unreachable`.

use laminir::prelude::*;

/// The constant that is poison, in whatever type it is given.
#[derive(Attribute)]
#[attr(name = "ub.poison")]
pub struct PoisonValue;

/// Whether `constant` is poison.
#[inline]
pub fn is_poison(constant: Attribute) -> bool {
    constant.get::<PoisonValue>().is_some()
}

/// A value that may be passed on, but that must not decide what the program does.
#[derive(Op)]
#[op(
    name = "ub.poison",
    format = "attr-dict (`<` $value^ `>`)? `:` type($result)",
    traits(Pure, ConstantLike)
)]
#[op(implements(Semantics))]
pub struct Poison {
    /// Always `#ub.poison`.
    #[op(default = &PoisonValue)]
    pub value: Prop<PoisonValue>,
    /// The poison.
    pub result: Output,
}

pub(crate) fn materialize(value: Attribute, ty: Type) -> Option<NewOp> {
    is_poison(value).then(|| Poison::new(ty).untyped())
}

/// Ends a block that control never reaches.
#[derive(Op)]
#[op(name = "ub.unreachable", format = "attr-dict", traits(Terminator))]
#[op(implements(Semantics))]
pub struct Unreachable {}
