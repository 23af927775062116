//! The passes of the dialect.

mod lower;

pub use lower::{LOWER, LowerAffine};
