//! The text of a type or attribute whose dialect is not registered.

use std::fmt;

use crate::Printer;
use crate::entity::Entity;

/// What an unregistered dialect would read. Aliases, resources and distinct attributes mean nothing
/// outside their file, so it holds what they stand for, and the printer names them anew.
#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub struct OpaqueText {
    /// Without the references.
    pub(crate) text: String,
    /// Each with its offset in the text, in order.
    pub(crate) references: Vec<(usize, Entity)>,
}

impl OpaqueText {
    pub(crate) fn for_each_child(&self, visit: &mut dyn FnMut(Entity)) {
        self.references
            .iter()
            .for_each(|&(_, entity)| visit(entity));
    }
}

impl From<String> for OpaqueText {
    fn from(text: String) -> Self {
        Self {
            text,
            references: Vec::new(),
        }
    }
}

impl From<&str> for OpaqueText {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for OpaqueText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Printer::standalone(|printer| printer.opaque_text(self)))
    }
}
