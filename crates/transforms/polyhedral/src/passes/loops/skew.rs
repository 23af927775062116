//! `--affine-loop-skew`.
//!
//! ```mlir
//! affine.for %t = 1 to %m {                    affine.for %t = 1 to %m {
//!   affine.for %i = 0 to %n {         ==>        affine.for %k = %t to %n + %t {
//!     %x = affine.load %A[%t - 1, %i + 1]          %x = affine.load %A[%t - 1, %k - %t + 1]
//!     affine.store %x, %A[%t, %i]                  affine.store %x, %A[%t, %k - %t]
//!   }                                            }
//! }                                            }
//! ```

use laminir::prelude::*;

use super::{LoopPass, bands, report};
use crate::CallFacts;
use crate::transform::{guarded, hopeful_facts, skew, skew_factor};

/// Skews perfectly nested loops: as it is told, or else just so far that they can be tiled and
/// interchanged.
#[derive(Default)]
pub(super) struct AffineLoopSkew {
    factor: Option<i32>,
}

impl LoopPass for AffineLoopSkew {
    const NAME: &str = "affine-loop-skew";
    const SUMMARY: &str = "Add multiples of outer counters to inner ones";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "factor",
            "Skew only the second loop of each band, by this multiple of the first",
            &mut self.factor,
        );
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for band in bands(rw).into_iter().rev() {
            let depth = if self.factor.is_some() {
                band.len().min(2)
            } else {
                band.len()
            };
            for (outer, inner) in
                (1..depth).flat_map(|inner| (0..inner).map(move |outer| (outer, inner)))
            {
                let factor = self.factor.map_or_else(
                    || skew_factor(rw, &hopeful_facts(rw, facts, band[0]), &band, outer, inner),
                    |factor| Ok(factor.into()),
                );
                let attempt = factor.and_then(|factor| {
                    if factor == 0 {
                        Ok(())
                    } else {
                        guarded(rw, facts, band[0], |rw, _| {
                            skew(rw, band[outer], band[inner], factor)
                        })
                    }
                });
                if report(rw, band[inner], "skewed", attempt).is_none() {
                    break;
                }
            }
        }
    }
}
