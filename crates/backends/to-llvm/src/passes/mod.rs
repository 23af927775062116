//! The flags of the lowering, which have upstream's names.

mod helpers;
mod loops;
mod math;
mod parts;
mod vectors;
mod whole;

use helpers::*;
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
        .provide(PassInfo::of::<ExpandIndexOps>())
        .provide(PassInfo::of::<LegalizeForExport>())
        .provide(PassInfo::of::<loops::ForallToFor>())
        .provide(PassInfo::of::<loops::ForallToParallel>())
        .provide(PassInfo::of::<loops::ParallelToFor>())
        .provide(PassInfo::of::<math::MathToFuncs>())
        .provide(PassInfo::of::<math::MathToLibm>())
        .provide(PassInfo::of::<math::UpliftToFma>())
        .provide(PassInfo::of::<vectors::LowerMask>())
        .provide(PassInfo::of::<vectors::LowerMultiReduction>())
        .provide(PassInfo::of::<vectors::VectorToScf>())
        .provide(PassInfo::of::<whole::TestLowerToLlvm>())
}
