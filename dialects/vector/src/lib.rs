//! The `vector` dialect: SIMD values of any rank, masks, and transfers to and from memory.

extern crate laminir_framework as laminir;

mod attributes;
mod lane_access;
mod layout;
mod movement;
mod ops;
mod passes;
mod patterns;
mod semantics;
mod shape;

pub use attributes::*;
use laminir::prelude::*;
pub use lane_access::{LaneAccess, Lanes, Placement};
pub use ops::*;
pub use passes::{
    FixScale, Legalize, LowerShift, REPLACE_SHIFT, ReplaceShift, lane_alignment, split_into_rows,
};
pub use patterns::CANONICALIZE;

/// SIMD values of any rank, masks, and transfers to and from memory.
#[derive(Dialect)]
#[dialect(
    name = "vector",
    requires(laminir_arith::ArithDialect, laminir_memref::MemRefDialect)
)]
#[dialect(requires(
    laminir_math::MathDialect,
    laminir_scf::ScfDialect,
    laminir_ub::UbDialect
))]
#[dialect(patterns(CANONICALIZE), setup = passes::provide_lowerings)]
#[dialect(passes(ReplaceShift, LowerShift, Legalize, FixScale))]
#[dialect(attributes(CombiningKind, IteratorType, Punctuation))]
#[dialect(ops(
    Broadcast,
    FromElements,
    ToElements,
    Iota,
    VScale,
    Print,
    ShapeCast,
    BitCast,
    TypeCast
))]
#[dialect(ops(
    Extract,
    Insert,
    ExtractSlice,
    InsertSlice,
    ScalableExtract,
    ScalableInsert
))]
#[dialect(ops(Shuffle, Interleave, Deinterleave, Transpose, LaneMove))]
#[dialect(ops(Fma, OuterProduct, Contract, Reduction, MultiReduction, Scan))]
#[dialect(ops(ConstantMask, CreateMask, Mask, Yield, TransferRead, TransferWrite))]
#[dialect(ops(Load, Store, SelectedLoad, SelectedStore, Gather, Scatter))]
pub struct VectorDialect;
