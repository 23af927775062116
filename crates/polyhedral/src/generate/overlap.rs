//! The run-time check that memrefs have no byte in common, with each other or among their own elements.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_arith::{self as arith, IntPredicate};
use laminir_memref as memref;

use crate::memory::element_bytes;
use crate::synthesis::Synthesis;

/// An expression that is at least zero if no pair overlaps, and if each of `unfolded` is in row-major order.
pub(super) fn check(
    rw: &mut Rewriter,
    synthesis: &mut Synthesis,
    pairs: &[[Value; 2]],
    unfolded: &[Value],
) -> Option<AffineExpr> {
    let (mut spans, mut tests) = (HashMap::default(), Vec::new());
    rw.focus(synthesis.anchor);
    for pair in pairs {
        let [a, b] = pair.map(|base| {
            let memref = synthesis.hoist(rw, base);
            *spans.entry(base).or_insert_with(|| span(rw, memref))
        });
        let [below, above] = [(a, b), (b, a)]
            .map(|(first, second)| rw.value(arith::CmpI::new(IntPredicate::Ule, first[1], second[0])));
        tests.push(rw.value(arith::OrI::new(below, above)));
    }
    for &base in unfolded {
        let memref = synthesis.hoist(rw, base);
        let (_, dimensions) = layout(rw, memref);
        let mut reach = rw.index(1);
        for (at, &(size, stride)) in dimensions.iter().enumerate().rev() {
            tests.push(rw.value(arith::CmpI::new(IntPredicate::Sge, stride, reach)));
            reach = if at > 0 { rw.value(arith::MulI::new(size, stride)) } else { reach };
        }
    }
    let all = tests.into_iter().reduce(|a, b| rw.value(arith::AndI::new(a, b)))?;
    synthesis.truth(rw, all)
}

/// The offset of `memref`, and the size and the stride of each dimension.
fn layout(rw: &mut Rewriter, memref: Value) -> (Value, Vec<(Value, Value)>) {
    let op = rw.build(memref::ExtractStridedMetadata::new(memref));
    let (offset, lists) = (rw.results(op)[1], &rw.results(op)[2..]);
    let (sizes, strides) = lists.split_at(lists.len() / 2);
    (offset, sizes.iter().copied().zip(strides.iter().copied()).collect())
}

/// The address of the first byte of `memref`, and of the one after its last.
fn span(rw: &mut Rewriter, memref: Value) -> [Value; 2] {
    let (ty, (offset, dimensions)) = (rw.type_of(memref), layout(rw, memref));
    let [zero, one] = [0, 1].map(|constant| rw.index(constant));
    let mut ends = [offset, rw.value(arith::AddI::new(offset, one))];
    for (size, stride) in dimensions {
        let last = rw.value(arith::SubI::new(size, one));
        let reach = rw.value(arith::MulI::new(last, stride));
        let reaches = [rw.value(arith::MinSI::new(reach, zero)), rw.value(arith::MaxSI::new(reach, zero))];
        ends = [0, 1].map(|side| rw.value(arith::AddI::new(ends[side], reaches[side])));
    }
    let bytes = rw.index(element_bytes(ty.element()).expect("only such arrays are checked"));
    let start = rw.value(memref::ExtractAlignedPointer::new(memref));
    ends.map(|end| {
        let distance = rw.value(arith::MulI::new(end, bytes));
        rw.value(arith::AddI::new(start, distance))
    })
}
