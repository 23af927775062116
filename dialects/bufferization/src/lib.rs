//! The `bufferization` dialect: ops between tensors and memrefs, and the interface [`Bufferizable`],
//! by which an op on tensors becomes one on memrefs.

extern crate laminir_framework as laminir;

mod attributes;
mod buffers;
mod interface;
mod ops;
mod patterns;
mod semantics;
mod standard;

pub use attributes::*;
pub use buffers::*;
pub use interface::*;
use laminir::VerifyAttributes;
use laminir::prelude::*;
pub use ops::*;
pub use patterns::CANONICALIZE;

/// Ops between tensors and memrefs.
#[derive(Dialect)]
#[dialect(name = "bufferization", requires(laminir_tensor::TensorDialect))]
#[dialect(patterns(CANONICALIZE), implements(VerifyAttributes), setup = standard::attach)]
#[dialect(ops(
    AllocTensor,
    DeallocTensor,
    MaterializeInDestination,
    ToTensor,
    ToBuffer
))]
#[dialect(ops(CloneBuffer, Dealloc))]
pub struct BufferizationDialect;
