//! The command line of Laminir, as a library.

mod expected;

pub use expected::{Strictness, check_expected};
