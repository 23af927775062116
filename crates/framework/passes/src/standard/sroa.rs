//! `--sroa`: scalar replacement of aggregates. `--mem2reg` can then promote the parts.
//!
//! ```mlir
//! %pair = memref.alloca() : memref<2xi32>               %second = memref.alloca() : memref<i32>
//! memref.store %x, %pair[%c1] : memref<2xi32>    ==>    memref.store %x, %second[] : memref<i32>
//! %y = memref.load %pair[%c1] : memref<2xi32>           %y = memref.load %second[] : memref<i32>
//! ```

use std::collections::BTreeMap;

use laminir_core::{Body, NewOp, Op, Result, Value, interface, require};
use laminir_rewrite::Rewriter;

use crate::{Pass, PassContext, Scope};

/// An allocation of memory in numbered parts that do not overlap, such as the fields of a struct or
/// the elements of an array. That memory is its only result.
#[interface]
pub trait AggregateSlot {
    /// An allocation of part number `part` alone. `None` if there is no such part, or if the memory
    /// is not to be split.
    fn part(&self, body: &Body, part: usize) -> Option<NewOp>;
}

/// An op that may reach only one part of an [`AggregateSlot`].
#[interface]
pub trait PartAccess {
    /// The part that it reaches of `slot`, which is one of its operands, if it is sure to reach no
    /// other.
    fn part(&self, body: &Body, slot: Value) -> Option<usize>;

    /// What replaces `op`, which `self` was read from, once that part is allocated alone as `part`.
    fn on_part(&self, body: &Body, op: Op, part: Value) -> OnPart;
}

/// What a [`PartAccess`] becomes.
#[non_exhaustive]
pub enum OnPart {
    /// This op, which does the same to the part's own memory.
    Op(Box<NewOp>),
    /// Nothing, since its only result was the address of the part.
    Address,
}

impl<T> From<NewOp<T>> for OnPart {
    fn from(op: NewOp<T>) -> Self {
        Self::Op(Box::new(op.untyped()))
    }
}

/// Splits each [`AggregateSlot`] that only [`PartAccess`]es use into one allocation for each part
/// that they reach.
#[derive(Default)]
pub struct Sroa;

impl Pass for Sroa {
    const NAME: &str = "sroa";
    const SUMMARY: &str = "Split memory whose parts are only used one by one";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut slots: Vec<Op> = cx.walk(cx.root()).collect();
        slots.retain(|&op| cx.implements::<dyn AggregateSlot>(op));
        cx.rewrite(|rw| {
            // A part may have parts of its own.
            while let Some(slot) = slots.pop() {
                slots.extend(split(slot, rw).unwrap_or_default());
            }
        });
        Ok(())
    }
}

/// Returns the new allocations.
fn split(slot: Op, rw: &mut Rewriter) -> Option<Vec<Op>> {
    let aggregate = rw.interface::<dyn AggregateSlot>(slot)?;
    let memory = rw.result(slot);
    let Some(accesses) = accesses_by_part(memory, rw) else {
        // Memory that has no parts is not worth a remark.
        require(aggregate.part(rw, 0).is_some())?;
        return rw.decline(slot, "not every use of it reaches one known part");
    };
    let allocations: Option<Vec<NewOp>> = accesses
        .keys()
        .map(|&part| aggregate.part(rw, part))
        .collect();
    let allocations = allocations.filter(|all| !all.is_empty())?;

    let mut parts = Vec::new();
    for (allocation, users) in allocations.into_iter().zip(accesses.into_values()) {
        rw.focus(slot);
        let part = rw.build(allocation);
        for user in users {
            redirect(user, rw.result(part), rw);
        }
        parts.push(part);
    }
    rw.erase(slot);
    Some(parts)
}

fn accesses_by_part(memory: Value, body: &Body) -> Option<BTreeMap<usize, Vec<Op>>> {
    let mut accesses = BTreeMap::<usize, Vec<Op>>::new();
    for user in body.users(memory) {
        let part = body.interface::<dyn PartAccess>(user)?.part(body, memory)?;
        let uses = body
            .operands(user)
            .iter()
            .filter(|&&operand| operand == memory);
        if uses.count() > 1 {
            return None;
        }
        accesses.entry(part).or_default().push(user);
    }
    Some(accesses)
}

fn redirect(user: Op, part: Value, rw: &mut Rewriter) {
    let access = rw
        .interface::<dyn PartAccess>(user)
        .expect("it has named its part");
    rw.focus(user);
    match access.on_part(rw, user, part) {
        OnPart::Op(op) => rw.replace(user, *op),
        OnPart::Address => rw.replace(user, part),
    };
}
