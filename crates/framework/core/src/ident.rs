//! Interned names.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use crate::intern::Interner;

static IDENTS: LazyLock<Interner<Box<str>>> = LazyLock::new(Interner::new);

/// An interned name, such as a symbol or the key of an attribute. Comparing two is one instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ident(NonZeroU32);

impl Ident {
    /// The one handle of `text`.
    pub fn new(text: &str) -> Self {
        Self(IDENTS.intern(text, |stored, text| **stored == **text, Box::from))
    }

    /// The name's text.
    pub fn as_str(self) -> &'static str {
        IDENTS.get(self.0)
    }
}

impl From<&str> for Ident {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Ident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Ident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
