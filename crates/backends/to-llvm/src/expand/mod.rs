//! Patterns from standard ops to simpler standard ops, which the conversion then lowers in turn.
//!
//! None builds control flow, which would not fit into a region of one block. What needs a loop
//! calls a function.

pub(crate) mod buffers;
pub(crate) mod floats;
pub(crate) mod integers;
mod lanes;
pub(crate) mod math;
mod narrow_floats;
pub(crate) mod views;
