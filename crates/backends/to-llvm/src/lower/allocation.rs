//! Making and freeing buffers.

use laminir::prelude::*;
use laminir_arith::MaxSI;
use laminir_llvm as llvm;
use laminir_memref::{Alloca, AllocaScope, Allocation, Dealloc};

use crate::build::{self, Build};
use crate::descriptor::{Descriptor, DescriptorParts, converted_shape};
use crate::indices::{dense_strides, product, sum};
use crate::runtime;
use crate::types::{element_layout, pointer_type};
use crate::unranked::Unranked;

patterns! {
    pub PATTERNS;
    allocate;
    free;
    scope;
}

/// Moves each `memref.alloca` of which only one instance is alive at a time to the start of its
/// function. There it takes no time, and its buffer can be kept in registers.
pub(crate) fn hoist_fixed_allocas(rw: &mut Rewriter) {
    let allocas: Vec<Op> = rw
        .walk(rw.root())
        .filter(|&op| rw.is::<Alloca>(op))
        .collect();
    for alloca in allocas {
        if rw.operands(alloca).is_empty() && !rw.may_repeat_in_scope(alloca) {
            let block = rw.block_of(alloca).expect("the op is in the body");
            let home = build::frame_block(block, rw);
            if home != block {
                rw.move_op(alloca, InsertPoint::Start(home));
            }
        }
    }
}

/// Where the elements of a new buffer go.
struct Arrangement {
    offset: Mixed,
    sizes: Vec<Mixed>,
    strides: Vec<Mixed>,
    /// How many elements it has room for. It is the largest unsigned number if there are more.
    count: Mixed,
}

impl Arrangement {
    fn of(ty: &MemRefType, sizes: &[Value], symbols: &[Value], rw: &mut Rewriter) -> Option<Self> {
        let sizes = converted_shape(&ty.shape, sizes, rw);
        if ty.layout.is_none() {
            let count = sizes.iter().fold(Mixed::Static(1), |count, &size| {
                saturating_product(count, size, rw)
            });
            let strides = dense_strides(&sizes, Mixed::Static(1), rw);
            return Some(Self {
                offset: Mixed::Static(0),
                sizes,
                strides,
                count,
            });
        }

        let (offset, strides) = concrete_layout(ty, symbols, rw)?;
        let mut count = sum(offset, Mixed::Static(1), rw);
        for (&size, &stride) in sizes.iter().zip(&strides) {
            let last = sum(size, Mixed::Static(-1), rw);
            let reach = product(last, stride, rw);
            let forwards = at_least(reach, 0, rw);
            count = sum(count, forwards, rw);
        }
        Some(Self {
            offset,
            sizes,
            strides,
            count: at_least(count, 1, rw),
        })
    }

    fn describe(self, pointer: Value, ty: Type, rw: &mut Rewriter) -> Value {
        let pointer = rw.in_space(pointer, pointer_type(ty));
        let Self {
            offset,
            sizes,
            strides,
            ..
        } = self;
        DescriptorParts {
            allocated: pointer,
            aligned: pointer,
            offset,
            sizes,
            strides,
        }
        .build(ty, rw)
    }
}

fn at_least(number: Mixed, least: i64, rw: &mut Rewriter) -> Mixed {
    match number {
        Mixed::Static(number) => Mixed::Static(number.max(least)),
        Mixed::Dynamic(number) => {
            let least = rw.word(least);
            Mixed::Dynamic(rw.value(MaxSI::new(number, least)))
        }
    }
}

/// A size that wrapped would give a buffer that is too small.
fn saturating_product(lhs: Mixed, rhs: Mixed, rw: &mut Rewriter) -> Mixed {
    match (lhs, rhs) {
        (Mixed::Static(lhs), Mixed::Static(rhs)) => {
            Mixed::Static((lhs as u64).saturating_mul(rhs as u64) as i64)
        }
        (Mixed::Static(1), other) | (other, Mixed::Static(1)) => other,
        _ => {
            let factors = [lhs, rhs].map(|factor| rw.word_of(factor));
            Mixed::Dynamic(runtime::value(rw, "multiply_sizes", &factors, Type::I64))
        }
    }
}

/// The offset and the strides of a layout, given its symbols.
fn concrete_layout(
    ty: &MemRefType,
    symbols: &[Value],
    rw: &mut Rewriter,
) -> Option<(Mixed, Vec<Mixed>)> {
    let layout = ty.strides_and_offset()?;
    let known = [&[layout.offset], &layout.strides[..]].concat();
    let Some(map) = ty.layout?.as_affine_map().filter(|_| !symbols.is_empty()) else {
        let numbers = converted_shape(&known, symbols, rw);
        return Some((numbers[0], numbers[1..].to_vec()));
    };

    // The offset is where the first element is, and a stride is how far the next one is from that.
    let rank = ty.shape.len();
    let mut position_of = |unit: Option<usize>| {
        let indices: Vec<Value> = (0..rank)
            .map(|it| rw.index((Some(it) == unit).into()))
            .collect();
        let position = laminir_affine::expand_map(rw, map, &[&indices, symbols].concat())[0];
        Mixed::Dynamic(rw.converted(position))
    };
    let offset = position_of(None);
    let neighbours: Vec<Mixed> = (0..rank)
        .map(|dimension| position_of(Some(dimension)))
        .collect();
    let minus_offset = product(offset, Mixed::Static(-1), rw);
    Some((
        offset,
        neighbours
            .into_iter()
            .map(|it| sum(it, minus_offset, rw))
            .collect(),
    ))
}

/// A pointer to `count` elements of a memref of type `ty` on the heap.
fn on_heap(ty: Type, count: Mixed, alignment: Option<u64>, rw: &mut Rewriter) -> Option<Value> {
    let element = element_layout(ty, rw)?;
    let bytes = saturating_product(count, Mixed::Static(element.size as i64), rw);
    let arguments = [
        rw.word_of(bytes),
        rw.word(element.alignment.max(alignment.unwrap_or(1)) as i64),
    ];
    Some(runtime::value(rw, "allocate", &arguments, llvm::ptr()))
}

fn allocate(op: &View<Allocation>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.memref);
    let arrangement = Arrangement::of(ty.as_memref()?, &op.sizes, &op.symbols, rw)?;
    let pointer = if rw.is::<Alloca>(op.id) {
        let count = rw.word_of(arrangement.count);
        let alignment = element_layout(ty, rw)?
            .alignment
            .max(op.alignment.unwrap_or(1));
        let alloca = llvm::Alloca::of(count, rw.converted_type(ty.element()));
        rw.value(alloca.with(llvm::Alloca::ALIGNMENT, Some(alignment as i64)))
    } else {
        on_heap(ty, arrangement.count, op.alignment, rw)?
    };
    let descriptor = arrangement.describe(pointer, ty, rw);
    rw.replace(op, descriptor)
}

fn free(op: &View<Dealloc>, rw: &mut Rewriter) -> Option<()> {
    let allocated = match Descriptor::of(op.memref, rw) {
        Some(ranked) => ranked.allocated(rw),
        None => Unranked::of(op.memref, rw).pointers(rw.type_of(op.memref), rw)[0],
    };
    let plain = rw.in_space(allocated, llvm::ptr());
    runtime::call(rw, "c.free", &[plain]);
    rw.erase(op)
}

fn scope(op: &View<AllocaScope>, rw: &mut Rewriter) -> Option<()> {
    let block = rw.entry(op.body)?;
    let has_stack = !rw.stack_allocations(op.id).is_empty();
    let saved = has_stack.then(|| rw.value(llvm::StackSave::new(llvm::ptr())));
    let results = rw.splice_block(block, InsertPoint::Before(op.id), &[]);
    if let Some(saved) = saved {
        rw.build(llvm::StackRestore::new(saved));
    }
    rw.replace(op, results)
}
