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

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_affine as affine;

use super::stretches::stretches;
use super::{LoopPass, report};
use crate::surrounding_guards::is_in_fallback;
use crate::transform::{Refusal, contract, fuse, retry_guarded, sink_into_guard};
use crate::{Aliases, CallFacts, Memory};

/// Fuses loops of one block that use the same memory, and then those in them. A local buffer that
/// only carries data within an iteration shrinks.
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

/// What has been done to a body.
#[derive(Default)]
struct Progress {
    /// The blocks whose loops have been tried.
    visited: HashSet<Block>,
    /// The memrefs that fused loops share.
    buffers: Vec<Value>,
}

/// Why the loops of a block were not fused with earlier ones.
#[derive(Default)]
struct Refusals {
    order: Vec<Op>,
    by_loop: HashMap<Op, Vec<Refusal>>,
}

impl Refusals {
    /// Records `latest`, and forgets what was known of its loops and of `retried`.
    fn replace(&mut self, retried: &[Op], latest: Vec<(Op, Refusal)>) {
        for op in retried.iter().chain(latest.iter().map(|(op, _)| op)) {
            self.by_loop.remove(op);
        }
        for (op, refusal) in latest {
            self.by_loop.entry(op).or_default().push(refusal);
            self.order.push(op);
        }
    }

    /// The first refusal of one of `loops` that a guard could help with.
    fn curable(&self, loops: &[Op]) -> Option<Refusal> {
        let all = loops.iter().filter_map(|op| self.by_loop.get(op));
        all.flatten().find(|it| it.has_remedy()).cloned()
    }
}

impl AffineLoopFusion {
    /// Fuses the loops of `block` that are proved to allow it, and then those that do under a
    /// guard.
    fn fuse_guarded(
        &self,
        rw: &mut Rewriter,
        facts: &CallFacts,
        block: Block,
        progress: &mut Progress,
    ) {
        let mut refusals = Refusals::default();
        refusals.replace(&[], self.fuse_in(rw, facts, block, progress));
        if refusals.curable(&refusals.order).is_some() {
            for ops in stretches(rw, block) {
                let still_there = ops.iter().all(|&op| rw.contains(op));
                let Some(refusal) = refusals.curable(&ops).filter(|_| still_there) else {
                    continue;
                };
                _ = retry_guarded(rw, facts, &ops, refusal, |rw, facts| {
                    let before = progress.buffers.len();
                    let block = rw.block_of(ops[0]).ok_or("it is in no block")?;
                    refusals.replace(&ops, self.fuse_in(rw, facts, block, progress));
                    if progress.buffers.len() > before {
                        return Ok(());
                    }
                    Err(refusals
                        .curable(&ops)
                        .unwrap_or("no loops are fused".into()))
                });
            }
        }

        for op in refusals.order {
            let reasons = refusals.by_loop.remove(&op).filter(|_| rw.contains(op));
            for refusal in reasons.unwrap_or_default() {
                report::<()>(rw, op, "fused with an earlier loop", Err(refusal));
            }
        }
    }

    /// Returns the loops that were not fused with an earlier one, and why.
    fn fuse_in(
        &self,
        rw: &mut Rewriter,
        facts: &CallFacts,
        block: Block,
        progress: &mut Progress,
    ) -> Vec<(Op, Refusal)> {
        progress.visited.insert(block);
        let mut refusals = Vec::new();
        // The loops that peeling makes are not among them, so each fusion leaves one fewer. Each is
        // listed with the number of loops that it was made of.
        let mut earlier: Vec<(Op, usize)> = Vec::new();
        for mut second in rw
            .ops(block)
            .filter(|&op| rw.is::<affine::For>(op))
            .collect::<Vec<_>>()
        {
            let mut members = 1;
            for at in (0..earlier.len()).rev().take(WINDOW) {
                let (first, theirs) = earlier[at];
                if members + theirs > MAX_MEMBERS {
                    continue;
                }
                let pair = if rw.is_before(first, second) {
                    [first, second]
                } else {
                    [second, first]
                };
                let shared = self.shared(rw, facts, pair);
                if shared.is_empty() {
                    continue;
                }
                match fuse(rw, facts, pair[0], pair[1], self.is_maximal) {
                    Ok(fused) => {
                        earlier.remove(at);
                        second = fused;
                        members += theirs;
                        progress.buffers.extend(shared);
                    }
                    Err(refusal) => refusals.push((pair[1], refusal)),
                }
            }
            earlier.push((second, members));
        }
        refusals
    }

    /// The memrefs of the first loop that make it worth fusing with the second.
    fn shared(&self, body: &Body, facts: &CallFacts, loops: [Op; 2]) -> Vec<Value> {
        let aliases = Aliases::new(body, facts);
        let [first, second] = loops.map(|op| {
            let mut seen = HashSet::default();
            let all = aliases.all_touches(op).into_iter().map(|found| found.1);
            all.filter(|touch| seen.insert((touch.memory, touch.is_write)))
                .take(MAX_TOUCHES)
                .collect::<Vec<_>>()
        });
        let shared = |touch: &crate::Touch| {
            let Memory::Of(buffer) = touch.memory else {
                return None;
            };
            let is_link = |other: &crate::Touch| {
                let excluded = if touch.is_write || other.is_write {
                    Mode::Sibling
                } else {
                    Mode::Producer
                };
                self.mode != excluded
                    && matches!(other.memory, Memory::Of(theirs) if aliases.may_share_source(buffer, theirs))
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
        let modes = [
            ("greedy", Mode::Greedy),
            ("producer", Mode::Producer),
            ("sibling", Mode::Sibling),
        ];
        options.choice("mode", "Which loops to fuse", &mut self.mode, &modes);
        options.add(
            "maximal",
            "Fuse loops that can share only a few iterations too",
            &mut self.is_maximal,
        );
        options.add(
            "compute-tolerance",
            "The share of work that may be repeated; only 0 is supported",
            &mut self.tolerance,
        );
    }

    fn check(&self) -> Result<(), String> {
        if self.tolerance == 0.0 {
            return Ok(());
        }
        Err("the option 'compute-tolerance' must be 0, since fusion never computes an iteration twice".into())
    }

    fn run(&self, rw: &mut Rewriter, facts: &CallFacts) {
        let mut progress = Progress::default();
        let mut pending = vec![rw.root()];
        while let Some(op) = pending.pop() {
            let regions = rw
                .regions(op)
                .iter()
                .filter(|&&region| rw.is_ordered(region));
            for block in regions
                .flat_map(|&region| rw.blocks(region))
                .collect::<Vec<_>>()
            {
                if rw
                    .first_op(block)
                    .is_none_or(|first| is_in_fallback(rw, first))
                {
                    continue;
                }
                if !progress.visited.contains(&block) {
                    self.fuse_guarded(rw, facts, block, &mut progress);
                }
                pending.extend(rw.ops(block).filter(|&inner| !rw.regions(inner).is_empty()));
            }
        }

        let mut seen = HashSet::default();
        for mut buffer in progress.buffers {
            if !seen.insert(buffer) || !rw.contains_value(buffer) {
                continue;
            }
            while let Some(inner) = sink_into_guard(rw, buffer) {
                buffer = inner;
            }
            // A buffer that stays as it is needs no remark.
            _ = contract(rw, facts, buffer);
        }
    }
}
