//! Running code on terms.
//!
//! Every branch is taken, each under the condition that leads to it, and the values are merged where
//! branches meet. Loops are unrolled and calls are inlined.
//!
//! Constants, [`Arithmetic`], calls, returns and plain loads and stores are known from their traits and
//! interfaces. Any other op implements [`Symbolic`].

mod affine;
mod arithmetic;
mod control;
mod execution;
mod fast_math;
mod floats;
mod memory;
mod movement;
mod numbers;
mod primitives;
mod value;

use std::fmt::Display;

pub use execution::Execution;
pub(crate) use execution::{Effects, Limits, Print, can_encode};
pub(crate) use fast_math::Permissions;
use laminir::prelude::*;
pub(crate) use memory::{Heap, cell_bytes_for};
pub(crate) use numbers::{bits_of, number_of};
pub(crate) use primitives::{apply, is_nan};
pub use value::{Array, Lane, MemRef, Symbol};
pub(crate) use value::{INDEX_BITS, dense_strides, known_sizes, positions, scalar_width};

/// What an op does on terms. It must say just what the op's [`Semantics`] do.
#[interface]
pub trait Symbolic {
    /// Sets the results of the op, and records its effects.
    fn encode(&self, e: &mut Execution) -> Encoded;

    /// Whether this op is better followed through the lowering of its dialect.
    fn prefers_lowering(&self, _body: &Body) -> bool {
        false
    }
}

/// Why code cannot be followed.
#[derive(Clone, Debug)]
pub struct Obstacle(pub(crate) String);

/// What following code gives.
pub type Encoded<T = ()> = std::result::Result<T, Obstacle>;

impl Obstacle {
    pub(crate) fn new(reason: impl Display) -> Self {
        Self(reason.to_string())
    }
}
