//! `--polyhedral-optimize`.
//!
//! ```text
//! for i, j, k:                        parallel for tiles of i:
//!   C[i][j] += A[i][k] * B[k][j]        for tiles of k, blocks of j:
//!                               ==>       pack B
//!                                         for blocks of i:
//!                                           for k: 4 x 4 vectors of C, in registers
//! ```

use laminir::prelude::*;

use crate::optimize::Optimizer;

/// Reschedules loop nests for the caches, the registers, the vector units and the threads. Results
/// stay the same to the bit.
#[derive(Default)]
pub(super) struct PolyhedralOptimize {
    print_schedule: bool,
    any_size: bool,
}

impl Pass for PolyhedralOptimize {
    const NAME: &str = "polyhedral-optimize";
    const SUMMARY: &str = "Reschedule, tile, vectorize and parallelize loop nests";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "print-schedule",
            "Show each model and its schedule",
            &mut self.print_schedule,
        );
        options.add(
            "any-size",
            "Run the new loops even at sizes where they are expected to be slower",
            &mut self.any_size,
        );
    }

    fn survey(&self, module: &Body) -> Option<Survey> {
        super::survey(module)
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let facts = super::facts(cx);
        let mut optimizer = Optimizer {
            facts: &facts,
            any_size: self.any_size,
            listing: self.print_schedule.then(String::new),
        };
        cx.rewrite(|rw| optimizer.run(rw));
        if let Some(listing) = optimizer.listing.filter(|listing| !listing.is_empty()) {
            cx.print(&format!(
                "// @{}\n{listing}",
                cx.symbol_name(cx.root()).unwrap_or_default()
            ));
        }
        Ok(())
    }
}
