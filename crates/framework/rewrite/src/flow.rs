//! Values that flow into, around and out of an op's regions.
//!
//! An op only says, through [`RegionFlow`], which operands go to which arguments and results.
//! Finding the values that never change, that repeat others or that nobody needs is then the same
//! for all.

use foldhash::{HashMap, HashSet};
use laminir_core::__private::Arity;
use laminir_core::{
    Block, Body, Branch, Definition, Op, Region, RegionFlow, Type, Use, Value, View, require,
};

use crate::Rewriter;

/// Whether `op` is a [`Branch`] that could pass one more value, of type `ty`. Those of `llvm` take only
/// the types that LLVM has.
pub fn can_forward(op: Op, ty: Type, body: &Body) -> bool {
    let mut fields = body.kind(op).0.operands.iter();
    body.implements::<dyn Branch>(op)
        && fields.any(|field| field.arity == Arity::Many && field.constraint.admits(ty))
}

/// A list of `width` values that several ops send to the same places.
struct Channel {
    width: usize,
    /// The ops whose last operands are sent.
    senders: Vec<Op>,
    /// The regions whose last arguments receive them. `None` stands for the results.
    receivers: Vec<Option<Region>>,
}

/// One position of a channel.
struct Lane {
    channel: usize,
    sources: Vec<Use>,
    targets: Vec<Value>,
}

/// The transfers of `op` that carry values, joined where they share a sender or a receiver.
fn channels(flow: &dyn RegionFlow, op: Op, body: &Body) -> Vec<Channel> {
    let mut transfers = flow.transfers(body, op);
    transfers.retain(|transfer| transfer.count > 0);
    let mut by_sender = HashMap::<_, Vec<_>>::default();
    let mut by_receiver = HashMap::<_, Vec<_>>::default();
    for &transfer in &transfers {
        by_sender.entry(transfer.from).or_default().push(transfer);
        by_receiver.entry(transfer.to).or_default().push(transfer);
    }
    let mut channels = Vec::new();
    for first in transfers {
        let mut channel = Channel {
            width: first.count,
            senders: Vec::new(),
            receivers: Vec::new(),
        };
        let mut pending = vec![first];
        while let Some(transfer) = pending.pop() {
            assert!(
                transfer.count == channel.width,
                "'{}' sends lists of two lengths",
                body.kind(op)
            );
            if let Some(joined) = by_receiver.remove(&transfer.to) {
                channel.receivers.push(transfer.to);
                pending.extend(joined);
            }
            if let Some(joined) = by_sender.remove(&transfer.from) {
                channel.senders.push(transfer.from);
                pending.extend(joined);
            }
        }
        channels.extend((!channel.senders.is_empty()).then_some(channel));
    }
    channels
}

fn lanes(channels: &[Channel], op: Op, body: &Body) -> Vec<Lane> {
    let received = |receiver: &Option<Region>| match receiver.and_then(|region| body.entry(region))
    {
        Some(block) => body.arguments(block),
        None => body.results(op),
    };
    let mut lanes = Vec::new();
    for (
        channel,
        Channel {
            width,
            senders,
            receivers,
        },
    ) in channels.iter().enumerate()
    {
        lanes.extend((1..=*width).rev().map(|from_end| {
            Lane {
                channel,
                sources: senders
                    .iter()
                    .map(|&op| Use {
                        op,
                        index: body.operands(op).len() - from_end,
                    })
                    .collect(),
                targets: receivers
                    .iter()
                    .map(received)
                    .map(|values| values[values.len() - from_end])
                    .collect(),
            }
        }));
    }
    lanes
}

/// A pattern for any op with [`RegionFlow`], listed as `simplify_flow::<MyLoop>`. Of the values
/// that the op passes on, it removes those that never change, that repeat another, or that nothing
/// needs.
pub fn simplify_flow<T: RegionFlow>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    if rw.results(op.id).is_empty() && rw.operands(op.id).is_empty() {
        return None;
    }
    let channels = channels(&**op, op.id, rw);
    let lanes = lanes(&channels, op.id, rw);
    lanes.first()?;
    forward_invariants(op.id, &lanes, rw);
    merge_duplicates(&lanes, rw);
    // Either step leaves a lane dead if it does anything.
    let is_live = liveness(&lanes, rw);
    require(is_live.contains(&false))?;
    drop_operands(&lanes, &is_live, rw);
    drop_receivers(op.id, &channels, &is_live, rw);
    Some(())
}

fn sent(lane: &Lane, body: &Body) -> Vec<Value> {
    lane.sources
        .iter()
        .map(|source| body.operands(source.op)[source.index])
        .collect()
}

fn lanes_by_target(lanes: &[Lane]) -> HashMap<Value, usize> {
    lanes
        .iter()
        .enumerate()
        .flat_map(|(index, lane)| lane.targets.iter().map(move |&to| (to, index)))
        .collect()
}

/// What is known to reach a lane.
#[derive(Clone, Copy, PartialEq)]
enum Reaching {
    Nothing,
    Only(Value),
    Several,
}

/// A lane that only one value from outside can reach, directly or through other lanes, holds that
/// value.
fn forward_invariants(op: Op, lanes: &[Lane], rw: &mut Rewriter) {
    let lane_of = lanes_by_target(lanes);
    let mut feeds = vec![Vec::new(); lanes.len()];
    let mut arrivals = Vec::new();
    for (index, lane) in lanes.iter().enumerate() {
        for value in sent(lane, rw) {
            match lane_of.get(&value) {
                Some(&from) => feeds[from].push(index),
                None => arrivals.push((index, Reaching::Only(value))),
            }
        }
    }
    let mut reaching = vec![Reaching::Nothing; lanes.len()];
    while let Some((index, new)) = arrivals.pop() {
        if reaching[index] != new && reaching[index] != Reaching::Several {
            reaching[index] = if reaching[index] == Reaching::Nothing {
                new
            } else {
                Reaching::Several
            };
            arrivals.extend(feeds[index].iter().map(|&next| (next, reaching[index])));
        }
    }
    for (lane, reaching) in lanes.iter().zip(reaching) {
        if let Reaching::Only(value) = reaching
            && !rw.is_defined_inside(value, op)
        {
            lane.targets
                .iter()
                .for_each(|&target| rw.replace_uses(target, value));
        }
    }
}

/// Two lanes of a channel that are always sent the same values are one.
fn merge_duplicates(lanes: &[Lane], rw: &mut Rewriter) {
    let mut seen = HashMap::default();
    for lane in lanes {
        let first: &Lane = seen
            .entry((lane.channel, rw.type_of(lane.targets[0]), sent(lane, rw)))
            .or_insert(lane);
        lane.targets
            .iter()
            .zip(&first.targets)
            .for_each(|(&old, &new)| rw.replace_uses(old, new));
    }
}

/// Whether each lane has a use other than being sent to lanes that have none.
fn liveness(lanes: &[Lane], body: &Body) -> Vec<bool> {
    let lane_of = lanes_by_target(lanes);
    let feeders: Vec<Vec<usize>> = lanes
        .iter()
        .map(|lane| {
            sent(lane, body)
                .iter()
                .filter_map(|value| lane_of.get(value).copied())
                .collect()
        })
        .collect();
    let mut times_sent = vec![0; lanes.len()];
    feeders
        .iter()
        .flatten()
        .for_each(|&from| times_sent[from] += 1);
    let has_other_use = |&index: &usize| {
        lanes[index]
            .targets
            .iter()
            .flat_map(|&target| body.users(target))
            .nth(times_sent[index])
            .is_some()
    };
    let mut pending: Vec<usize> = (0..lanes.len()).filter(has_other_use).collect();
    let mut is_live = vec![false; lanes.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_live[index], true) {
            pending.extend(&feeders[index]);
        }
    }
    is_live
}

fn drop_operands(lanes: &[Lane], is_live: &[bool], rw: &mut Rewriter) {
    let dead = lanes.iter().zip(is_live).filter(|(_, is_live)| !**is_live);
    rw.erase_operands(dead.flat_map(|(lane, _)| lane.sources.iter().copied()));
}

fn drop_receivers(op: Op, channels: &[Channel], mut is_live: &[bool], rw: &mut Rewriter) {
    let mut kept_results = None;
    for channel in channels {
        let keep = is_live
            .split_off(..channel.width)
            .expect("each lane has a flag");
        for receiver in &channel.receivers {
            match receiver.and_then(|region| rw.entry(region)) {
                Some(block) => {
                    let fixed = rw.arguments(block).len() - keep.len();
                    rw.retain_arguments(block, |index| index < fixed || keep[index - fixed]);
                }
                None => kept_results = Some(keep),
            }
        }
    }
    if let Some(keep) = kept_results {
        let fixed = rw.results(op).len() - keep.len();
        rw.retain_results(op, |index| index < fixed || keep[index - fixed]);
    }
}

impl Rewriter<'_> {
    /// Erases block arguments and results that get their values from branches or [`RegionFlow`],
    /// with the operands that are sent to them. Nothing else may use them. One that shares an
    /// operand with a value that is not listed stays, and then so must all that is sent to it.
    pub fn erase_received(&mut self, values: &[Value]) {
        self.erase_received_with(values, &[]);
    }

    /// As [`erase_received`](Self::erase_received), along with `users`: ops that may use those
    /// values, and whose results may be sent to them. None of the values may be inside one of the
    /// ops.
    pub fn erase_received_with(&mut self, values: &[Value], users: &[Op]) {
        let dead: HashSet<Value> = values.iter().copied().collect();
        let mut blocks = Vec::new();
        let mut ops = Vec::new();
        let mut seen_blocks = HashSet::default();
        let mut seen_ops = HashSet::default();
        for &value in values {
            match self.definition(value) {
                Definition::Argument(block, _) if self.previous_block(block).is_some() => {
                    blocks.extend(seen_blocks.insert(block).then_some(block));
                }
                Definition::Argument(block, _) => {
                    ops.extend(self.block_owner(block).filter(|&op| seen_ops.insert(op)))
                }
                Definition::Result(op, _) => ops.extend(seen_ops.insert(op).then_some(op)),
            }
        }
        self.erase_branch_operands(&blocks, &dead);
        let mut plans = Vec::new();
        for op in ops {
            let flow = self
                .interface::<dyn RegionFlow>(op)
                .expect("the op says what it receives");
            let channels = channels(&**flow, op, self);
            let lanes = lanes(&channels, op, self);
            let is_live: Vec<bool> = lanes
                .iter()
                .map(|lane| lane.targets.iter().any(|to| !dead.contains(to)))
                .collect();
            drop_operands(&lanes, &is_live, self);
            plans.push((op, channels, is_live));
        }
        self.erase_all(users);
        for block in blocks {
            let arguments = self.arguments(block).to_vec();
            self.retain_arguments(block, |index| !dead.contains(&arguments[index]));
        }
        plans
            .into_iter()
            .for_each(|(op, channels, is_live)| drop_receivers(op, &channels, &is_live, self));
    }

    fn erase_branch_operands(&mut self, blocks: &[Block], dead: &HashSet<Value>) {
        let mut seen = HashSet::default();
        let edges = blocks.iter().flat_map(|&block| self.block_uses(block));
        for op in edges
            .map(|edge| edge.op)
            .filter(|&op| seen.insert(op))
            .collect::<Vec<_>>()
        {
            let branch = self
                .interface::<dyn Branch>(op)
                .expect("the terminator says what it passes");
            let kept = |(index, &block): (usize, &Block)| {
                let pairs = self.operands(op)[branch.forwarded(index)]
                    .iter()
                    .zip(self.arguments(block));
                pairs
                    .filter(|(_, argument)| !dead.contains(argument))
                    .map(|(&passed, _)| passed)
                    .collect()
            };
            let arguments: Vec<Vec<Value>> =
                self.successors(op).iter().enumerate().map(kept).collect();
            self.update(op, branch.with_forwarded(self, op, &arguments));
        }
    }

    /// Removes these operands from the variadic or optional fields that hold them.
    pub fn erase_operands(&mut self, uses: impl IntoIterator<Item = Use>) {
        let mut ops = Vec::new();
        let mut kept = HashMap::default();
        for Use { op, index } in uses {
            kept.entry(op).or_insert_with(|| {
                ops.push(op);
                vec![true; self.operands(op).len()]
            })[index] = false;
        }
        for op in ops {
            self.update(
                op,
                self.blueprint(op).retain_operands(|index| kept[&op][index]),
            );
        }
    }
}
