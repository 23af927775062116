//! Dialects, rules, patterns and passes that are written in Python.

mod constraint;
mod declare;
mod pass;
mod patterns;
mod rule;

pub use constraint::Constraint;
pub use declare::{declare_dialect, declare_entity, declare_op, trait_names};
pub use pass::{declare_pass, python_pass};
pub use patterns::PyPatterns;

/// The tables of a declaration are never freed, so neither is its text.
fn lasting(text: &str) -> &'static str {
    laminir::Ident::new(text).as_str()
}
