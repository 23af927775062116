//! Rewriting: patterns, the rewriter that they edit through, and the drivers that apply them.

extern crate laminir_core as laminir;

mod building;
mod conversion;
mod flow;
mod greedy;
mod identities;
#[doc(hidden)]
mod matching;
pub mod observer;
mod pattern;
mod rewriter;
pub mod rule;
mod run;
mod stack;

pub use building::{ValueList, Yielded, build_module};
pub use conversion::{Conversion, TypeConverter};
pub use flow::{can_forward, simplify_flow};
pub use greedy::Greedy;
pub use pattern::{
    Canonicalization, LoadedCanonicalization, LonePattern, PatternInfo, PatternSet, Patterns, Root,
    WholeBody,
};
pub use rewriter::{Replacement, Rewriter};
pub use run::{Outcome, RewriteDriver};
pub use stack::RestoresStack;

/// What generated code refers to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::identities::fold_with;
    pub use crate::matching::*;
    pub use crate::observer::Watches;
    pub use crate::pattern::{Anchor, DeclaredPattern, Definition, DialectSet};
}
