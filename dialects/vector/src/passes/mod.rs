//! The passes of the dialect.

mod lower_shift;
mod replace_shift;

pub use lower_shift::LowerShift;
pub use replace_shift::{REPLACE_SHIFT, ReplaceShift};
