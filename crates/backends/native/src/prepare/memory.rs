//! The ops of `memref` that upstream's conversion lacks, or has only for some types.

use laminir::prelude::*;
use laminir_arith::{AddI, AtomicKind, Bitcast, CmpI, DivUI, IntPredicate, MulI, RemUI, Select};
use laminir_memref::*;
use laminir_scf::{Condition, While, Yield};

use super::build::{reinterpret, repeat};
use super::{Rule, Runtime, top_block};

pub(super) const RULES: &[Rule] = &[
    free_in_space,
    transfer,
    wait,
    atomic_arithmetic,
    atomic_update,
];

const CACHE_LINE_BYTES: u64 = 64;

/// Starts each large global on a cache line, as the runtime does with large buffers.
pub(super) fn align_globals(module: &mut Body) {
    let is_large =
        |global: &View<Global>| global.ty.element_count().is_some_and(|count| count >= 16);
    let globals = module
        .ops(top_block(module))
        .filter_map(|op| module.cast::<Global>(op));
    for global in globals
        .filter(|global| global.initial_value.is_some() && is_large(global))
        .collect::<Vec<_>>()
    {
        let alignment = global.alignment.unwrap_or(0).max(CACHE_LINE_BYTES);
        module.update(
            global.id,
            module
                .copy_of(&global)
                .with(Global::ALIGNMENT, Some(alignment)),
        );
    }
}

/// The runtime frees only pointers of the default memory space.
fn free_in_space(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    let dealloc = rw.cast::<Dealloc>(op)?;
    let ty = rw.type_of(dealloc.memref);
    ty.memory_space()?;
    let plain = match ty.as_memref() {
        Some(ranked) => MemRefType {
            shape: ranked.shape.clone(),
            space: None,
            ..*ranked
        }
        .into(),
        None => Type::new(TypeKind::UnrankedMemRef(ty.element(), None)),
    };
    let buffer = rw.value(MemorySpaceCast::new(dealloc.memref, plain));
    rw.set(&dealloc, Dealloc::MEMREF, buffer)
}

/// Does the whole transfer at once. The stride applies to the buffer whose memory space has the
/// lower number.
fn transfer(op: Op, rw: &mut Rewriter, runtime: &mut Runtime) -> Option<()> {
    let start = rw.cast::<DmaStart>(op)?;
    let transfer = start.transfer(rw)?;
    let types = [transfer.source.0, transfer.target.0].map(|memref| rw.type_of(memref));
    if types[0].element() != types[1].element() {
        return runtime
            .reject(rw.error_at(op, "cannot be compiled between different element types"));
    }
    let [from, to] = types.map(|ty| ty.memory_space().and_then(Attribute::as_i64).unwrap_or(0));
    let [source, target] =
        [transfer.source, transfer.target].map(|(memref, at)| elements_from(memref, at, rw));
    let zero = rw.index(0);
    repeat(rw, [zero, transfer.count], &[], |rw, index, _| {
        let mut strided = index;
        if let [stride, run] = *transfer.stride {
            let runs = rw.value(DivUI::new(index, run));
            let rest = rw.value(RemUI::new(index, run));
            let skipped = rw.value(MulI::new(runs, stride));
            strided = rw.value(AddI::new(skipped, rest));
        }
        let (read, written) = if from <= to {
            (strided, index)
        } else {
            (index, strided)
        };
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
    let parts = rw
        .cast::<ExtractStridedMetadata>(parts)
        .expect("it was just built");
    let offset =
        indices
            .iter()
            .zip(&parts.strides)
            .fold(parts.offset, |offset, (&index, &stride)| {
                let distance = rw.value(MulI::new(index, stride));
                rw.value(AddI::new(offset, distance))
            });
    let layout = Some(
        StridedLayout {
            offset: DYNAMIC,
            strides: vec![1],
        }
        .into(),
    );
    let flat = MemRefType {
        shape: vec![DYNAMIC],
        layout,
        ..*ty
    };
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

/// The updates that LLVM has no instruction for, or one with other results, become loops that
/// retry.
fn atomic_arithmetic(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    use AtomicKind::*;
    let op = rw
        .cast::<AtomicRmw>(op)
        .filter(|op| matches!(op.kind, Mulf | Muli | Maxnumf | Minnumf))?;
    let generic = rw.build(GenericAtomicRmw::new(op.memref, &op.indices));
    rw.block(
        rw.regions(generic)[0],
        &[rw.type_of(op.value)],
        |rw, old| {
            let new = rw.value(op.kind.op(old[0], op.value).expect("these kinds combine"));
            rw.build(AtomicYield::new(new));
        },
    );
    rw.replace(&op, generic)
}

/// Computes the new value in a loop of its own, around a plain exchange. LLVM exchanges only
/// integers, and upstream takes no body that branches, or whose result comes from outside once it
/// is folded.
fn atomic_update(op: Op, rw: &mut Rewriter, _: &mut Runtime) -> Option<()> {
    const IS_EXCHANGE: &str = "laminir.exchange";
    let op = rw
        .cast::<GenericAtomicRmw>(op)
        .filter(|op| rw.attribute(op.id, IS_EXCHANGE).is_none())?;
    let ty = rw.type_of(op.result);
    let block = rw.entry(op.body)?;
    let bits = ty
        .as_float()
        .map_or(ty, |format| Type::integer(format.width()));
    let cast = |rw: &mut Rewriter, value, to| {
        if ty == bits {
            value
        } else {
            rw.value(Bitcast::new(value, to))
        }
    };
    let memref = reinterpret(rw, op.memref, rw.type_of(op.memref).with_element(bits));
    let guess = rw.value(Load::new(memref, &op.indices));
    let retry = rw.build(While::new(&[guess], &[bits]));
    rw.block(rw.regions(retry)[0], &[bits], |rw, guess| {
        let old = cast(rw, guess[0], ty);
        let new = rw.splice_block(block, rw.insertion_point(), &[old])[0];
        let new = cast(rw, new, bits);
        let mark = [(IS_EXCHANGE.into(), Attribute::unit())];
        let exchange = rw.build(GenericAtomicRmw::new(memref, &op.indices).with_attributes(&mark));
        rw.block(rw.regions(exchange)[0], &[bits], |rw, found| {
            let is_as_guessed = rw.value(CmpI::new(IntPredicate::Eq, found[0], guess[0]));
            let kept = rw.value(Select::new(is_as_guessed, new, found[0]));
            rw.build(AtomicYield::new(kept));
        });
        let found = rw.result(exchange);
        let has_changed = rw.value(CmpI::new(IntPredicate::Ne, found, guess[0]));
        rw.build(Condition::new(has_changed, &[found]));
    });
    rw.block(rw.regions(retry)[1], &[bits], |rw, found| {
        _ = rw.build(Yield::new(found))
    });
    let old = cast(rw, rw.result(retry), ty);
    rw.replace(&op, old)
}
