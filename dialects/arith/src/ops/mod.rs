//! The ops, by family. Each states its arithmetic once, and constants fold by that. Identities such
//! as `x + 0` are rules, in the module `identities`.

mod cast;
mod combine;
mod compare;
mod constant;
mod extended;
mod float;
mod float_cast;
mod integer;
mod select;

pub use cast::*;
pub use compare::{CmpF, CmpI};
pub use constant::Constant;
pub(crate) use constant::materialize;
pub use extended::*;
pub use float::*;
pub use float_cast::*;
pub use integer::*;
use laminir::prelude::*;
pub use select::Select;

/// Admits signless integers and `index`, and vectors and tensors of them.
pub type IntLike = Like<SignlessOrIndex>;
/// Admits floats, and vectors and tensors of them.
pub type FloatLike = Like<AnyFloat>;

/// The type of a comparison of values of type `ty`.
pub fn bool_like(ty: Type) -> Type {
    ty.with_element(Type::I1)
}

/// An op on poison gives poison.
#[inline]
fn poison<const N: usize>(operands: [Value; N], f: &Folder) -> Option<Fold> {
    operands
        .into_iter()
        .filter_map(|operand| f.constant(operand))
        .find(|&constant| laminir_ub::is_poison(constant))
        .map(Fold::from)
}

/// The integer `value` in the type of `like`, unless that has no constants.
pub(crate) fn integer_like(like: Value, value: i64, body: &Body) -> Option<Attribute> {
    let ty = body.type_of(like);
    let has_constants = !ty.is_shaped() || ty.element_count().is_some();
    (has_constants && ty.is_foldable()).then(|| Attribute::integer(ty, value))
}
