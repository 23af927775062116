//! The passes that know no dialect.

mod canonicalize;
mod cse;
mod symbol_dce;

pub use canonicalize::Canonicalize;
pub use cse::Cse;
pub use symbol_dce::SymbolDce;
