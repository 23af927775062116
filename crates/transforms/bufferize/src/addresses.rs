//! Finding out at run time which of some buffers are the same.

use std::ops::Range;

use laminir::prelude::*;
use laminir_arith::{AndI, CmpI, IntPredicate, OrI};
use laminir_memref as memref;
use laminir_scf as scf;

/// With more buffers than this, comparing each pair in line would take too much code.
const MOST_IN_LINE: usize = 16;

/// The addresses of some buffers, each of which counts only if its condition holds.
pub(crate) struct Addresses {
    addresses: Vec<Value>,
    conditions: Vec<Value>,
    /// Two memrefs with the same, for loops to search, if there are many.
    tables: Option<[Value; 2]>,
}

impl Addresses {
    /// Each entry is a buffer and its condition.
    pub fn new(entries: &[(Value, Value)], rw: &mut Rewriter) -> Self {
        let mut addresses = Vec::new();
        let mut conditions = Vec::new();
        // A single buffer is compared with nothing.
        if entries.len() > 1 {
            for &(buffer, condition) in entries {
                addresses.push(rw.value(memref::ExtractAlignedPointer::new(buffer)));
                conditions.push(condition);
            }
        }
        let tables = (entries.len() > MOST_IN_LINE)
            .then(|| [table_of(&addresses, rw), table_of(&conditions, rw)]);
        Self {
            addresses,
            conditions,
            tables,
        }
    }

    /// An `i1`: whether entry `wanted` has the address of one of the `others` whose condition holds.
    pub fn is_among(&self, wanted: usize, others: Range<usize>, rw: &mut Rewriter) -> Value {
        let no = rw.literal(Attribute::bool(false));
        let or_is_it = |found, address, condition, rw: &mut Rewriter| {
            let is_same = rw.value(CmpI::new(IntPredicate::Eq, self.addresses[wanted], address));
            let counts = rw.folded(AndI::new(is_same, condition));
            rw.folded(OrI::new(counts, found))
        };
        let Some([addresses, conditions]) = self.tables else {
            return others.fold(no, |found, other| {
                or_is_it(found, self.addresses[other], self.conditions[other], rw)
            });
        };

        let range = Mixed::Static(others.start as i64)..Mixed::Static(others.end as i64);
        scf::For::build(rw, range, no, |rw, other, found| {
            let address = rw.value(memref::Load::new(addresses, &[other]));
            let condition = rw.value(memref::Load::new(conditions, &[other]));
            or_is_it(found, address, condition, rw)
        })
    }

    /// Frees the tables.
    pub fn finish(self, rw: &mut Rewriter) {
        for table in self.tables.into_iter().flatten() {
            rw.build(memref::Dealloc::new(table));
        }
    }
}

fn table_of(values: &[Value], rw: &mut Rewriter) -> Value {
    let ty = MemRefType::new([values.len() as i64], rw.type_of(values[0]));
    let table = rw.value(memref::Alloc::new(&[], &[], ty.into()));
    for (position, &value) in (0..).zip(values) {
        let position = rw.index(position);
        rw.build(memref::Store::new(value, table, &[position]));
    }
    table
}
