//! `--loop-invariant-code-motion` and `--control-flow-sink`.
//!
//! ```mlir
//! scf.for %i = %a to %b step %c {                %k = arith.muli %x, %y
//!   %k = arith.muli %x, %y              ==>      scf.for %i = %a to %b step %c {
//!   "use"(%k, %i)                                  "use"(%k, %i)
//! }                                              }
//! ```

use foldhash::HashMap;
use laminir_analysis::{AffineInputs, AffineScope};
use laminir_core::{
    Block, Body, Counter, InsertPoint, LoopBound, LoopLike, Op, Region, RegionFlow, Result, Trait,
};
use laminir_rewrite::Rewriter;

use super::nesting;
use crate::{Pass, PassContext, Scope};

/// Moves out of each [`LoopLike`] op the ops that have no effect, cannot fail, and use only values
/// from outside.
#[derive(Default)]
pub struct LoopInvariantCodeMotion;

impl Pass for LoopInvariantCodeMotion {
    const NAME: &str = "loop-invariant-code-motion";
    const SUMMARY: &str = "Hoist what does not change out of loops";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(|rw| _ = Hoister::default().visit(rw, rw.root(), 0, 0));
        Ok(())
    }
}

/// Whether an op may mean something else, or be invalid, on the other side of the regions of `op`.
pub(super) fn is_barrier(body: &Body, op: Op) -> bool {
    let markers = [
        Trait::IsolatedFromAbove,
        Trait::Predicating,
        Trait::GraphRegions,
        Trait::SymbolTable,
    ];
    let kind = body.kind(op);
    markers.into_iter().any(|marker| kind.might_have(marker))
        || body.implements::<dyn AffineScope>(op)
}

/// Whether the regions of `op` run only while `op` does, unlike those of a closure.
pub(super) fn runs_regions_in_place(body: &Body, op: Op) -> bool {
    body.kind(op).has(Trait::RecursiveEffects) || body.implements::<dyn RegionFlow>(op)
}

/// Whether the block of `op` is one where any op can go before it.
fn has_ordered_place(body: &Body, op: Op) -> bool {
    body.parent_op(op)
        .is_some_and(|parent| !body.kind(parent).has(Trait::Predicating))
}

fn is_movable(body: &Body, op: Op) -> bool {
    let kind = body.kind(op);
    !kind.might_have(Trait::Terminator)
        && !kind.has(Trait::Symbol)
        && !kind.needs_parent()
        && body.is_effect_free(op)
}

/// Works from the inside out, and moves each op once, past all the loops that it can leave.
#[derive(Default)]
struct Hoister {
    /// The ops around the current one, from the root. The regions of each have its position here as
    /// their level.
    around: Vec<Op>,
    /// The level that each block had when it was reached.
    levels: HashMap<Block, usize>,
}

impl Hoister {
    /// Hoists what is inside `owner`. Only loops lie between `owner` itself and the level `floor`,
    /// and control is sure to get to `owner` from the level `sure`. Returns whether it is sure to
    /// get through the regions too.
    fn visit(&mut self, rw: &mut Rewriter, owner: Op, floor: usize, sure: usize) -> bool {
        let level = self.around.len();
        let is_open_loop = level > 0
            && rw.implements::<dyn LoopLike>(owner)
            && !is_barrier(rw, owner)
            && has_ordered_place(rw, owner);
        let floor = if is_open_loop { floor } else { level };
        let blocks: Vec<Block> = rw
            .regions(owner)
            .iter()
            .flat_map(|&region| rw.blocks(region))
            .collect();
        let mut sure = if is_open_loop && blocks.len() == 1 && is_entered(rw, owner) {
            sure
        } else {
            level
        };
        self.levels
            .extend(blocks.iter().map(|&block| (block, level)));
        self.around.push(owner);

        let mut gets_through = true;
        for op in blocks
            .into_iter()
            .flat_map(|block| rw.ops(block))
            .collect::<Vec<_>>()
        {
            let regions_end = rw.regions(op).is_empty() || self.visit(rw, op, floor, sure);
            if let Some(target) = self.outermost_level(rw, op, floor) {
                self.hoist(rw, op, target, sure);
            }
            if level > 0 && gets_through && (!regions_end || may_stop(rw, op)) {
                gets_through = false;
                sure = level;
            }
        }
        self.around.pop();
        gets_through
    }

    /// Moves `op` out to the level `target`. If poison would make it undefined, it gets only as far
    /// as `sure`.
    fn hoist(&self, rw: &mut Rewriter, op: Op, target: usize, sure: usize) {
        let outermost = self.around[target + 1];
        let is_bound = |value| rw.control_operands(outermost).contains(&value);
        if rw.is_speculatable_if(op, is_bound) {
            rw.move_op(op, InsertPoint::Before(outermost));
        } else if let Some(&reached_from) = self.around.get(target.max(sure) + 1)
            && rw.is_speculatable_if(op, |_| true)
        {
            rw.move_op(op, InsertPoint::Before(reached_from));
        } else {
            rw.decline::<()>(
                op,
                "it could fail or never end where the loop would not have run it",
            );
        }
    }

    /// The outermost level at which the operands of `op` exist, if that is outside a loop.
    fn outermost_level(&self, body: &Body, op: Op, floor: usize) -> Option<usize> {
        let level = self.around.len() - 1;
        if floor == level || !is_movable(body, op) {
            return None;
        }
        let mut target = floor;
        for &value in body.walk(op).flat_map(|inner| body.operands(inner)) {
            match *self.levels.get(&body.defining_block(value)?)? {
                defined if defined == level => return None,
                defined if defined < level => target = target.max(defined),
                _inside_op => {}
            }
        }
        Some(target)
    }
}

/// Whether the bounds of the loop `op` are constants that give it an iteration.
fn is_entered(body: &Body, op: Op) -> bool {
    let constant = |bound: &LoopBound| {
        let inputs = bound
            .operands
            .iter()
            .map(|&value| body.constant_int(value))
            .collect::<Option<Vec<_>>>()?;
        let (dims, symbols) = inputs.split_at(bound.map.num_dims() as usize);
        let [only] = bound.map.results() else {
            return None;
        };
        only.evaluate(dims, symbols)
    };
    let has_iteration =
        |counter: &Counter| match (constant(&counter.lower), constant(&counter.upper)) {
            (Some(lower), Some(upper)) => lower < upper && (lower >= 0 || !counter.is_unsigned),
            _ => false,
        };
    let counters = body
        .interface::<dyn LoopLike>(op)
        .map(|op| op.counters(body))
        .unwrap_or_default();
    !counters.is_empty() && counters.iter().all(has_iteration)
}

/// Whether `op` itself may print, end the program or go on for ever.
fn may_stop(body: &Body, op: Op) -> bool {
    let is_endless = || {
        !body.regions(op).is_empty()
            && body
                .interface::<dyn LoopLike>(op)
                .is_some_and(|op| op.counters(body).is_empty())
    };
    let has_plain_effects = body
        .own_effects(op)
        .is_some_and(|mut all| all.all(|it| it.value.is_some()));
    !has_plain_effects || !body.successors(op).is_empty() || is_endless()
}

/// Moves ops without effects into the one region of a conditional op that uses them.
#[derive(Default)]
pub struct ControlFlowSink;

impl Pass for ControlFlowSink {
    const NAME: &str = "control-flow-sink";
    const SUMMARY: &str = "Sink ops into the only conditional region that uses them";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let inputs = AffineInputs::new(cx);
        // Users come first, so that a whole chain follows its last link.
        let mut ops: Vec<Op> = cx.walk(cx.root()).skip(1).collect();
        ops.reverse();
        cx.rewrite(|rw| {
            for op in ops {
                let region = only_using_region(rw, op)
                    .filter(|_| is_movable(rw, op) && inputs.can_move(rw, op));
                let Some(first) = region.and_then(|region| rw.first_op(rw.entry(region)?)) else {
                    continue;
                };
                if nesting::is_too_deep_at(rw, op, nesting::depth(rw, first)) {
                    rw.decline::<()>(op, "its regions would nest too deeply where it is used");
                } else {
                    rw.move_op(op, InsertPoint::Before(first));
                }
            }
        });
        Ok(())
    }
}

/// The innermost region that holds all users of `op`, and that only conditional ops set apart from
/// it.
fn only_using_region(body: &Body, op: Op) -> Option<Region> {
    let home = body
        .parent_region(op)
        .filter(|&region| body.is_ordered(region) && has_ordered_place(body, op))?;
    let path_to = |user| {
        let around = std::iter::successors(body.parent_region(user), |&region| {
            body.parent_region(body.owner_of(region)?)
        });
        let mut path: Vec<Region> = around.take_while(|&region| region != home).collect();
        path.reverse();
        path
    };
    let mut users = body
        .results(op)
        .iter()
        .flat_map(|&result| body.users(result));
    let mut common = path_to(users.next()?);
    for user in users {
        common.first()?;
        common.truncate(
            common
                .iter()
                .zip(path_to(user))
                .take_while(|(shared, region)| *shared == region)
                .count(),
        );
    }
    let runs_at_most_once = |&region: &Region| {
        body.owner_of(region)
            .is_some_and(|owner| body.is_conditional(owner) && !is_barrier(body, owner))
    };
    // In another block, the conditional op could be inside a loop of branches.
    let is_beside = body.block_of(body.owner_of(*common.first()?)?) == body.block_of(op);
    common
        .into_iter()
        .take_while(runs_at_most_once)
        .last()
        .filter(|_| is_beside)
}
