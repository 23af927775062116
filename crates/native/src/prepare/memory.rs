//! The ops of `memref` that upstream's conversion lacks, or has only for some types.

use laminir::prelude::*;
use laminir_arith::{AddI, AtomicKind, Bitcast, DivUI, MulI, RemUI};
use laminir_memref::*;

use super::build::{reinterpret, repeat};
use super::{Rule, Runtime, top_block};

pub(super) const RULES: &[Rule] = &[transfer, wait, atomic_arithmetic, atomic_float];

const CACHE_LINE_BYTES: u64 = 64;

/// Starts each large global on a cache line, as the runtime does with large buffers.
pub(super) fn align_globals(module: &mut Body) {
    let is_large = |global: &View<Global>| global.ty.element_count().is_some_and(|count| count >= 16);
    let globals = module.ops(top_block(module)).filter_map(|op| module.cast::<Global>(op));
    for global in
        globals.filter(|global| global.initial_value.is_some() && is_large(global)).collect::<Vec<_>>()
    {
        let alignment = global.alignment.unwrap_or(0).max(CACHE_LINE_BYTES);
        module.update(global.id, module.copy_of(&global).with(Global::ALIGNMENT, Some(alignment)));
    }
}

/// Does the whole transfer at once. The stride applies to the buffer whose memory space has the lower number.
fn transfer(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let start = rw.cast::<DmaStart>(op)?;
    let transfer = start.transfer(rw)?;
    let types = [transfer.source.0, transfer.target.0].map(|memref| rw.type_of(memref));
    if types[0].element() != types[1].element() {
        return runtime.reject(rw.error_at(op, "cannot be compiled between different element types"));
    }
    let [from, to] = types.map(|ty| ty.memory_space().and_then(Attribute::as_i64).unwrap_or(0));
    let [source, target] =
        [transfer.source, transfer.target].map(|(memref, at)| elements_from(memref, at, rw));
    let zero = rw.index(0);
    repeat(rw, [zero, transfer.count], &[], |rw, index, _| {
        let mut strided = index;
        if let [stride, run] = *transfer.stride {
            let (runs, rest) = (rw.value(DivUI::new(index, run)), rw.value(RemUI::new(index, run)));
            let skipped = rw.value(MulI::new(runs, stride));
            strided = rw.value(AddI::new(skipped, rest));
        }
        let (read, written) = if from <= to { (strided, index) } else { (index, strided) };
        let element = rw.value(Load::new(source, &[read]));
        rw.build(Store::new(element, target, &[written]));
        Vec::new()
    });
    rw.erase(op)
}

/// The buffer of `memref` from one element on, in one dimension.
fn elements_from(memref: Value, indices: &[Value], rw: &mut Rewriter) -> Value {
    let ty = rw.type_of(memref).as_memref().expect("the op is verified");
    let parts = rw.build(ExtractStridedMetadata::new(memref));
    let parts = rw.cast::<ExtractStridedMetadata>(parts).expect("it was just built");
    let offset = indices.iter().zip(&parts.strides).fold(parts.offset, |offset, (&index, &stride)| {
        let distance = rw.value(MulI::new(index, stride));
        rw.value(AddI::new(offset, distance))
    });
    let layout = Some(StridedLayout { offset: DYNAMIC, strides: vec![1] }.into());
    let flat = MemRefType { shape: vec![DYNAMIC], layout, ..*ty };
    let size = rw.index(i64::MAX);
    rw.value(ReinterpretCast::new(
        parts.base,
        &[offset],
        &[size],
        &[],
        &[DYNAMIC],
        &[DYNAMIC],
        &[1],
        flat.into(),
    ))
}

fn wait(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    rw.cast::<DmaWait>(op).and_then(|_| rw.erase(op))
}

/// The updates that LLVM has no instruction for, or one with other results, become loops that retry.
fn atomic_arithmetic(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    use AtomicKind::*;
    let op = rw.cast::<AtomicRmw>(op).filter(|op| matches!(op.kind, Mulf | Muli | Maxnumf | Minnumf))?;
    let generic = rw.build(GenericAtomicRmw::new(op.memref, &op.indices));
    rw.block(rw.regions(generic)[0], &[rw.type_of(op.value)], |rw, old| {
        let new = rw.value(op.kind.op(old[0], op.value).expect("these kinds combine"));
        rw.build(AtomicYield::new(new));
    });
    rw.replace(&op, generic)
}

/// LLVM compares and exchanges only integers.
fn atomic_float(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let op = rw.cast::<GenericAtomicRmw>(op)?;
    let (float, block) = (rw.type_of(op.result), rw.entry(op.body)?);
    let bits = Type::integer(float.as_float()?.width());
    let memref = reinterpret(rw, op.memref, rw.type_of(op.memref).with_element(bits));
    let generic = rw.build(GenericAtomicRmw::new(memref, &op.indices));
    rw.block(rw.regions(generic)[0], &[bits], |rw, old| {
        let old = rw.value(Bitcast::new(old[0], float));
        let new = rw.splice_block(block, rw.insertion_point(), &[old])[0];
        let new = rw.value(Bitcast::new(new, bits));
        rw.build(AtomicYield::new(new));
    });
    rw.replace(&op, Bitcast::new(rw.result(generic), float))
}
