//! Passes that change where a buffer is allocated or freed. They take only local buffers,
//! all of whose uses are in sight.

mod hoist;
mod liveness;
mod local;
mod stack;

pub use hoist::{BufferHoisting, BufferLoopHoisting};
pub use liveness::OptimizeLiveness;
pub use stack::PromoteToStack;
