//! What the general passes need to know of the ops.

use laminir::interpreter::GlobalBuffer;
use laminir::prelude::*;

use crate::{AtomicRmw, Dim, Global, IndexedAccess, Load, Prefetch, Store};

impl GlobalBuffer for Global {
    fn mutable_type(&self) -> Option<Type> {
        (!self.constant).then_some(self.ty)
    }

    fn initial_elements(&self) -> Option<Attribute> {
        self.initial_value
            .filter(|&initial| initial != Attribute::unit())
    }
}

impl RangeRule for Dim {
    fn range(&self, _: usize, any: IntRange, of: RangeOf, body: &Body) -> Option<IntRange> {
        Self::size_range(self.source, self.index, any, of, body)
    }
}

impl Dim {
    /// The range of the size of dimension `index` of a memref or a tensor, for a [`RangeRule`].
    pub fn size_range(
        shaped: Value,
        index: Value,
        any: IntRange,
        of: RangeOf,
        body: &Body,
    ) -> Option<IntRange> {
        let any_size = any.wrapping(0, any.signed().1);
        let Some(shape) = body.type_of(shaped).shape() else {
            return Some(any_size);
        };
        let (first, last) = of(index)?.signed();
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

impl IndexedAccess for Load {
    fn place(&self) -> (Value, &[Value]) {
        (self.memref, &self.indices)
    }
}

impl IndexedAccess for Store {
    fn place(&self) -> (Value, &[Value]) {
        (self.memref, &self.indices)
    }
}

impl IndexedAccess for Prefetch {
    fn place(&self) -> (Value, &[Value]) {
        (self.memref, &self.indices)
    }
}

impl IndexedAccess for AtomicRmw {
    fn place(&self) -> (Value, &[Value]) {
        (self.memref, &self.indices)
    }
}
