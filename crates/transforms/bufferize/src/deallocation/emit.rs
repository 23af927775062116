//! Carries out a plan: it adds the flags, and then the code that sets them and frees the buffers.

use foldhash::{HashMap, HashSet};
use laminir::Point;
use laminir::prelude::*;
use laminir_arith::{AndI, CmpI, IntPredicate, OrI, XOrI};
use laminir_bufferization::{can_allocate, duplicate};
use laminir_cf::Br;
use laminir_memref as memref;
use laminir_scf::If;

use super::Owned;
use super::plan::{Handover, Plan};
use crate::flow::edges_of;
use crate::functions::{returns, set_signature, signature, with_dictionaries};

pub fn carry_out(plan: &Plan, rw: &mut Rewriter) -> Result {
    let mut emitter = Emitter {
        plan,
        flags: HashMap::default(),
        values: HashMap::default(),
        ops: HashMap::default(),
        lanes: HashMap::default(),
        flagged_arguments: HashMap::default(),
        exits: returns(rw).into_iter().collect(),
    };
    emitter.add_flags(rw)?;
    // Those at one point are built in reverse, and so end up in order.
    for &(point, owner) in plan.frees.iter().rev() {
        rw.go_to(match point {
            InsertPoint::After(op) => InsertPoint::After(emitter.op(op)),
            other => other,
        });
        let flag = emitter.flag(owner);
        let buffer = emitter.value(owner);
        rw.locate(rw.value_location(buffer));
        free(rw, buffer, flag);
    }
    plan.handovers
        .iter()
        .try_for_each(|handover| emitter.hand_over(handover, rw))
}

/// Whether a buffer is owned, as the code knows it.
#[derive(Clone, Copy)]
enum Flag {
    Known(bool),
    Runtime(Value),
}

impl Flag {
    fn build(self, rw: &mut Rewriter) -> Value {
        match self {
            Self::Known(holds) => rw.literal(Attribute::bool(holds)),
            Self::Runtime(value) => value,
        }
    }

    fn and(self, other: Value, rw: &mut Rewriter) -> Value {
        match self {
            Self::Known(true) => other,
            _ => {
                let own = self.build(rw);
                rw.value(AndI::new(own, other))
            }
        }
    }

    fn or(self, other: Value, rw: &mut Rewriter) -> Value {
        match self {
            Self::Known(false) => other,
            _ => {
                let own = self.build(rw);
                rw.value(OrI::new(own, other))
            }
        }
    }
}

/// Frees the allocation that `buffer` is a view of, if `flag` holds.
fn free(rw: &mut Rewriter, buffer: Value, flag: Flag) {
    match flag {
        Flag::Known(false) => {}
        Flag::Known(true) => crate::lower::free_allocation(rw, buffer),
        Flag::Runtime(owned) => {
            If::build_then(rw, owned, |rw| crate::lower::free_allocation(rw, buffer))
        }
    }
}

struct Emitter<'a> {
    plan: &'a Plan,
    /// The flag of each value that is sometimes an owner.
    flags: HashMap<Value, Value>,
    /// What stands for the results of the ops that got more, and for those ops.
    values: HashMap<Value, Value>,
    ops: HashMap<Op, Op>,
    /// For each op that sends values into or out of regions: for each flag that it is to send too, how
    /// far from the end the operand is that this is for.
    lanes: HashMap<Op, Vec<usize>>,
    /// For each block that branches lead to, the positions of its arguments that have a flag.
    flagged_arguments: HashMap<Block, Vec<usize>>,
    exits: HashSet<Op>,
}

impl Emitter<'_> {
    fn value(&self, planned: Value) -> Value {
        self.values.get(&planned).copied().unwrap_or(planned)
    }

    fn op(&self, planned: Op) -> Op {
        self.ops.get(&planned).copied().unwrap_or(planned)
    }

    fn flag(&self, owner: Value) -> Flag {
        match self.plan.ownership(owner) {
            Owned::Sometimes => Flag::Runtime(self.flags[&owner]),
            owned => Flag::Known(owned == Owned::Always),
        }
    }

    fn has_flag(&self, value: Value) -> bool {
        self.plan.ownership(value) == Owned::Sometimes
    }

    /// The results of the function that get a flag.
    fn flagged_results(&self) -> Vec<usize> {
        let results = &self.plan.contract.results;
        (0..results.len())
            .filter(|&number| results[number] == Owned::Sometimes)
            .collect()
    }

    fn add_flags(&mut self, rw: &mut Rewriter) -> Result {
        let holders: Vec<Op> = rw
            .walk(rw.root())
            .filter(|&op| !rw.regions(op).is_empty())
            .collect();
        for op in holders {
            let later_blocks: Vec<Block> = rw
                .regions(op)
                .iter()
                .flat_map(|&region| rw.blocks(region).skip(1))
                .collect();
            for block in later_blocks {
                for (position, argument) in rw.arguments(block).to_vec().into_iter().enumerate() {
                    if self.has_flag(argument) {
                        self.flags
                            .insert(argument, rw.add_argument(block, Type::I1));
                        self.flagged_arguments
                            .entry(block)
                            .or_default()
                            .push(position);
                    }
                }
            }
            if op != rw.root() {
                self.add_lanes(op, rw)?;
            }
        }
        for (call, results) in &self.plan.flagged_calls {
            let flags = self.add_results(*call, results.len(), rw)?;
            self.flags.extend(results.iter().copied().zip(flags));
        }

        let count = self.flagged_results().len();
        let Some(FunctionType { inputs, results }) = signature(rw).filter(|_| count > 0) else {
            return Ok(());
        };
        let results = [&results[..], &vec![Type::I1; count]].concat();
        set_signature(rw, inputs, &results, |function| {
            with_more_dictionaries(function, count)
        })
    }

    /// Makes an op with regions carry a flag beside each buffer that needs one.
    fn add_lanes(&mut self, op: Op, rw: &mut Rewriter) -> Result {
        let edges = edges_of(op, rw).unwrap_or_default();
        let from_end = edges
            .iter()
            .flat_map(|edge| edge.receivers.iter().rev().enumerate());
        let mut lanes: Vec<usize> = from_end
            .filter(|(_, it)| self.has_flag(**it))
            .map(|(distance, _)| distance)
            .collect();
        lanes.sort_unstable_by(|a, b| b.cmp(a));
        lanes.dedup();
        if lanes.is_empty() {
            return Ok(());
        }
        if rw.ask::<dyn RegionFlow, _>(op, |flow| flow.is_extensible()) != Some(true) {
            return Err(cannot_carry_flag(op, rw));
        }

        let only_chooses = rw.is_conditional(op);
        let mut seen = HashSet::default();
        for edge in edges
            .iter()
            .filter(|edge| !(only_chooses && edge.from == op))
        {
            self.lanes.insert(edge.from, lanes.clone());
            if !seen.insert(edge.to) {
                continue;
            }
            let flags = match edge.to {
                Point::Entry(block) => lanes
                    .iter()
                    .map(|_| rw.add_argument(block, Type::I1))
                    .collect(),
                Point::After(_) => self.add_results(op, lanes.len(), rw)?,
            };
            for (&distance, flag) in lanes.iter().zip(flags) {
                self.flags.extend(
                    edge.receivers
                        .iter()
                        .rev()
                        .nth(distance)
                        .map(|&receiver| (receiver, flag)),
                );
            }
        }
        Ok(())
    }

    /// Gives `op` more results of type `i1`, and returns them.
    fn add_results(&mut self, op: Op, count: usize, rw: &mut Rewriter) -> Result<Vec<Value>> {
        let longer = rw.blueprint(op).with_more_results(&vec![Type::I1; count]);
        let longer = longer.ok_or_else(|| cannot_carry_flag(op, rw))?;
        rw.focus(op);
        let new = rw.rebuild(op, with_more_dictionaries(longer, count));
        let old = rw.results(op).to_vec();
        let mut results = rw.results(new).to_vec();
        let flags = results.split_off(old.len());
        self.values
            .extend(old.into_iter().zip(results.iter().copied()));
        self.ops.insert(op, new);
        rw.replace(op, results);
        Ok(flags)
    }

    fn hand_over(&self, handover: &Handover, rw: &mut Rewriter) -> Result {
        let op = self.op(handover.op);
        rw.focus(op);
        if let Some(number) = handover.successor {
            self.hand_to_successor(handover, number, rw);
            return Ok(());
        }
        let operands = rw.operands(op)[handover.sent.clone()].to_vec();
        let flags = self.settle(handover, &operands, rw);

        let is_exit = self.exits.contains(&op);
        if is_exit && self.plan.is_open {
            return copy_unowned(op, &flags, rw);
        }
        let wanted: Vec<Flag> = if is_exit {
            self.flagged_results()
                .into_iter()
                .map(|number| flags[number])
                .collect()
        } else {
            let lanes = self.lanes.get(&handover.op).into_iter().flatten();
            lanes
                .map(|&distance| {
                    flags
                        .iter()
                        .rev()
                        .nth(distance)
                        .copied()
                        .unwrap_or(Flag::Known(false))
                })
                .collect()
        };
        if !wanted.is_empty() {
            let values: Vec<Value> = wanted.into_iter().map(|flag| flag.build(rw)).collect();
            let longer = rw.blueprint(op).with_more_operands(&values);
            rw.update(op, longer.ok_or_else(|| cannot_carry_flag(op, rw))?);
        }
        Ok(())
    }

    /// What dies on only one of several edges is freed in a new block on that edge.
    fn hand_to_successor(&self, handover: &Handover, number: usize, rw: &mut Rewriter) {
        let op = handover.op;
        let target = rw.successors(op)[number];
        let flagged = self
            .flagged_arguments
            .get(&target)
            .map_or(&[][..], Vec::as_slice);
        if flagged.is_empty() && handover.dying.is_empty() {
            return;
        }
        let branch = rw.interface::<dyn Branch>(op).expect("the op has edges");
        let forwarded = |number| rw.operands(op)[branch.forwarded(number)].to_vec();
        let mut arguments: Vec<Vec<Value>> = (0..rw.successors(op).len()).map(forwarded).collect();
        let needs_block = arguments.len() > 1 && !handover.dying.is_empty();
        let detour = rw
            .region_of(target)
            .filter(|_| needs_block)
            .map(|region| rw.create_block(region, Some(target), &[]));
        if let Some(block) = detour {
            rw.go_to(InsertPoint::End(block));
        }

        let flags = self.settle(handover, &arguments[number], rw);
        arguments[number].extend(
            flagged
                .iter()
                .map(|&position| flags[position].build(rw))
                .collect::<Vec<_>>(),
        );
        if detour.is_some() {
            rw.build(Br::new(target, &std::mem::take(&mut arguments[number])));
        }
        rw.update(op, branch.with_forwarded(rw, op, &arguments));
        if let Some(block) = detour {
            rw.set_successor(op, number, block);
        }
    }

    /// Frees what dies, and returns whether each of `operands` owns its buffer.
    fn settle(&self, handover: &Handover, operands: &[Value], rw: &mut Rewriter) -> Vec<Flag> {
        let givers = handover.givers.iter();
        let mut flags: Vec<Flag> = givers
            .map(|giver| giver.map_or(Flag::Known(false), |it| self.flag(it)))
            .collect();
        let mut addresses = HashMap::default();
        let mut address = |buffer: Value, rw: &mut Rewriter| {
            *addresses
                .entry(buffer)
                .or_insert_with(|| rw.value(memref::ExtractAlignedPointer::new(buffer)))
        };
        let mut dead = Vec::new();
        for (owner, candidates) in &handover.dying {
            let buffer = self.value(*owner);
            let mut still_owns = self.flag(*owner);
            for &place in candidates {
                let [ours, theirs] = [buffer, operands[place]].map(|it| address(it, rw));
                let is_same = rw.value(CmpI::new(IntPredicate::Eq, ours, theirs));
                let moves = still_owns.and(is_same, rw);
                flags[place] = Flag::Runtime(flags[place].or(moves, rw));
                let owned = still_owns.build(rw);
                still_owns = Flag::Runtime(rw.value(XOrI::new(moves, owned)));
            }
            dead.push((buffer, still_owns));
        }
        dead.into_iter()
            .for_each(|(buffer, flag)| free(rw, buffer, flag));
        flags
    }
}

/// Makes `exit` return a copy of each buffer that the function does not own.
fn copy_unowned(exit: Op, flags: &[Flag], rw: &mut Rewriter) -> Result {
    for (index, &flag) in flags.iter().enumerate() {
        let buffer = rw.operands(exit)[index];
        let ty = rw.type_of(buffer);
        if !ty.is_memref() || matches!(flag, Flag::Known(true)) {
            continue;
        }
        if !can_allocate(ty) {
            return Err(rw.error_at(exit, format_args!("must return a copy of operand #{index} for the caller to own, but {ty} cannot be allocated")));
        }
        let owned = match flag {
            Flag::Runtime(owns) => {
                If::build(rw, owns, |_| buffer, |rw| duplicate(rw, buffer, ty, None))
            }
            Flag::Known(_) => duplicate(rw, buffer, ty, None),
        };
        rw.set_operand(exit, index, owned);
    }
    Ok(())
}

fn with_more_dictionaries(op: NewOp, count: usize) -> NewOp {
    with_dictionaries(op, "res_attrs", |all| {
        all.resize(all.len() + count, Attribute::dictionary([]))
    })
}

fn cannot_carry_flag(op: Op, body: &Body) -> Diagnostic {
    body.error_at(
        op,
        "passes on a buffer that it owns only on some paths, and cannot take a flag that says when",
    )
}
