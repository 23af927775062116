//! `--affine-loop-fusion`.
//!
//! ```mlir
//! affine.for %i = 0 to %n {                    affine.for %i = 0 to %n {
//!   affine.store %x, %T[%i]                      affine.store %x, %T[%i]
//! }                                   ==>        %y = affine.load %T[%i]
//! affine.for %i = 0 to %n {                    }
//!   %y = affine.load %T[%i]
//! }
//! ```

use laminir::prelude::*;
use laminir_affine as affine;

use super::{LoopPass, report};
use crate::transform::{contract, fuse};
use crate::{Aliases, CallFacts, Memory};

/// Fuses loops of one block that use the same memory, and then those in them. A local buffer that only carries data
/// within an iteration shrinks.
#[derive(Default)]
pub(super) struct AffineLoopFusion {
    mode: Mode,
    is_maximal: bool,
    tolerance: f64,
}

#[derive(Clone, Copy, PartialEq, Default)]
enum Mode {
    /// Both of the others.
    #[default]
    Greedy,
    /// One loop writes what the other uses.
    Producer,
    /// Both read the same.
    Sibling,
}

/// How many of the loops before one are tried.
const WINDOW: usize = 16;
/// The most loops that become one. Each fusion analyzes all that the earlier ones have gathered.
const MAX_MEMBERS: usize = 32;
/// The most memrefs of a loop that are compared. One with more is too large to fuse.
const MAX_TOUCHES: usize = 1000;

impl AffineLoopFusion {
    /// Adds the memrefs that the fused loops share to `buffers`.
    fn fuse_in(&self, rw: &mut Rewriter, facts: &CallFacts, block: Block, buffers: &mut Vec<Value>) {
        // The loops that peeling makes are not among them, so each fusion leaves one fewer. Each is listed with
        // the number of loops that it was made of.
        let mut earlier: Vec<(Op, usize)> = Vec::new();
        for mut second in rw.ops(block).filter(|&op| rw.is::<affine::For>(op)).collect::<Vec<_>>() {
            let mut members = 1;
            for at in (0..earlier.len()).rev().take(WINDOW) {
                let (first, theirs) = earlier[at];
                if members + theirs > MAX_MEMBERS {
                    continue;
                }
                let pair = if rw.is_before(first, second) { [first, second] } else { [second, first] };
                let shared = self.shared(rw, facts, pair);
                if shared.is_empty() {
                    continue;
                }
                let attempt = fuse(rw, facts, pair[0], pair[1], self.is_maximal);
                if let Some(fused) = report(rw, pair[1], "fused with an earlier loop", attempt) {
                    earlier.remove(at);
                    (second, members) = (fused, members + theirs);
                    buffers.extend(shared);
                }
            }
            earlier.push((second, members));
        }
    }

    /// The memrefs of the first loop that make it worth fusing with the second.
    fn shared(&self, body: &Body, facts: &CallFacts, loops: [Op; 2]) -> Vec<Value> {
        let aliases = Aliases::new(body, facts);
        let [first, second] = loops.map(|op| {
            let mut seen = foldhash::HashSet::default();
            let all = aliases.all_touches(op).into_iter().map(|found| found.1);
            all.filter(|touch| seen.insert((touch.memory, touch.is_write)))
                .take(MAX_TOUCHES)
                .collect::<Vec<_>>()
        });
        let shared = |own: &crate::Touch| {
            let Memory::Of(buffer) = own.memory else { return None };
            let is_link = |other: &crate::Touch| {
                let excluded = if own.is_write || other.is_write { Mode::Sibling } else { Mode::Producer };
                self.mode != excluded
                    && matches!(other.memory, Memory::Of(theirs) if aliases.may_alias(buffer, theirs))
            };
            second.iter().any(is_link).then_some(buffer)
        };
        first.iter().filter_map(shared).collect()
    }
}

impl LoopPass for AffineLoopFusion {
    const NAME: &str = "affine-loop-fusion";
    const SUMMARY: &str = "Fuse affine loops that share data";

    fn options(&mut self, options: &mut PassOptions) {
        let modes = [("greedy", Mode::Greedy), ("producer", Mode::Producer), ("sibling", Mode::Sibling)];
        options.choice("mode", "Which loops to fuse", &mut self.mode, &modes);
        options.add("maximal", "Fuse loops that can share only a few iterations too", &mut self.is_maximal);
        options.add(
            "compute-tolerance",
            "The extra work that is allowed; fusion never needs any",
            &mut self.tolerance,
        );
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        let (mut pending, mut buffers) = (vec![rw.root()], Vec::new());
        while let Some(op) = pending.pop() {
            let regions = rw.regions(op).iter().filter(|&&region| rw.is_ordered(region));
            for block in regions.flat_map(|&region| rw.blocks(region)).collect::<Vec<_>>() {
                self.fuse_in(rw, facts, block, &mut buffers);
                pending.extend(rw.ops(block).filter(|&inner| !rw.regions(inner).is_empty()));
            }
        }
        let mut seen = foldhash::HashSet::default();
        for buffer in buffers.into_iter().filter(|&buffer| seen.insert(buffer)) {
            // A buffer that stays as it is needs no remark.
            _ = rw.contains_value(buffer) && contract(rw, facts, buffer).is_ok();
        }
    }
}
