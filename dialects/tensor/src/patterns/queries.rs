//! Sizes that an earlier tensor has too.

use laminir::prelude::*;
use laminir_arith::IndexCast;
use laminir_scf::Forall;

use crate::*;

patterns! {
    pub PATTERNS;
    /// The size of a cast is that of its source, and the size of a changed tensor that of the
    /// original.
    size_of_origin;
    /// The size of a `tensor.reshape` is read from its shape.
    size_of_reshape;
}

/// A tensor that has the shape of `tensor`, and that it is made of.
fn origin(tensor: Value, body: &Body) -> Option<Value> {
    if let Some(cast) = body.producer::<Cast>(tensor) {
        return Some(cast.source).filter(|&source| HasDimensions::admits(body.type_of(source)));
    }
    if let Some(forall) = body.producer::<Forall>(tensor) {
        return Some(forall.outputs[forall.results.iter().position(|&result| result == tensor)?]);
    }
    tied_init(tensor, body)
}

fn size_of_origin(op: &View<Dim>, rw: &mut Rewriter) -> Option<()> {
    let mut source = origin(op.source, rw)?;
    // A type that gives the size ends the search, since an earlier one may not.
    let is_known = |source| {
        op.dimension(rw)
            .is_some_and(|at| known_size(source, at, rw).is_some())
    };
    while let Some(earlier) = origin(source, rw).filter(|_| !is_known(source)) {
        source = earlier;
    }
    rw.set(op, Dim::SOURCE, source)
}

fn size_of_reshape(op: &View<Dim>, rw: &mut Rewriter) -> Option<()> {
    let shape = rw.producer::<Reshape>(op.source)?.shape;
    let size = rw.value(Extract::new(shape, &[op.index]));
    if rw.type_of(size) == Type::INDEX {
        rw.replace(op, size)
    } else {
        rw.replace(op, IndexCast::new(size, Type::INDEX))
    }
}
