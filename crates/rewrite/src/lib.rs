//! Rewriting: patterns, the rewriter that they edit through, and the drivers that apply them.

mod conversion;
mod greedy;
#[doc(hidden)]
mod matching;
mod pattern;
mod rewriter;
mod run;

pub use conversion::{Conversion, TypeConverter};
pub use greedy::Greedy;
pub use pattern::{Canonicalization, PatternSet, Patterns, Root};
pub use rewriter::{Replacement, Rewriter};
pub use run::{Outcome, Rewrite};

/// What generated code refers to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::matching::*;
    pub use crate::pattern::DeclaredPattern;
}
