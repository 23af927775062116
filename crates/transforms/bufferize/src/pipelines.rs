//! The passes that run several others.

use laminir::prelude::*;

use crate::*;

/// Frees each heap buffer once, and leaves no `bufferization.dealloc`.
#[derive(Default)]
pub struct DeallocationPipeline;

impl Pass for DeallocationPipeline {
    const NAME: &str = "buffer-deallocation-pipeline";
    const SUMMARY: &str = "Free each heap buffer once, with ops of memref, arith and scf alone";

    fn run(&self, cx: &mut PassContext) -> Result {
        OwnershipBasedDeallocation.run(cx)?;
        if holds::<laminir_bufferization::Dealloc>(cx) {
            SimplifyDeallocations.run(cx)?;
            LowerDeallocations.run(cx)?;
        }
        Ok(())
    }
}

fn holds<T: OpFamily>(body: &Body) -> bool {
    body.walk(body.root())
        .any(|op| body.is::<T>(op) || body.nested(op).is_some_and(holds::<T>))
}

/// Whether an op on tensors can stay until [`TensorsToBuffers`] runs, although it has a lowering.
pub fn can_bufferize(op: Op, body: &Body) -> bool {
    body.implements::<dyn laminir_bufferization::Bufferizable>(op)
        || body.implements::<dyn laminir_tensor::DestinationStyle>(op)
        || body.kind(op).has(Trait::Terminator)
}

/// Takes a module of tensors to one of memrefs that frees its buffers.
///
/// A public function then takes row-major memrefs and never writes to them. It returns new row-major
/// buffers, which its caller owns. Private functions work in place, and change as that requires.
#[derive(Default)]
pub struct TensorsToBuffers;

impl Pass for TensorsToBuffers {
    const NAME: &str = "tensors-to-buffers";
    const SUMMARY: &str = "Bufferize a whole module and free its buffers, leaving the arguments of public functions unchanged";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.each_body(|cx| laminir_linalg::Decompose.run(cx))?;
        cx.each_body(|cx| laminir_linalg::ConvertElementwise.run(cx))?;
        cx.each_body(|cx| EliminateEmptyTensors.run(cx))?;
        crate::deallocation::keep_conventions(cx.body_mut());
        cx.each_body(|cx| {
            cx.rewrite(crate::refill::fill_again);
            Ok(())
        })?;
        let bufferize = OneShotBufferize {
            function_boundaries: true,
            boundary_layout: Layout::Identity,
            protect_public_functions: true,
            ..OneShotBufferize::default()
        };
        bufferize.run(cx)?;
        DropEquivalentResults::default().run(cx)?;
        DeallocationPipeline.run(cx)?;
        if holds::<laminir_bufferization::CloneBuffer>(cx) {
            ConvertBufferizationToMemRef.run(cx)?;
        }
        Ok(())
    }
}
