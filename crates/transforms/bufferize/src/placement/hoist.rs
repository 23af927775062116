//! `--buffer-hoisting` and `--buffer-loop-hoisting`.
//!
//! ```mlir
//! scf.for ... {                                    %m = memref.alloc() : memref<8xf32>
//!   %m = memref.alloc() : memref<8xf32>            scf.for ... {
//!   ...                                    ==>       ...
//!   memref.dealloc %m : memref<8xf32>              }
//! }                                                memref.dealloc %m : memref<8xf32>
//! ```

use laminir::prelude::*;

use super::local::LocalBuffer;

/// A hoisted allocation also runs where its loop or branch does not, so it must not fail: its size
/// is static, and at most this.
const MAX_BYTES: u64 = 64 << 20;

/// Moves allocations out of conditionals.
#[derive(Default)]
pub struct BufferHoisting;

impl Pass for BufferHoisting {
    const NAME: &str = "buffer-hoisting";
    const SUMMARY: &str = "Move allocations out of conditionals";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.rewrite(|rw| hoist(LocalBuffer::all(rw), Body::is_conditional, rw));
        Ok(())
    }
}

/// Makes the iterations of a loop share the buffer that each allocated.
#[derive(Default)]
pub struct BufferLoopHoisting;

impl Pass for BufferLoopHoisting {
    const NAME: &str = "buffer-loop-hoisting";
    const SUMMARY: &str = "Move allocations out of sequential loops";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let mut buffers = LocalBuffer::all(cx);
        // A merged one may live into the next iteration.
        buffers.retain(|buffer| !buffer.is_merged);
        cx.rewrite(|rw| hoist(buffers, is_sequential_loop, rw));
        Ok(())
    }
}

fn is_sequential_loop(body: &Body, op: Op) -> bool {
    body.ask::<dyn LoopLike, _>(op, |it| it.is_parallel()) == Some(false)
}

/// Moves each of `buffers` out of all the ops around it that it `may_leave`.
fn hoist(buffers: Vec<LocalBuffer>, may_leave: fn(&Body, Op) -> bool, rw: &mut Rewriter) {
    // An op may have many regions, each with an allocation.
    let mut verdicts = foldhash::HashMap::default();
    for buffer in buffers {
        let free = buffer.matching_free(rw);
        let is_small = buffer.bytes(rw).is_some_and(|bytes| bytes <= MAX_BYTES);
        if !is_small || (free.is_none() && !buffer.frees.is_empty()) {
            continue;
        }

        let mut outermost = buffer.alloc.id;
        while let Some(parent) = parent_if_in_entry(outermost, rw)
            && *verdicts
                .entry(parent)
                .or_insert_with(|| is_transparent(parent, rw) && may_leave(rw, parent))
        {
            outermost = parent;
        }
        if outermost != buffer.alloc.id {
            rw.move_op(buffer.alloc.id, InsertPoint::Before(outermost));
            if let Some(free) = free {
                // The view that it had may not exist out there.
                rw.set_operand(free, 0, buffer.alloc.memref);
                rw.move_op(free, InsertPoint::After(outermost));
            }
        }
    }
}

/// Any other block may be in a cycle.
fn parent_if_in_entry(op: Op, body: &Body) -> Option<Op> {
    require(body.previous_block(body.block_of(op)?).is_none())?;
    body.parent_op(op)
}

/// Whether an allocation means the same before `op` as inside it.
fn is_transparent(op: Op, body: &Body) -> bool {
    let kind = body.kind(op);
    op != body.root()
        && kind.has(Trait::RecursiveEffects)
        && !kind.has(Trait::IsolatedFromAbove)
        && !kind.has(Trait::Terminator)
}
