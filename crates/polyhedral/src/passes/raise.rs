//! `--raise-to-affine`.
//!
//! ```mlir
//! scf.for %i = %c0 to %n step %c1 {            affine.for %i = 0 to %n {
//!   %at = arith.muli %i, %m             ==>      %x = affine.load %A[%i * symbol(%m)]
//!   %x = memref.load %A[%at]                   }
//! }
//! ```

use laminir::prelude::*;

use super::{facts, survey};

/// Makes loops of `scf` and of branches affine, with the conditions and the accesses in them.
///
/// Where that takes narrow arithmetic not to wrap, or flat subscripts to stay in the rows of their array, the nest
/// is put in an `affine.if` that tests this, with the loops as they were in its `else`.
#[derive(Default)]
pub struct RaiseToAffine;

impl Pass for RaiseToAffine {
    const NAME: &str = "raise-to-affine";
    const SUMMARY: &str = "Make loops, conditions and memory accesses affine";
    const SCOPE: Scope = Scope::EachBody;

    fn survey(&self, module: &Body) -> Option<Survey> {
        survey(module)
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let facts = facts(cx);
        cx.rewrite(|rw| crate::raise::raise(rw, Some(&facts)));
        Ok(())
    }
}
