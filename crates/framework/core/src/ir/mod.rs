//! The IR: plain tables with small handles into them.

mod arena;
mod body;
mod builder;
mod clone;
mod contextual;
mod dominance;
mod edges;
mod edit;
mod entries;
mod handles;
mod layout;
mod new_op;
mod new_symbols;
mod pool;
mod query;
mod resources;
mod stale;
#[doc(hidden)]
pub(crate) mod storage;
mod symbols;
mod walk;

pub use body::Body;
pub use builder::Builder;
pub use clone::Mapping;
pub use dominance::Dominance;
pub use handles::{Block, Handle, Op, Region, Table, Value};
pub use layout::InsertPoint;
pub use new_op::NewOp;
pub(crate) use new_op::filled;
pub use new_symbols::OnClash;
pub(crate) use query::Plain;
pub use query::{Definition, Use};
#[doc(hidden)]
pub use resources::{ExternalResources, ExternalValue};
pub use symbols::{Enclosing, Visibility};
pub use walk::Walk;
