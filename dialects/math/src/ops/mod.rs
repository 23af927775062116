//! The ops, by family. Each states its arithmetic once, and constants fold by that.

mod classify;
mod elementary;
mod exact;
mod integer;

pub use classify::*;
pub use elementary::*;
pub use exact::*;
pub use integer::*;
