//! Loop analyses, and the transformations that rest on them.

extern crate laminir_framework as laminir;

mod generate;
mod guard;
mod headroom;

mod model;
mod nest;
mod optimize;
mod passes;
mod place;
mod raise;
mod recurrence;
mod schedule;
mod surrounding_guards;
mod synthesis;
pub mod transform;

pub use laminir::{Aliases, Arguments, CallFacts, Memory, Touch};
pub use model::{Model, Obstacle};
pub use nest::{Access, Dependence, DependenceKind, Distance, Level, LoopAnalysis, Nest, Pairs};
pub use passes::register;
pub use recurrence::{Atom, AtomKind, Monomial, Polynomial, Recurrences};
