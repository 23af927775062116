//! Which memory a value may refer to, and which an op may touch.
//!
//! These ask [effects](laminir_core::Effect), [`ViewLike`](laminir_core::ViewLike) and
//! [`GlobalReference`](laminir_core::GlobalReference), so they know the ops of any dialect.

mod alias;
mod calls;
mod checks;
mod views;

pub use alias::{Aliases, Memory, Touch};
pub use calls::{Arguments, CallFacts};
pub use checks::OverlapChecks;
pub use views::{MemRefIdentity, ViewOf};
