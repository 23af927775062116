//! Constraints: which types an operand or result may have, and which attributes a property or
//! parameter may hold.
//!
//! A constraint is data, a [`ConstraintTree`], which the verifier, type inference, the reference
//! pages and IRDL all read. In a declaration it is named by a marker type, which also has straight
//! code for the verifier's common path.

mod describe;
mod tree;
mod types;

pub use tree::{Bindings, ConstraintTree, Predicate as RustPredicate};
pub use types::*;
