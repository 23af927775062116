//! Loop analyses, and the transformations that rest on them.

extern crate laminir_framework as laminir;

mod copies;
mod guard;
mod memory;
mod nest;
mod passes;
mod raise;
mod recurrence;
mod synthesis;

pub use memory::{Aliases, Arguments, CallFacts, Memory, Touch};
pub use nest::{Access, Dependence, DependenceKind, Distance, Level, LoopAnalysis, Nest, Pairs};
pub use passes::*;
pub use recurrence::{Atom, AtomKind, Monomial, Polynomial, Recurrences};
