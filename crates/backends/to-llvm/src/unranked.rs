//! What an unranked memref becomes: its rank, and a pointer to a ranked descriptor.
//!
//! Each op or block argument that makes such a value has one slot for the descriptor in the frame
//! of its function, so a loop takes no further stack. The slot is overwritten only when its op runs
//! again, and by then only block arguments can hold the old value. So those get copies. A function
//! returns a copy on the heap, which its caller frees.

use laminir::prelude::*;
use laminir_llvm as llvm;

use crate::build::Build;
use crate::descriptor::{descriptor_bytes, word_address};
use crate::runtime;
use crate::types::{descriptor_type, pointer_type};

/// The greatest rank that a slot has room for, if the rank is not known. The runtime checks it.
pub(crate) const MAX_RANK: i64 = 64;

#[derive(Clone, Copy)]
pub(crate) struct Unranked {
    pub rank: Value,
    pub descriptor: Value,
}

pub(crate) fn is_unranked(ty: Type) -> bool {
    ty.is_memref() && ty.rank().is_none()
}

impl Unranked {
    /// From a value that has been converted.
    pub fn new(value: Value, rw: &mut Rewriter) -> Self {
        Self {
            rank: rw.field(value, &[0]),
            descriptor: rw.field(value, &[1]),
        }
    }

    /// From a memref that still has its type. A ranked one is stored in a new slot.
    pub fn of(memref: Value, rw: &mut Rewriter) -> Self {
        let ty = rw.type_of(memref);
        let value = rw.converted(memref);
        let Some(rank) = ty.rank() else {
            return Self::new(value, rw);
        };
        let descriptor = rw.stack_slot(descriptor_type(ty), 1);
        rw.store(value, descriptor);
        Self {
            rank: rw.word(rank as i64),
            descriptor,
        }
    }

    /// One with a new slot, which is yet to be filled.
    pub fn with_room_for(rank: Value, rw: &mut Rewriter) -> Self {
        let most = rw.word(MAX_RANK);
        runtime::call(rw, "check_rank", &[rank, most]);
        let descriptor = rw.stack_slot(Type::I64, descriptor_bytes(MAX_RANK) / 8);
        Self { rank, descriptor }
    }

    pub fn copied_to_stack(self, rw: &mut Rewriter) -> Self {
        let copy = Self::with_room_for(self.rank, rw);
        runtime::call(
            rw,
            "copy_descriptor",
            &[self.rank, self.descriptor, copy.descriptor],
        );
        copy
    }

    pub fn copied_to_heap(self, rw: &mut Rewriter) -> Self {
        let descriptor = runtime::value(
            rw,
            "keep_descriptor",
            &[self.rank, self.descriptor],
            llvm::ptr(),
        );
        Self { descriptor, ..self }
    }

    /// The allocated and the aligned pointer of a memref of type `ty`.
    pub fn pointers(self, ty: Type, rw: &mut Rewriter) -> [Value; 2] {
        [0, 1].map(|word| {
            let address = word_address(self.descriptor, Mixed::Static(word), rw);
            rw.load(pointer_type(ty), address)
        })
    }

    pub fn build(self, rw: &mut Rewriter) -> Value {
        rw.assemble(
            llvm::struct_of([Type::I64, llvm::ptr()]),
            &[self.rank, self.descriptor],
        )
    }
}

/// Converts the arguments of a block that is branched to, unless that has been done.
pub(crate) fn convert_block(block: Block, rw: &mut Rewriter) {
    let old_types = rw.types_of(rw.arguments(block));
    if old_types.iter().all(|&ty| rw.converted_types(ty) == [ty]) {
        return;
    }
    rw.convert_arguments(block);

    let mut unranked = Vec::new();
    let mut position = 0;
    for ty in old_types {
        if is_unranked(ty) {
            unranked.push(rw.arguments(block)[position]);
        }
        position += rw.converted_types(ty).len();
    }
    rw.at(InsertPoint::Start(block), |rw| {
        copy_arguments(&unranked, rw)
    });
}

/// One argument may point to the slot of another, so all are set aside before any is overwritten.
fn copy_arguments(arguments: &[Value], rw: &mut Rewriter) {
    let old_uses: Vec<Vec<Use>> = arguments.iter().map(|&it| rw.uses(it).collect()).collect();
    let set_aside: Vec<Unranked> = arguments
        .iter()
        .map(|&it| Unranked::new(it, rw).copied_to_stack(rw))
        .collect();
    for (temporary, uses) in set_aside.into_iter().zip(old_uses) {
        let copy = temporary.copied_to_stack(rw).build(rw);
        for found in uses {
            rw.set_operand(found.op, found.index, copy);
        }
    }
}
