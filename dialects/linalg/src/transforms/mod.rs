//! Rewrites of one op, as functions that a pass can call.

mod decompose;
mod morph;

pub use decompose::decompose;
pub use morph::{categorize, generalize, specialize};
