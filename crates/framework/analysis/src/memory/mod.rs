//! Which memory a value may refer to, and which an op may touch.
//!
//! These ask [effects](laminir_core::Effect), [`ViewLike`](laminir_core::ViewLike) and
//! [`GlobalReference`](laminir_core::GlobalReference), so they know the ops of any dialect.

mod alias;
mod calls;
mod checks;
mod facts;
mod touch;
mod views;
mod wanted_checks;
mod written;

pub use alias::Aliases;
pub use calls::Arguments;
pub use checks::OverlapChecks;
pub use facts::CallFacts;
pub use touch::{Memory, Touch};
pub use views::{MemRefIdentity, ViewOf};
pub use written::may_write_argument;
