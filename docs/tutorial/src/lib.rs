//! The `poly` dialect of the tutorial, with each step in a file of its own.

pub mod basic;
pub mod cost;
pub mod lower;
pub mod map;
pub mod semantics;

use basic::{Binary, Constant, Eval, Poly, SIMPLIFY};
use laminir::prelude::*;
use map::{Map, Span, Yield};

/// Polynomials over `i32`.
#[derive(Dialect)]
#[dialect(name = "poly", types(Poly), attributes(Span), ops(Constant, Binary, Eval, Map, Yield))]
#[dialect(patterns(SIMPLIFY), passes(cost::PrintCost, lower::LowerPoly), lowering = lower::LowerPoly)]
#[dialect(requires(laminir::scf::ScfDialect, laminir::vector::VectorDialect))]
#[dialect(setup = cost::register, setup = semantics::register)]
pub struct PolyDialect;
