//! What is known about a kind of op, and typed views of single ops.

mod constraint;
mod property;

pub use constraint::*;
pub use property::*;
