//! The types of handles, and the constraints that the ops put on them.

use laminir::prelude::*;

/// A handle to an attribute.
#[derive(Type)]
#[ty(name = "pdl.attribute")]
pub struct AttributeHandle;

/// A handle to an op.
#[derive(Type)]
#[ty(name = "pdl.operation")]
pub struct OperationHandle;

/// A handle to a type.
#[derive(Type)]
#[ty(name = "pdl.type")]
pub struct TypeHandle;

/// A handle to a value.
#[derive(Type)]
#[ty(name = "pdl.value")]
pub struct ValueHandle;

/// A handle to any number of things of one kind, as in `!pdl.range<value>`.
#[derive(Type)]
#[ty(name = "pdl.range", format = "`<` custom<ElementName>($element) `>`")]
pub struct RangeHandle {
    /// The type of a handle to one of them, which is not a range itself.
    pub element: Type,
}

impl RangeHandle {
    /// The type of a range of `element`.
    pub fn of(element: impl Into<Type>) -> Type {
        let element = element.into();
        Self { element }.into()
    }

    /// The element of `ty` if that is a range, or else `ty`.
    pub fn element_or_self(ty: Type) -> Type {
        ty.get::<Self>().map_or(ty, |range| range.element)
    }
}

/// The element of a range, without its `!pdl.`.
struct ElementName;

impl ElementName {
    fn all() -> [(&'static str, Type); 4] {
        [
            ("attribute", AttributeHandle.into()),
            ("operation", OperationHandle.into()),
            ("type", TypeHandle.into()),
            ("value", ValueHandle.into()),
        ]
    }

    fn parse(p: &mut Parser) -> Result<Type> {
        match Self::all().into_iter().find(|(name, _)| p.eat(name)) {
            Some((_, element)) => Ok(element),
            None => Err(p.expected("'attribute', 'operation', 'type' or 'value'")),
        }
    }

    fn print(p: &mut Printer, element: &Type) {
        match Self::all().into_iter().find(|(_, ty)| ty == element) {
            Some((name, _)) => p.text(name),
            None => p.ty(*element),
        }
    }
}

/// Admits the ranges whose element is in `C`.
pub type Several<C> = Parametric<RangeHandle, (C,)>;

/// Admits what `C` does, and ranges of that.
pub type OneOrSeveral<C> = Or<C, Several<C>>;

/// Admits every type of this dialect.
pub type AnyHandle =
    Or<Or<AttributeHandle, OperationHandle>, Or<Or<TypeHandle, ValueHandle>, RangeHandle>>;
