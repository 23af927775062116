//! `--affine-loop-interchange`.
//!
//! ```mlir
//! affine.for %j = 0 to %m {                    affine.for %i = 0 to %n {
//!   affine.for %i = 0 to %n {         ==>        affine.for %j = 0 to %m {
//!     affine.store %x, %A[%i, %j]                  affine.store %x, %A[%i, %j]
//!   }                                            }
//! }                                            }
//! ```

use laminir::prelude::*;

use super::{LoopPass, bands, report};
use crate::CallFacts;
use crate::transform::{Attempt, guarded, hopeful_facts, interchange, stride_costs};

/// Reorders perfectly nested loops: as it is told, or else so that the innermost one walks along
/// rows.
#[derive(Default)]
pub(super) struct AffineLoopInterchange {
    order: Vec<usize>,
}

/// Makes the loop innermost in which the fewest accesses jump, of those that may be.
fn for_locality(rw: &mut Rewriter, facts: &CallFacts, band: &[Op]) -> Attempt<Op> {
    let costs = stride_costs(rw, &hopeful_facts(rw, facts, band[0]), band)?;
    let last = band.len() - 1;
    let mut better: Vec<usize> = (0..last)
        .rev()
        .filter(|&level| costs[level] < costs[last])
        .collect();
    better.sort_by_key(|&level| costs[level]);
    let mut outcome = Err("no other loop would be better as the innermost".into());
    for level in better {
        let order: Vec<usize> = (0..=last)
            .filter(|&other| other != level)
            .chain([level])
            .collect();
        outcome = outcome.or_else(|_| {
            guarded(rw, facts, band[0], |rw, facts| {
                interchange(rw, facts, band, &order)
            })
        });
    }
    outcome
}

impl LoopPass for AffineLoopInterchange {
    const NAME: &str = "affine-loop-interchange";
    const SUMMARY: &str = "Change the order of perfectly nested affine loops";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "order",
            "For each place from the outside in, the loop that goes there, from 0",
            &mut self.order,
        );
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for band in bands(rw)
            .into_iter()
            .rev()
            .filter(|band| band.len() >= self.order.len().max(2))
        {
            let attempt = match self.order.len() {
                0 => for_locality(rw, facts, &band),
                depth => guarded(rw, facts, band[0], |rw, facts| {
                    interchange(rw, facts, &band[..depth], &self.order)
                }),
            };
            report(rw, band[0], "interchanged", attempt);
        }
    }
}
