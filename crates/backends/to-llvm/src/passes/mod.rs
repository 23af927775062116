//! The flags of the lowering, which have upstream's names.

mod helpers;
mod parts;
mod whole;

use helpers::{
    ArithExpand, ExpandRealloc, ExpandStridedMetadata, MemRefExpand, ReconcileCasts,
    RequestCWrappers, VectorToScf,
};
use laminir::prelude::*;
use parts::*;
pub use whole::ConvertToLlvm;

/// Adds `--convert-to-llvm` and the passes for its parts, with the dialects that they build ops of.
pub fn register(builder: ContextBuilder) -> ContextBuilder {
    builder
        .dialect(laminir_llvm::LlvmDialect)
        .dialect(laminir_func::FuncDialect)
        .dialect(laminir_vector::VectorDialect)
        .provide(PassInfo::of::<ConvertToLlvm>())
        .provide(PassInfo::of::<Part<Arith>>())
        .provide(PassInfo::of::<Part<Cf>>())
        .provide(PassInfo::of::<Part<Func>>())
        .provide(PassInfo::of::<Part<parts::Complex>>())
        .provide(PassInfo::of::<Part<parts::Index>>())
        .provide(PassInfo::of::<Part<Math>>())
        .provide(PassInfo::of::<Part<MemRef>>())
        .provide(PassInfo::of::<Part<Ub>>())
        .provide(PassInfo::of::<Part<Vector>>())
        .provide(PassInfo::of::<ArithExpand>())
        .provide(PassInfo::of::<ExpandRealloc>())
        .provide(PassInfo::of::<MemRefExpand>())
        .provide(PassInfo::of::<ExpandStridedMetadata>())
        .provide(PassInfo::of::<ReconcileCasts>())
        .provide(PassInfo::of::<RequestCWrappers>())
        .provide(PassInfo::of::<VectorToScf>())
}
