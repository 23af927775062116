//! The `tensor` dialect: making, slicing and reshaping tensors, which are values that never change.
//!
//! The crate also has what other ops on tensors are written with: the interfaces
//! [`DestinationStyle`] and [`ResultShapes`], [`Slice`], and [`size_of`].

extern crate laminir_framework as laminir;

mod interfaces;
mod ops;
mod passes;
mod patterns;
mod semantics;
mod sizes;
mod slice;
mod tiling;

pub use interfaces::*;
use laminir::prelude::*;
pub use ops::*;
pub use passes::*;
pub use patterns::{CANONICALIZE, with_constant_sizes};
pub use sizes::*;
pub use slice::Slice;
pub use tiling::*;

/// Making, slicing and reshaping tensors.
#[derive(Dialect)]
#[dialect(name = "tensor", requires(laminir_affine::AffineDialect))]
#[dialect(patterns(CANONICALIZE), setup = vector_writes_are_destination_style)]
#[dialect(passes(
    CanonicalizeLoops,
    FoldTensorSubsetOps,
    ResolveShapedTypeResultDims,
    ResolveRankedShapedTypeResultDims
))]
#[dialect(ops(Empty, Splat, FromElements, Generate, Yield))]
#[dialect(ops(Extract, Insert, Gather, Scatter, Dim, Rank))]
#[dialect(ops(ExtractSlice, InsertSlice, ParallelInsertSlice, Pad, Concat))]
#[dialect(ops(Cast, Bitcast, Reshape, ExpandShape, CollapseShape))]
pub struct TensorDialect;
