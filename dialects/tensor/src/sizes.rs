//! The sizes of tensors and memrefs, and arithmetic on them.

use laminir::Definition;
use laminir::prelude::*;
use laminir_affine as affine;
use laminir_memref as memref;

use crate::*;

/// The size of a dimension of a tensor or memref. Unless the type or an operand of its op gives
/// that, this builds a `tensor.dim` or a `memref.dim`.
pub fn size_of(rw: &mut Rewriter, shaped: Value, dimension: usize) -> Mixed {
    if let Some(size) = known_size(shaped, dimension, rw) {
        return size;
    }
    let index = rw.index(dimension as i64);
    Mixed::Dynamic(if rw.type_of(shaped).is_memref() {
        rw.value(memref::Dim::new(shaped, index))
    } else {
        rw.value(Dim::new(shaped, index))
    })
}

/// The [size of](size_of) each dimension of a ranked tensor or memref. Exactly those that are static
/// in its type are static.
pub fn sizes_of(rw: &mut Rewriter, shaped: Value) -> Vec<Mixed> {
    let shape = rw.type_of(shaped).shape().expect("the value is ranked");
    let mut sizes = Vec::new();
    for (dimension, &size) in shape.iter().enumerate() {
        sizes.push(if size == DYNAMIC {
            let size = size_of(rw, shaped, dimension);
            Mixed::Dynamic(rw.index_value(size))
        } else {
            Mixed::Static(size)
        });
    }
    sizes
}

/// The size of a dimension, if no op has to be built to tell it.
pub fn known_size(shaped: Value, dimension: usize, body: &Body) -> Option<Mixed> {
    let shape = body.type_of(shaped).shape()?;
    if shape[dimension] != DYNAMIC {
        return Some(Mixed::Static(shape[dimension]));
    }
    let op = body.defining_op(shaped)?;
    // A slice drops only static dimensions, so its dynamic ones are in the order of its operands too.
    let in_order = |sizes: &[Value]| Mixed::join(sizes, shape);
    let sizes = None
        .or_else(|| Some(in_order(&body.cast::<Empty>(op)?.sizes)))
        .or_else(|| Some(in_order(&body.cast::<Splat>(op)?.sizes)))
        .or_else(|| Some(in_order(&body.cast::<Generate>(op)?.sizes)))
        .or_else(|| Some(in_order(&body.cast::<ExtractSlice>(op)?.sizes)))
        .or_else(|| Some(body.cast::<ExpandShape>(op)?.output_shape()))
        .or_else(|| Some(in_order(&body.cast::<memref::Allocation>(op)?.sizes)))
        .or_else(|| Some(in_order(&body.cast::<memref::SubView>(op)?.sizes)))?;
    Some(sizes[dimension])
}

/// The size of a dimension of `result`, built from the operands of its op. `None` unless that op has
/// [`ResultShapes`] or is [`DestinationStyle`].
pub fn size_from_operands(rw: &mut Rewriter, result: Value, dimension: usize) -> Option<Mixed> {
    if let Some(size) = known_size(result, dimension, rw) {
        return Some(size);
    }
    let Definition::Result(op, number) = rw.definition(result) else {
        return None;
    };
    let shapes = rw.interface::<dyn ResultShapes>(op);
    let stated = shapes.and_then(|shapes| shapes.size(op, number, dimension, rw));
    stated.or_else(|| Some(size_of(rw, tied_init(result, rw)?, dimension)))
}

/// Whether `size` is sure to be that of a dimension of a tensor or memref.
pub fn is_size_of(size: Mixed, shaped: Value, dimension: usize, body: &Body) -> bool {
    let query = size.as_value().and_then(|size| body.defining_op(size));
    let asks = |op: Op| match *body.operands(op) {
        [source, index] if body.is::<Dim>(op) || body.is::<memref::Dim>(op) => {
            source == shaped && body.constant_int(index) == Some(dimension as i64)
        }
        _ => false,
    };
    query.is_some_and(asks)
        || known_size(shaped, dimension, body)
            .is_some_and(|known| known.folded(body) == size.folded(body))
}

/// Computes an index: `formula` makes an expression of one for each of `inputs`. Unless that is a
/// constant or one of the inputs, this builds an `affine.apply`.
///
/// For example, `compute_index(rw, &[offset, size], |x| x[0].clone() + &x[1])`.
pub fn compute_index(
    rw: &mut Rewriter,
    inputs: &[Mixed],
    formula: impl FnOnce(&[AffineExpr]) -> AffineExpr,
) -> Mixed {
    let mut leaves = affine::Inputs::default();
    let mut terms = Vec::new();
    for input in inputs {
        terms.push(match input.folded(rw) {
            Mixed::Static(constant) => AffineExpr::from(constant),
            Mixed::Dynamic(value) => leaves.leaf(value, false),
        });
    }
    let affine::Applied { map, operands } = leaves.finish([formula(&terms)]);
    let map = map.simplify();
    if let Some(constant) = map.as_constant() {
        return Mixed::Static(constant);
    }
    Mixed::Dynamic(match map.results()[0].as_dim() {
        Some(position) => operands[position as usize],
        None => rw.value(affine::Apply::new(&map, &operands)),
    })
}

/// The sum of some indices, as [`compute_index`] builds it.
pub fn sum_of(rw: &mut Rewriter, terms: &[Mixed]) -> Mixed {
    compute_index(rw, terms, |terms| {
        terms
            .iter()
            .fold(AffineExpr::from(0), |sum, term| sum + term)
    })
}

/// The product of some indices. Those that are not constants are multiplied with `arith.muli`.
pub fn product_of(rw: &mut Rewriter, factors: &[Mixed]) -> Mixed {
    let mut product = Mixed::Static(1);
    for &factor in factors {
        product = match (product, factor.folded(rw)) {
            (Mixed::Dynamic(a), Mixed::Dynamic(b)) => {
                rw.value(laminir_arith::MulI::new(a, b)).into()
            }
            (a, b) => compute_index(rw, &[a, b], |x| x[0].clone() * &x[1]),
        };
    }
    product
}

/// The values among `sizes` that an op with a result of this `shape` takes as operands: one for each
/// dynamic dimension.
pub fn dynamic_sizes(rw: &mut Rewriter, sizes: &[Mixed], shape: &[i64]) -> Vec<Value> {
    let dynamic = sizes
        .iter()
        .zip(shape)
        .filter(|(_, in_type)| **in_type == DYNAMIC);
    dynamic.map(|(&size, _)| rw.index_value(size)).collect()
}
