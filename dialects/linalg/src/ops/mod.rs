//! The ops, by family.

mod any;
mod definition;
mod elementwise;
mod generic;
mod implied;
mod map_reduce;
mod named;
mod named_syntax;
mod pack;
mod rearrange;
mod softmax;
mod syntax;
mod winograd;

pub use any::LinalgOp;
pub use definition::build_named;
pub(crate) use definition::{Definition, Named, check_matmul_maps, verify_named};
pub use elementwise::Elementwise;
pub use generic::{Generic, LoopIndex, Yield};
pub use implied::build_with_body;
use laminir::prelude::*;
pub use map_reduce::{Map, Reduce};
pub use named::*;
pub(crate) use named_syntax::{CACHED_MAPS, NamedSyntax};
pub use pack::{Pack, Packing, UnPack};
pub use rearrange::{Broadcast, Transpose};
pub use softmax::Softmax;
pub(crate) use syntax::maps_attribute;
pub use winograd::*;

use crate::Structure;

/// Admits ranked tensors and memrefs.
pub type Shaped = Or<RankedTensor, RankedMemRef>;

fn effects(op: Op, body: &Body) -> Vec<Effect> {
    Structure::of(op, body).map_or(Vec::new(), |op| op.effects(body))
}

fn is_speculatable(op: Op, body: &Body) -> bool {
    Structure::of(op, body).is_some_and(|op| op.is_sure_to_fit(body))
}

/// The shape of an operand that is declared to be ranked.
pub(crate) fn shape_of(value: Value, body: &Body) -> &'static [i64] {
    body.type_of(value).shape().expect("the operand is ranked")
}

/// Whether two shapes could be the same at run time.
pub(crate) fn may_agree(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len()
        && a.iter()
            .zip(b)
            .all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

/// A shape for a message, as in `[4, ?]`.
fn spell_shape(shape: &[i64]) -> String {
    let spell = |&size: &i64| {
        if size == DYNAMIC {
            "?".to_owned()
        } else {
            size.to_string()
        }
    };
    format!(
        "[{}]",
        shape.iter().map(spell).collect::<Vec<_>>().join(", ")
    )
}

/// Checks that `value`, which is the op's `what`, has exactly this shape.
fn expect_shape(what: &str, value: Value, shape: &[i64], v: &Verifier) -> Result {
    ensure!(
        v,
        shape_of(value, v) == shape,
        "needs {what} to have the shape {}, but it is {}",
        spell_shape(shape),
        v.type_of(value)
    );
    Ok(())
}

/// The numbers of `list` as dimensions, if they differ and each is less than `rank`.
pub(crate) fn distinct_dimensions(list: &[i64], rank: usize) -> Option<Vec<usize>> {
    let mut is_taken = vec![false; rank];
    let take = |&number: &i64| {
        let dimension = usize::try_from(number).ok()?;
        require(!std::mem::replace(is_taken.get_mut(dimension)?, true))?;
        Some(dimension)
    };
    list.iter().map(take).collect()
}

/// Names the first `inputs` arguments of a body `%in`, and the others `init_name`.
fn name_arguments(region: Region, inputs: usize, init_name: &str, namer: &mut ResultNamer) {
    let body = namer.body();
    let arguments = body
        .entry(region)
        .map_or(&[][..], |block| body.arguments(block));
    for (position, &argument) in arguments.iter().enumerate() {
        namer.name(argument, if position < inputs { "in" } else { init_name });
    }
}
