//! The IR of Laminir: ops, types and attributes, their text, and their verifier.

extern crate self as laminir;

mod activity;
mod arithmetic;
mod attributes;
mod builtin;
mod constraint;
mod context;
mod data_layout;
mod diagnostic;
mod dialect;
mod entity;
mod holdings;
mod ident;
mod interface;
mod intern;
mod interrupt;
mod ir;
mod kind_table;
mod lazy_index;
mod lexical;
mod location;
mod memory_cap;
mod op;
mod opaque;
mod source;
mod text;
mod threads;
mod types;
mod verify;

pub use arithmetic::{
    Arithmetic, Computed, Conditions, Formula, LibraryFunction, Number, Primitive, Risks, Scalar,
    Term, TermKind,
};
pub use attributes::*;
pub use builtin::{BuiltinDialect, Module, UnrealizedCast};
pub use constraint::*;
pub use context::{Context, ContextBuilder};
pub use data_layout::{DataLayout, LayoutSpec, Size, TypeLayout};
pub use diagnostic::*;
pub use dialect::Dialect;
pub use entity::{Children, DialectValue, Entity, EntityBase, Parameter, ResourceOf, Sort};
pub use holdings::OwnedLocation;
pub use ident::Ident;
pub use interface::{
    Alias, AttributePlace, Branch, CallLike, Callee, Counter, Footprint, FunctionLike,
    GlobalReference, HasResources, Implementor, InlineSite, Inlining, IntRange, Interface,
    JumpBuilder, LoopBound, LoopLike, MemoryAccess, MemorySlot, PlainAccess, RangeOf, RangeRule,
    Recursive, RegionFlow, RegionTransfer, SlotAccess, SlotUse, Typed, VectorElement,
    VerifyAttributes, ViewLike, ViewMapping,
};
pub use interrupt::Interrupt;
pub use ir::*;
pub use laminir_affine_expr::{
    AffineExpr, AffineExprKind, AffineMap, AffineOp, Bounds, Constraint, IntegerSet,
};
pub use laminir_blob::Blob;
pub use laminir_macros::*;
pub use laminir_number::{Float, FloatFormat, Int, Rounding};
pub use location::{Location, LocationKind};
pub use op::*;
pub use opaque::OpaqueText;
pub use source::Source;
pub use text::*;
pub use types::*;
pub use verify::Verifier;

/// What generated code refers to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::attributes::{
        Brackets, EnumInfo, EnumStorage, Enumeration, FlagEnumeration, FlagSpelling,
    };
    pub use crate::dialect::{DialectInfo, DialectTables};
    pub use crate::entity::{
        DeclaredEntity, EntityInfo, EntityValue, LoadedFormat, Origin, ParameterField,
    };
    #[doc(hidden)]
    pub mod entity_format {
        pub use crate::entity::format::*;
    }
    pub use crate::arithmetic::WordClass;
    pub use crate::interface::{DialectClass, EntityClass, Implementation, ImplementedBy, Owner};
    #[doc(hidden)]
    pub mod storage {
        pub use crate::ir::storage::*;
        pub use crate::ir::{ExternalResources, ExternalValue};
        pub use crate::text::{FragmentReader, FragmentWriter};
    }
    pub use crate::kind_table::KindTable;
    pub use crate::lazy_index::LazyIndex;
    pub use crate::memory_cap::memory_cap;
    pub use crate::op::info::*;
    pub use crate::op::{FoldRules, join_kinds};
    pub use crate::threads::finely;
}

/// `None` unless `condition` holds, so that a pattern or a query can give up with
/// `require(n > 0)?`.
#[inline]
#[must_use]
pub fn require(condition: bool) -> Option<()> {
    if condition { Some(()) } else { None }
}
