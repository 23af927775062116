//! From tensors to memrefs: [`OneShotBufferize`] gives each tensor a buffer, and
//! [`DeallocationPipeline`] frees the buffers. [`TensorsToBuffers`] does both for a whole module.
//!
//! The passes ask interfaces, so they work on any op that is
//! [`Bufferizable`](laminir_bufferization::Bufferizable), and on any branch, loop, function and call.

extern crate laminir_framework as laminir;

mod addresses;
mod deallocation;
mod empty_tensors;
mod flow;
mod functions;
mod lower;
mod one_shot;
mod pipelines;
mod placement;
mod refill;
mod results;
mod sets;
mod simplify;

pub use deallocation::OwnershipBasedDeallocation;
pub use empty_tensors::{EliminateEmptyTensors, EmptyTensorToAllocTensor};
use laminir::prelude::*;
pub use lower::{ConvertBufferizationToMemRef, LowerDeallocations};
pub use one_shot::{Layout, OneShotBufferize};
pub use pipelines::{DeallocationPipeline, TensorsToBuffers, can_bufferize};
pub use placement::{BufferHoisting, BufferLoopHoisting, OptimizeLiveness, PromoteToStack};
pub use results::{DropEquivalentResults, ResultsToOutParams};
pub use simplify::SimplifyDeallocations;

/// Adds the passes to a context, with the dialects that they build.
pub fn register(context: ContextBuilder) -> ContextBuilder {
    let passes = [
        PassInfo::of::<OneShotBufferize>(),
        PassInfo::of::<EliminateEmptyTensors>(),
        PassInfo::of::<EmptyTensorToAllocTensor>(),
        PassInfo::of::<DropEquivalentResults>(),
        PassInfo::of::<ResultsToOutParams>(),
        PassInfo::of::<OwnershipBasedDeallocation>(),
        PassInfo::of::<SimplifyDeallocations>(),
        PassInfo::of::<LowerDeallocations>(),
        PassInfo::of::<DeallocationPipeline>(),
        PassInfo::of::<ConvertBufferizationToMemRef>(),
        PassInfo::of::<TensorsToBuffers>(),
        PassInfo::of::<BufferHoisting>(),
        PassInfo::of::<BufferLoopHoisting>(),
        PassInfo::of::<OptimizeLiveness>(),
        PassInfo::of::<PromoteToStack>(),
    ];
    let context = context
        .dialect(laminir_bufferization::BufferizationDialect)
        .dialect(laminir_linalg::LinalgDialect)
        .provide(Lowering::of_types::<TensorsToBuffers>(
            Type::is_tensor,
            pipelines::can_bufferize,
        ));
    passes.into_iter().fold(context, ContextBuilder::provide)
}
