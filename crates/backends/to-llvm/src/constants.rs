//! Constants in the types that they become.

use laminir::prelude::*;

use crate::types::scalar_type;

/// The number `constant` in its converted type.
pub(crate) fn scalar(constant: Attribute) -> Option<Attribute> {
    let ty = scalar_type(constant.ty()?)?;
    match constant.as_float() {
        _ if Some(ty) == constant.ty() => Some(constant),
        Some(tiny) => Some(Attribute::integer(ty, tiny.to_bits() as i64)),
        None => Some(Attribute::int(ty, constant.as_int()?)),
    }
}

/// The numbers of a `dense`, `sparse` or `dense_resource` constant, converted, in the shape of `ty`.
pub(crate) fn elements(constant: Attribute, ty: Type) -> Option<Attribute> {
    let dense = constant.elements().ok()?;
    let old_element = dense.ty().element();
    let element = scalar_type(old_element).unwrap_or(old_element);
    let ty = ty.with_element(element);
    // The bits stay as they are, so they are shared.
    if element == old_element
        || element
            .width()
            .is_some_and(|it| Some(it) == old_element.width())
    {
        return Some(dense.reshaped(ty).into());
    }
    let stored = if dense.is_splat() {
        dense.len().min(1)
    } else {
        dense.len()
    };
    let numbers: Option<Vec<Attribute>> = (0..stored)
        .map(|index| scalar(dense.element(index)?))
        .collect();
    Some(DenseElements::from_attributes(ty, numbers?)?.into())
}
