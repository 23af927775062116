//! The types of lowered code.

use laminir::prelude::*;

use crate::*;

/// What a string or a builder is in lowered code.
pub fn lowered(managed: Type) -> Type {
    let string = MemRefType::new([DYNAMIC], Type::I8).into();
    if Str::admits(managed) {
        string
    } else {
        MemRefType::new([], string).into()
    }
}

/// Lowers strings and builders, also in function types, tuples and memrefs. Nothing would count the
/// owners of those in any other type or in a dialect's attribute, so they stay.
pub fn converter() -> TypeConverter {
    let lower = |ty: Type, _: &TypeConverter| match ty.kind() {
        _ if is_managed(ty) => Some(lowered(ty)),
        _ if ty.is_memref() => None,
        TypeKind::Function(_) | TypeKind::Tuple(_) => None,
        _ => Some(ty),
    };
    TypeConverter::default()
        .rule(lower)
        .attribute_rule(|attribute, _| {
            matches!(&*attribute.kind(), AttributeKind::Dialect(_)).then_some(attribute)
        })
}

/// Whether a type of this dialect is in `ty`. Of another dialect's type, only the text tells.
pub fn mentions_strings(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Function(function) => function
            .inputs
            .iter()
            .chain(&function.results)
            .copied()
            .any(mentions_strings),
        TypeKind::Tuple(parts) => parts.iter().copied().any(mentions_strings),
        TypeKind::Dialect(_) | TypeKind::Opaque(..) => ty.to_string().contains("!string."),
        _ => ty.is_shaped() && mentions_strings(ty.element()),
    }
}

pub fn attribute_mentions_strings(attribute: Attribute) -> bool {
    match &*attribute.kind() {
        AttributeKind::Type(ty) => mentions_strings(*ty),
        AttributeKind::Array(items) => items.iter().copied().any(attribute_mentions_strings),
        AttributeKind::Dictionary(entries) => entries
            .iter()
            .any(|entry| attribute_mentions_strings(entry.1)),
        AttributeKind::Dialect(_) | AttributeKind::Opaque(..) => {
            attribute.to_string().contains("!string.")
        }
        _ => attribute.ty().is_some_and(mentions_strings),
    }
}

/// Whether `ty` is a memref of strings or of builders.
pub fn is_managed_buffer(ty: Type) -> bool {
    ty.is_memref() && is_managed(ty.element())
}
