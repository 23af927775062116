//! Analyses that know no dialect. Each reads a body through its interfaces, and is right until that changes.

mod affine_inputs;
mod calls;
mod dataflow;
mod flow;
mod frontiers;
mod lifetime;
mod loops;

pub use affine_inputs::AffineInputs;
pub use calls::{BodyId, CallGraph};
pub use dataflow::{
    Backward, Constancy, ConstantAnalysis, Forward, Known, Lattice, Live, LivenessAnalysis, RangeAnalysis,
    Solution,
};
pub use flow::{Edge, Flow, Point, Way};
pub use frontiers::Frontiers;
pub use lifetime::Marks;
pub use loops::{Loop, LoopHead, Loops};
