//! `--affine-loop-coalescing`.
//!
//! ```mlir
//! affine.for %i = 0 to 4 {                     affine.for %k = 0 to 32 {
//!   affine.for %j = 0 to 8 {          ==>        affine.store %x, %A[%k floordiv 8, %k mod 8]
//!     affine.store %x, %A[%i, %j]              }
//!   }
//! }
//! ```

use laminir::prelude::*;
use laminir_scf as scf;

use super::{LoopPass, bands, is_open, report};
use crate::CallFacts;
use crate::transform::{coalesce, coalesce_scf, guarded};

/// Makes one loop of each stretch of perfectly nested `affine.for` or `scf.for` loops whose trip
/// counts do not depend on each other.
#[derive(Default)]
pub(super) struct AffineLoopCoalescing;

impl LoopPass for AffineLoopCoalescing {
    const NAME: &str = "affine-loop-coalescing";
    const SUMMARY: &str = "Make one loop of perfectly nested ones";

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        // A coalesced loop holds copies, so the search goes on in it.
        let mut pending = vec![rw.root()];
        while let Some(mut op) = pending.pop() {
            if rw.is::<scf::For>(op)
                && is_open(rw, op)
                && rw
                    .walk(op)
                    .nth(1)
                    .is_some_and(|first| rw.is::<scf::For>(first))
            {
                let attempt = guarded(rw, facts, op, |rw, _| coalesce_scf(rw, op));
                op = report(rw, op, "coalesced", attempt).unwrap_or(op);
            }
            pending.extend(
                rw.regions(op)
                    .iter()
                    .flat_map(|&region| rw.blocks(region))
                    .flat_map(|block| rw.ops(block)),
            );
        }
        for mut band in bands(rw).into_iter().rev() {
            // From the inside out, so that the loops which are left are not copied.
            while band.len() > 1 {
                let is_done = |&start: &usize| {
                    let attempt =
                        guarded(rw, facts, band[start], |rw, _| coalesce(rw, &band[start..]));
                    report(rw, band[start], "coalesced", attempt).is_some()
                };
                let start = (0..band.len() - 1).find(is_done);
                band.truncate(start.unwrap_or(band.len() - 1));
            }
        }
    }
}
