//! How the accesses of vectors move from a view to its source.

use laminir::prelude::*;
use laminir_memref::IndexedAccess;

use crate::{
    CompressStore, ExpandLoad, Load, MaskedLoad, MaskedStore, Store, TransferRead, TransferWrite,
};

macro_rules! accesses {
    (rows: $($row:ident $vector:ident),*; transfers: $($transfer:ident),*) => {
        $(impl IndexedAccess for $row {
            fn place(&self) -> (Value, &[Value]) {
                (self.base, &self.indices)
            }

            fn redirect(&self, body: &Body, op: Op, memref: Value, indices: &[Value], steps: &[Option<usize>]) -> Option<NewOp> {
                let first = steps.len().checked_sub(body.type_of(self.$vector).rank()?)?;
                let last_dimensions = (0..indices.len()).rev().map(Some);
                let is_contiguous = |ty: Type| Some(*ty.as_memref()?.strides_and_offset()?.strides.last()? == 1);
                let fits = steps[first..].iter().copied().rev().eq(last_dimensions.take(steps.len() - first))
                    && is_contiguous(body.type_of(memref))?;
                let copy = body.copy_of(&body.cast::<Self>(op).filter(|_| fits)?);
                Some(copy.with(Self::BASE, memref).with(Self::INDICES, indices).untyped())
            }
        })*

        $(impl IndexedAccess for $transfer {
            fn place(&self) -> (Value, &[Value]) {
                (self.base, &self.indices)
            }

            fn redirect(&self, body: &Body, op: Op, memref: Value, indices: &[Value], steps: &[Option<usize>]) -> Option<NewOp> {
                // Past the end of the view there is padding, where the source has elements.
                let is_inside = self.in_bounds.iter().all(|&is_inside| is_inside);
                let moved = |result: &AffineExpr| match result.as_dim() {
                    Some(dimension) => Some(AffineExpr::dim(steps[dimension as usize]? as u32)),
                    None => Some(result.clone()),
                };
                // A mask's dimensions are in the order of the memref's.
                let keeps_order = steps.iter().flatten().is_sorted();
                let results: Vec<_> = self.permutation_map.results().iter().map(moved).collect::<Option<_>>()?;
                let map = AffineMap::new(indices.len() as u32, 0, results);
                let copy = body.copy_of(&body.cast::<Self>(op).filter(|_| is_inside && keeps_order)?);
                Some(copy.with(Self::BASE, memref).with(Self::INDICES, indices).with(Self::PERMUTATION_MAP, &map).untyped())
            }
        })*

        pub(crate) fn attach(context: ContextBuilder) -> ContextBuilder {
            context$(.attach::<$row, dyn IndexedAccess>())*$(.attach::<$transfer, dyn IndexedAccess>())*
        }
    };
}

accesses! {
    rows: Load result, Store value, MaskedLoad mask, MaskedStore mask, ExpandLoad mask, CompressStore mask;
    transfers: TransferRead, TransferWrite
}
