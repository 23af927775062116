//! `--affine-simplify-structures`.
//!
//! ```mlir
//! affine.for %i = 0 to %n {                    affine.for %i = 0 to %n {
//!   affine.if (%n - %i >= 0) {        ==>        affine.store %x, %A[%i]
//!     affine.store %x, %A[%i * 4 floordiv 4]   }
//!   }
//! }
//! ```

use laminir::prelude::*;

use super::LoopPass;
use crate::CallFacts;
use crate::transform::simplify;

/// Simplifies the maps, the bounds and the conditions of affine ops, and erases those that do
/// nothing.
#[derive(Default)]
pub(super) struct AffineSimplifyStructures;

impl LoopPass for AffineSimplifyStructures {
    const NAME: &str = "affine-simplify-structures";
    const SUMMARY: &str = "Simplify affine maps, bounds and conditions";
    const NEEDS_FACTS: bool = false;

    fn run(&self, rw: &mut Rewriter, _: &CallFacts) {
        simplify(rw, rw.root());
    }
}
