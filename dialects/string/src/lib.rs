//! The `string` dialect: immutable strings, and the builders that front ends for managed languages
//! make them with.

extern crate laminir_framework as laminir;

mod ops;
mod passes;
mod patterns;
mod semantics;

use laminir::prelude::*;
pub use ops::*;
pub use passes::{LowerString, SimplifyBuilder};
pub use patterns::{CANONICALIZE, SAFEPOINTS, SIMPLIFY_BUILDER};

/// Strings and string builders.
#[derive(Dialect)]
#[dialect(name = "string", types(Str, StrBuilder), constant = ops::constant)]
#[dialect(ops(
    Constant, Concat, FromInt, Length, Equal, Print, NewBuilder, Append, Snapshot, Safepoint
))]
#[dialect(patterns(CANONICALIZE), passes(SimplifyBuilder, LowerString), lowering = LowerString)]
#[dialect(requires(laminir_cf::CfDialect, laminir_func::FuncDialect))]
#[dialect(requires(laminir_memref::MemRefDialect, laminir_scf::ScfDialect))]
#[dialect(setup = patterns::register_upkeep)]
#[dialect(setup = |context| context.provide(Sampler(semantics::sample)))]
pub struct StringDialect;
