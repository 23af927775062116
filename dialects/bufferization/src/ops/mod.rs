//! The ops of `bufferization`.

mod bridges;
mod lifetime;

pub use bridges::*;
pub use lifetime::*;
