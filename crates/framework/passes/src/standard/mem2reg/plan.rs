//! What it takes to promote one slot, found before anything is changed.
//!
//! In each region, a store writes the slot, and so does an op that has a store inside. From each
//! load, the plan goes back to the write that reaches it. It asks for a block argument or a result
//! only when it meets one on that way.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir_analysis::Frontiers;
use laminir_core::{
    Attribute, Block, Body, Branch, Dominance, MemorySlot, Op, Region, SlotAccess, SlotUse, Type,
    Use,
};
use laminir_rewrite::can_forward;

use super::carriers::{Carrier, Carriers};
use super::contents::{Contents, Source};
use crate::standard::motion::{is_barrier, runs_regions_in_place};

/// Why a slot stays, unless it is plain.
pub(super) type Refusal = Option<&'static str>;

/// What all plans for one state of the body share.
pub(super) struct Analyses {
    dominance: Dominance,
    frontiers: Frontiers,
    carriers: Carriers,
}

impl Analyses {
    pub fn new(body: &Body) -> Self {
        let dominance = Dominance::new(body);
        Self {
            frontiers: Frontiers::new(body, &dominance),
            dominance,
            carriers: Carriers::default(),
        }
    }
}

pub(super) struct Plan {
    pub slot: Op,
    pub ty: Type,
    pub stores: Vec<Op>,
    pub loads: Vec<(Op, Source)>,
    pub mentions: Vec<Op>,
    /// The blocks whose predecessors pass the content.
    pub merges: Vec<Block>,
    /// Each edge to such a block, with the content that it passes.
    pub edges: Vec<(Use, Source)>,
    /// The ops that carry the content through their regions.
    pub carriers: Vec<(Op, Rc<Carrier>)>,
    /// Each of their senders, with the content that it passes.
    pub sent: Vec<(Op, Source)>,
    /// Those that may choose an empty region, with the content before them.
    pub unchanged: Vec<(Op, Source)>,
}

impl Plan {
    pub fn new(body: &Body, slot: Op, analyses: &mut Analyses) -> Result<Self, Refusal> {
        let memory = body.interface::<dyn MemorySlot>(slot).ok_or(None)?;
        let ty = memory.content(body).ok_or(None)?;
        let home = body
            .parent_region(slot)
            .filter(|&region| body.is_ordered(region));
        let Accesses {
            loads,
            stores,
            mentions,
        } = Accesses::of(body, slot, ty)?;

        let mut writes = Writes {
            body,
            slot,
            home: home.ok_or(None)?,
            dominance: &analyses.dominance,
            by_block: HashMap::default(),
            writers: HashMap::default(),
            contents: HashMap::default(),
        };
        writes.add(slot, Source::Uninitialized)?;
        for &store in &stores {
            writes.add_store(store, &mut analyses.carriers)?;
        }
        writes.settle(&mut analyses.frontiers);

        let mut plan = Self {
            slot,
            ty,
            stores,
            mentions,
            loads: Vec::new(),
            merges: Vec::new(),
            edges: Vec::new(),
            carriers: Vec::new(),
            sent: Vec::new(),
            unchanged: Vec::new(),
        };
        for load in loads {
            writes.check_load(load)?;
            plan.loads.push((load, writes.before(load)));
        }
        plan.connect(body, &writes)?;

        let has_zero = Attribute::zero(ty)
            .is_some_and(|zero| body.context().constant_op(zero, ty, None).is_some());
        if plan.needs_initial() && !has_zero && memory.uninitialized(ty).is_none() {
            return Err(Some(
                "it may be read before it is written, and its type has no zero",
            ));
        }
        Ok(plan)
    }

    /// Finds the merges and carriers that the loads need, and those that these need in turn.
    fn connect(&mut self, body: &Body, writes: &Writes) -> Result<(), Refusal> {
        let mut pending: Vec<Source> = self.loads.iter().map(|load| load.1).collect();
        let mut seen = HashSet::default();
        while let Some(source) = pending.pop() {
            if !seen.insert(source) {
                continue;
            }
            let mut need_before = |op| {
                let content = writes.before(op);
                pending.push(content);
                content
            };
            match source {
                Source::Uninitialized | Source::Store(_) => {}
                Source::Merge(block) => {
                    self.merges.push(block);
                    for edge in body.block_uses(block) {
                        if !body.implements::<dyn Branch>(edge.op) {
                            return Err(Some(
                                "its content would have to pass through an unknown terminator",
                            ));
                        }
                        if !can_forward(edge.op, self.ty, body) {
                            return Err(Some("a branch on the way cannot pass its type"));
                        }
                        self.edges.push((edge, need_before(edge.op)));
                    }
                }
                Source::Entry(block) => pending.extend(body.block_owner(block).map(Source::Result)),
                Source::Result(op) => {
                    let carrier = &writes.writers[&op];
                    self.carriers.push((op, carrier.clone()));
                    for &sender in &carrier.senders {
                        self.sent.push((sender, need_before(sender)));
                    }
                    if carrier.has_empty_choice {
                        self.unchanged.push((op, need_before(op)));
                    }
                }
            }
        }
        Ok(())
    }

    pub fn needs_initial(&self) -> bool {
        let at_ops = self.loads.iter().chain(&self.sent).chain(&self.unchanged);
        let mut sources = at_ops
            .map(|used| used.1)
            .chain(self.edges.iter().map(|edge| edge.1));
        sources.any(|source| source == Source::Uninitialized)
    }
}

/// All the users of a slot.
#[derive(Default)]
struct Accesses {
    loads: Vec<Op>,
    stores: Vec<Op>,
    mentions: Vec<Op>,
}

impl Accesses {
    /// Those of `slot`, whose content is of type `ty`, if it has no other users.
    fn of(body: &Body, slot: Op, ty: Type) -> Result<Self, Refusal> {
        let memory = body.result(slot);
        let mut found = Self::default();
        for op in body.users(memory) {
            let access = body.interface::<dyn SlotAccess>(op);
            let (list, content) = match access.and_then(|op| op.access(memory)) {
                Some(SlotUse::Load) => (&mut found.loads, Some(body.result(op))),
                Some(SlotUse::Store(value)) => (&mut found.stores, Some(value)),
                Some(SlotUse::Mention) => (&mut found.mentions, None),
                _ => return Err(Some("it is used by more than plain loads and stores")),
            };
            if content.is_some_and(|content| body.type_of(content) != ty) {
                return Err(Some("it is loaded or stored as another type"));
            }
            list.push(op);
        }
        Ok(found)
    }
}

/// Where one slot is written.
struct Writes<'a> {
    body: &'a Body,
    slot: Op,
    home: Region,
    dominance: &'a Dominance,
    /// The ops that write it, each with the content that it leaves. Once settled, they are in order.
    by_block: HashMap<Block, Vec<(Op, Source)>>,
    /// Those of them that have a store inside.
    writers: HashMap<Op, Rc<Carrier>>,
    /// For each region of several blocks that has a write.
    contents: HashMap<Region, Contents<'a>>,
}

impl Writes<'_> {
    /// The op around `op`, unless `op` is in the region of the slot.
    fn around(&self, op: Op) -> Option<Op> {
        let is_at_home = self.body.parent_region(op) == Some(self.home);
        self.body.parent_op(op).filter(|_| !is_at_home)
    }

    fn reachable_block(&self, op: Op) -> Result<Block, Refusal> {
        let block = self.body.block_of(op).ok_or(None)?;
        if !self.dominance.is_reachable(self.body, block) {
            return Err(Some("it is used in an unreachable block"));
        }
        Ok(block)
    }

    fn add(&mut self, op: Op, content: Source) -> Result<(), Refusal> {
        let block = self.reachable_block(op)?;
        self.by_block.entry(block).or_default().push((op, content));
        Ok(())
    }

    fn add_store(&mut self, store: Op, carriers: &mut Carriers) -> Result<(), Refusal> {
        self.add(store, Source::Store(store))?;
        let mut inner = store;
        while let Some(op) = self
            .around(inner)
            .filter(|op| !self.writers.contains_key(op))
        {
            let carrier = carriers
                .of(self.body, op)
                .filter(|_| !is_barrier(self.body, op));
            let carrier =
                carrier.ok_or("it is written inside an op that has no extensible `RegionFlow`")?;
            self.writers.insert(op, carrier);
            self.add(op, Source::Result(op))?;
            inner = op;
        }
        Ok(())
    }

    fn check_load(&self, load: Op) -> Result<(), Refusal> {
        self.reachable_block(load)?;
        let mut inner = load;
        while let Some(op) = self
            .around(inner)
            .filter(|op| !self.writers.contains_key(op))
        {
            if is_barrier(self.body, op) || !runs_regions_in_place(self.body, op) {
                return Err(Some("it is read in a region of unknown meaning"));
            }
            self.reachable_block(op)?;
            inner = op;
        }
        Ok(())
    }

    /// Sorts the writes, and finds where different contents meet.
    fn settle(&mut self, frontiers: &mut Frontiers) {
        let body = self.body;
        let mut at_end = HashMap::<Region, HashMap<Block, Source>>::default();
        for (&block, writes) in &mut self.by_block {
            writes.sort_by(|a, b| body.is_before(b.0, a.0).cmp(&body.is_before(a.0, b.0)));
            let region = body
                .region_of(block)
                .filter(|&region| body.only_block(region).is_none());
            if let (Some(region), Some(&(_, last))) = (region, writes.last()) {
                at_end.entry(region).or_default().insert(block, last);
            }
        }
        for (region, written) in at_end {
            let first = if region == self.home {
                body.block_of(self.slot)
            } else {
                body.entry(region)
            };
            let first = first.expect("the region has blocks");
            let blocks: Vec<Block> = written.keys().copied().collect();
            let joins = frontiers.iterated(body, self.dominance, &blocks);
            self.contents
                .insert(region, Contents::new(self.dominance, first, joins, written));
        }
    }

    /// The content just before `op`.
    fn before(&self, mut op: Op) -> Source {
        let body = self.body;
        loop {
            let block = body
                .block_of(op)
                .expect("the op is inside the slot's region");
            let region = body.region_of(block).expect("so is its block");
            let writes = self.by_block.get(&block).map_or(&[][..], Vec::as_slice);
            let earlier = writes.partition_point(|write| body.is_before(write.0, op));
            let found = writes[..earlier].last().map(|write| write.1);
            if let Some(content) = found.or_else(|| self.contents.get(&region)?.at_start(block)) {
                return content;
            }

            let Some(owner) = self.around(op) else {
                return Source::Uninitialized;
            };
            let entry = body.entry(region).expect("the region has a block");
            if self
                .writers
                .get(&owner)
                .is_some_and(|carrier| carrier.entries.contains(&entry))
            {
                return Source::Entry(entry);
            }
            op = owner;
        }
    }
}
