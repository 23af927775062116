//! Loads, stores and copies.

use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_memref::{DmaStart, DmaWait, Load, MemCopy, Prefetch, Store};
use laminir_vector::lane_alignment;

use crate::build::{Access, Build};
use crate::descriptor::Descriptor;
use crate::indices::product;
use crate::runtime;
use crate::types::element_layout;
use crate::unranked::Unranked;

patterns! {
    pub PATTERNS;
    load;
    store;
    prefetch;
    copy_contiguous;
    copy;
    transfer;
    wait;
}

fn load(op: &View<Load>, rw: &mut Rewriter) -> Option<()> {
    let address = Descriptor::of(op.memref, rw)?.element(&op.indices, rw);
    let ty = rw.converted_type(rw.type_of(op.result));
    let access = Access {
        alignment: op.alignment.or_else(|| lane_alignment(op.result, rw)),
        is_nontemporal: op.nontemporal,
    };
    rw.replace(op, access.load(ty, address))
}

fn store(op: &View<Store>, rw: &mut Rewriter) -> Option<()> {
    let address = Descriptor::of(op.memref, rw)?.element(&op.indices, rw);
    let value = rw.converted(op.value);
    let access = Access {
        alignment: op.alignment.or_else(|| lane_alignment(op.value, rw)),
        is_nontemporal: op.nontemporal,
    };
    rw.replace(op, access.store(value, address))
}

fn prefetch(op: &View<Prefetch>, rw: &mut Rewriter) -> Option<()> {
    let address = Descriptor::of(op.memref, rw)?.address(&op.indices, rw);
    rw.replace(
        op,
        llvm::Prefetch::new(address, op.is_write.into(), op.locality, op.is_data.into()),
    )
}

/// Whether the type says that the elements follow each other in row-major order.
fn is_contiguous(memref: Type) -> bool {
    let Some(ty) = memref.as_memref() else {
        return false;
    };
    let row_major = MemRefType::new(ty.shape.clone(), ty.element).strides_and_offset();
    let has_same_strides = |(own, dense): (StridedLayout, StridedLayout)| {
        own.strides == dense.strides && !own.strides.contains(&DYNAMIC)
    };
    ty.layout.is_none()
        || ty
            .strides_and_offset()
            .zip(row_major)
            .is_some_and(has_same_strides)
}

fn copy_contiguous(op: &View<MemCopy>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.source);
    require(is_contiguous(ty) && is_contiguous(rw.type_of(op.target)))?;
    let source = Descriptor::of(op.source, rw)?;
    let target = Descriptor::of(op.target, rw)?;
    let mut bytes = Mixed::Static(element_layout(ty, rw)?.size as i64);
    for dimension in 0..ty.rank()? {
        let size = source.size(dimension, rw);
        bytes = product(bytes, size, rw);
    }
    let [from, to] = [source, target].map(|memref| memref.address(&[], rw));
    let bytes = rw.word_of(bytes);
    rw.replace(op, llvm::Memmove::new(to, from, bytes, false))
}

fn copy(op: &View<MemCopy>, rw: &mut Rewriter) -> Option<()> {
    let element_bytes = rw.word(element_layout(rw.type_of(op.source), rw)?.size as i64);
    let [source, target] = [op.source, op.target].map(|memref| Unranked::of(memref, rw));
    runtime::call(
        rw,
        "copy",
        &[
            source.rank,
            element_bytes,
            source.descriptor,
            target.descriptor,
        ],
    );
    rw.erase(op)
}

/// Does the whole transfer at once. The stride applies to the buffer whose memory space has the
/// lower number.
fn transfer(op: &View<DmaStart>, rw: &mut Rewriter) -> Option<()> {
    let transfer = op.transfer(rw)?;
    let space_of = |memref| {
        rw.type_of(memref)
            .memory_space()
            .and_then(Attribute::as_i64)
            .unwrap_or(0)
    };
    let is_source_strided = space_of(transfer.source.0) <= space_of(transfer.target.0);
    let element_bytes = element_layout(rw.type_of(transfer.source.0), rw)?.size;

    let one = rw.word(1);
    let mut arguments = vec![transfer.count, rw.word(element_bytes as i64)];
    for ((memref, indices), is_strided) in [
        (transfer.source, is_source_strided),
        (transfer.target, !is_source_strided),
    ] {
        let address = Descriptor::of(memref, rw)?.address(indices, rw);
        arguments.push(rw.in_space(address, llvm::ptr()));
        arguments.extend(match *transfer.stride {
            [stride, run] if is_strided => [stride, run],
            _ => [one, one],
        });
    }
    runtime::call(rw, "transfer", &arguments);
    rw.erase(op)
}

fn wait(op: &View<DmaWait>, rw: &mut Rewriter) -> Option<()> {
    rw.erase(op)
}
