//! The passes of `string`.

mod lower;
mod simplify_builder;

pub use lower::LowerString;
pub use simplify_builder::SimplifyBuilder;
