//! `--affine-loop-tile`.
//!
//! ```mlir
//! affine.for %i = 0 to 64 {                    affine.for %ii = 0 to 64 step 32 {
//!   affine.for %j = 0 to %n {                    affine.for %jj = 0 to %n step 32 {
//!     ...                             ==>          affine.for %i = %ii to %ii + 32 {
//!   }                                                affine.for %j = %jj to min (%jj + 32, %n) {
//! }                                                    ...
//! ```

use laminir::prelude::*;

use super::{LoopPass, band, outermost_loops, report};
use crate::CallFacts;
use crate::transform::{Attempt, guarded, tile, tile_size_for_cache};

/// Tiles the perfectly nested loops at the top of each nest, or as many of the outer ones as it
/// may.
pub(super) struct AffineLoopTile {
    size: u32,
    sizes: Vec<u32>,
    cache: u64,
    separates: bool,
}

impl Default for AffineLoopTile {
    fn default() -> Self {
        Self {
            size: 0,
            sizes: Vec::new(),
            cache: 512,
            separates: false,
        }
    }
}

impl AffineLoopTile {
    fn tile(&self, rw: &mut Rewriter, facts: &CallFacts, band: &[Op]) -> Attempt<Op> {
        let sizes: Vec<i64> = match (self.size, &self.sizes[..]) {
            (0, []) => {
                vec![
                    tile_size_for_cache(rw, facts, band, self.cache.saturating_mul(1024))?;
                    band.len()
                ]
            }
            (0, sizes) => (0..band.len())
                .map(|at| sizes.get(at).map_or(4, |&size| size.into()))
                .collect(),
            (size, _) => vec![size.into(); band.len()],
        };
        tile(rw, facts, band, &sizes, self.separates)
    }
}

impl LoopPass for AffineLoopTile {
    const NAME: &str = "affine-loop-tile";
    const SUMMARY: &str = "Tile nests of affine loops";

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "tile-size",
            "The iterations of every loop in a tile; 0 leaves that to the next options",
            &mut self.size,
        );
        options.add(
            "tile-sizes",
            "The same for each loop, from the outside in; further loops get 4",
            &mut self.sizes,
        );
        options.add(
            "cache-size",
            "Without sizes, the KiB that a tile is to fit in",
            &mut self.cache,
        );
        options.add(
            "separate",
            "Give whole tiles loops of their own",
            &mut self.separates,
        );
    }

    fn check(&self) -> Result<(), String> {
        if self.sizes.contains(&0) {
            Err("the option 'tile-sizes' must not hold 0".into())
        } else {
            Ok(())
        }
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        for op in outermost_loops(rw) {
            let band = band(rw, op);
            // Strips of the outer loop alone would leave the order as it is.
            for depth in (band.len().clamp(1, 2)..=band.len()).rev() {
                let attempt = guarded(rw, facts, op, |rw, facts| {
                    self.tile(rw, facts, &band[..depth])
                });
                if report(rw, band[depth - 1], "tiled", attempt).is_some() {
                    break;
                }
            }
        }
    }
}
