//! Which memory a value may refer to, and which an op may touch.

mod alias;
mod calls;
mod checks;
mod place;

pub(crate) use alias::is_allocation;
pub use alias::{Aliases, Memory, Touch};
pub use calls::{Arguments, CallFacts};
pub(crate) use checks::{Checks, Identity, has_addresses, has_dynamic_strides, widest_source};
pub(crate) use place::{Place, Stretch, element_bytes};
