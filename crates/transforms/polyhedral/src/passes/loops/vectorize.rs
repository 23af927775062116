//! `--affine-super-vectorize`.
//!
//! ```mlir
//! affine.for %i = 0 to 10 {                    affine.for %i = 0 to 8 step 4 {
//!   %x = affine.load %A[%i]           ==>        %x = vector.transfer_read %A[%i] : vector<4xf32>
//!   affine.store %x, %B[%i]                      vector.transfer_write %x, %B[%i]
//! }                                            }
//!                                              affine.for %i = 8 to 10 { ... }
//! ```

use foldhash::HashSet;
use laminir::prelude::*;

use super::{LoopPass, loops, report};
use crate::CallFacts;
use crate::transform::{Lanes, band, guarded, vectorize};

/// Makes the innermost loops that it can work on vectors of a given shape.
#[derive(Default)]
pub(super) struct AffineSuperVectorize {
    shape: Vec<u32>,
    dimensions: Vec<i64>,
    reduces: bool,
}

impl LoopPass for AffineSuperVectorize {
    const NAME: &str = "affine-super-vectorize";
    const SUMMARY: &str = "Run the iterations of affine loops in the lanes of vectors";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "virtual-vector-size",
            "The shape of the vectors: a size for each of some nested loops",
            &mut self.shape,
        );
        options.add(
            "test-fastest-varying",
            "For each loop, the dimension of the memrefs that it must move along, from the last",
            &mut self.dimensions,
        );
        options.add(
            "vectorize-reductions",
            "Take loops that carry reductions too",
            &mut self.reduces,
        );
    }

    fn check(&self) -> Result<(), String> {
        if self.shape.is_empty() || self.shape.contains(&0) {
            Err("the option 'virtual-vector-size' must be a list of positive sizes".into())
        } else if !self.dimensions.is_empty() && self.dimensions.len() != self.shape.len() {
            Err("the option 'test-fastest-varying' must be as long as 'virtual-vector-size'".into())
        } else {
            Ok(())
        }
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        let dimension = |at| usize::try_from(*self.dimensions.get(at)?).ok();
        let lanes: Vec<_> = self
            .shape
            .iter()
            .enumerate()
            .map(|(at, &count)| Lanes {
                count: count.into(),
                dimension: dimension(at),
            })
            .collect();
        let mut settled = HashSet::default();
        for op in loops(rw).into_iter().rev() {
            let band = band(rw, op);
            let around = rw.ancestors(op).collect::<Vec<_>>();
            let Some(band) = band.get(..lanes.len()).filter(|_| !settled.contains(&op)) else {
                continue;
            };
            let attempt = guarded(rw, facts, op, |rw, facts| {
                vectorize(rw, facts, band, &lanes, self.reduces)
            });
            if report(rw, op, "vectorized", attempt).is_some() {
                settled.extend(around);
            }
        }
    }
}
