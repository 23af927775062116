//! Global buffers, each as one array.

use laminir::prelude::*;
use laminir_llvm as llvm;
use laminir_memref::{GetGlobal, Global};

use crate::build::Build;
use crate::constants;
use crate::descriptor::DescriptorParts;
use crate::types::{address_space, element_layout, pointer_type};

/// A global of this many elements starts a cache line, as large buffers on the heap do.
const MANY_ELEMENTS: i64 = 16;
const CACHE_LINE_BYTES: u64 = 64;

patterns! {
    pub PATTERNS;
    global;
    address;
}

fn global(op: &View<Global>, rw: &mut Rewriter) -> Option<()> {
    let count = op.ty.element_count()?;
    let array = llvm::array_of(count as u64, rw.converted_type(op.ty.element()));
    let mut alignment = element_layout(op.ty, rw)?
        .alignment
        .max(op.alignment.unwrap_or(1));
    let is_defined_here = op.initial_value.is_some();
    if is_defined_here && count >= MANY_ELEMENTS {
        alignment = alignment.max(CACHE_LINE_BYTES);
    }

    let value = match op.initial_value {
        Some(elements) if elements != Attribute::unit() && count > 0 => Some(constants::elements(
            elements,
            TensorType::new([count], op.ty.element()).into(),
        )?),
        _ => None,
    };
    let is_local = is_defined_here && rw.visibility(op.id) != Visibility::Public;
    let linkage = if is_local {
        llvm::Linkage::Internal
    } else {
        llvm::Linkage::External
    };
    let global = llvm::Global::new(op.name, array, linkage)
        .with(llvm::Global::VALUE, value)
        .with(llvm::Global::CONSTANT, op.constant)
        .with(llvm::Global::ALIGNMENT, Some(alignment as i64))
        .with(llvm::Global::ADDRESS_SPACE, address_space(op.ty) as i32);
    let global = rw.build(global);
    if is_defined_here && value.is_none() {
        rw.inside(global, |rw| {
            rw.block(rw.regions(rw.root())[0], &[], |rw, _| {
                let zeros = rw.value(llvm::Zero::new(array));
                rw.build(llvm::Return::new(Some(zeros)));
            })
        });
    }
    rw.erase(op)
}

fn address(op: &View<GetGlobal>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let pointer = rw.address_of(op.name, pointer_type(ty));
    let descriptor =
        DescriptorParts::row_major(pointer, Mixed::join(&[], ty.shape()?), rw).build(ty, rw);
    rw.replace(op, descriptor)
}
