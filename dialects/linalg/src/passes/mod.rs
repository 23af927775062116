//! The passes, one file each.

mod decompose;
mod from_elementwise;
mod from_tensor;
mod fuse;
mod inline_scalars;
mod into_elementwise;
mod morph;
mod to_loops;
mod unit_dims;

pub use decompose::Decompose;
pub use from_elementwise::ConvertElementwise;
pub use from_tensor::ConvertTensor;
pub use fuse::{FUSE, FuseElementwiseOps};
pub use inline_scalars::InlineScalarOperands;
pub use into_elementwise::FoldIntoElementwise;
pub use morph::{GeneralizeNamedOps, MorphOps, SpecializeGenericOps};
pub use to_loops::*;
pub use unit_dims::FoldUnitExtentDims;
