//! Slices whose types can say more, and insertions that are overwritten.

use laminir::prelude::*;
use laminir_scf::InParallel;

use super::{most_known, replace_as, with_constants, with_shape};
use crate::slice::retained;
use crate::*;

patterns! {
    pub PATTERNS;
    /// Puts into the type what constant operands, and the source from before a cast, tell.
    refine_extract_slice;
    /// A slice gets the sizes that a cast claims for it.
    cast_of_slice;
    /// Puts into the types what constant operands, and the tensors from before casts, tell.
    refine_insert_slice;
    /// Puts into the type what constant operands, and the source from before a cast, tell.
    refine_parallel_insert_slice;
    /// An insertion skips an earlier one into the same slice.
    insert_over_insert;
}

/// `slice` with its constants made static, except those that a verifier would refuse.
fn refined(slice: &Slice, body: &Body) -> Slice {
    Slice {
        offsets: with_constants(&slice.offsets, body),
        sizes: with_constants(&slice.sizes, body),
        strides: slice.folded(body).strides,
    }
}

/// Gives the `kept` dimensions of `slice` the static sizes in `shape`. `None` if it has others.
fn claim_sizes(slice: &mut Slice, kept: &[bool], shape: &[i64]) -> Option<()> {
    let sizes = slice.sizes.iter_mut().zip(kept).filter(|(_, kept)| **kept);
    for ((size, _), &claimed) in sizes.zip(shape).filter(|(_, claimed)| **claimed != DYNAMIC) {
        require(size.as_static().is_none_or(|size| size == claimed))?;
        *size = Mixed::Static(claimed);
    }
    Some(())
}

fn refine_extract_slice(op: &View<ExtractSlice>, rw: &mut Rewriter) -> Option<()> {
    let source = Cast::most_static(op.source, rw);
    let slice = refined(&op.slice(), rw);
    require(slice != op.slice() || source != op.source)?;
    require(!slice.leaves(&tensor(source, rw).shape))?;
    let shape = retained(&slice.statics()[1], &op.kept_dimensions(rw));
    let ty = with_shape(op.result, shape, rw);
    replace_as(op, ExtractSlice::with_slice(source, &slice, ty), ty, rw)
}

fn cast_of_slice(op: &View<Cast>, rw: &mut Rewriter) -> Option<()> {
    let extract = rw.producer::<ExtractSlice>(op.source)?;
    let ty = rw.type_of(op.result);
    require(Cast::forgets(ty, rw.type_of(op.source)))?;
    let mut slice = extract.slice();
    claim_sizes(&mut slice, &extract.kept_dimensions(rw), ty.shape()?)?;
    require(!slice.leaves(&tensor(extract.source, rw).shape))?;
    rw.replace(op, ExtractSlice::with_slice(extract.source, &slice, ty))
}

/// What an insertion into `dest` becomes: its slice, its source, and the type that this must be cast to.
fn refined_insertion(
    source: Value,
    dest: Value,
    slice: &Slice,
    kept: &[bool],
    body: &Body,
) -> Option<(Slice, Value, Type)> {
    let source = Cast::most_static(source, body);
    let shape = &tensor(source, body).shape;
    let mut slice = refined(slice, body);
    claim_sizes(&mut slice, kept, shape)?;
    require(!slice.leaves(&tensor(dest, body).shape))?;
    let shape = most_known(shape, &retained(&slice.statics()[1], kept));
    Some((slice, source, with_shape(source, shape, body)))
}

fn refine_insert_slice(op: &View<InsertSlice>, rw: &mut Rewriter) -> Option<()> {
    let dest = Cast::most_static(op.dest, rw);
    let (slice, source, ty) =
        refined_insertion(op.source, dest, &op.slice(), &op.kept_dimensions(rw), rw)?;
    require(slice != op.slice() || dest != op.dest)?;
    let source = Cast::build(rw, source, ty);
    replace_as(
        op,
        InsertSlice::with_slice(source, dest, &slice),
        rw.type_of(dest),
        rw,
    )
}

fn refine_parallel_insert_slice(op: &View<ParallelInsertSlice>, rw: &mut Rewriter) -> Option<()> {
    let (slice, source, ty) =
        refined_insertion(op.source, op.dest, &op.slice(), &op.kept_dimensions(rw), rw)?;
    require(slice != op.slice())?;
    let outside = InsertPoint::Before(rw.parent::<InParallel>(op)?.id);
    let source = rw.at(outside, |rw| Cast::build(rw, source, ty));
    let new = ParallelInsertSlice::with_slice(source, op.dest, &slice);
    rw.update(op, new.with_attributes(rw.attributes(op.id)))
}

fn insert_over_insert(op: &View<InsertSlice>, rw: &mut Rewriter) -> Option<()> {
    let earlier = rw.producer::<InsertSlice>(op.dest)?;
    require(earlier.slice().is_same(&op.slice(), rw))?;
    rw.set(op, InsertSlice::DEST, earlier.dest)
}
