//! `--optimize-allocation-liveness`.
//!
//! ```mlir
//! %x = memref.load %m[] : memref<f32>              %x = memref.load %m[] : memref<f32>
//! func.call @long_work(%x) ...             ==>     memref.dealloc %m : memref<f32>
//! memref.dealloc %m : memref<f32>                  func.call @long_work(%x) ...
//! ```

use laminir::prelude::*;

use super::local::LocalBuffer;

/// Frees each buffer right after its last use.
#[derive(Default)]
pub struct OptimizeLiveness;

impl Pass for OptimizeLiveness {
    const NAME: &str = "optimize-allocation-liveness";
    const SUMMARY: &str = "Move each memref.dealloc up to the last use of its buffer";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let buffers = LocalBuffer::all(cx);
        let moves: Vec<(Op, Op)> = buffers
            .iter()
            .filter_map(|it| earlier_place(it, cx))
            .collect();
        cx.rewrite(|rw| {
            for (free, last_user) in moves {
                rw.move_op(free, InsertPoint::After(last_user));
            }
        });
        Ok(())
    }
}

/// The op that frees `buffer`, and the one that it could follow instead.
fn earlier_place(buffer: &LocalBuffer, body: &Body) -> Option<(Op, Op)> {
    let free = buffer.matching_free(body)?;
    let block = body.block_of(free);
    let mut last = buffer.alloc.id;
    for &user in &buffer.users {
        let user = body
            .ancestors(user)
            .find(|&op| body.block_of(op) == block)?;
        if body.is_before(last, user) {
            last = user;
        }
    }
    require(body.is_before(last, free) && body.next_op(last) != Some(free))?;
    Some((free, last))
}
