//! `--mem2reg`.
//!
//! ```mlir
//! %slot = memref.alloca() : memref<i32>
//! memref.store %x, %slot[] : memref<i32>        ==>        return %x : i32
//! %y = memref.load %slot[] : memref<i32>
//! return %y : i32
//! ```

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use laminir_analysis::Frontiers;
use laminir_core::{
    Attribute, Block, Body, Branch, Dominance, MemorySlot, Op, Result, SlotAccess, SlotUse, Type,
    Use, Value,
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
        Self {
            simplify_regions: true,
        }
    }
}

impl Pass for Mem2Reg {
    const NAME: &str = "mem2reg";
    const SUMMARY: &str = "Turn memory for one value into SSA values";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "region-simplify",
            "Remove unreachable blocks first",
            &mut self.simplify_regions,
        );
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        let find = |body: &Body| -> Vec<Op> {
            body.walk(body.root())
                .filter(|&op| body.implements::<dyn MemorySlot>(op))
                .collect()
        };
        if self.simplify_regions && !find(cx).is_empty() {
            cx.rewrite(|rw| rw.erase_unreachable_blocks());
        }
        let mut slots = find(cx);
        if slots.is_empty() {
            return Ok(());
        }
        let dominance = cx.analysis::<Dominance>();
        let mut frontiers = Frontiers::new(cx, &dominance);
        cx.rewrite(|rw| {
            // A slot that is kept in another can go once that has.
            loop {
                let mut plans = Vec::new();
                let mut refusals = Vec::new();
                for slot in std::mem::take(&mut slots) {
                    match Plan::new(rw, slot, &dominance, &mut frontiers) {
                        Ok(plan) => plans.push(plan),
                        Err(refusal) => refusals.extend(refusal.map(|reason| (slot, reason))),
                    }
                }
                if plans.is_empty() {
                    return refusals
                        .into_iter()
                        .for_each(|(slot, reason)| _ = rw.decline::<()>(slot, reason));
                }
                apply(&plans, rw);
                slots.extend(refusals.iter().map(|refusal| refusal.0));
            }
        });
        Ok(())
    }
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
    /// Each edge to such a block, with the content that it passes.
    edges: Vec<(Use, Source)>,
}

/// Why a slot stays, unless it is plain.
type Refusal = Option<&'static str>;

impl Plan {
    fn new(
        body: &Body,
        slot: Op,
        dominance: &Dominance,
        frontiers: &mut Frontiers,
    ) -> Result<Self, Refusal> {
        let ty = body
            .interface::<dyn MemorySlot>(slot)
            .and_then(|memory| memory.content(body))
            .ok_or(None)?;
        let mut plan = Self {
            slot,
            ty,
            stores: Vec::new(),
            loads: Vec::new(),
            merges: Vec::new(),
            edges: Vec::new(),
        };
        let home = body.block_of(slot).ok_or(None)?;
        let mut at_end = HashMap::default();
        let mut writing = Vec::new();
        let mut exposed = Vec::new();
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

        if !exposed.is_empty() {
            let joins = frontiers.iterated(body, dominance, &writing);
            plan.connect(
                body,
                &exposed,
                &Contents::new(dominance, home, joins, at_end),
            )?;
        }
        let has_zero = Attribute::zero(ty)
            .is_some_and(|zero| body.context().constant_op(zero, ty, None).is_some());
        if plan.needs_initial() && !has_zero {
            return Err(Some(
                "it may be read before it is written, and its type has no zero",
            ));
        }
        Ok(plan)
    }

    /// Finds the sources of the loads that no store of their block comes before, and the merges
    /// that they need.
    fn connect(
        &mut self,
        body: &Body,
        exposed: &[(Op, Block)],
        contents: &Contents,
    ) -> Result<(), Refusal> {
        let mut pending: Vec<Source> = exposed
            .iter()
            .map(|&(_, block)| contents.at_start(block))
            .collect();
        self.loads.extend(
            exposed
                .iter()
                .map(|load| load.0)
                .zip(pending.iter().copied()),
        );
        let mut seen = HashSet::default();
        while let Some(source) = pending.pop() {
            let Source::Merge(block) = source else {
                continue;
            };
            if !seen.insert(block) {
                continue;
            }
            self.merges.push(block);
            for edge in body.block_uses(block) {
                let from = body
                    .block_of(edge.op)
                    .filter(|_| body.implements::<dyn Branch>(edge.op));
                let from =
                    from.ok_or("its content would have to pass through an unknown terminator")?;
                pending.push(contents.at_end(from));
                self.edges.push((edge, contents.at_end(from)));
            }
        }
        Ok(())
    }

    fn needs_initial(&self) -> bool {
        let sources = self
            .loads
            .iter()
            .map(|load| load.1)
            .chain(self.edges.iter().map(|edge| edge.1));
        sources
            .into_iter()
            .any(|source| source == Source::Uninitialized)
    }
}

/// Promotes the slots together, so that each branch is rebuilt once however many of them it
/// carries.
fn apply(plans: &[Plan], rw: &mut Rewriter) {
    let mut loaded = HashMap::default();
    let mut passed = HashMap::<Use, Vec<Value>>::default();
    for plan in plans {
        let memory = rw.result(plan.slot);
        rw.focus(plan.slot);
        let initial = plan.needs_initial().then(|| rw.zero(plan.ty)).flatten();
        let merged: HashMap<Block, Value> = plan
            .merges
            .iter()
            .map(|&block| (block, rw.add_argument(block, plan.ty)))
            .collect();
        let value_of = |source| match source {
            Source::Uninitialized => initial.expect("the plan saw that there is a zero"),
            Source::Merge(block) => merged[&block],
            Source::Store(op) => match rw
                .interface::<dyn SlotAccess>(op)
                .and_then(|op| op.access(memory))
            {
                Some(SlotUse::Store(value)) => value,
                _ => unreachable!("the op was seen to store"),
            },
        };
        loaded.extend(
            plan.loads
                .iter()
                .map(|&(op, source)| (rw.result(op), value_of(source))),
        );
        plan.edges
            .iter()
            .for_each(|&(edge, source)| passed.entry(edge).or_default().push(value_of(source)));
    }
    let mut seen = HashSet::default();
    for op in plans
        .iter()
        .flat_map(|plan| &plan.edges)
        .map(|edge| edge.0.op)
        .filter(|&op| seen.insert(op))
    {
        let branch = rw
            .interface::<dyn Branch>(op)
            .expect("the plan saw that it is a branch");
        let extended = |index| {
            let added = passed
                .get(&Use { op, index })
                .map_or(&[][..], Vec::as_slice);
            [&rw.operands(op)[branch.forwarded(index)], added].concat()
        };
        let arguments: Vec<Vec<Value>> = (0..rw.successors(op).len()).map(extended).collect();
        rw.update(op, branch.with_forwarded(rw, op, &arguments));
    }
    for &(load, _) in plans.iter().flat_map(|plan| &plan.loads) {
        // What was stored may itself be a load that goes. All on the way get the value at the end.
        let chain: Vec<Value> =
            std::iter::successors(Some(rw.result(load)), |value| loaded.get(value).copied())
                .collect();
        let (&origin, copies) = chain.split_last().expect("the chain starts with the load");
        loaded.extend(copies.iter().map(|&copy| (copy, origin)));
        rw.replace(load, origin);
    }
    for plan in plans {
        rw.erase_all(&plan.stores);
        rw.erase(plan.slot);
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
    let memory = body.result(slot);
    let region = body
        .parent_region(slot)
        .filter(|&region| body.is_ordered(region))
        .ok_or(None)?;
    let mut groups = Vec::<(Block, Vec<Access>)>::new();
    let mut positions = HashMap::default();
    for op in body.users(memory) {
        let access = body
            .interface::<dyn SlotAccess>(op)
            .and_then(|op| op.access(memory));
        let access = access.ok_or("it is used by more than plain loads and stores")?;
        let mut anchor = op;
        while body.parent_region(anchor) != Some(region) {
            anchor = body.parent_op(anchor).ok_or(None)?;
            if access != SlotUse::Load || is_barrier(body, anchor) {
                return Err(Some(
                    "it is written in a nested region, or read in one of unknown meaning",
                ));
            }
        }
        let block = body
            .block_of(anchor)
            .filter(|&block| dominance.is_reachable(body, block));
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
    joins: HashSet<Block>,
    /// The content at the end of the blocks that have these [numbers](Dominance::subtree) and later
    /// ones, up to the next entry.
    from_number: Vec<(u32, Source)>,
}

impl<'a> Contents<'a> {
    /// The slot is made in `home`, contents meet in `joins`, and `written` is what some blocks
    /// leave in it.
    fn new(
        dominance: &'a Dominance,
        home: Block,
        mut joins: Vec<Block>,
        mut written: HashMap<Block, Source>,
    ) -> Self {
        joins.retain(|&join| join != home && dominance.block_dominates(home, join));
        joins
            .iter()
            .for_each(|&join| _ = written.entry(join).or_insert(Source::Merge(join)));
        let mut trees: Vec<(Range<u32>, Source)> = written
            .into_iter()
            .map(|(block, source)| (dominance.subtree(block), source))
            .collect();
        trees.sort_unstable_by_key(|tree| tree.0.start);
        let mut from_number = Vec::new();
        let mut open = Vec::<(u32, Source)>::new();
        for (numbers, source) in trees
            .into_iter()
            .chain([(u32::MAX..u32::MAX, Source::Uninitialized)])
        {
            while let Some((end, _)) = open.pop_if(|tree| tree.0 <= numbers.start) {
                from_number.push((
                    end,
                    open.last().map_or(Source::Uninitialized, |tree| tree.1),
                ));
            }
            from_number.push((numbers.start, source));
            open.push((numbers.end, source));
        }
        Self {
            dominance,
            joins: joins.into_iter().collect(),
            from_number,
        }
    }

    fn at_start(&self, block: Block) -> Source {
        if self.joins.contains(&block) {
            return Source::Merge(block);
        }
        self.dominance
            .immediate_dominator(block)
            .map_or(Source::Uninitialized, |above| self.at_end(above))
    }

    fn at_end(&self, block: Block) -> Source {
        let numbers = self.dominance.subtree(block);
        let earlier = &self.from_number[..self
            .from_number
            .partition_point(|entry| entry.0 <= numbers.start)];
        earlier
            .last()
            .filter(|_| !numbers.is_empty())
            .map_or(Source::Uninitialized, |entry| entry.1)
    }
}
