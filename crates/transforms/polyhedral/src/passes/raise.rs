//! `--raise-to-affine`.
//!
//! ```mlir
//! scf.for %i = %c0 to %n step %c1 {            affine.for %i = 0 to %n {
//!   %at = arith.muli %i, %m             ==>      %x = affine.load %A[%i * symbol(%m)]
//!   %x = memref.load %A[%at]                   }
//! }
//! ```

use laminir::prelude::*;

use super::LoopPass;
use crate::CallFacts;

/// Makes loops of `scf` and of branches affine, with the conditions and the accesses in them.
///
/// Where that takes narrow arithmetic not to wrap, or flat subscripts to stay in the rows of their
/// array, the nest is put in an `affine.if` that tests this, with the loops as they were in its
/// `else`.
#[derive(Default)]
pub(super) struct RaiseToAffine;

impl LoopPass for RaiseToAffine {
    const NAME: &str = "raise-to-affine";
    const SUMMARY: &str = "Make loops, conditions and memory accesses affine";

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        crate::raise::raise(rw, facts, true);
    }
}
