//! The types of lowered code.

use laminir::prelude::*;

use crate::*;

/// What a value of type `ty` is in lowered code.
pub fn lowered(ty: Type) -> Type {
    let all = |types: &[Type]| types.iter().copied().map(lowered).collect::<Vec<_>>();
    match ty.kind() {
        TypeKind::Function(function) => {
            Type::function(all(&function.inputs), all(&function.results))
        }
        TypeKind::Tuple(parts) => Type::new(TypeKind::Tuple(all(parts))),
        _ if Str::admits(ty) => MemRefType::new([DYNAMIC], Type::I8).into(),
        _ if StrBuilder::admits(ty) => MemRefType::new([], lowered(Str.into())).into(),
        _ if ty.is_memref() => ty.with_element(lowered(ty.element())),
        _ => ty,
    }
}

/// `attribute`, with the types in its lists and dictionaries lowered.
pub fn lowered_attribute(attribute: Attribute) -> Attribute {
    match attribute.kind() {
        AttributeKind::Type(ty) => lowered(*ty).into(),
        AttributeKind::Array(items) => {
            Attribute::array(items.iter().copied().map(lowered_attribute))
        }
        AttributeKind::Dictionary(entries) => Attribute::dictionary(
            entries
                .iter()
                .map(|&(name, value)| (name, lowered_attribute(value))),
        ),
        _ => attribute,
    }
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
    match attribute.kind() {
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
