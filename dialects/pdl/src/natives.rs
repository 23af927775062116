//! The names that `pdl.apply_native_constraint` and `pdl.apply_native_rewrite` can call: each
//! function of [`laminir::rule::function`] as `laminir.NAME`, and the two below.

/// What all the names start with.
pub const PREFIX: &str = "laminir.";

/// Takes a constant, and gives a value that holds it.
pub const CONSTANT: &str = "constant";

/// Takes nothing, and gives what may replace a result only if that has no use.
pub const UNUSED: &str = "unused";
