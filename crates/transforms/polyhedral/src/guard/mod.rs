//! Run-time checks of what new code rests on, with the old code to fall back on.
//!
//! ```mlir
//! %flag = ...                        // at the top level: 1 if the buffers are apart, or the sizes are modest
//! affine.if affine_set<()[s0] : (s0 - 1 >= 0)>()[%flag] {
//!   // the new loops
//! } else {
//!   // the loops as they were
//! } {laminir.guard}
//! ```
//!
//! The attribute tells later loop passes to leave the fallback alone, or each would double the
//! code. Nothing is concluded from it: what holds inside a guard is read from the ops that compute
//! its flag.

mod fallback;
mod magnitude;
mod overlap;
mod poison;
mod tests;

pub(crate) use fallback::{Fallback, Guard};
pub(crate) use magnitude::{Magnitude, WidthLimit};
pub(crate) use poison::make_testable;
pub(crate) use tests::Tests;
