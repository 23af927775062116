//! The passes that know no dialect.

mod canonicalize;

pub use canonicalize::Canonicalize;
