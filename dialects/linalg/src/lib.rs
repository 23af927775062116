//! The `linalg` dialect: nests of loops over tensors and buffers, such as matrix products,
//! convolutions and elementwise functions.
//!
//! Most of its ops are [`Structured`]: loops, a map from those to the subscripts of each operand, and
//! a scalar body. Everything that is done with them goes through that interface.

extern crate laminir_framework as laminir;

mod argument_sizes;
mod attributes;
mod bufferize;
mod edit;
mod loops;
mod ops;
mod outline;
mod passes;
mod patterns;
mod payload;
mod semantics;
mod structure;
mod tiling;
mod transforms;
mod winograd;

pub use argument_sizes::{EqualSizes, equal_argument_sizes};
pub use attributes::*;
use laminir::OpClass;
use laminir::bytecode::RequiredProperty;
use laminir::prelude::*;
use laminir_bufferization::Bufferizable;
use laminir_tensor::{DestinationStyle, Tiling};
pub use ops::*;
pub use outline::Outline;
pub use passes::*;
pub use patterns::CANONICALIZE;
pub use structure::{Structure, Structured};
pub use transforms::*;

/// Nests of loops over tensors and buffers.
#[derive(Dialect)]
#[dialect(name = "linalg", setup = attach_interfaces, patterns(CANONICALIZE), lowering = ConvertToLoops)]
#[dialect(passes(
    ConvertToLoops,
    ConvertToAffineLoops,
    ConvertToParallelLoops,
    ConvertElementwise,
    ConvertTensor
))]
#[dialect(passes(GeneralizeNamedOps, SpecializeGenericOps, MorphOps, Decompose))]
#[dialect(passes(
    FuseElementwiseOps,
    FoldUnitExtentDims,
    InlineScalarOperands,
    FoldIntoElementwise
))]
#[dialect(requires(laminir_tensor::TensorDialect, laminir_math::MathDialect))]
#[dialect(attributes(IteratorType, TypeFn, ElementwiseKind, UnaryFn, BinaryFn, TernaryFn))]
#[dialect(ops(
    Generic,
    Yield,
    LoopIndex,
    Map,
    Reduce,
    Transpose,
    Broadcast,
    Elementwise
))]
#[dialect(ops(PlainOp, CopyOp, MatmulOp, WindowOp))]
#[dialect(setup = |context| context.provide(RequiredProperty(Contract::kind(), "indexing_maps")))]
#[dialect(ops(Softmax, Pack, UnPack, WinogradOp))]
pub struct LinalgDialect;

/// What all the structured ops have through their structure.
fn attach_interfaces(context: ContextBuilder) -> ContextBuilder {
    context
        .attach::<LinalgOp, dyn DestinationStyle>()
        .attach::<LinalgOp, dyn Semantics>()
        .attach::<LinalgOp, dyn Tiling>()
        .attach::<LinalgOp, dyn Bufferizable>()
        .attach::<Softmax, dyn Bufferizable>()
        .attach::<Pack, dyn Bufferizable>()
        .attach::<UnPack, dyn Bufferizable>()
}
