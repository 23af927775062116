//! The `toy` dialect.

mod functions;
mod structs;
mod tensors;

pub use functions::*;
use laminir::Inlining;
use laminir::prelude::*;
pub use structs::*;
pub use tensors::*;

/// Tensors of `f64`, structs of those, and functions that take any shapes.
#[derive(Dialect)]
#[dialect(name = "toy", types(Struct), implements(Inlining), constant = constant)]
#[dialect(ops(
    Constant,
    Binary,
    Transpose,
    Reshape,
    Print,
    Func,
    Return,
    Call,
    Cast,
    Pack,
    Field,
    StructConstant
))]
#[dialect(patterns(SIMPLIFY))]
pub struct ToyDialect;

/// The op that holds a constant to which another has folded.
fn constant(value: Attribute, ty: Type) -> Option<NewOp> {
    if ty.get::<Struct>().is_some() {
        return Some(StructConstant::new(value, ty).untyped());
    }
    (Tensor::admits(ty) && value.ty() == Some(ty)).then(|| Constant::new(value).untyped())
}
