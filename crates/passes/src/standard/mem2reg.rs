//! `--mem2reg`.
//!
//! ```mlir
//! %slot = memref.alloca() : memref<i32>
//! memref.store %x, %slot[] : memref<i32>        ==>        return %x : i32
//! %y = memref.load %slot[] : memref<i32>
//! return %y : i32
//! ```

use foldhash::{HashMap, HashSet};
use laminir_core::{
    Attribute, Block, Body, Branch, Dominance, MemorySlot, Op, Result, SlotAccess, SlotUse, Table, Type,
    Value,
};
use laminir_rewrite::Rewriter;

use super::motion::is_barrier;
use crate::{Pass, PassContext, PassOptions, Scope};

/// Turns each [`MemorySlot`] that is only loaded and stored into SSA values and block arguments.
pub struct Mem2Reg {
    simplify_regions: bool,
}

impl Default for Mem2Reg {
    fn default() -> Self {
        Self { simplify_regions: true }
    }
}

impl Pass for Mem2Reg {
    const NAME: &str = "mem2reg";
    const SUMMARY: &str = "Turn memory for one value into SSA values";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add("region-simplify", "Remove unreachable blocks first", &mut self.simplify_regions);
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let find = |body: &Body| -> Vec<Op> {
            body.walk(body.root()).filter(|&op| body.implements::<dyn MemorySlot>(op)).collect()
        };
        if self.simplify_regions && !find(cx).is_empty() {
            cx.rewrite(|rw| rw.erase_unreachable_blocks());
        }
        let mut slots = find(cx);
        if slots.is_empty() {
            return Ok(());
        }
        let dominance = cx.analysis::<Dominance>();
        let frontiers = frontiers(cx, &dominance);
        cx.rewrite(|rw| {
            // A slot that is kept in another can go once that has.
            while {
                let before = slots.len();
                slots.retain(|&slot| {
                    Plan::new(rw, slot, &dominance, &frontiers).map(|plan| plan.apply(rw)).is_err()
                });
                slots.len() < before
            } {}
            for slot in slots {
                if let Err(Some(reason)) = Plan::new(rw, slot, &dominance, &frontiers) {
                    rw.decline::<()>(slot, reason);
                }
            }
        });
        Ok(())
    }
}

/// For each block, those where its dominance ends.
fn frontiers(body: &Body, dominance: &Dominance) -> Table<Block, Vec<Block>> {
    let mut frontiers = Table::<Block, Vec<Block>>::default();
    for block in body.branching_regions().flat_map(|region| dominance.pre_order(body, region)) {
        for from in body.predecessors(block).filter(|&from| dominance.is_reachable(body, from)) {
            let dominators = std::iter::successors(Some(from), |&below| dominance.immediate_dominator(below));
            for runner in
                dominators.take_while(|&runner| Some(runner) != dominance.immediate_dominator(block))
            {
                if frontiers[runner].last() == Some(&block) {
                    break;
                }
                frontiers[runner].push(block);
            }
        }
    }
    frontiers
}

/// Where the content of a slot comes from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Uninitialized,
    Store(Op),
    /// A new argument of this block.
    Merge(Block),
}

struct Plan {
    slot: Op,
    ty: Type,
    stores: Vec<Op>,
    loads: Vec<(Op, Source)>,
    merges: Vec<Block>,
    /// Each branch to such a block, with the content that it passes.
    branches: Vec<(Op, Source)>,
}

/// Why a slot stays, unless it is plain.
type Refusal = Option<&'static str>;

impl Plan {
    fn new(
        body: &Body,
        slot: Op,
        dominance: &Dominance,
        frontiers: &Table<Block, Vec<Block>>,
    ) -> Result<Self, Refusal> {
        let ty =
            body.interface::<dyn MemorySlot>(slot).and_then(|memory| memory.content(body)).ok_or(None)?;
        let mut plan = Self {
            slot,
            ty,
            stores: Vec::new(),
            loads: Vec::new(),
            merges: Vec::new(),
            branches: Vec::new(),
        };
        let home = body.block_of(slot).ok_or(None)?;
        let mut at_end = HashMap::default();
        let (mut writing, mut exposed) = (Vec::new(), Vec::new());
        for (block, accesses) in accesses_by_block(body, slot, dominance)? {
            let mut content = (block == home).then_some(Source::Uninitialized);
            for (_, op, access) in accesses {
                match (access, content) {
                    (SlotUse::Load, Some(source)) => plan.loads.push((op, source)),
                    (SlotUse::Load, None) => exposed.push((op, block)),
                    _ => {
                        plan.stores.push(op);
                        content = Some(Source::Store(op));
                    }
                }
            }
            writing.extend(content.map(|_| block));
            at_end.extend(content.map(|source| (block, source)));
        }
        writing.extend((!at_end.contains_key(&home)).then_some(home));
        at_end.entry(home).or_insert(Source::Uninitialized);

        let mut live = HashSet::default();
        let mut pending: Vec<Block> = exposed.iter().map(|&(_, block)| block).collect();
        while let Some(block) = pending.pop() {
            if live.insert(block) {
                pending.extend(body.predecessors(block).filter(|from| !at_end.contains_key(from)));
            }
        }
        let mut at_start = HashMap::default();
        while let Some(block) = writing.pop() {
            for &join in frontiers[block].iter().filter(|join| live.contains(join)) {
                if at_start.insert(join, Source::Merge(join)).is_none() {
                    plan.merges.push(join);
                    writing.push(join);
                }
            }
        }
        let mut contents = Contents { dominance, at_start, at_end };
        plan.loads.extend(exposed.into_iter().map(|(op, block)| (op, contents.at_start(block))));
        let mut seen = HashSet::default();
        for edge in
            plan.merges.iter().flat_map(|&block| body.block_uses(block)).filter(|edge| seen.insert(edge.op))
        {
            let from = body.block_of(edge.op).filter(|_| body.implements::<dyn Branch>(edge.op));
            let from = from.ok_or("its content would have to pass through an unknown terminator")?;
            plan.branches.push((
                edge.op,
                contents.at_end.get(&from).copied().unwrap_or_else(|| contents.at_start(from)),
            ));
        }
        let has_zero =
            Attribute::zero(ty).is_some_and(|zero| body.context().constant_op(zero, ty, None).is_some());
        if plan.needs_initial() && !has_zero {
            return Err(Some("it may be read before it is written, and its type has no zero"));
        }
        Ok(plan)
    }

    fn needs_initial(&self) -> bool {
        self.loads.iter().chain(&self.branches).any(|&(_, source)| source == Source::Uninitialized)
    }

    fn apply(self, rw: &mut Rewriter) {
        let memory = rw.result(self.slot);
        rw.focus(self.slot);
        let initial = self.needs_initial().then(|| rw.zero(self.ty)).flatten();
        let merged: HashMap<Block, Value> =
            self.merges.iter().map(|&block| (block, rw.add_argument(block, self.ty))).collect();
        // What a store stores is read late, as it may be a load that has been replaced since.
        let value_of = |source, body: &Body| match source {
            Source::Uninitialized => initial.expect("the plan saw that there is a zero"),
            Source::Merge(block) => merged[&block],
            Source::Store(op) => {
                match body.interface::<dyn SlotAccess>(op).and_then(|op| op.access(memory)) {
                    Some(SlotUse::Store(value)) => value,
                    _ => unreachable!("the op was seen to store"),
                }
            }
        };
        for &(op, source) in &self.branches {
            let branch = rw.interface::<dyn Branch>(op).expect("the plan saw that it is a branch");
            let passed = |(index, block)| {
                let content = merged.contains_key(block).then(|| value_of(source, rw));
                rw.operands(op)[branch.forwarded(index)].iter().copied().chain(content).collect()
            };
            let arguments: Vec<Vec<Value>> = rw.successors(op).iter().enumerate().map(passed).collect();
            rw.update(op, branch.with_forwarded(rw, op, &arguments));
        }
        for &(op, source) in &self.loads {
            rw.replace(op, value_of(source, rw));
        }
        rw.erase_all(&self.stores);
        rw.erase(self.slot);
    }
}

/// An access, after the op of the slot's own region that is it or holds it.
type Access = (Op, Op, SlotUse);

/// The accesses in each block of the region of `slot`, in order.
fn accesses_by_block(
    body: &Body,
    slot: Op,
    dominance: &Dominance,
) -> Result<Vec<(Block, Vec<Access>)>, Refusal> {
    let (memory, region) =
        (body.result(slot), body.parent_region(slot).filter(|&region| body.is_ordered(region)).ok_or(None)?);
    let (mut groups, mut positions) = (Vec::<(Block, Vec<Access>)>::new(), HashMap::default());
    for op in body.users(memory) {
        let access = body.interface::<dyn SlotAccess>(op).and_then(|op| op.access(memory));
        let access = access.ok_or("it is used by more than plain loads and stores")?;
        let mut anchor = op;
        while body.parent_region(anchor) != Some(region) {
            anchor = body.parent_op(anchor).ok_or(None)?;
            if access != SlotUse::Load || is_barrier(body, anchor) {
                return Err(Some("it is written in a nested region, or read in one of unknown meaning"));
            }
        }
        let block = body.block_of(anchor).filter(|&block| dominance.is_reachable(body, block));
        let block = block.ok_or("it is used in an unreachable block")?;
        let position = *positions.entry(block).or_insert_with(|| {
            groups.push((block, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push((anchor, op, access));
    }
    for (_, accesses) in &mut groups {
        accesses.sort_by(|a, b| body.is_before(b.0, a.0).cmp(&body.is_before(a.0, b.0)));
    }
    Ok(groups)
}

/// The content of a slot at the borders of blocks.
struct Contents<'a> {
    dominance: &'a Dominance,
    at_start: HashMap<Block, Source>,
    /// Only for the blocks that write it.
    at_end: HashMap<Block, Source>,
}

impl Contents<'_> {
    fn at_start(&mut self, mut block: Block) -> Source {
        let mut passed = Vec::new();
        let source = loop {
            if let Some(&source) = self.at_start.get(&block) {
                break source;
            }
            passed.push(block);
            let Some(dominator) = self.dominance.immediate_dominator(block) else {
                break Source::Uninitialized;
            };
            match self.at_end.get(&dominator) {
                Some(&source) => break source,
                None => block = dominator,
            }
        };
        self.at_start.extend(passed.into_iter().map(|block| (block, source)));
        source
    }
}
