//! The stack memory of a scope that is about to go. A loop frees its `memref.alloca`s after each
//! iteration, and branches do not.
//!
//! A small buffer of a fixed size is made once, at the start of the scope around. Any other goes on
//! the heap:
//!
//! ```mlir
//! scf.for ... {                                    scf.for ... {
//!   %m = memref.alloca(%n) : memref<?xf32>   ==>     %m = memref.alloc(%n) : memref<?xf32>
//!   ...                                              ...
//! }                                                  memref.dealloc %m : memref<?xf32>
//!                                                  }
//! ```

use laminir::RestoresStack;
use laminir::prelude::*;
use laminir_arith::{AddI, CmpI, IntPredicate};
use laminir_memref::{Alloc, Alloca, Dealloc, Dim, Load, Realloc, Store};

use crate::{For, If, Reduce};

/// A larger buffer is not hoisted, as it would take the stack even while its loop does not run.
const MAX_HOISTED_BYTES: i64 = 64 << 10;

/// Leaves no stack memory for `scope` to free. `None`, with nothing changed, if an op takes some that
/// is no `memref.alloca` and no [`RestoresStack`].
pub(super) fn clear_stack(scope: Op, rw: &mut Rewriter) -> Option<()> {
    let (allocations, others): (Vec<Op>, Vec<Op>) = rw
        .stack_allocations(scope)
        .into_iter()
        .partition(|&op| rw.is::<Alloca>(op));
    if let Some(&other) = others
        .iter()
        .find(|&&op| !rw.implements::<dyn RestoresStack>(op))
    {
        return rw.decline(
            other,
            "its stack memory would pile up once the loop around it is branches",
        );
    }
    replace_allocas(scope, allocations, rw);
    if let Some(stack) = others
        .first()
        .and_then(|&op| rw.interface::<dyn RestoresStack>(op))
    {
        for region in rw.regions(scope).to_vec() {
            let entry = rw.entry(region)?;
            let saved = rw.at(InsertPoint::Start(entry), |rw| stack.save(rw));
            for end in ends_of(region, rw) {
                rw.at(end, |rw| stack.restore(saved, rw));
            }
        }
    }
    Some(())
}

fn replace_allocas(scope: Op, allocations: Vec<Op>, rw: &mut Rewriter) {
    let Some(home) = hoisting_block(scope, rw).filter(|_| !allocations.is_empty()) else {
        return;
    };

    for op in allocations {
        let alloca = rw.cast::<Alloca>(op).expect("all were found to be");
        if !rw.operands(op).is_empty()
            || !is_small(rw.type_of(alloca.memref))
            || rw.may_repeat_in_scope(op)
        {
            move_to_heap(&alloca, rw);
        }
    }
    // These now include what keeps track of the buffers on the heap.
    for op in rw.stack_allocations(scope).into_iter().rev() {
        if rw.is::<Alloca>(op) {
            rw.move_op(op, InsertPoint::Start(home));
        }
    }
}

/// The outermost block around `op` that no other thread or function shares. It is an entry block.
fn hoisting_block(op: Op, body: &Body) -> Option<Block> {
    let is_boundary = |outer: Op| {
        body.kind(outer).might_have(Trait::AllocationScope)
            || body.kind(outer).has(Trait::IsolatedFromAbove)
            || body
                .interface::<dyn LoopLike>(outer)
                .is_some_and(|outer| outer.is_parallel())
    };
    let outermost = body
        .ancestors(op)
        .find(|&inner| body.parent_op(inner).is_some_and(is_boundary))?;
    body.entry(body.parent_region(outermost)?)
}

fn is_small(buffer: Type) -> bool {
    let element = buffer.element();
    let lanes = if element.as_vector().is_some() {
        element.element_count()
    } else {
        Some(1)
    };
    let lane_bytes = element
        .element()
        .width()
        .map_or(8, |bits| i64::from(bits.div_ceil(8)));
    let bytes = || {
        buffer
            .element_count()?
            .checked_mul(lanes?)?
            .checked_mul(lane_bytes)
    };
    bytes().is_some_and(|bytes| bytes <= MAX_HOISTED_BYTES)
}

/// Replaces `alloca` with a `memref.alloc` whose buffers are freed just before control leaves their
/// scope.
pub fn move_to_heap(alloca: &View<Alloca>, rw: &mut Rewriter) {
    let scope = rw.allocation_scope(alloca.id);
    let outermost = rw
        .ancestors(alloca.id)
        .find(|&inner| rw.parent_op(inner) == Some(scope));
    let region = outermost
        .and_then(|op| rw.parent_region(op))
        .expect("the scope is around it");

    let ty = rw.type_of(alloca.memref);
    let alloc = Alloc::new(&alloca.sizes, &alloca.symbols, ty)
        .with(Alloc::ALIGNMENT, alloca.alignment)
        .with_attributes(rw.attributes(alloca.id))
        .at(rw.location(alloca));
    let buffer = rw.at(InsertPoint::Before(alloca.id), |rw| rw.value(alloc));
    free_on_exit(buffer, region, rw);
    rw.replace(alloca, buffer);
}

/// Frees, just before control leaves `region`, all the heap buffers that the result `buffer` has been
/// since it entered. No parallel loop may be between the two.
pub fn free_on_exit(buffer: Value, region: Region, rw: &mut Rewriter) {
    let allocation = rw.defining_op(buffer).expect("it is a result");
    let entry = rw.entry(region).expect("the region holds an op");
    let ends = ends_of(region, rw);

    if rw.block_of(allocation) == Some(entry) {
        for end in ends {
            rw.at(end, |rw| rw.build(Dealloc::new(buffer)));
        }
        return;
    }
    let ty = rw.type_of(buffer);
    let list = rw.at(InsertPoint::Start(entry), |rw| BufferList::new(ty, rw));
    rw.at(InsertPoint::After(allocation), |rw| list.push(buffer, rw));
    for end in ends {
        rw.at(end, |rw| list.free(rw));
    }
}

/// The last places in `region` that need its buffers.
fn ends_of(region: Region, body: &Body) -> Vec<InsertPoint> {
    let last_ops = body.blocks(region).filter_map(|block| body.last_op(block));
    let exits = last_ops.filter(|&op| body.successors(op).is_empty());
    exits
        .map(|exit| InsertPoint::Before(last_to_need_buffers(exit, body)))
        .collect()
}

/// `exit`, unless it is an `scf.reduce` whose regions use buffers. Those run once each, in order.
fn last_to_need_buffers(exit: Op, body: &Body) -> Op {
    let mut used = body.walk(exit).skip(1).flat_map(|op| body.operands(op));
    if !body.is::<Reduce>(exit) || !used.any(|&it| body.type_of(it).is_memref()) {
        return exit;
    }
    let last_region = body.regions(exit).last();
    let end = last_region.and_then(|&region| body.last_op(body.entry(region)?));
    end.unwrap_or(exit)
}

/// The buffers that an op has made so far, where it may run any number of times.
struct BufferList {
    /// Holds an array on the heap, which grows.
    array: Value,
    /// Holds the number of buffers in the array.
    length: Value,
}

impl BufferList {
    fn new(buffer: Type, rw: &mut Rewriter) -> Self {
        let zero = rw.index(0);
        let capacity = rw.index(1);
        let empty = rw.value(Alloc::new(
            &[capacity],
            &[],
            MemRefType::new([DYNAMIC], buffer).into(),
        ));
        let [array, length] = [empty, zero].map(|content| {
            let cell = rw.value(Alloca::new(
                &[],
                &[],
                MemRefType::new([], rw.type_of(content)).into(),
            ));
            rw.build(Store::new(content, cell, &[]));
            cell
        });
        Self { array, length }
    }

    fn push(&self, buffer: Value, rw: &mut Rewriter) {
        let [zero, one] = [0, 1].map(|number| rw.index(number));
        let length = rw.value(Load::new(self.length, &[]));
        let old = rw.value(Load::new(self.array, &[]));
        let capacity = rw.value(Dim::new(old, zero));
        let is_full = rw.value(CmpI::new(IntPredicate::Eq, length, capacity));

        If::build_then(rw, is_full, |rw| {
            let doubled = rw.value(AddI::new(capacity, capacity));
            let larger = rw.value(Realloc::new(old, Some(doubled), rw.type_of(old)));
            rw.build(Store::new(larger, self.array, &[]));
        });

        let array = rw.value(Load::new(self.array, &[]));
        rw.build(Store::new(buffer, array, &[length]));
        let longer = rw.value(AddI::new(length, one));
        rw.build(Store::new(longer, self.length, &[]));
    }

    fn free(&self, rw: &mut Rewriter) {
        let length = rw.value(Load::new(self.length, &[]));
        let array = rw.value(Load::new(self.array, &[]));
        For::build(
            rw,
            Mixed::Static(0)..Mixed::Dynamic(length),
            [],
            |rw, position, []| {
                let buffer = rw.value(Load::new(array, &[position]));
                rw.build(Dealloc::new(buffer));
                []
            },
        );
        rw.build(Dealloc::new(array));
    }
}
