//! `--fold-tensor-subset-ops`: an access to a slice goes to the whole tensor.
//!
//! ```mlir
//! %s = tensor.extract_slice %t[%i] [8] [1] : tensor<?xf32> to tensor<8xf32>
//! %v = vector.transfer_read %s[%c4], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
//! // becomes
//! %j = affine.apply affine_map<(d0) -> (d0 + 4)>(%i)
//! %v = vector.transfer_read %t[%j], %pad {in_bounds = [true]} : tensor<?xf32>, vector<4xf32>
//! ```

use laminir::prelude::*;
use laminir_memref::IndexedAccess;
use laminir_vector::{Mask, TransferRead, TransferWrite};

use crate::*;

/// Merges slices with the slices, reads and writes that use them.
#[derive(Default)]
pub struct FoldTensorSubsetOps;

impl Pass for FoldTensorSubsetOps {
    const NAME: &str = "fold-tensor-subset-ops";
    const SUMMARY: &str = "Merge tensor slices with the slices and vector transfers next to them";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&FOLD_SUBSETS))
    }
}

patterns! {
    /// The patterns of [`FoldTensorSubsetOps`].
    pub FOLD_SUBSETS;
    /// A slice of a slice is one slice.
    extract_twice;
    /// A vector that stays within a slice is read from the whole.
    read_of_slice;
    /// A vector that fills a slice is written to the whole.
    insert_of_write;
    /// An insertion that only adds dimensions of size 1 merges with the next.
    insert_twice;
    /// An insertion that only adds dimensions of size 1 merges with the next.
    parallel_insert_twice;
}

/// For each dimension of a tensor that holds a slice, the one of the whole that it is.
fn kept_positions(kept: &[bool]) -> Vec<usize> {
    (0..kept.len()).filter(|&at| kept[at]).collect()
}

/// Where `indices` into `slice` are in the whole.
fn in_whole(rw: &mut Rewriter, slice: &Slice, kept: &[bool], indices: &[Mixed]) -> Vec<Mixed> {
    let mut whole = slice.offsets.clone();
    for (&index, at) in indices.iter().zip(kept_positions(kept)) {
        let distance = product_of(rw, &[index, slice.strides[at]]);
        whole[at] = sum_of(rw, &[whole[at], distance]);
    }
    whole
}

fn extract_twice(op: &View<ExtractSlice>, rw: &mut Rewriter) -> Option<()> {
    let first = rw.producer::<ExtractSlice>(op.source)?;
    let kept = first.kept_dimensions(rw);
    let inner = op.slice();
    let mut slice = first.slice();
    slice.offsets = in_whole(rw, &slice, &kept, &inner.offsets);
    for (from, at) in kept_positions(&kept).into_iter().enumerate() {
        slice.sizes[at] = inner.sizes[from];
        slice.strides[at] = product_of(rw, &[slice.strides[at], inner.strides[from]]);
    }
    require(
        slice
            .offsets
            .iter()
            .all(|offset| offset.as_static().is_none_or(|it| it >= 0)),
    )?;
    require(!slice.leaves(&tensor(first.source, rw).shape))?;
    rw.replace(
        op,
        ExtractSlice::with_slice(first.source, &slice, rw.type_of(op.result)),
    )
}

/// The transfer `op`, which reaches into `slice`, as one that reaches into `whole`.
fn redirected(
    op: Op,
    whole: Value,
    slice: &Slice,
    kept: &[bool],
    rw: &mut Rewriter,
) -> Option<NewOp> {
    require(slice.has_unit_strides(rw))?;
    let access = rw.interface::<dyn IndexedAccess>(op)?;
    let indices: Vec<Mixed> = access.place().1.iter().map(|&index| index.into()).collect();
    let indices = in_whole(rw, slice, kept, &indices);
    let indices: Vec<Value> = indices
        .into_iter()
        .map(|index| rw.index_value(index))
        .collect();
    let steps: Vec<_> = kept_positions(kept).into_iter().map(Some).collect();
    access.redirect(rw, op, whole, &indices, &steps)
}

fn read_of_slice(op: &View<TransferRead>, rw: &mut Rewriter) -> Option<()> {
    let extract = rw.producer::<ExtractSlice>(op.base)?;
    require(!op.in_bounds.contains(&false))?;
    if let Some(mask) = rw.parent::<Mask>(op) {
        rw.focus(mask.id);
    }
    let changed = redirected(
        op.id,
        extract.source,
        &extract.slice(),
        &extract.kept_dimensions(rw),
        rw,
    )?;
    rw.update(op, changed)
}

fn insert_of_write(op: &View<InsertSlice>, rw: &mut Rewriter) -> Option<()> {
    let write = rw.producer::<TransferWrite>(op.source)?;
    if !write.fills_base(rw) || write.in_bounds.contains(&false) {
        return rw.decline(op, "the vector is not known to fill exactly the slice");
    }
    let changed = redirected(write.id, op.dest, &op.slice(), &op.kept_dimensions(rw), rw)?;
    rw.replace(op, changed.with_result_types(&[rw.type_of(op.dest)]))
}

/// If `source` is an insertion that replaces all of its destination: what that inserts, and `slice`
/// with the sizes for this.
fn merged_insertion(
    source: Value,
    slice: Slice,
    kept: &[bool],
    body: &Body,
) -> Option<(Value, Slice)> {
    let first = body.producer::<InsertSlice>(source)?;
    let inner = first.slice();
    let mut merged = slice.clone();
    for (from, at) in kept_positions(kept).into_iter().enumerate() {
        require(inner.sizes[from].folded(body) == slice.sizes[at].folded(body))?;
        merged.sizes[at] = inner.sizes[from];
    }
    // A slice as large as its tensor, with strides of 1, can only start at 0.
    require(inner.has_unit_strides(body))?;
    Some((first.source, merged))
}

fn insert_twice(op: &View<InsertSlice>, rw: &mut Rewriter) -> Option<()> {
    let (source, slice) = merged_insertion(op.source, op.slice(), &op.kept_dimensions(rw), rw)?;
    require(!slice.leaves(&tensor(op.dest, rw).shape))?;
    rw.replace(op, InsertSlice::with_slice(source, op.dest, &slice))
}

fn parallel_insert_twice(op: &View<ParallelInsertSlice>, rw: &mut Rewriter) -> Option<()> {
    let (source, slice) = merged_insertion(op.source, op.slice(), &op.kept_dimensions(rw), rw)?;
    require(!slice.leaves(&tensor(op.dest, rw).shape))?;
    rw.update(op, ParallelInsertSlice::with_slice(source, op.dest, &slice))
}
