//! The `memref` dialect: buffers, views of them, loads and stores.

extern crate laminir_framework as laminir;

mod interfaces;
mod layout;
mod ops;
mod patterns;
mod semantics;

pub use interfaces::IndexedAccess;
use laminir::prelude::*;
pub use ops::*;
pub use patterns::merge_subviews;
pub use patterns::{CANONICALIZE, bypass_casts};
#[doc(hidden)]
pub use semantics::run_transfer;

/// Buffers, views of them, loads and stores.
#[derive(Dialect)]
#[dialect(
    name = "memref",
    requires(laminir_arith::ArithDialect),
    patterns(CANONICALIZE)
)]
#[dialect(ops(
    Alloc,
    Alloca,
    Realloc,
    Dealloc,
    AllocaScope,
    AllocaScopeReturn,
    Global,
    GetGlobal
))]
#[dialect(ops(
    Load,
    Store,
    MemCopy,
    Prefetch,
    AtomicRmw,
    GenericAtomicRmw,
    AtomicYield,
    DmaStart,
    DmaWait
))]
#[dialect(ops(Cast, MemorySpaceCast, AssumeAlignment, DistinctObjects))]
#[dialect(ops(
    SubView,
    ReinterpretCast,
    ByteView,
    Transpose,
    Reshape,
    ExpandShape,
    CollapseShape
))]
#[dialect(ops(Dim, Rank, ExtractStridedMetadata, ExtractAlignedPointer))]
#[dialect(setup = interfaces::attach)]
pub struct MemRefDialect;
