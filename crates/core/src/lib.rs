//! The IR of Laminir: ops, types and attributes, their text, and their verifier.

extern crate self as laminir;

mod attributes;
mod context;
mod diagnostic;
mod entity;
mod entity_format;
mod ident;
mod intern;
mod location;
mod op;
mod parameter;
mod source;
mod text;
mod types;

pub use attributes::*;
pub use context::*;
pub use diagnostic::*;
pub use entity::*;
pub use ident::Ident;
pub use laminir_affine_expr::{AffineExpr, AffineExprKind, AffineMap, AffineOp, Constraint, IntegerSet};
pub use laminir_macros::*;
pub use laminir_number::{Float, FloatFormat, Int, Rounding};
pub use location::{Location, LocationKind};
pub use op::*;
pub use parameter::{Children, Parameter};
/// A value.
pub struct Value;
pub use source::Source;
pub use text::*;
pub use types::*;

/// What the derives' output names. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::attributes::{EnumInfo, EnumStorage, Enumeration, FlagEnumeration, FlagSpelling};
    pub use crate::entity::{DeclaredEntity, Entity, EntityInfo, EntityValue};
    pub mod entity_format {
        pub use crate::entity_format::*;
    }
}
