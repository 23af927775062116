//! The passes of `tensor`.

mod fold_subsets;
mod resolve_dims;

pub use fold_subsets::{FOLD_SUBSETS, FoldTensorSubsetOps};
pub use resolve_dims::{
    RESOLVE_DIMS, ResolveRankedShapedTypeResultDims, ResolveShapedTypeResultDims,
};
