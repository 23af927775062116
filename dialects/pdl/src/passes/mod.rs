//! The passes of the dialect.

mod apply_rules;

pub use apply_rules::{ApplyRules, load};
