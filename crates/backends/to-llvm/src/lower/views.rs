//! The ops that make one descriptor from another, or read one.

use laminir::prelude::*;
use laminir_arith::{AndI, CmpI, IndexCastUI, IntPredicate, Select};
use laminir_llvm as llvm;
use laminir_memref::*;
use laminir_scf::For;
use laminir_vector::TypeCast;

use crate::build::{Build, Wrapping};
use crate::descriptor::{Descriptor, DescriptorParts, converted_shape, word_address};
use crate::indices::sum;
use crate::runtime;
use crate::types::{descriptor_type, pointer_type};
use crate::unranked::{Unranked, is_unranked};

/// The words of a descriptor before its sizes.
const OFFSET_WORD: i64 = 2;
const FIRST_SIZE_WORD: i64 = 3;

patterns! {
    pub PATTERNS;
    cast;
    memory_space_cast;
    reinterpret_cast;
    byte_view;
    reshape_unranked;
    vector_view;
    assume_alignment;
    distinct_objects;
    dimension;
    rank;
    metadata;
    aligned_pointer;
}

/// The allocated and the aligned pointer of any memref.
fn pointers(memref: Value, rw: &mut Rewriter) -> [Value; 2] {
    match Descriptor::of(memref, rw) {
        Some(ranked) => [ranked.allocated(rw), ranked.aligned(rw)],
        None => Unranked::of(memref, rw).pointers(rw.type_of(memref), rw),
    }
}

fn offset(memref: Value, rw: &mut Rewriter) -> Mixed {
    match Descriptor::of(memref, rw) {
        Some(ranked) => ranked.offset(rw),
        None => {
            let descriptor = Unranked::of(memref, rw).descriptor;
            let address = word_address(descriptor, Mixed::Static(OFFSET_WORD), rw);
            Mixed::Dynamic(rw.load(Type::I64, address))
        }
    }
}

fn replace_by_view(op: Op, parts: DescriptorParts, rw: &mut Rewriter) -> Option<()> {
    let descriptor = parts.build(rw.type_of(rw.result(op)), rw);
    rw.replace(op, descriptor)
}

fn cast(op: &View<Cast>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    if is_unranked(ty) {
        let unranked = Unranked::of(op.source, rw).build(rw);
        return rw.replace(op, unranked);
    }
    // The fields are rebuilt, so that what the old type knew stays in sight.
    if let Some(source) = Descriptor::of(op.source, rw) {
        return replace_by_view(op.id, source.parts(rw), rw);
    }
    let source = Unranked::of(op.source, rw);
    let descriptor = rw.load(descriptor_type(ty), source.descriptor);
    rw.replace(op, descriptor)
}

fn memory_space_cast(op: &View<MemorySpaceCast>, rw: &mut Rewriter) -> Option<()> {
    let pointer = pointer_type(rw.type_of(op.result));
    let [allocated, aligned] = pointers(op.source, rw).map(|it| rw.in_space(it, pointer));
    if let Some(source) = Descriptor::of(op.source, rw) {
        let parts = DescriptorParts {
            allocated,
            aligned,
            ..source.parts(rw)
        };
        return replace_by_view(op.id, parts, rw);
    }
    let copy = Unranked::of(op.source, rw).copied_to_stack(rw);
    store_words(copy.descriptor, &[allocated, aligned], rw);
    let unranked = copy.build(rw);
    rw.replace(op, unranked)
}

fn store_words(descriptor: Value, words: &[Value], rw: &mut Rewriter) {
    for (&value, word) in words.iter().zip(0..) {
        let address = word_address(descriptor, Mixed::Static(word), rw);
        rw.store(value, address);
    }
}

fn reinterpret_cast(op: &View<ReinterpretCast>, rw: &mut Rewriter) -> Option<()> {
    let [allocated, aligned] = pointers(op.source, rw);
    let [offset, sizes, strides] = op.lists();
    replace_by_view(
        op.id,
        DescriptorParts {
            allocated,
            aligned,
            offset: offset[0],
            sizes,
            strides,
        },
        rw,
    )
}

fn byte_view(op: &View<ByteView>, rw: &mut Rewriter) -> Option<()> {
    let source = Descriptor::of(op.source, rw)?;
    let first = source.address(&[op.byte_shift], rw);
    let sizes = converted_shape(rw.type_of(op.result).shape()?, &op.sizes, rw);
    let parts = DescriptorParts {
        allocated: source.allocated(rw),
        ..DescriptorParts::row_major(first, sizes, rw)
    };
    replace_by_view(op.id, parts, rw)
}

/// A reshape from or to an unknown rank. Its descriptor is built in memory.
fn reshape_unranked(op: &View<Reshape>, rw: &mut Rewriter) -> Option<()> {
    let shape = Descriptor::of(op.shape, rw)?;
    let rank = shape.size(0, rw);
    let view = Unranked::with_room_for(rw.word_of(rank), rw);
    let [allocated, aligned] = pointers(op.source, rw);
    let offset = offset(op.source, rw);
    let offset = rw.word_of(offset);
    store_words(view.descriptor, &[allocated, aligned, offset], rw);

    let size_type = rw.converted_type(rw.type_of(op.shape).element());
    let name = format!("read_sizes.{size_type}");
    let signature = Type::function([llvm::ptr(), Type::INDEX, llvm::ptr()], []);
    runtime::define(rw, &name, signature, |rw, arguments| {
        read_sizes(size_type, arguments, rw)
    });
    let sizes = shape.address(&[], rw);
    let sizes = rw.in_space(sizes, llvm::ptr());
    runtime::call(rw, &name, &[sizes, view.rank, view.descriptor]);
    runtime::call(rw, "fill_strides", &[view.descriptor, view.rank]);

    let ty = rw.type_of(op.result);
    let result = if is_unranked(ty) {
        view.build(rw)
    } else {
        rw.load(descriptor_type(ty), view.descriptor)
    };
    rw.replace(op, result)
}

/// The code of a function that copies a list of integers of type `ty` to the sizes of a descriptor.
fn read_sizes(ty: Type, arguments: &[Value], rw: &mut Rewriter) {
    let [list, rank, descriptor] = [arguments[0], arguments[1], arguments[2]];
    For::build(
        rw,
        Mixed::Static(0)..Mixed::Dynamic(rank),
        (),
        |rw, dimension, ()| {
            let dimension = rw.value(IndexCastUI::new(dimension, Type::I64));
            let address = rw.advance(list, ty, dimension, Wrapping::Never);
            let size = rw.load(ty, address);
            let size = rw.value(IndexCastUI::new(size, Type::INDEX));
            let size = rw.value(IndexCastUI::new(size, Type::I64));
            let address = size_address(descriptor, Mixed::Dynamic(dimension), rw);
            rw.store(size, address);
        },
    );
}

fn size_address(descriptor: Value, dimension: Mixed, rw: &mut Rewriter) -> Value {
    let word = sum(dimension, Mixed::Static(FIRST_SIZE_WORD), rw);
    word_address(descriptor, word, rw)
}

/// The offset counts elements of the old type, so it goes into the pointer.
fn vector_view(op: &View<TypeCast>, rw: &mut Rewriter) -> Option<()> {
    let source = Descriptor::of(op.source, rw)?;
    let first = source.address(&[], rw);
    let sizes = Mixed::join(&[], rw.type_of(op.result).shape()?);
    let parts = DescriptorParts {
        allocated: source.allocated(rw),
        ..DescriptorParts::row_major(first, sizes, rw)
    };
    replace_by_view(op.id, parts, rw)
}

fn assume_alignment(op: &View<AssumeAlignment>, rw: &mut Rewriter) -> Option<()> {
    let first = Descriptor::of(op.memref, rw)?.address(&[], rw);
    let address = rw.value(llvm::PtrToInt::new(first, Type::I64));
    let [low_bits, zero] = [i64::from(op.alignment) - 1, 0].map(|number| rw.word(number));
    let excess = rw.value(AndI::new(address, low_bits));
    let is_aligned = rw.value(CmpI::new(IntPredicate::Eq, excess, zero));
    rw.build(llvm::Assume::new(is_aligned, &[]));
    rw.replace(op, op.memref)
}

fn distinct_objects(op: &View<DistinctObjects>, rw: &mut Rewriter) -> Option<()> {
    rw.replace(op, &op.memrefs)
}

fn dimension(op: &View<Dim>, rw: &mut Rewriter) -> Option<()> {
    let index = rw.converted(op.index);
    let Some(source) = Descriptor::of(op.source, rw) else {
        let descriptor = Unranked::of(op.source, rw).descriptor;
        let address = size_address(descriptor, Mixed::Dynamic(index), rw);
        let size = rw.load(Type::I64, address);
        return rw.replace(op, size);
    };

    let rank = rw.type_of(op.source).rank()?;
    let known = rw
        .constant_int(index)
        .and_then(|it| usize::try_from(it).ok());
    let candidates = known
        .filter(|&it| it < rank)
        .map_or(0..rank, |it| it..it + 1);
    let mut chosen = None;
    for dimension in candidates {
        let size = source.size(dimension, rw);
        let size = rw.word_of(size);
        chosen = Some(chosen.map_or(size, |other| {
            let number = rw.word(dimension as i64);
            let is_asked = rw.value(CmpI::new(IntPredicate::Eq, index, number));
            rw.value(Select::new(is_asked, size, other))
        }));
    }
    rw.replace(op, chosen?)
}

fn rank(op: &View<Rank>, rw: &mut Rewriter) -> Option<()> {
    let rank = match rw.type_of(op.memref).rank() {
        Some(known) => rw.word(known as i64),
        None => Unranked::of(op.memref, rw).rank,
    };
    rw.replace(op, rank)
}

fn metadata(op: &View<ExtractStridedMetadata>, rw: &mut Rewriter) -> Option<()> {
    let source = Descriptor::of(op.source, rw)?.parts(rw);
    let base = DescriptorParts {
        offset: Mixed::Static(0),
        sizes: Vec::new(),
        strides: Vec::new(),
        ..source
    };
    let mut results = vec![base.build(rw.type_of(op.base), rw)];
    let numbers = [&[source.offset], &source.sizes[..], &source.strides[..]].concat();
    results.extend(numbers.into_iter().map(|number| rw.word_of(number)));
    rw.replace(op, results)
}

fn aligned_pointer(op: &View<ExtractAlignedPointer>, rw: &mut Rewriter) -> Option<()> {
    let [_, aligned] = pointers(op.source, rw);
    let address = rw.value(llvm::PtrToInt::new(aligned, Type::I64));
    rw.replace(op, llvm::Freeze::new(address))
}
