//! Stack memory for `--mem2reg` and `--sroa`.
//!
//! Memory is split only where it is reached by the fields of its own type, with constant indices. So
//! the split is right on any target, whatever the offsets are there.

use laminir::prelude::*;
use laminir::{AggregateSlot, OnPart, PartAccess};

use crate::{
    Alloca, AtomicOrdering, DbgDeclare, DbgValue, Gep, GepIndex, Layout, LifetimeEnd,
    LifetimeStart, Load, Loadable, Store, Undef, is_compatible, part_type,
};

impl MemorySlot for Alloca {
    fn content(&self, body: &Body) -> Option<Type> {
        let ty = self.element_type;
        require(body.constant(self.count)?.is_one() && !self.inalloca)?;
        (Loadable::admits(ty) && is_compatible(ty)).then_some(ty)
    }

    fn uninitialized(&self, ty: Type) -> Option<NewOp> {
        Some(Undef::new(ty).untyped())
    }
}

impl SlotAccess for Load {
    fn access(&self, _: Value) -> Option<SlotUse> {
        (!self.is_volatile && self.ordering == AtomicOrdering::NotAtomic).then_some(SlotUse::Load)
    }
}

impl SlotAccess for Store {
    fn access(&self, slot: Value) -> Option<SlotUse> {
        let is_plain = !self.is_volatile && self.ordering == AtomicOrdering::NotAtomic;
        (is_plain && self.value != slot).then_some(SlotUse::Store(self.value))
    }
}

macro_rules! mentions {
    ($($op:ty),*) => {$(
        impl SlotAccess for $op {
            fn access(&self, _: Value) -> Option<SlotUse> {
                Some(SlotUse::Mention)
            }
        }
    )*};
}

mentions!(LifetimeStart, LifetimeEnd, DbgValue);

impl SlotAccess for DbgDeclare {
    fn access(&self, _: Value) -> Option<SlotUse> {
        Some(SlotUse::Mention)
    }

    fn at_store(&self, content: Value) -> Option<NewOp> {
        Some(
            DbgValue::new(content, self.variable)
                .with(DbgValue::EXPRESSION, self.expression)
                .untyped(),
        )
    }
}

impl AggregateSlot for Alloca {
    /// A part is aligned as the whole was, which its accesses may have counted on.
    fn part(&self, body: &Body, part: usize) -> Option<NewOp> {
        let whole = self.content(body)?;
        let ty = part_type(whole, part as u64)?;
        let natural = Layout::of(ty)?.alignment as i64;
        let alignment = self
            .alignment
            .unwrap_or(Layout::of(whole)?.alignment as i64);
        let new = Self::new(self.count, ty, body.type_of(self.result));
        Some(
            new.with(
                Self::ALIGNMENT,
                Some(alignment).filter(|&bytes| bytes > natural),
            )
            .untyped(),
        )
    }
}

fn slot_type(slot: Value, body: &Body) -> Option<Type> {
    Some(body.producer::<Alloca>(slot)?.element_type)
}

/// Whether a `ty` is all of an `outer`, or its first part, or the first part of that, and so on.
fn is_at_start(ty: Type, outer: Type) -> bool {
    std::iter::successors(Some(outer), |&outer| part_type(outer, 0)).any(|part| part == ty)
}

/// The parts that `gep` chooses in turn, from the `outer` at its base, and the type and offset of the last.
fn path(gep: &Gep, outer: Type, body: &Body) -> Option<(Vec<i32>, Type, u64)> {
    let constant = |index| match index {
        GepIndex::Constant(index) => Some(index),
        GepIndex::Dynamic(value) => body.constant_int(value)?.try_into().ok(),
    };
    let indices: Vec<i32> = gep
        .indices()
        .into_iter()
        .map(constant)
        .collect::<Option<_>>()?;
    require(
        gep.element_type == outer
            && indices.first() == Some(&0)
            && !body.type_of(gep.result).is_shaped(),
    )?;

    let mut ty = outer;
    let mut offset = 0;
    for &index in &indices[1..] {
        let index = index.try_into().ok()?;
        offset += Layout::offset_of(ty, index)?;
        ty = part_type(ty, index)?;
    }
    Some((indices[1..].to_vec(), ty, offset))
}

/// Whether all uses of `pointer` stay inside the `ty` that it points to, and are still aligned once
/// that is at `offset` in memory of its own.
fn stays_inside(pointer: Value, ty: Type, offset: u64, body: &Body) -> bool {
    let mut pending = vec![(pointer, ty, offset)];
    while let Some((pointer, ty, offset)) = pending.pop() {
        for user in body.users(pointer) {
            if let Some(gep) = body.cast::<Gep>(user) {
                let Some((_, inner, further)) = path(&gep, ty, body) else {
                    return false;
                };
                pending.push((gep.result, inner, offset + further));
                continue;
            }
            let is_aligned = |accessed, alignment: Option<i64>| {
                let alignment = alignment
                    .map(|bytes| bytes as u64)
                    .or(Layout::of(accessed).map(|it| it.alignment));
                alignment.is_some_and(|bytes| offset.is_multiple_of(bytes.max(1)))
            };
            if !accessed(user, pointer, body).is_some_and(|(accessed, alignment)| {
                is_at_start(accessed, ty) && is_aligned(accessed, alignment)
            }) {
                return false;
            }
        }
    }
    true
}

/// The type and the alignment of what `op` loads or stores through `pointer`, if that is all it does.
fn accessed(op: Op, pointer: Value, body: &Body) -> Option<(Type, Option<i64>)> {
    if let Some(load) = body.cast::<Load>(op) {
        return load
            .access(pointer)
            .map(|_| (body.type_of(load.result), load.alignment));
    }
    let store = body.cast::<Store>(op)?;
    store
        .access(pointer)
        .map(|_| (body.type_of(store.value), store.alignment))
}

impl PartAccess for Gep {
    fn part(&self, body: &Body, slot: Value) -> Option<usize> {
        let whole = slot_type(slot, body)?;
        let (parts, ty, offset) = path(self, whole, body)?;
        let part = *parts.first()? as usize;
        let offset_in_part = offset - Layout::offset_of(whole, part as u64)?;
        stays_inside(self.result, ty, offset_in_part, body).then_some(part)
    }

    fn on_part(&self, body: &Body, _: Op, part: Value) -> OnPart {
        let (parts, ..) = path(self, self.element_type, body).expect("it has named its part");
        let (Some(ty), [_, rest @ ..]) = (slot_type(part, body), &parts[..]) else {
            return OnPart::Address;
        };
        if rest.is_empty() {
            return OnPart::Address;
        }
        let indices = [&[0], rest].concat();
        Self::new(part, &[], &indices, ty, body.type_of(self.result))
            .with(Self::NO_WRAP, self.no_wrap)
            .into()
    }
}

/// Part 0, if an access of a `ty` at `slot` stays inside that.
fn first_part(ty: Type, slot: Value, body: &Body) -> Option<usize> {
    is_at_start(ty, part_type(slot_type(slot, body)?, 0)?).then_some(0)
}

impl PartAccess for Load {
    fn part(&self, body: &Body, slot: Value) -> Option<usize> {
        self.access(slot)
            .and_then(|_| first_part(body.type_of(self.result), slot, body))
    }

    fn on_part(&self, body: &Body, op: Op, part: Value) -> OnPart {
        body.blueprint(op).with_operands(&[part]).into()
    }
}

impl PartAccess for Store {
    fn part(&self, body: &Body, slot: Value) -> Option<usize> {
        self.access(slot)
            .and_then(|_| first_part(body.type_of(self.value), slot, body))
    }

    fn on_part(&self, body: &Body, op: Op, part: Value) -> OnPart {
        body.blueprint(op).with_operands(&[self.value, part]).into()
    }
}
