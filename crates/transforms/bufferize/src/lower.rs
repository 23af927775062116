//! `bufferization.clone` and `bufferization.dealloc` become ops of `memref`, `arith` and `scf`.
//!
//! ```mlir
//! %kept = bufferization.dealloc (%a : memref<4xf32>) if (%owned) retain (%b : memref<4xf32>)
//! // becomes, with the addresses %pa and %pb:
//! %same = arith.cmpi eq, %pa, %pb : index
//! %kept = arith.andi %same, %owned : i1
//! %free = ... %owned and not %same
//! scf.if %free { memref.dealloc %a : memref<4xf32> }
//! ```

use laminir::prelude::*;
use laminir_arith::{AndI, MulI, XOrI};
use laminir_bufferization::{
    CloneBuffer, Dealloc, any_layout, can_allocate, cast_buffer, duplicate,
};
use laminir_memref as memref;
use laminir_scf as scf;

use crate::addresses::Addresses;

/// Builds the `memref.dealloc` of the allocation that `buffer` is a view of.
pub fn free_allocation(rw: &mut Rewriter, buffer: Value) {
    let has_strides = |ty: &MemRefType| ty.layout.is_some() && ty.strides_and_offset().is_some();
    let mut allocation = buffer;
    if rw.type_of(buffer).as_memref().is_some_and(has_strides) && !rw.is_allocation(buffer) {
        let metadata = rw.build(memref::ExtractStridedMetadata::new(buffer));
        allocation = rw.results(metadata)[0];
    }
    rw.build(memref::Dealloc::new(allocation));
}

patterns! {
    LOWER_DEALLOCATIONS;
    /// Addresses tell which buffers are the same.
    lower_dealloc;
}

patterns! {
    TO_MEMREF;
    ..LOWER_DEALLOCATIONS;
    /// A clone is an allocation and a copy.
    lower_clone;
}

fn lower_dealloc(op: &View<Dealloc>, rw: &mut Rewriter) -> Option<()> {
    // A buffer stays if it is retained, or if an earlier entry frees it. So the retained ones come first.
    let yes = rw.literal(Attribute::bool(true));
    let retained = op.retained.iter().map(|&buffer| (buffer, yes));
    let owned = op
        .memrefs
        .iter()
        .copied()
        .zip(op.conditions.iter().copied());
    let entries: Vec<_> = retained.chain(owned).collect();
    let first_owned = op.retained.len();
    let addresses = Addresses::new(&entries, rw);

    let mut results = Vec::new();
    for number in 0..first_owned {
        results.push(addresses.is_among(number, first_owned..entries.len(), rw));
    }
    for (number, &(buffer, condition)) in entries.iter().enumerate().skip(first_owned) {
        let stays = addresses.is_among(number, 0..number, rw);
        let goes = rw.folded(XOrI::new(stays, yes));
        let frees = rw.folded(AndI::new(condition, goes));
        match rw.constant(frees).and_then(Attribute::as_bool) {
            Some(true) => free_allocation(rw, buffer),
            Some(false) => {}
            None => scf::If::build_then(rw, frees, |rw| free_allocation(rw, buffer)),
        }
    }
    addresses.finish(rw);
    rw.replace(op, results)
}

fn lower_clone(op: &View<CloneBuffer>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    if !can_allocate(ty) {
        return rw.decline(op, format_args!("{ty} cannot be allocated"));
    }
    if ty.rank().is_some() || rw.type_of(op.source).rank().is_some() {
        let copy = duplicate(rw, op.source, ty, None);
        return rw.replace(op, copy);
    }

    // A row of as many elements, seen in the shape of the source.
    let row = |element: Type, space| {
        Type::from(MemRefType {
            space,
            ..MemRefType::new([DYNAMIC], element)
        })
    };
    let rank = rw.value(memref::Rank::new(op.source));
    let shape = rw.value(memref::Alloc::new(&[rank], &[], row(Type::INDEX, None)));
    let one = rw.index(1);
    let count = scf::For::build(
        rw,
        Mixed::Static(0)..Mixed::Dynamic(rank),
        one,
        |rw, dimension, count| {
            let size = rw.value(memref::Dim::new(op.source, dimension));
            rw.build(memref::Store::new(size, shape, &[dimension]));
            rw.value(MulI::new(count, size))
        },
    );
    let flat = rw.value(memref::Alloc::new(
        &[count],
        &[],
        row(ty.element(), ty.memory_space()),
    ));
    let copy = rw.value(memref::Reshape::new(
        flat,
        shape,
        any_layout(ty, ty.memory_space()),
    ));
    rw.build(memref::Dealloc::new(shape));
    rw.build(memref::MemCopy::new(op.source, copy));
    let copy = cast_buffer(rw, copy, ty);
    rw.replace(op, copy)
}

/// Lowers `bufferization.dealloc`.
#[derive(Default)]
pub struct LowerDeallocations;

impl Pass for LowerDeallocations {
    const NAME: &str = "bufferization-lower-deallocations";
    const SUMMARY: &str =
        "Lower bufferization.dealloc to memref.dealloc and comparisons of addresses";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Conversion::new(&LOWER_DEALLOCATIONS).illegal::<Dealloc>())
    }
}

/// Lowers `bufferization.clone` and `bufferization.dealloc`, and fails on the dialect's other ops.
#[derive(Default)]
pub struct ConvertBufferizationToMemRef;

impl Pass for ConvertBufferizationToMemRef {
    const NAME: &str = "convert-bufferization-to-memref";
    const SUMMARY: &str = "Lower bufferization.clone and bufferization.dealloc";

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&Conversion::new(&TO_MEMREF).illegal_dialect("bufferization"))
    }
}
