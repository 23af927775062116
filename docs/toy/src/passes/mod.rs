//! The passes, in the order in which they run: structs, shapes, loops.

mod infer_shapes;
mod split_structs;
mod to_affine;

pub use infer_shapes::InferShapes;
pub use split_structs::SplitStructs;
pub use to_affine::ToAffine;
