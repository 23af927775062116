//! The derives and the pattern macro of Laminir.

mod entity;

/// Makes an enum an attribute, and a property of ops. Derive `Clone`, `Copy`, `PartialEq`, `Eq`, `Hash`
/// and `Debug` too.
///
/// | `#[attr(...)]` | The attribute | In an op's format |
/// |---|---|---|
/// | `integer = i64` or `i32` | `2 : i64`, the discriminant | `add` |
/// | `name = "vector.kind"` | `#vector.kind<add>` | `<add>` |
/// | `name = "vector.kind", bare` | `#vector.kind<add>` | `add` |
/// | `name = "arith.overflow", flags` | `#arith.overflow<nsw, nuw>`, a `Flags<Self>` | `<nsw, nuw>` |
///
/// A case is spelt in snake case, unless it has its own `#[attr(name = "...")]`. With `flags`,
/// `all = "fast"` names the full set, `none = "..."` renames the empty set, and `separator = "|"`
/// replaces `", "`.
#[proc_macro_derive(EnumAttribute, attributes(attr))]
pub fn derive_enum_attribute(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, entity::enumeration::expand)
}
