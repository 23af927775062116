//! The `index` dialect: arithmetic on `index` values alone. Each op computes what its counterpart in
//! `arith` does.

extern crate laminir_framework as laminir;

mod attributes;
mod ops;
mod patterns;
mod ranges;

pub use attributes::Predicate;
use laminir::prelude::*;
pub use ops::*;
pub use patterns::{CANONICALIZE, IDENTITIES, TO_ARITH};

/// Arithmetic on `index` values alone.
#[derive(Dialect)]
#[dialect(
    name = "index",
    requires(laminir_arith::ArithDialect),
    attributes(Predicate)
)]
#[dialect(constant = ops::materialize, setup = ranges::attach)]
#[dialect(folds(IDENTITIES), patterns(CANONICALIZE))]
#[dialect(ops(BinaryOp, DivisionOp, CastOp, Cmp, SizeOf, Constant, BoolConstant))]
pub struct IndexDialect;
