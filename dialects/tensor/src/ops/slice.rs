//! Reading and replacing a [`Slice`], which must be in bounds. The tensor that holds the slice may lack
//! dimensions of size 1.

use std::ops::Range;

use laminir::Definition;
use laminir::prelude::*;
use laminir_memref::{SubView, verify_lists};
use laminir_scf::{Forall, InParallel};

use super::*;
use crate::{DestinationStyle, Slice};

/// A slice of a tensor.
#[derive(Op)]
#[op(name = "tensor.extract_slice", verify = |op, v| verify_slice(op.stored_lists(), op.source, op.result, v))]
#[op(format = "$source `` custom<IndexList>($offsets, $static_offsets)
               custom<IndexList>($sizes, $static_sizes) custom<IndexList>($strides, $static_strides)
               attr-dict `:` type($source) `to` type($result)")]
#[op(traits(NoEffects), speculatable = |op, body| is_checked(op.stored_lists(), op.source, body))]
#[op(fold = fold_extract_slice)]
#[op(implements(Semantics))]
pub struct ExtractSlice {
    /// The tensor.
    pub source: Operand<RankedTensor>,
    /// The values among the offsets.
    pub offsets: Vec<Operand<Index>>,
    /// The values among the sizes.
    pub sizes: Vec<Operand<Index>>,
    /// The values among the strides.
    pub strides: Vec<Operand<Index>>,
    /// The offsets.
    pub static_offsets: Prop<[i64]>,
    /// The sizes.
    pub static_sizes: Prop<[i64]>,
    /// The strides.
    pub static_strides: Prop<[i64]>,
    /// The slice.
    #[op(name = "extracted_slice")]
    pub result: Output<RankedTensor>,
}

/// A tensor with a slice replaced.
#[derive(Op)]
#[op(name = "tensor.insert_slice", verify = |op, v| verify_slice(op.stored_lists(), op.dest, op.source, v))]
#[op(
    format = "$source `into` $dest `` custom<IndexList>($offsets, $static_offsets)
               custom<IndexList>($sizes, $static_sizes) custom<IndexList>($strides, $static_strides)
               attr-dict `:` type($source) `into` type($dest)"
)]
#[op(traits(NoEffects), speculatable = |op, body| is_checked(op.stored_lists(), op.dest, body))]
#[op(fold = fold_insert_slice, implements(Semantics, DestinationStyle))]
pub struct InsertSlice {
    /// The new slice, which must have the given sizes.
    pub source: Operand<RankedTensor>,
    /// The tensor.
    pub dest: Operand<RankedTensor>,
    /// The values among the offsets.
    pub offsets: Vec<Operand<Index>>,
    /// The values among the sizes.
    pub sizes: Vec<Operand<Index>>,
    /// The values among the strides.
    pub strides: Vec<Operand<Index>>,
    /// The offsets.
    pub static_offsets: Prop<[i64]>,
    /// The sizes.
    pub static_sizes: Prop<[i64]>,
    /// The strides.
    pub static_strides: Prop<[i64]>,
    /// The changed tensor.
    #[op(name = "inserted_slice", ty = dest)]
    pub result: Output<RankedTensor>,
}

impl DestinationStyle for InsertSlice {
    fn init_positions(&self) -> Range<usize> {
        1..2
    }
}

/// Replaces a slice of a tensor that the iterations of an `scf.forall` share. No two iterations may
/// write the same element.
#[derive(Op)]
#[op(name = "tensor.parallel_insert_slice", parent(InParallel), verify = verify_parallel_insert)]
#[op(traits(BoundToParent))]
#[op(
    format = "$source `into` $dest `` custom<IndexList>($offsets, $static_offsets)
               custom<IndexList>($sizes, $static_sizes) custom<IndexList>($strides, $static_strides)
               attr-dict `:` type($source) `into` type($dest)"
)]
#[op(implements(Semantics))]
pub struct ParallelInsertSlice {
    /// The new slice, which must have the given sizes.
    pub source: Operand<RankedTensor>,
    /// The shared tensor: an argument of the loop's body.
    pub dest: Operand<RankedTensor>,
    /// The values among the offsets.
    pub offsets: Vec<Operand<Index>>,
    /// The values among the sizes.
    pub sizes: Vec<Operand<Index>>,
    /// The values among the strides.
    pub strides: Vec<Operand<Index>>,
    /// The offsets.
    pub static_offsets: Prop<[i64]>,
    /// The sizes.
    pub static_sizes: Prop<[i64]>,
    /// The strides.
    pub static_strides: Prop<[i64]>,
}

macro_rules! slice_methods {
    ($($op:ident $part:ident),*) => {$(
        impl $op {
            fn stored_lists(&self) -> [(&[Value], &[i64]); 3] {
                [(&self.offsets, self.static_offsets), (&self.sizes, self.static_sizes), (&self.strides, self.static_strides)]
            }

            /// Its offsets, sizes and strides.
            pub fn slice(&self) -> Slice {
                Slice::stored(self.stored_lists())
            }

            /// For each dimension of the whole tensor, whether the tensor that holds the slice has it.
            pub fn kept_dimensions(&self, body: &Body) -> Vec<bool> {
                let kept = self.slice().kept_dimensions(&tensor(self.$part, body).shape);
                kept.expect("the op is valid")
            }
        }
    )*};
}

slice_methods!(ExtractSlice result, InsertSlice source, ParallelInsertSlice source);

impl ExtractSlice {
    /// One whose result has the type `ty`. [`Slice::build`] infers that.
    pub fn with_slice(source: Value, slice: &Slice, ty: Type) -> NewOp<Self> {
        let [offsets, sizes, strides] = slice.lists().map(Mixed::split);
        Self::new(
            source, &offsets.0, &sizes.0, &strides.0, &offsets.1, &sizes.1, &strides.1, ty,
        )
    }
}

impl InsertSlice {
    /// One that replaces this slice of `dest`.
    pub fn with_slice(source: Value, dest: Value, slice: &Slice) -> NewOp<Self> {
        let [offsets, sizes, strides] = slice.lists().map(Mixed::split);
        Self::new(
            source, dest, &offsets.0, &sizes.0, &strides.0, &offsets.1, &sizes.1, &strides.1,
        )
    }
}

impl ParallelInsertSlice {
    /// One that replaces this slice of `dest`.
    pub fn with_slice(source: Value, dest: Value, slice: &Slice) -> NewOp<Self> {
        let [offsets, sizes, strides] = slice.lists().map(Mixed::split);
        Self::new(
            source, dest, &offsets.0, &sizes.0, &strides.0, &offsets.1, &sizes.1, &strides.1,
        )
    }
}

/// If `argument` is a tensor that the iterations of an `scf.forall` share: that loop, and the number
/// of the tensor among its outputs and results.
pub fn shared_output(argument: Value, body: &Body) -> Option<(View<Forall>, usize)> {
    let Definition::Argument(block, position) = body.definition(argument) else {
        return None;
    };
    let forall = body.cast::<Forall>(body.block_owner(block)?)?;
    let number = position.checked_sub(forall.static_steps.len())?;
    Some((forall, number))
}

/// Whether the verifier has seen all that decides whether the slice is in bounds.
fn is_checked(lists: [(&[Value], &[i64]); 3], whole: Value, body: &Body) -> bool {
    is_static(whole, body) && lists.iter().all(|(values, _)| values.is_empty())
}

fn verify_slice(lists: [(&[Value], &[i64]); 3], whole: Value, part: Value, v: &Verifier) -> Result {
    let shape = &tensor(whole, v).shape;
    verify_lists(lists, [shape.len(); 3], v)?;
    verify_same_element(whole, part, v)?;
    let slice = Slice::stored(lists);
    ensure!(
        v,
        slice.kept_dimensions(&tensor(part, v).shape).is_some(),
        "needs its slice to be {}, or that without dimensions of size 1",
        slice.type_in(v.type_of(whole), &vec![true; shape.len()])
    );
    match SubView::out_of_bounds(shape, lists[0].1, lists[1].1, lists[2].1) {
        Some(dimension) => Err(v.error(format_args!(
            "leaves the bounds of {} in dimension {dimension}",
            v.type_of(whole)
        ))),
        None => Ok(()),
    }
}

fn verify_parallel_insert(op: &View<ParallelInsertSlice>, v: &Verifier) -> Result {
    let owner = v
        .defining_block(op.dest)
        .and_then(|block| v.block_owner(block));
    let is_shared = v.defining_op(op.dest).is_none() && owner == v.ancestors(op.id).nth(2);
    ensure!(
        v,
        is_shared,
        "can only insert into one of the 'shared_outs' of its loop"
    );
    verify_slice(op.stored_lists(), op.dest, op.source, v)
}

fn fold_extract_slice(op: &View<ExtractSlice>, f: &Folder) -> Option<Fold> {
    if let Some(splat) = resized_splat(op.source, op.result, f) {
        return Some(splat.into());
    }
    let ty = f.type_of(op.result);
    if f.type_of(op.source) == ty && op.slice().is_all_of(op.source, f) {
        return Some(op.source.into());
    }
    let insert = f.producer::<InsertSlice>(op.source)?;
    require(f.type_of(insert.source) == ty && insert.slice().is_same(&op.slice(), f))?;
    Some(insert.source.into())
}

fn fold_insert_slice(op: &View<InsertSlice>, f: &Folder) -> Option<Value> {
    let slice = op.slice();
    if op.static_sizes.contains(&0) {
        return Some(op.dest);
    }
    if f.type_of(op.source) == f.type_of(op.dest) && slice.is_all_of(op.dest, f) {
        return Some(op.source);
    }
    let extract = f.producer::<ExtractSlice>(op.source)?;
    require(extract.source == op.dest && extract.slice().is_same(&slice, f))?;
    Some(op.dest)
}
