//! The passes of the dialect.

mod fold_aliases;
mod lower;
mod sequential;

pub use fold_aliases::FoldMemRefAliasOps;
pub use lower::{LOWER, LowerAffine};
pub use sequential::make_sequential;
