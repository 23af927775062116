//! The passes of the dialect.

mod fold_aliases;
mod lower;

pub use fold_aliases::FoldMemRefAliasOps;
pub use lower::{LOWER, LowerAffine};
