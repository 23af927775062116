//! How the content of a slot can pass through an op with regions.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir_core::{Block, Body, Op, RegionFlow};

/// The lists of an [extensible](RegionFlow::is_extensible) op that one more value joins.
pub(super) struct Carrier {
    /// The ops that get one more operand: its terminators, and itself unless it only chooses a
    /// region.
    pub senders: Vec<Op>,
    /// The blocks that get one more argument. In any other region, the value from before the op
    /// serves.
    pub entries: Vec<Block>,
    /// Whether it may choose an empty region, which then needs a block that yields the value from
    /// before the op.
    pub has_empty_choice: bool,
}

impl Carrier {
    fn new(body: &Body, op: Op) -> Option<Self> {
        let flow = body
            .interface::<dyn RegionFlow>(op)
            .filter(|flow| flow.is_extensible())?;
        let transfers = flow.transfers(body, op);
        let may_skip = transfers
            .iter()
            .any(|transfer| transfer.from == op && transfer.to.is_none());
        let has_empty_region = body
            .regions(op)
            .iter()
            .any(|&region| body.entry(region).is_none());
        let only_chooses = body.is_conditional(op) && (has_empty_region || !may_skip);

        let mut senders: Vec<Op> = transfers.iter().map(|transfer| transfer.from).collect();
        let mut seen_senders = HashSet::default();
        senders.retain(|&from| seen_senders.insert(from) && !(only_chooses && from == op));
        let mut entries: Vec<Block> = transfers
            .iter()
            .filter_map(|transfer| body.entry(transfer.to?))
            .collect();
        let mut seen_entries = HashSet::default();
        entries.retain(|&entry| seen_entries.insert(entry) && !only_chooses);

        let has_empty_choice = only_chooses && has_empty_region;
        let can_grow = |&sender: &Op| body.blueprint(sender).with_more_operands(&[]).is_some();
        let is_possible = senders.iter().all(can_grow)
            && body.blueprint(op).with_more_results(&[]).is_some()
            && !(has_empty_choice && senders.is_empty());
        is_possible.then_some(Self {
            senders,
            entries,
            has_empty_choice,
        })
    }
}

/// The [`Carrier`] of each op that has been asked about.
#[derive(Default)]
pub(super) struct Carriers(HashMap<Op, Option<Rc<Carrier>>>);

impl Carriers {
    /// `None` if `op` cannot carry another value.
    pub fn of(&mut self, body: &Body, op: Op) -> Option<Rc<Carrier>> {
        let find = || Carrier::new(body, op).map(Rc::new);
        self.0.entry(op).or_insert_with(find).clone()
    }
}
