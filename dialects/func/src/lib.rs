//! The `func` dialect: functions, calls and returns.

extern crate laminir_framework as laminir;

mod build;
mod hidden;
mod ops;
mod outline;
mod patterns;
mod semantics;

pub use hidden::reach_hidden_symbols;
use laminir::prelude::*;
pub use ops::{Call, CallIndirect, Constant, Func, Return};
pub use outline::{Outlined, outline_ops, outline_region};
pub use patterns::CANONICALIZE;

/// Functions, calls and returns.
#[derive(Dialect)]
#[dialect(name = "func", ops(Func, Return, Call, CallIndirect, Constant))]
#[dialect(constant = ops::constant, patterns(CANONICALIZE))]
pub struct FuncDialect;
