//! The `affine` dialect: loops, conditions and memory accesses that are affine functions of
//! induction variables and of values that do not change in the loops, so that they can be analysed
//! exactly.

extern crate laminir_framework as laminir;

mod applied;
mod bounded;
mod build;
mod control;
mod expand;
mod ops;
mod passes;
mod patterns;
mod ranges;
mod roles;
mod semantics;
mod simplify;
mod slots;

pub use applied::{Applied, Inputs};
pub use expand::{expand, expand_map};
use laminir::prelude::*;
pub use ops::*;
pub use passes::{FoldMemRefAliasOps, LOWER, LowerAffine, make_sequential};
pub use patterns::{CANONICALIZE, SIMPLIFY_INDICES, simplify_maps};
pub use roles::is_symbol;

/// Loops and memory accesses with affine bounds and subscripts.
#[derive(Dialect)]
#[dialect(name = "affine", patterns(CANONICALIZE))]
#[dialect(passes(LowerAffine, FoldMemRefAliasOps), lowering = LowerAffine)]
#[dialect(requires(
    laminir_arith::ArithDialect,
    laminir_memref::MemRefDialect,
    laminir_scf::ScfDialect
))]
#[dialect(requires(laminir_vector::VectorDialect))]
#[dialect(ops(MapOp, LinearizeIndex, DelinearizeIndex, For, If, Parallel, Yield))]
#[dialect(ops(Load, Store, VectorLoad, VectorStore, Prefetch, DmaStart, DmaWait))]
#[dialect(setup = ContextBuilder::attach::<Module, dyn AffineScope>)]
pub struct AffineDialect;
