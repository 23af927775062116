//! `arith.constant`: the values that it takes, and the names that it suggests for them.

use laminir::prelude::*;

/// A number, or a vector or tensor of numbers.
#[derive(Op)]
#[op(name = "arith.constant", format = "attr-dict $value", traits(Pure, ConstantLike), verify = verify, names = name)]
pub struct Constant {
    /// The value and its type.
    pub value: Prop<TypedAttribute>,
    /// The value.
    #[op(ty = value)]
    pub result: Output,
}

fn problem(value: Attribute) -> Option<&'static str> {
    if matches!(&*value.kind(), AttributeKind::Integer(_, ty) if *ty == Type::INDEX || ty.is_signless_integer())
    {
        return None;
    }
    let ty = value.ty()?;
    let is_number = matches!(
        &*value.kind(),
        AttributeKind::Integer(..) | AttributeKind::Float(_)
    );
    let is_elements = ty.is_shaped()
        && !matches!(
            &*value.kind(),
            AttributeKind::String(..) | AttributeKind::Opaque(..)
        );
    if !is_number && !is_elements {
        Some("needs an integer, a float or a list of elements as its value")
    } else if ty.element().is_integer() && !ty.element().is_signless_integer() {
        Some("needs its integer type to be signless")
    } else if ty.as_vector().is_some_and(VectorType::is_scalable)
        && !value.as_dense().is_some_and(|dense| dense.is_splat())
    {
        Some("can fill a scalable vector only with one repeated value")
    } else {
        None
    }
}

fn verify(op: &View<Constant>, v: &Verifier) -> Result {
    problem(op.value).map_or(Ok(()), |problem| Err(v.error(problem)))
}

pub(crate) fn materialize(value: Attribute, ty: Type) -> Option<NewOp> {
    (value.ty() == Some(ty) && problem(value).is_none()).then(|| Constant::new(value).untyped())
}

fn name(op: &View<Constant>, namer: &mut ResultNamer) {
    match &*op.value.kind() {
        AttributeKind::Integer(value, Type::I1) => namer.name(op.result, !value.is_zero()),
        AttributeKind::Integer(value, Type::INDEX) => {
            namer.name(op.result, format_args!("c{value}"))
        }
        AttributeKind::Integer(value, _) => {
            namer.name(op.result, format_args!("c{value}_i{}", value.width()))
        }
        _ => namer.name(op.result, "cst"),
    }
}
