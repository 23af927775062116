//! Carries out the plans of many slots together, so that each branch or loop is rebuilt once however
//! many of them it carries.

use std::hash::Hash;

use foldhash::HashMap;
use laminir_core::{Branch, InsertPoint, MemorySlot, Op, SlotAccess, SlotUse, Type, Use, Value};
use laminir_rewrite::Rewriter;

use super::contents::Source;
use super::plan::Plan;

/// Lists by their keys, which keep the order in which they first came.
struct Groups<K, V> {
    positions: HashMap<K, usize>,
    lists: Vec<(K, Vec<V>)>,
}

impl<K: Copy + Eq + Hash, V> Groups<K, V> {
    fn new() -> Self {
        Self {
            positions: HashMap::default(),
            lists: Vec::new(),
        }
    }

    fn push(&mut self, key: K, item: V) {
        let position = *self.positions.entry(key).or_insert_with(|| {
            self.lists.push((key, Vec::new()));
            self.lists.len() - 1
        });
        self.lists[position].1.push(item);
    }
}

/// The new value that stands for a source, by the number of its plan.
type NewValues = HashMap<(usize, Source), Value>;

pub(super) fn promote(plans: &[Plan], rw: &mut Rewriter) {
    let mut values = NewValues::default();
    let rebuilt = add_results(plans, &mut values, rw);
    add_arguments(plans, &mut values, rw);

    let mut loaded = HashMap::default();
    let mut branched = Groups::new();
    let mut sent = Groups::new();
    let mut unchanged = Groups::new();
    for (number, plan) in plans.iter().enumerate() {
        let value_of = |source| match source {
            Source::Store(store) => stored_value(store, plan.slot, rw),
            _ => values[&(number, source)],
        };
        for &(load, source) in &plan.loads {
            loaded.insert(rw.result(load), value_of(source));
        }
        for &(edge, source) in &plan.edges {
            branched.push(edge.op, (edge, value_of(source)));
        }
        for &(sender, source) in &plan.sent {
            sent.push(*rebuilt.get(&sender).unwrap_or(&sender), value_of(source));
        }
        for &(op, source) in &plan.unchanged {
            unchanged.push(rebuilt[&op], value_of(source));
        }
    }

    for (branch, passed) in branched.lists {
        extend_branch(branch, &passed, rw);
    }
    for (sender, passed) in sent.lists {
        let extended = rw.blueprint(sender).with_more_operands(&passed);
        rw.update(sender, extended.expect("the plan saw that it can grow"));
    }
    for (op, passed) in unchanged.lists {
        fill_empty_regions(op, &passed, rw);
    }
    replace_loads(plans, loaded, rw);
    for plan in plans {
        replace_mentions(plan, rw);
        rw.erase_all(&plan.stores);
        rw.erase(plan.slot);
    }
}

fn replace_mentions(plan: &Plan, rw: &mut Rewriter) {
    for &mention in &plan.mentions {
        let access = rw.interface::<dyn SlotAccess>(mention);
        let access = access.expect("the plan saw that it is an access");
        for &store in &plan.stores {
            if let Some(new) = access.at_store(stored_value(store, plan.slot, rw)) {
                rw.focus(store);
                rw.build(new.at(rw.location(mention)));
            }
        }
        rw.erase(mention);
    }
}

/// Replaces each carrier by an op with more results, and returns the new op for each old one.
fn add_results(plans: &[Plan], values: &mut NewValues, rw: &mut Rewriter) -> HashMap<Op, Op> {
    let mut carried = Groups::new();
    for (number, plan) in plans.iter().enumerate() {
        for &(op, _) in &plan.carriers {
            carried.push(op, number);
        }
    }

    let mut rebuilt = HashMap::default();
    for (old, numbers) in carried.lists {
        let types: Vec<Type> = numbers.iter().map(|&number| plans[number].ty).collect();
        let wider = rw.blueprint(old).with_more_results(&types);
        rw.focus(old);
        let new = rw.rebuild(old, wider.expect("the plan saw that it can grow"));

        let results = rw.results(new).to_vec();
        let (kept, added) = results.split_at(results.len() - numbers.len());
        rw.replace(old, kept);
        for (&number, &result) in numbers.iter().zip(added) {
            values.insert((number, Source::Result(old)), result);
        }
        rebuilt.insert(old, new);
    }
    rebuilt
}

/// Adds the block arguments, and the values that stand for memory that was never written.
fn add_arguments(plans: &[Plan], values: &mut NewValues, rw: &mut Rewriter) {
    for (number, plan) in plans.iter().enumerate() {
        rw.focus(plan.slot);
        if plan.needs_initial() {
            let own = rw.ask::<dyn MemorySlot, _>(plan.slot, |slot| slot.uninitialized(plan.ty));
            let initial = match own.flatten() {
                Some(op) => rw.value(op),
                None => rw.zero(plan.ty).expect("the plan saw that there is a zero"),
            };
            values.insert((number, Source::Uninitialized), initial);
        }
        for &block in &plan.merges {
            values.insert(
                (number, Source::Merge(block)),
                rw.add_argument(block, plan.ty),
            );
        }
        for &block in plan
            .carriers
            .iter()
            .flat_map(|(_, carrier)| &carrier.entries)
        {
            values.insert(
                (number, Source::Entry(block)),
                rw.add_argument(block, plan.ty),
            );
        }
    }
}

fn stored_value(store: Op, slot: Op, rw: &Rewriter) -> Value {
    let access = rw.interface::<dyn SlotAccess>(store);
    match access.and_then(|op| op.access(rw.result(slot))) {
        Some(SlotUse::Store(value)) => value,
        _ => unreachable!("the op was seen to store"),
    }
}

fn extend_branch(op: Op, passed: &[(Use, Value)], rw: &mut Rewriter) {
    let branch = rw
        .interface::<dyn Branch>(op)
        .expect("the plan saw that it is a branch");
    let mut arguments: Vec<Vec<Value>> = (0..rw.successors(op).len())
        .map(|index| rw.operands(op)[branch.forwarded(index)].to_vec())
        .collect();
    for &(edge, value) in passed {
        arguments[edge.index].push(value);
    }
    rw.update(op, branch.with_forwarded(rw, op, &arguments));
}

/// Gives each empty region of `op` a block that yields `values`, with the terminator of another.
fn fill_empty_regions(op: Op, values: &[Value], rw: &mut Rewriter) {
    let regions = rw.regions(op).to_vec();
    let exit = regions
        .iter()
        .find_map(|&region| rw.region_exits(region).next());
    let exit = exit.expect("the plan saw a terminator");
    for region in regions {
        if rw.entry(region).is_none() {
            let terminator = rw.blueprint(exit).with_operands(values);
            let block = rw.create_block(region, None, &[]);
            rw.at(InsertPoint::End(block), |rw| rw.build(terminator));
        }
    }
}

fn replace_loads(plans: &[Plan], mut loaded: HashMap<Value, Value>, rw: &mut Rewriter) {
    for &(load, _) in plans.iter().flat_map(|plan| &plan.loads) {
        // What was stored may itself be a load that goes. All on the way get the value at the end.
        let chain: Vec<Value> =
            std::iter::successors(Some(rw.result(load)), |value| loaded.get(value).copied())
                .collect();
        let (&origin, copies) = chain.split_last().expect("the chain starts with the load");
        loaded.extend(copies.iter().map(|&copy| (copy, origin)));
        rw.replace(load, origin);
    }
}
