//! Casts that merge, and ops that look through them.

use laminir::prelude::*;
use laminir_vector as vector;

use super::uncast;
use crate::*;

patterns! {
    pub PATTERNS;
    /// Two casts are one, unless the first claims more than the other two types say.
    cast_twice;
    /// Two bitcasts are one.
    bitcast_twice: op @ Bitcast(Bitcast(x))
        if rw.type_of(x).has_compatible_shape(rw.type_of(op.result)) => Bitcast(x, _);
    /// An element is read from before a cast.
    extract_of_cast;
    /// A write goes to the tensor from before a cast, and its result is cast instead.
    write_to_cast::<Insert>;
    /// A write goes to the tensor from before a cast, and its result is cast instead.
    write_to_cast::<vector::TransferWrite>;
    /// A vector is read from before a cast.
    read_of_cast;
}

fn cast_twice(op: &View<Cast>, rw: &mut Rewriter) -> Option<()> {
    let source = rw.producer::<Cast>(op.source)?.source;
    let [from, middle, to] = [source, op.source, op.result].map(|value| rw.type_of(value));
    require(from.has_compatible_shape(to))?;
    let says = |ty: Type, at: usize, size: i64| ty.shape().is_some_and(|shape| shape[at] == size);
    let adds_nothing = middle.shape().is_none_or(|shape| {
        let mut sizes = shape.iter().enumerate();
        (from.rank().is_some() || to.rank().is_some())
            && sizes
                .all(|(at, &size)| size == DYNAMIC || says(from, at, size) || says(to, at, size))
    });
    require(adds_nothing)?;
    rw.set(op, Cast::SOURCE, source)
}

fn extract_of_cast(op: &View<Extract>, rw: &mut Rewriter) -> Option<()> {
    let source = rw.producer::<Cast>(op.tensor)?.source;
    rw.type_of(source).rank()?;
    rw.set(op, Extract::TENSOR, source)
}

fn write_to_cast<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    require(!rw.is::<vector::Mask>(rw.parent_op(op.id)?))?;
    let (position, result) = tied_results(op.id, rw).next()?;
    let mut operands = rw.operands(op.id).to_vec();
    operands[position] = uncast(operands[position], rw)?;
    let ty = rw.type_of(operands[position]);
    let new = rw.value(
        rw.blueprint(op.id)
            .with_operands(&operands)
            .with_result_types(&[ty]),
    );
    rw.replace(op, Cast::new(new, rw.type_of(result)))
}

fn read_of_cast(op: &View<vector::TransferRead>, rw: &mut Rewriter) -> Option<()> {
    rw.set(op, vector::TransferRead::BASE, uncast(op.base, rw)?)
}
