//! The framework as the author of a dialect uses it.

extern crate laminir_framework as laminir;

mod authoring;
mod constraints;
mod conversion;
mod families;
mod formats;
mod greedy;
mod hygiene;
mod ir;
mod parameters;
mod prelude;
mod text;
mod toy;
