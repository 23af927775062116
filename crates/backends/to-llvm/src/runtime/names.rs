//! The names that the lowering keeps for itself.

/// Starts the name of each symbol that the lowering adds.
pub const PREFIX: &str = "laminir.";

/// Stands before the name of a function of the C library, while a symbol of the module could have
/// that name too.
pub(crate) const C_PREFIX: &str = "laminir.c.";

/// The functions of the C library that a code generator may call for any code.
pub const IMPLICIT_IMPORTS: [&str; 3] = ["memcpy", "memmove", "memset"];
