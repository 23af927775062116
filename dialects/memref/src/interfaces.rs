//! What the general passes need to know of the ops.

use laminir::interpreter::GlobalBuffer;
use laminir::prelude::*;

use crate::{Alloca, AtomicRmw, Dim, Global, Load, Prefetch, Store};

pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
    (context
        .attach::<Alloca, dyn MemorySlot>()
        .attach::<Dim, dyn RangeRule>())
    .attach::<Global, dyn GlobalBuffer>()
    .attach::<Load, dyn SlotAccess>()
    .attach::<Store, dyn SlotAccess>()
    .attach::<Load, dyn IndexedAccess>()
    .attach::<Store, dyn IndexedAccess>()
    .attach::<Prefetch, dyn IndexedAccess>()
    .attach::<AtomicRmw, dyn IndexedAccess>()
}

impl GlobalBuffer for Global {
    fn mutable_type(&self) -> Option<Type> {
        (!self.constant).then_some(self.ty)
    }

    fn initial_elements(&self) -> Option<Attribute> {
        self.initial_value
            .filter(|&initial| initial != Attribute::unit())
    }
}

impl MemorySlot for Alloca {
    fn content(&self, body: &Body) -> Option<Type> {
        let ty = body.type_of(self.memref);
        (ty.element_count()? == 1).then(|| ty.element())
    }
}

impl SlotAccess for Load {
    fn access(&self, _: Value) -> Option<SlotUse> {
        Some(SlotUse::Load)
    }
}

impl SlotAccess for Store {
    fn access(&self, slot: Value) -> Option<SlotUse> {
        (self.value != slot).then_some(SlotUse::Store(self.value))
    }
}

impl RangeRule for Dim {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, body: &Body) -> Option<IntRange> {
        let any_size = any.wrapping(0, any.signed().1);
        let Some(shape) = body.type_of(self.source).shape() else {
            return Some(any_size);
        };
        let (first, last) = of(self.index)?.signed();
        let asked = (0..)
            .zip(shape)
            .filter(|(position, _)| (first..=last).contains(position));
        let size = |(_, &size): (i128, &i64)| {
            if size == DYNAMIC {
                any_size
            } else {
                any.wrapping(size.into(), size.into())
            }
        };
        asked.map(size).reduce(IntRange::union)
    }
}

/// An op that reaches into a memref at some indices, and could as well reach into what that is a
/// view of.
#[interface]
pub trait IndexedAccess {
    /// The memref and the indices.
    fn place(&self) -> (Value, &[Value]);

    /// The same access at `indices` of `memref`. Entry `i` of `steps` is the dimension of `memref`
    /// where one step is one step along dimension `i` of the old memref, if there is such a
    /// dimension.
    fn redirect(
        &self,
        body: &Body,
        op: Op,
        memref: Value,
        indices: &[Value],
        steps: &[Option<usize>],
    ) -> Option<NewOp>;
}

macro_rules! element_accesses {
    ($($name:ident)*) => {$(
        impl IndexedAccess for $name {
            fn place(&self) -> (Value, &[Value]) {
                (self.memref, &self.indices)
            }

            fn redirect(&self, body: &Body, op: Op, memref: Value, indices: &[Value], _: &[Option<usize>]) -> Option<NewOp> {
                Some(body.copy_of(&body.cast::<Self>(op)?).with(Self::MEMREF, memref).with(Self::INDICES, indices).untyped())
            }
        }
    )*};
}

element_accesses!(Load Store Prefetch AtomicRmw);
