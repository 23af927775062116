//! Open interfaces: plain traits that are asked of an op, type, attribute or dialect whose struct is
//! not known.
//!
//! An [`Implementation`] says how one struct answers to one interface. A context gathers those that
//! were declared and those that were attached into one table, so a query cannot tell them apart.

mod control;
mod dialect;
mod entity;
mod implementation;
mod memory;
mod query;
mod range;
mod standard;
mod table;

pub use control::{Counter, LoopBound, LoopLike, RegionFlow, RegionTransfer};
pub use dialect::{
    AttributePlace, HasResources, InlineSite, Inlining, JumpBuilder, VerifyAttributes,
};
pub(crate) use entity::must_be_declared;
pub use entity::{Alias, Recursive, Typed, VectorElement};
pub use implementation::{
    DialectClass, EntityClass, Implementation, ImplementedBy, Implementor, Interface, Owner,
};
pub use memory::{Footprint, GlobalReference, MemoryAccess, PlainAccess, ViewLike, ViewMapping};
pub use range::{IntRange, RangeOf, RangeRule};
pub use standard::{Branch, CallLike, Callee, FunctionLike, MemorySlot, SlotAccess, SlotUse};
pub(crate) use table::{Attachments, InterfaceTable};
