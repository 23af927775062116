//! Analyses that know no dialect. Each reads a body through its interfaces, and is right until that
//! changes.

extern crate laminir_core as laminir;

mod affine_scopes;
mod cached;
mod calls;
mod copies;
mod dataflow;
mod flow;
mod frontiers;
mod lifetime;
mod loops;
mod memory;
mod poison;

pub use affine_scopes::{AffineInputs, AffineOperands, AffineScope, KeepsSymbols};
pub use cached::Analysis;
pub use calls::{BodyId, CallGraph};
pub use copies::sources_of;
pub use dataflow::{
    Backward, Constancy, ConstantAnalysis, DenseBackward, DenseForward, DenseSolution, Facts,
    Forward, Known, Lattice, Live, LivenessAnalysis, RangeAnalysis, Solution,
};
pub use flow::{Edge, Flow, Point, Way};
pub use frontiers::Frontiers;
pub use lifetime::Marks;
pub use loops::{Loop, LoopHead, Loops};
pub use memory::{
    Aliases, Arguments, CallFacts, MemRefIdentity, Memory, OverlapChecks, Touch, ViewOf,
    may_write_argument,
};
