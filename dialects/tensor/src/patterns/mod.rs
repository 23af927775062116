//! Canonicalizations, with those of other dialects' ops that name a `tensor` op.

mod casts;
mod creation;
mod growth;
mod loops;
mod queries;
mod reshapes;
mod slices;

pub use creation::with_constant_sizes;
use laminir::prelude::*;

use crate::Cast;

patterns! {
    /// The canonicalizations of `tensor`.
    pub CANONICALIZE;
    ..casts::PATTERNS;
    ..creation::PATTERNS;
    ..queries::PATTERNS;
    ..slices::PATTERNS;
    ..reshapes::PATTERNS;
    ..growth::PATTERNS;
    ..loops::PATTERNS;
}

/// Replaces `op` with `new`, which takes its regions and gives a tensor of type `ty`. That is cast to
/// the type that the users expect. `None` if there is no such cast, as when constants show that the
/// program is undefined.
fn replace_as<T>(op: impl Into<Op>, new: NewOp<T>, ty: Type, rw: &mut Rewriter) -> Option<()> {
    let op = op.into();
    let expected = rw.type_of(rw.result(op));
    require(ty.has_compatible_shape(expected))?;
    let new = rw.rebuild(
        op,
        new.with_result_types(&[ty])
            .with_attributes(rw.attributes(op)),
    );
    let cast = Cast::build(rw, rw.result(new), expected);
    rw.replace(op, cast)
}

/// The same list with each constant that is not negative made static.
fn with_constants(list: &[Mixed], body: &Body) -> Vec<Mixed> {
    let fold = |&item: &Mixed| match item.folded(body) {
        Mixed::Static(constant) if constant < 0 => item,
        folded => folded,
    };
    list.iter().map(fold).collect()
}

/// The type of the ranked tensor `like`, with another shape.
fn with_shape(like: Value, shape: impl Into<Vec<i64>>, body: &Body) -> Type {
    TensorType {
        shape: shape.into(),
        ..*crate::tensor(like, body)
    }
    .into()
}

/// All that either of two compatible shapes says.
fn most_known(a: &[i64], b: &[i64]) -> Vec<i64> {
    let known = |(&a, &b): (&i64, &i64)| if a == DYNAMIC { b } else { a };
    a.iter().zip(b).map(known).collect()
}

/// What `tensor` is a cast of, if that only forgets sizes.
fn uncast(tensor: Value, body: &Body) -> Option<Value> {
    Some(Cast::most_static(tensor, body)).filter(|&source| source != tensor)
}
