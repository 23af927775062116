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

/// Makes a struct a type of a dialect, and a constraint that admits that type. Each field is a `Parameter`.
///
/// `#[ty(...)]` takes `name = "poly.poly"`, and optionally `format = "..."` and `verify = f`. The parser
/// runs `f`, a `fn(&Self) -> Result<(), String>`. The default format is `` `<` params `>` ``, or nothing
/// for a unit struct.
///
/// | In a format | Stands for |
/// |---|---|
/// | `` `<` ``, `` `of` `` | Punctuation or a keyword. An empty literal removes a space. |
/// | `$field` | The field's value. |
/// | `params` | All values, with commas between them. |
/// | `struct(params)`, `struct($a, $b)` | `a = 1, b = 2`, read in any order. |
/// | ``(`of` $a^)?``, ``(`of` $a^) : (`any`)?`` | A part that is there unless `a` is `None` or empty. |
/// | `custom<X>($a, $b)` | `X::parse(parser) -> Result<(A, B)>` and `X::print(printer, &a, &b)`. |
#[proc_macro_derive(Type, attributes(ty))]
pub fn derive_type(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, entity::structure::expand_type)
}

/// Makes a struct an attribute of a dialect, and a property of ops. `#[attr(...)]` takes the keys of
/// [`Type`](derive@Type)'s `#[ty(...)]`.
///
/// If the format starts with `<`, an op's format writes only the `<...>`, and reads the full form too.
#[proc_macro_derive(Attribute, attributes(attr))]
pub fn derive_attribute(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, entity::structure::expand_attribute)
}
