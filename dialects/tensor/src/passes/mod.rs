//! The passes of `tensor`.

mod canonicalize_loops;
mod fold_subsets;
mod resolve_dims;

pub use canonicalize_loops::CanonicalizeLoops;
pub use fold_subsets::{FOLD_SUBSETS, FoldTensorSubsetOps};
pub use resolve_dims::{
    RESOLVE_DIMS, ResolveRankedShapedTypeResultDims, ResolveShapedTypeResultDims,
};
