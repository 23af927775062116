//! The run-time check that memrefs have no byte in common.

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_arith::{self as arith, IntPredicate};
use laminir_memref as memref;

use crate::memory::element_bytes;
use crate::synthesis::Synthesis;

/// An expression that is at least zero if no pair overlaps.
pub(super) fn check(
    rw: &mut Rewriter,
    synthesis: &mut Synthesis,
    pairs: &[[Value; 2]],
) -> Option<AffineExpr> {
    let (mut spans, mut all) = (HashMap::default(), None);
    rw.focus(synthesis.anchor);
    for pair in pairs {
        let [a, b] = pair.map(|base| {
            let memref = synthesis.hoist(rw, base);
            *spans.entry(base).or_insert_with(|| span(rw, memref))
        });
        let [below, above] = [(a, b), (b, a)]
            .map(|(first, second)| rw.value(arith::CmpI::new(IntPredicate::Ule, first[1], second[0])));
        let apart = rw.value(arith::OrI::new(below, above));
        all = Some(all.map_or(apart, |all| rw.value(arith::AndI::new(all, apart))));
    }
    synthesis.truth(rw, all?)
}

/// The address of the first byte of `memref`, and of the one after its last.
fn span(rw: &mut Rewriter, memref: Value) -> [Value; 2] {
    let (ty, parts) = (rw.type_of(memref), rw.build(memref::ExtractStridedMetadata::new(memref)));
    let (parts, [zero, one]) = (rw.results(parts).to_vec(), [0, 1].map(|constant| rw.index(constant)));
    let (sizes, strides) = parts[2..].split_at((parts.len() - 2) / 2);
    let mut ends = [parts[1], rw.value(arith::AddI::new(parts[1], one))];
    for (&size, &stride) in sizes.iter().zip(strides) {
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
