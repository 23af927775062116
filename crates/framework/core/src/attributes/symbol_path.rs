//! References to symbols that may be nested.

use std::fmt;

use crate::{Attribute, AttributeKind, Ident};

/// `@outer::@inner`: a reference of one or more names, as a property or a parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SymbolPath(Attribute);

impl SymbolPath {
    /// The symbol `root`, or the one that `nested` leads to from there.
    pub fn new(root: impl Into<Ident>, nested: impl IntoIterator<Item = Ident>) -> Self {
        let names = [root.into()].into_iter().chain(nested).collect();
        Self(Attribute::new(AttributeKind::SymbolRef(names)))
    }

    /// The path that `attribute` is, if it is a symbol reference.
    pub fn of(attribute: Attribute) -> Option<Self> {
        attribute.as_symbol_ref().map(|_| Self(attribute))
    }

    /// The names, outermost first.
    pub fn names(self) -> &'static [Ident] {
        self.0.as_symbol_ref().unwrap_or_default()
    }
}

impl From<SymbolPath> for Attribute {
    fn from(path: SymbolPath) -> Self {
        path.0
    }
}

impl fmt::Display for SymbolPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
