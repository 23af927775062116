//! The `memref` dialect: buffers, views of them, loads and stores.

extern crate laminir_framework as laminir;

mod indexed;
mod interfaces;
pub mod layout;
mod ops;
mod patterns;
pub mod reassociation;
mod semantics;
mod slots;

pub use indexed::IndexedAccess;
use laminir::prelude::*;
pub use ops::*;
pub use patterns::merge_subviews;
pub use patterns::{CANONICALIZE, bypass_casts};
pub use reassociation::Groups;
#[doc(hidden)]
pub use semantics::run_transfer;
pub use slots::element_number;

/// Buffers, views of them, loads and stores.
#[derive(Dialect)]
#[dialect(
    name = "memref",
    requires(laminir_arith::ArithDialect),
    patterns(CANONICALIZE)
)]
#[dialect(ops(
    Allocation,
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
pub struct MemRefDialect;
