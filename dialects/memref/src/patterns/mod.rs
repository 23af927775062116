//! Canonicalizations.

mod access;
mod allocation;
mod casts;
mod merge;
mod queries;
mod reshapes;
mod views;

pub use casts::bypass_casts;
use laminir::prelude::*;
pub use merge::merge_subviews;

use crate::Cast;

patterns! {
    /// The canonicalizations of `memref`.
    pub CANONICALIZE;
    ..access::PATTERNS;
    ..allocation::PATTERNS;
    ..queries::PATTERNS;
    ..views::PATTERNS;
    ..reshapes::PATTERNS;
    ..casts::PATTERNS;
}

/// Replaces `op` with what `build` makes of type `ty`, cast to the type that the users of `op`
/// expect. Nothing is built if there is no such cast, as when constants show that the program is
/// undefined.
fn replace_as(
    op: impl Into<Op>,
    ty: Type,
    rw: &mut Rewriter,
    build: impl FnOnce(&mut Rewriter) -> Value,
) -> Option<()> {
    let op = op.into();
    let expected = rw.type_of(rw.result(op));
    require(Cast::is_possible(ty, expected))?;
    let new = build(rw);
    let cast = rw.folded(Cast::new(new, expected));
    rw.replace(op, cast)
}

/// The same list with each constant that passes `is_valid` made static.
fn with_constants(list: &[Mixed], is_valid: fn(i64) -> bool, body: &Body) -> Vec<Mixed> {
    let fold = |&item: &Mixed| {
        Some(item.folded(body))
            .filter(|new| new.as_static().is_some_and(is_valid))
            .unwrap_or(item)
    };
    list.iter().map(fold).collect()
}

/// The type of `buffer` and the `sizes` that it still needs, once the constants among them are in
/// its shape.
fn with_constant_sizes(buffer: Value, sizes: &[Value], body: &Body) -> Option<(Type, Vec<Value>)> {
    sizes.first()?;
    let old = crate::memref(buffer, body);
    let (sizes, shape) = Mixed::split(&with_constants(
        &Mixed::join(sizes, &old.shape),
        |size| size >= 0,
        body,
    ));
    (shape != old.shape).then(|| (MemRefType { shape, ..*old }.into(), sizes))
}
