//! `--linalg-decompose`: only structured ops are left of the dialect.
//!
//! ```mlir
//! %tiles = linalg.pack %v inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<8xf32> -> tensor<2x4xf32>
//! ```
//! becomes
//! ```mlir
//! %split = tensor.expand_shape %v [[0, 1]] output_shape [2, 4] : tensor<8xf32> into tensor<2x4xf32>
//! %tiles = linalg.generic {...} ins(%split : tensor<2x4xf32>) outs(%e : tensor<2x4xf32>) {...}
//! ```

use laminir::prelude::*;

use crate::{Pack, Softmax, UnPack, WinogradOp, decompose};

/// Applies [`decompose`] to each op that it is for, and fails at one that it cannot rewrite.
#[derive(Default)]
pub struct Decompose;

impl Pass for Decompose {
    const NAME: &str = "linalg-decompose";
    const SUMMARY: &str = "Rewrite softmax, pack, unpack and Winograd transforms as structured ops";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        let is_wanted = |&op: &Op| {
            cx.is::<Softmax>(op)
                || cx.is::<Pack>(op)
                || cx.is::<UnPack>(op)
                || cx.is::<WinogradOp>(op)
        };
        let ops: Vec<Op> = cx.walk(cx.root()).filter(is_wanted).collect();
        cx.rewrite(|rw| {
            let message = "cannot be decomposed with these element types and sizes";
            ops.into_iter()
                .try_for_each(|op| decompose(rw, op).ok_or_else(|| rw.error_at(op, message)))
        })
    }
}
