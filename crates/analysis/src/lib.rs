//! Analyses that know no dialect. Each reads a body through its interfaces, and is right until that changes.

mod flow;
mod lifetime;
mod loops;

pub use flow::{Edge, Flow, Point, Way};
pub use lifetime::Marks;
pub use loops::{Loop, LoopHead, Loops};
