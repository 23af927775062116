//! The run-time check that memrefs have no byte in common, with each other or among their own
//! elements.

use foldhash::HashMap;
use laminir::OverlapChecks;
use laminir::prelude::*;
use laminir_arith::{self as arith, IntPredicate};
use laminir_memref as memref;

use super::Tests;
use crate::synthesis::Synthesis;

impl Tests {
    /// Adds that no pair of `checks` overlaps, and that each memref which must be unfolded is in
    /// row-major order.
    pub fn require_apart(
        &mut self,
        rw: &mut Rewriter,
        synthesis: &mut Synthesis,
        checks: &OverlapChecks,
    ) {
        rw.focus(synthesis.anchor);
        let mut spans = HashMap::default();
        for pair in &checks.apart {
            let [[a_start, a_end], [b_start, b_end]] = pair.map(|base| {
                let memref = synthesis.hoist(rw, base);
                *spans.entry(base).or_insert_with(|| span(rw, memref))
            });
            let is_below = rw.value(arith::CmpI::new(IntPredicate::Ule, a_end, b_start));
            let is_above = rw.value(arith::CmpI::new(IntPredicate::Ule, b_end, a_start));
            self.0.push(rw.value(arith::OrI::new(is_below, is_above)));
        }

        for &base in &checks.unfolded {
            let memref = synthesis.hoist(rw, base);
            let (_, dimensions) = layout(rw, memref);
            let mut reach = rw.index(1);
            for (at, &(size, stride)) in dimensions.iter().enumerate().rev() {
                self.0
                    .push(rw.value(arith::CmpI::new(IntPredicate::Sge, stride, reach)));
                if at > 0 {
                    reach = rw.value(arith::MulI::new(size, stride));
                }
            }
        }
    }
}

/// The offset of `memref`, and the size and the stride of each dimension.
fn layout(rw: &mut Rewriter, memref: Value) -> (Value, Vec<(Value, Value)>) {
    let op = rw.build(memref::ExtractStridedMetadata::new(memref));
    let offset = rw.results(op)[1];
    let lists = &rw.results(op)[2..];
    let (sizes, strides) = lists.split_at(lists.len() / 2);
    (
        offset,
        sizes.iter().copied().zip(strides.iter().copied()).collect(),
    )
}

/// The address of the first byte of `memref`, and of the one after its last.
fn span(rw: &mut Rewriter, memref: Value) -> [Value; 2] {
    let ty = rw.type_of(memref);
    let bytes = ty
        .element()
        .element_bytes()
        .expect("only memrefs of numbers are checked");
    let start = rw.value(memref::ExtractAlignedPointer::new(memref));
    if let Some(ends) = static_ends(ty, bytes) {
        return ends.map(|end| {
            if end == 0 {
                return start;
            }
            let distance = rw.index(end);
            rw.value(arith::AddI::new(start, distance))
        });
    }

    let ends = dynamic_ends(rw, memref);
    let bytes = rw.index(bytes);
    ends.map(|end| {
        let distance = rw.value(arith::MulI::new(end, bytes));
        rw.value(arith::AddI::new(start, distance))
    })
}

/// How many bytes after its pointer a memref of type `ty` starts and ends, if the type tells.
fn static_ends(ty: Type, bytes: i64) -> Option<[i64; 2]> {
    let ty = ty.as_memref()?;
    let layout = ty.strides_and_offset()?;
    if ty
        .shape
        .iter()
        .chain(&layout.strides)
        .chain([&layout.offset])
        .any(|&number| number == DYNAMIC)
    {
        return None;
    }
    let mut ends = [layout.offset, layout.offset.checked_add(1)?];
    for (&size, &stride) in ty.shape.iter().zip(&layout.strides) {
        let reach = (size - 1).checked_mul(stride)?;
        let end = &mut ends[usize::from(reach > 0)];
        *end = end.checked_add(reach)?;
    }
    Some([ends[0].checked_mul(bytes)?, ends[1].checked_mul(bytes)?])
}

/// How many elements after its pointer `memref` starts and ends.
fn dynamic_ends(rw: &mut Rewriter, memref: Value) -> [Value; 2] {
    let is_dense = rw
        .type_of(memref)
        .as_memref()
        .is_some_and(|ty| ty.layout.is_none());
    let (offset, dimensions) = layout(rw, memref);
    if let (true, Some(&(rows, row_length))) = (is_dense, dimensions.first()) {
        return [offset, rw.value(arith::MulI::new(rows, row_length))];
    }

    let one = rw.index(1);
    let mut first = offset;
    let mut end = rw.value(arith::AddI::new(offset, one));
    for (size, stride) in dimensions {
        let last = rw.value(arith::SubI::new(size, one));
        let reach = rw.value(arith::MulI::new(last, stride));
        let zero = rw.index(0);
        let backward = rw.value(arith::MinSI::new(reach, zero));
        let forward = rw.value(arith::MaxSI::new(reach, zero));
        first = rw.value(arith::AddI::new(first, backward));
        end = rw.value(arith::AddI::new(end, forward));
    }
    [first, end]
}
