//! Enumerations and sets of flags, as `#[derive(EnumAttribute)]` declares them.

/// A case of a dialect's enumeration, or a set of its flags.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct EnumValue {}

impl EnumValue {
    /// The full name of the attribute, such as `arith.fastmath`.
    pub fn name(&self) -> &'static str {
        ""
    }

    /// Writes what follows the name.
    pub(crate) fn print(&self, _printer: &mut crate::Printer) {}
}
