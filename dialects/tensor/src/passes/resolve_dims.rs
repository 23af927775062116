//! `--resolve-shaped-type-result-dims`: the size of a result is computed from the operands of its
//! op, which may then be unused.
//!
//! ```mlir
//! %c = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<4xf32>) -> tensor<?xf32>
//! %n = tensor.dim %c, %c0 : tensor<?xf32>
//! // becomes
//! %m = tensor.dim %a, %c0 : tensor<?xf32>
//! %n = affine.apply affine_map<(d0) -> (d0 + 4)>(%m)
//! ```

use laminir::prelude::*;
use laminir_memref as memref;

use crate::*;

patterns! {
    /// The patterns of [`ResolveShapedTypeResultDims`].
    pub RESOLVE_DIMS;
    /// The size of a result comes from the operands of its op.
    resolve_tensor: op @ Dim(source, _) => Fold::from(size_from_operands(rw, source, op.dimension(rw)?)?);
    /// The size of a result comes from the operands of its op.
    resolve_memref: op @ memref::Dim(source, _) => Fold::from(size_from_operands(rw, source, op.dimension(rw)?)?);
    /// A tensor that the iterations of a loop share has the size that it had before.
    resolve_shared;
}

fn resolve_shared(op: &View<Dim>, rw: &mut Rewriter) -> Option<()> {
    let (forall, number) = shared_output(op.source, rw)?;
    rw.set(op, Dim::SOURCE, forall.outputs[number])
}

/// Replaces each `dim` of a result whose op has [`ResultShapes`] or is [`DestinationStyle`].
#[derive(Default)]
pub struct ResolveShapedTypeResultDims;

impl Pass for ResolveShapedTypeResultDims {
    const NAME: &str = "resolve-shaped-type-result-dims";
    const SUMMARY: &str = "Compute the sizes of results from the operands of their ops";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Greedy::new(&RESOLVE_DIMS))
    }
}

/// The same as [`ResolveShapedTypeResultDims`], since only ranked results state their sizes.
#[derive(Default)]
pub struct ResolveRankedShapedTypeResultDims;

impl Pass for ResolveRankedShapedTypeResultDims {
    const NAME: &str = "resolve-ranked-shaped-type-result-dims";
    const SUMMARY: &str = "Compute the sizes of ranked results from the operands of their ops";

    fn run(&self, cx: &mut PassContext) -> Result {
        ResolveShapedTypeResultDims.run(cx)
    }
}
