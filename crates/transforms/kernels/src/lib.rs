//! Vector code for rectangular loop nests: products, convolutions, reductions and elementwise
//! functions, with whatever is fused into them.
//!
//! A [`Nest`] says what is computed. [`Plan::choose`] picks the loops to vectorize and to unroll for a
//! [`Target`](laminir::Target), and [`generate`] builds the code. Each element goes through the same
//! operations in the same order as in the source, unless fast-math flags allow another.

extern crate laminir_framework as laminir;

mod approximate;
mod cost;
mod fast_math;
mod generate;
mod nest;
mod pack;
mod plan;
mod polynomial;
mod simplify;

pub use approximate::approximate;
pub use fast_math::FastMath;
pub use generate::{Bindings, generate};
use laminir::prelude::*;
pub use nest::{Access, Accumulator, Buffer, Loop, Nest, Node, NodeId};
pub use pack::Packing;
pub use plan::Plan;
pub use polynomial::{Polynomial, Variable};

/// Adds `--fast-math` to a context, with the dialects that kernels are made of.
pub fn register(context: ContextBuilder) -> ContextBuilder {
    context
        .dialect(laminir_math::MathDialect)
        .dialect(laminir_scf::ScfDialect)
        .dialect(laminir_vector::VectorDialect)
        .provide(PassInfo::of::<FastMath>())
}
