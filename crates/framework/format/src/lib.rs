//! From the text of a declarative format, and the [`Outline`] of its op, to a [`Format`].
//!
//! The derives turn the result into a static table, and `laminir-declare` into one on the heap. This
//! crate needs no part of the IR, since the derives are built before that.

mod compile;
mod custom;
mod optional;
mod outline;
mod suggest;
mod syntax;
mod table;
mod types;

pub use compile::compile;
pub use outline::{Arity, Field, Outline, Role};
pub use suggest::{slip_for, unknown};
pub use table::{Argument, Clause, Custom, Element, Format, Part, Values};
pub use types::TypeRule;

/// Why a format does not suit its op.
#[derive(Debug)]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// The [position](Field::position) of the field that is at fault, if the format itself is not.
    pub field: Option<usize>,
}

impl Error {
    fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            field: None,
        }
    }

    fn at(field: &Field, message: String) -> Self {
        Self {
            message,
            field: Some(field.position),
        }
    }
}

type Result<T> = std::result::Result<T, Error>;
