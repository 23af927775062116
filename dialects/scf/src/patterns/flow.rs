//! Values that flow into, around and out of an op's regions.
//!
//! Each op only says which operands go to which arguments and results. Finding the values that never
//! change, that repeat others or that nobody needs is then the same for all.

use std::collections::HashMap;

use laminir::prelude::*;

use super::retained;
use crate::*;

patterns! {
    pub PATTERNS;
    simplify_flow::<For>;
    simplify_flow::<While>;
    simplify_flow::<If>;
    simplify_flow::<IndexSwitch>;
    simplify_flow::<ExecuteRegion>;
}

/// A list of `width` values that several ops send to the same places.
struct Channel {
    width: usize,
    /// The ops whose last operands are sent.
    senders: Vec<Op>,
    /// The block whose last arguments receive them.
    block: Option<Block>,
    /// Whether the results of the op do.
    gives_results: bool,
}

/// One position of a channel.
struct Lane {
    channel: usize,
    sources: Vec<Use>,
    targets: Vec<Value>,
}

impl Channel {
    fn lanes(&self, channel: usize, op: Op, body: &Body) -> impl Iterator<Item = Lane> {
        let receivers =
            [self.block.map(|block| body.arguments(block)), self.gives_results.then(|| body.results(op))];
        (1..=self.width).rev().map(move |from_end| Lane {
            channel,
            sources: self
                .senders
                .iter()
                .map(|&op| Use { op, index: body.operands(op).len() - from_end })
                .collect(),
            targets: receivers.iter().flatten().map(|values| values[values.len() - from_end]).collect(),
        })
    }
}

trait Flow {
    /// By default, every `scf.yield` gives the results.
    fn channels(&self, op: Op, body: &Body) -> Vec<Channel> {
        let blocks = body.regions(op).iter().flat_map(|&region| body.blocks(region));
        let senders = blocks.filter_map(|block| body.last_op(block)).filter(|&last| body.is::<Yield>(last));
        vec![Channel {
            width: body.results(op).len(),
            senders: senders.collect(),
            block: None,
            gives_results: true,
        }]
    }
}

impl Flow for If {}
impl Flow for IndexSwitch {}
impl Flow for ExecuteRegion {}

impl Flow for For {
    fn channels(&self, op: Op, body: &Body) -> Vec<Channel> {
        let senders = vec![op, terminator(self.body, body)];
        vec![Channel { width: self.inits.len(), senders, block: body.entry(self.body), gives_results: true }]
    }
}

impl Flow for While {
    fn channels(&self, op: Op, body: &Body) -> Vec<Channel> {
        let (rounds, test) = (vec![op, terminator(self.after, body)], vec![terminator(self.before, body)]);
        vec![
            Channel {
                width: self.inits.len(),
                senders: rounds,
                block: body.entry(self.before),
                gives_results: false,
            },
            Channel {
                width: self.results.len(),
                senders: test,
                block: body.entry(self.after),
                gives_results: true,
            },
        ]
    }
}

fn simplify_flow<T: Flow>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    let channels = op.channels(op.id, rw);
    let lanes = channels.iter().enumerate().flat_map(|(index, channel)| channel.lanes(index, op.id, rw));
    let lanes: Vec<Lane> = lanes.collect();
    lanes.first()?;
    forward_invariants(op.id, &lanes, rw);
    merge_duplicates(&lanes, rw);
    // Either step leaves a lane dead if it does anything.
    remove_dead(op.id, &channels, &lanes, rw)
}

fn sent(lane: &Lane, body: &Body) -> Vec<Value> {
    lane.sources.iter().map(|source| body.operands(source.op)[source.index]).collect()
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

/// A lane that only one value from outside can reach, directly or through other lanes, holds that value.
fn forward_invariants(op: Op, lanes: &[Lane], rw: &mut Rewriter) {
    let lane_of = lanes_by_target(lanes);
    let (mut feeds, mut arrivals) = (vec![Vec::new(); lanes.len()], Vec::new());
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
            reaching[index] = if reaching[index] == Reaching::Nothing { new } else { Reaching::Several };
            arrivals.extend(feeds[index].iter().map(|&next| (next, reaching[index])));
        }
    }
    for (lane, reaching) in lanes.iter().zip(reaching) {
        if let Reaching::Only(value) = reaching
            && !rw.is_defined_inside(value, op)
        {
            lane.targets.iter().for_each(|&target| rw.replace_uses(target, value));
        }
    }
}

/// Two lanes of a channel that are always sent the same values are one.
fn merge_duplicates(lanes: &[Lane], rw: &mut Rewriter) {
    let mut seen = HashMap::new();
    for lane in lanes {
        let first: &Lane =
            seen.entry((lane.channel, rw.type_of(lane.targets[0]), sent(lane, rw))).or_insert(lane);
        lane.targets.iter().zip(&first.targets).for_each(|(&old, &new)| rw.replace_uses(old, new));
    }
}

/// Whether each lane has a use other than being sent to lanes that have none.
fn liveness(lanes: &[Lane], body: &Body) -> Vec<bool> {
    let lane_of = lanes_by_target(lanes);
    let feeders: Vec<Vec<usize>> = lanes
        .iter()
        .map(|lane| sent(lane, body).iter().filter_map(|value| lane_of.get(value).copied()).collect())
        .collect();
    let mut times_sent = vec![0; lanes.len()];
    feeders.iter().flatten().for_each(|&from| times_sent[from] += 1);
    let has_other_use = |&index: &usize| {
        lanes[index].targets.iter().flat_map(|&target| body.users(target)).nth(times_sent[index]).is_some()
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

fn remove_dead(op: Op, channels: &[Channel], lanes: &[Lane], rw: &mut Rewriter) -> Option<()> {
    let is_live = liveness(lanes, rw);
    is_live.contains(&false).then_some(())?;
    let mut rest = &is_live[..];
    let masks: Vec<&[bool]> =
        channels.iter().map(|channel| rest.split_off(..channel.width)).collect::<Option<_>>()?;
    for (channel, keep) in channels.iter().zip(&masks) {
        for &sender in &channel.senders {
            let (own, sent) = rw.operands(sender).split_at(rw.operands(sender).len() - channel.width);
            rw.update(sender, rw.blueprint(sender).with_operands(&[own, &retained(sent, keep)].concat()));
        }
    }
    for (channel, keep) in channels.iter().zip(&masks) {
        if let Some(block) = channel.block {
            let own = rw.arguments(block).len() - channel.width;
            rw.retain_arguments(block, |index| index < own || keep[index - own]);
        }
        if channel.gives_results {
            rw.retain_results(op, |index| keep[index]);
        }
    }
    Some(())
}
