//! The greedy driver.
//!
//! A worklist follows each change to the ops that it can affect. Patterns may look further than
//! that, so when the list runs dry every op is listed again, until a whole sweep changes nothing.
//! Nearly always that is the second one.

mod constants;
mod cycles;
mod identical_blocks;
mod regions;
mod worklist;

use constants::Constants;
use cycles::Cycles;
use laminir_core::{Body, Enclosing, Fold, Op, Result, Trait};
use worklist::Worklist;

use crate::observer::{Actor, Work};
use crate::pattern::Pattern;
use crate::run::Run;
use crate::{Outcome, Patterns, RewriteDriver};

/// Applies patterns and folds, and removes dead code, until nothing changes.
///
/// Patterns that never come to rest end in an error that names them.
///
/// ```
/// # use laminir_core::*; use laminir_rewrite::*;
/// # let context = Context::builder().allow_unregistered(true).build();
/// let mut module = context.parse("in.mlir", r#"
///     %0 = "my.source"() : () -> i8
///     %1 = "my.copy"(%0) : (i8) -> i8
///     %2 = "my.copy"(%1) : (i8) -> i8
///     "my.sink"(%2) : (i8) -> ()"#)?;
/// let skip_copy = |&op: &Op, rw: &mut Rewriter| {
///     require(rw.kind(op).name() == "my.copy")?;
///     rw.replace(op, rw.operands(op)[0])
/// };
/// let driver = Greedy::new(Patterns::default().with_fn("skip_copy", 1, skip_copy));
/// assert!(driver.apply(&mut module, None).into_result()?);
/// assert!(!module.to_string().contains("my.copy"));
/// # Ok::<(), Diagnostic>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Greedy {
    patterns: Patterns,
    /// Whether a sweep goes from the first op to the last, rather than back. On by default.
    pub top_down: bool,
    /// Whether ops are folded, and constants merged and moved to the start of their function. On by
    /// default.
    pub fold: bool,
    /// Whether unreachable blocks and dead block arguments are removed. On by default.
    pub simplify_regions: bool,
    /// Whether that also merges blocks that differ at most in the values they use. Off by default.
    pub merge_blocks: bool,
    /// How many rewrites of one body are taken as proof that they never end. The default is 50 for
    /// each op, and 20,000 more.
    pub rewrite_limit: Option<usize>,
    /// Stops after this many sweeps over one body, at rest or not. There is no such stop by
    /// default.
    pub max_sweeps: Option<usize>,
    /// Ends a sweep after this many rewrites. There is no such end by default.
    pub max_rewrites_per_sweep: Option<usize>,
    /// Whether it is an error to reach [`max_sweeps`](Self::max_sweeps) before coming to rest.
    pub must_converge: bool,
}

impl Greedy {
    /// A driver with the default settings.
    pub fn new(patterns: impl Into<Patterns>) -> Self {
        Self {
            patterns: patterns.into(),
            top_down: true,
            fold: true,
            simplify_regions: true,
            merge_blocks: false,
            rewrite_limit: None,
            max_sweeps: None,
            max_rewrites_per_sweep: None,
            must_converge: false,
        }
    }

    /// Rewrites all that is inside the root of `body`, nested bodies in parallel. `enclosing` is
    /// what is around `body`, for patterns that look up symbols.
    pub fn apply(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome {
        Outcome::of_all(self, body, enclosing)
    }
}

impl RewriteDriver for Greedy {
    fn apply_without_nested(&self, body: &mut Body, enclosing: Option<&Enclosing>) -> Outcome {
        let mut run = Run::new(Work::Greedy, body, enclosing, self.rewrite_limit);
        run.rw.held = &self.patterns.held;

        let mut driver = Driver {
            config: self,
            run,
            worklist: Default::default(),
            constants: Default::default(),
            cycles: Default::default(),
            postponed: Default::default(),
        };
        let result = driver.run_to_fixed_point();
        let changed = driver.run.rw.log.edits + driver.run.rewrites > 0;
        driver.run.finish(result, changed)
    }
}

struct Driver<'a> {
    config: &'a Greedy,
    run: Run<'a>,
    worklist: Worklist,
    constants: Constants,
    cycles: Cycles,
    /// The patterns on the whole body that this sweep has met an op for.
    postponed: Vec<&'a Pattern>,
}

impl Driver<'_> {
    fn run_to_fixed_point(&mut self) -> Result {
        if self.config.fold {
            self.run
                .rw
                .require_64_bit_index(self.run.rw.enclosing, "folding")?;
        }
        let max_rewrites = self.config.max_rewrites_per_sweep.unwrap_or(usize::MAX);
        for _ in 0..self.config.max_sweeps.unwrap_or(usize::MAX) {
            let before = (self.run.rw.log.edits, self.run.rewrites);
            self.simplify_regions()?;
            self.list_all()?;
            self.run.rw.reasons.clear();
            let last_rewrite = before.1.saturating_add(max_rewrites);
            self.drain(last_rewrite)?;
            let mut postponed = std::mem::take(&mut self.postponed);
            postponed.sort_by_key(|pattern| std::cmp::Reverse(pattern.benefit));
            for pattern in postponed {
                if self.run.rewrites < last_rewrite
                    && self.run.try_pattern(pattern, self.run.rw.root())?
                {
                    self.worklist.follow(&mut self.run.rw);
                    self.drain(last_rewrite)?;
                }
            }
            if before == (self.run.rw.log.edits, self.run.rewrites) {
                return Ok(());
            }
            self.run.rw.verify_after_checked()?;
        }
        if self.config.must_converge {
            return Err(self.run.rw.error_at(
                self.run.rw.root(),
                "was still changing in the last sweep allowed",
            ));
        }
        Ok(())
    }

    fn drain(&mut self, last_rewrite: usize) -> Result {
        while self.run.rewrites < last_rewrite
            && !self.run.is_stopped
            && let Some(op) = self.worklist.pop(&self.run.rw)
        {
            let successors = self.run.rw.successors(op);
            let successors = (self.config.simplify_regions && !successors.is_empty())
                .then(|| successors.to_vec());
            if self.visit(op)? {
                if let Some(successors) = successors {
                    self.run.rw.verify_after_checked()?;
                    self.run
                        .tidy("simplify-regions", self.run.rw.root(), |rw| {
                            regions::erase_cut_off_blocks(rw, successors);
                        })?;
                }
                self.worklist.follow(&mut self.run.rw);
            }
        }
        Ok(())
    }

    fn simplify_regions(&mut self) -> Result {
        if self.config.simplify_regions && self.run.rw.branching_regions().next().is_some() {
            self.run
                .tidy("simplify-regions", self.run.rw.root(), |rw| {
                    regions::erase_unreachable_blocks(rw);
                    regions::erase_dead_values(rw);
                })?;
            if self.config.merge_blocks {
                self.run.tidy(
                    "merge-identical-blocks",
                    self.run.rw.root(),
                    identical_blocks::merge_all,
                )?;
            }
        }
        Ok(())
    }

    fn list_all(&mut self) -> Result {
        let rw = &self.run.rw;
        let mut ops = Vec::with_capacity(rw.op_count());
        let mut constants = Vec::new();
        let mut has_graph = rw.kind(rw.root()).might_have(Trait::GraphRegions);
        for op in rw.walk(rw.root()).skip(1) {
            ops.push(op);
            has_graph |= rw.kind(op).might_have(Trait::GraphRegions) && !rw.regions(op).is_empty();
            if self.config.fold && rw.kind(op).has(Trait::ConstantLike) {
                constants.push(op);
            }
        }
        self.cycles = Cycles::find(rw, &ops, has_graph);

        // All ops are about to be listed, so it would be wasted work to log the users of constants.
        self.run.rw.log.is_listing = false;
        let gathered = constants
            .into_iter()
            .try_for_each(|op| self.gather(op).map(drop));
        self.run.rw.log.is_listing = true;
        gathered?;

        if self.config.top_down {
            ops.reverse();
        }
        self.worklist.restart(ops, &mut self.run.rw);
        Ok(())
    }

    /// Merges or hoists the constant `op`. Returns whether it still exists.
    fn gather(&mut self, op: Op) -> Result<bool> {
        let mut exists = true;
        self.run.tidy("gather-constants", op, |rw| {
            exists = self.constants.unique(op, rw)
        })?;
        Ok(exists)
    }

    /// Whether anything changed.
    fn visit(&mut self, op: Op) -> Result<bool> {
        let rw = &self.run.rw;
        if rw.is_dead(op) {
            self.constants.forget(op, rw);
            return self.run.tidy("erase-dead", op, |rw| _ = rw.erase(op));
        }
        if self.cycles.must_skip(op, rw) {
            return Ok(false);
        }
        let kind = rw.kind(op);
        if self.config.fold {
            if kind.has(Trait::ConstantLike) {
                // If one that is hoisted has changed since, the next sweep gathers it again.
                if !self.constants.is_hoisted(op) && !self.gather(op)? {
                    return Ok(true);
                }
            } else if kind.has(Trait::Commutative) && self.move_constants_right(op)?
                || self.fold(op)?
            {
                return Ok(true);
            }
        }
        let patterns = self.config.patterns.for_kind(kind);
        for pattern in patterns.to_try(op, &self.run.rw) {
            if pattern.is_whole_body {
                if !self
                    .postponed
                    .iter()
                    .any(|&known| std::ptr::eq(known, pattern))
                {
                    self.postponed.push(pattern);
                }
            } else if self.run.try_pattern(pattern, op)? {
                self.worklist.push(op, &self.run.rw);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `op` was replaced by what it folds to, or changed by its fold.
    fn fold(&mut self, op: Op) -> Result<bool> {
        self.run.try_fold(op, |folds, rw| match *folds {
            [Fold::Constant(constant)] => {
                let value = self.constants.find_or_build(constant, op, rw)?;
                rw.replace(op, value)
            }
            _ => rw.replace(op, folds),
        })
    }

    fn move_constants_right(&mut self, op: Op) -> Result<bool> {
        let body = &*self.run.rw;
        let is_constant = |value: &_| {
            let kind = body.defining_kind(*value);
            kind.is_some_and(|kind| kind.has(Trait::ConstantLike))
        };
        if body.operands(op).is_sorted_by_key(is_constant) {
            return Ok(false);
        }
        let mut operands = smallvec::SmallVec::<[_; 4]>::from(body.operands(op));
        operands.sort_by_key(is_constant);
        self.run
            .attempt(Actor::Driver, "constants-to-the-right", op, |rw| {
                operands
                    .iter()
                    .enumerate()
                    .filter_map(|(index, &value)| rw.set_operand(op, index, value))
                    .reduce(|(), ()| ())
            })
    }
}
