//! What the general passes need to know of the dialect.

mod folds;
mod inlining;
mod patterns;
mod slots;

pub(crate) use folds::*;
use laminir::prelude::*;
use laminir::{AggregateSlot, PartAccess};
pub use patterns::{CANONICALIZE, IDENTITIES};

use crate::{Alloca, DbgDeclare, DbgValue, Gep, LifetimeEnd, LifetimeStart, Load, Store};

pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<Alloca, dyn MemorySlot>()
        .attach::<Load, dyn SlotAccess>()
        .attach::<Store, dyn SlotAccess>()
        .attach::<LifetimeStart, dyn SlotAccess>()
        .attach::<LifetimeEnd, dyn SlotAccess>()
        .attach::<DbgDeclare, dyn SlotAccess>()
        .attach::<DbgValue, dyn SlotAccess>()
        .attach::<Alloca, dyn AggregateSlot>()
        .attach::<Gep, dyn PartAccess>()
        .attach::<Load, dyn PartAccess>()
        .attach::<Store, dyn PartAccess>()
}
