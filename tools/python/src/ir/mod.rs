//! The IR as Python objects. Each is a [`Place`] and a handle, which is checked at every use.

mod block;
mod builder;
mod edit;
mod home;
mod insertion;
mod kind;
mod kind_class;
mod op;
mod place;
mod region;
mod value;
mod walk;

pub use block::PyBlock;
pub use builder::{build, build_generic};
pub use edit::replace;
pub use home::{Home, Module};
pub use insertion::{Insertion, building_at_rewriter};
pub use kind::{Field, Kind, Role};
pub use kind_class::{bind_op_class, kinds_of};
pub use op::OpHandle;
pub use place::{Part, Place};
pub use region::PyRegion;
pub use value::PyValue;
pub use walk::Ops;
