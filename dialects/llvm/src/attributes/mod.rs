//! Flags, enumerations and other attributes.

mod enums;
mod flags;
pub mod metadata;
mod parameters;
mod values;

pub use enums::*;
pub use flags::*;
pub use laminir_arith::{FloatPredicate, IntPredicate, Overflow};
pub use values::*;
