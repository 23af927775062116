//! The sizes and the elements of new tensors.

use laminir::prelude::*;
use laminir_arith::IndexCast;

use super::{replace_as, with_constants, with_shape};
use crate::*;

patterns! {
    pub PATTERNS;
    /// Constant sizes move into the type.
    static_empty;
    /// Constant sizes move into the type.
    static_generate;
    /// Constant sizes move into the type.
    static_splat;
    /// An empty tensor gets the sizes that a cast claims for it.
    cast_of_empty;
    /// One element of a generated tensor is computed alone, if that has no effect.
    extract_generated;
    /// One element of a tensor of indices is converted alone.
    extract_of_index_cast;
}

/// The type of `result` and the `sizes` that it still needs, once the constants among them are in its
/// shape. `None` if there are none.
pub fn with_constant_sizes(
    result: Value,
    sizes: &[Value],
    body: &Body,
) -> Option<(Type, Vec<Value>)> {
    let given = Mixed::join(sizes, body.type_of(result).shape()?);
    let (remaining, shape) = Mixed::split(&with_constants(&given, body));
    require(remaining.len() < sizes.len())?;
    Some((with_shape(result, shape, body), remaining))
}

fn static_empty(op: &View<Empty>, rw: &mut Rewriter) -> Option<()> {
    let (ty, sizes) = with_constant_sizes(op.result, &op.sizes, rw)?;
    replace_as(op, Empty::new(&sizes, ty), ty, rw)
}

fn static_generate(op: &View<Generate>, rw: &mut Rewriter) -> Option<()> {
    let (ty, sizes) = with_constant_sizes(op.result, &op.sizes, rw)?;
    replace_as(op, Generate::new(&sizes, ty), ty, rw)
}

fn static_splat(op: &View<Splat>, rw: &mut Rewriter) -> Option<()> {
    let (ty, sizes) = with_constant_sizes(op.result, &op.sizes, rw)?;
    replace_as(op, Splat::new(op.element, &sizes, ty), ty, rw)
}

fn cast_of_empty(op: &View<Cast>, rw: &mut Rewriter) -> Option<()> {
    let empty = rw.producer::<Empty>(op.source)?;
    let ty = rw.type_of(op.result);
    require(Cast::forgets(ty, rw.type_of(op.source)))?;
    let sizes = Mixed::join(&empty.sizes, &tensor(op.source, rw).shape);
    let sizes = dynamic_sizes(rw, &sizes, ty.shape()?);
    rw.replace(op, Empty::new(&sizes, ty))
}

fn extract_generated(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    let generate = rw.producer::<Generate>(op.tensor)?;
    require(rw.is_effect_free(generate.id))?;
    let (block, element) = element_block(generate.body, rw);
    let mut mapping = Mapping::default();
    mapping.insert_all(rw.arguments(block), &op.indices);
    let ops: Vec<Op> = rw.ops(block).collect();
    for &inner in &ops[..ops.len() - 1] {
        rw.clone_op(None, inner, &mut mapping);
    }
    rw.replace(op, mapping.get(element))
}

fn extract_of_index_cast(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    let cast = rw.producer::<IndexCast>(op.tensor)?;
    let element = rw.value(Extract::new(rw.operands(cast.id)[0], &op.indices));
    rw.replace(op, IndexCast::new(element, rw.type_of(op.result)))
}
