//! Interned names.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use crate::intern::Interner;

/// Each text, with its own handle to lend as a list of one.
static IDENTS: LazyLock<Interner<(Box<str>, [Ident; 1])>> = LazyLock::new(Interner::new);

/// An interned name, such as a symbol or the key of an attribute. Comparing two is one instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ident(pub(crate) NonZeroU32);

impl Ident {
    /// The one handle of `text`.
    pub fn new(text: &str) -> Self {
        let create = |text: &str, id| (text.into(), [Self(id)]);
        Self(IDENTS.intern(text, |(stored, _), text| **stored == **text, create))
    }

    /// The name's text.
    pub fn as_str(self) -> &'static str {
        &IDENTS.get(self.0).0
    }

    pub(crate) fn as_path(self) -> &'static [Self] {
        &IDENTS.get(self.0).1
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
