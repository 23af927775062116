//! The `pdl` dialect: rewrite patterns, written as IR.
//!
//! The values of a pattern are handles to parts of some other IR, which the pattern matches or
//! builds. [`import`] turns patterns into rules that any driver can apply, and [`export`] writes
//! rules as patterns.
//!
//! ```mlir
//! pdl.pattern @drop_copy : benefit(1) {
//!   %type = type
//!   %source = operand
//!   %copy = operation "my.copy"(%source : !pdl.value) -> (%type : !pdl.type)
//!   rewrite %copy {
//!     replace %copy with (%source : !pdl.value)
//!   }
//! }
//! ```

extern crate laminir_framework as laminir;

mod export;
mod import;
mod natives;
mod ops;
mod passes;
mod types;

pub use export::export;
pub use import::import;
use laminir::Dialect;
pub use ops::*;
pub use passes::{ApplyRules, load};
pub use types::*;

/// Rewrite patterns as IR.
#[derive(Dialect)]
#[dialect(name = "pdl", passes(ApplyRules))]
#[dialect(types(AttributeHandle, OperationHandle, TypeHandle, ValueHandle, RangeHandle))]
#[dialect(ops(Pattern, Rewrite, Replace, Erase, Range))]
#[dialect(ops(OperandOp, OperandsOp, TypeOp, TypesOp, AttributeOp))]
#[dialect(ops(Operation, ResultOp, ResultsOp))]
#[dialect(ops(ApplyNativeConstraint, ApplyNativeRewrite))]
pub struct PdlDialect;
