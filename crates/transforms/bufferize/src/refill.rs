//! Fills a tensor again for each op that updates it, since that is cheaper than a copy.
//!
//! ```mlir
//! %zeros = linalg.fill ins(%zero : f32) outs(%room : tensor<8x8xf32>) -> tensor<8x8xf32>
//! %a = linalg.matmul ins(...) outs(%zeros : tensor<8x8xf32>)   // gets a fill of its own
//! %b = linalg.matmul ins(...) outs(%zeros : tensor<8x8xf32>)
//! ```
//!
//! Front ends and `--cse` leave such shared fills, and constant splats in the same role.

use laminir::prelude::*;
use laminir_bufferization::{Access, Bufferizable};
use laminir_linalg::{Fill, build_named};
use laminir_tensor::{Empty, dynamic_sizes, sizes_of};

use crate::flow::{edges_of, used};

/// Runs on the root of `rw`, but not on the functions in it.
pub fn fill_again(rw: &mut Rewriter) {
    let mut updates = Vec::new();
    for op in rw.walk(rw.root()) {
        let operands = (0..rw.operands(op).len()).map(|index| Use { op, index });
        updates.extend(operands.filter(|&operand| {
            element_of(used(operand, rw), rw).is_some() && is_updated(operand, rw)
        }));
    }
    for operand in updates {
        refill(operand, rw);
    }
}

/// What a filled tensor or a constant splat has everywhere.
fn element_of(tensor: Value, body: &Body) -> Option<Fold> {
    body.type_of(tensor).as_tensor()?;
    if let Some(fill) = body.producer::<Fill>(tensor) {
        return Some(fill.inputs[0].into());
    }
    let dense = body
        .constant(tensor)?
        .as_dense()
        .filter(|dense| dense.is_splat())?;
    dense
        .element(0)
        .filter(|element| element.ty().is_some())
        .map(Fold::from)
}

/// Whether the op changes some elements and keeps the others, or is a loop that replaces the tensor.
fn is_updated(operand: Use, body: &Body) -> bool {
    let Use { op, index } = operand;
    if let Some(access) = body.ask::<dyn Bufferizable, _>(op, |it| it.access(op, index, body)) {
        // The region of a mask has room for one op.
        let is_masked = body
            .parent_op(op)
            .is_some_and(|parent| body.kind(parent).has(Trait::Predicating));
        return !is_masked
            && matches!(
                access,
                Access::Update(_)
                    | Access::Shared { .. }
                    | Access::Insert {
                        result: Some(_),
                        ..
                    }
            );
    }
    let edges = edges_of(op, body)
        .filter(|_| body.implements::<dyn LoopLike>(op))
        .unwrap_or_default();
    let pairs = || edges.iter().flat_map(|edge| edge.pairs());
    let first =
        pairs().find(|&(sent, receiver)| sent == operand && body.defining_op(receiver).is_none());
    first.is_some_and(|(_, argument)| {
        let mut later = pairs().filter(|&(sent, receiver)| receiver == argument && sent.op != op);
        later.any(|(sent, _)| body.defining_op(used(sent, body)).is_some())
    })
}

fn refill(operand: Use, rw: &mut Rewriter) -> Option<()> {
    let old = used(operand, rw);
    let origin = rw.defining_op(old)?;
    let fill = rw.cast::<Fill>(origin);
    let is_private = rw.has_one_use(old) && rw.block_of(origin) == rw.block_of(operand.op);
    require(fill.is_none() || !is_private)?;

    rw.focus(operand.op);
    let ty = rw.type_of(old);
    let element = match element_of(old, rw)? {
        Fold::Value(value) => value,
        constant => rw.materialize(constant, ty.element())?,
    };
    let sizes = sizes_of(rw, fill.map_or(old, |it| it.inits[0]));
    let sizes = dynamic_sizes(rw, &sizes, ty.shape()?);
    let room = rw.value(Empty::new(&sizes, ty));
    let new = build_named(rw, Fill::new(&[element], &[room], &[ty]))?;
    rw.set_operand(operand.op, operand.index, rw.result(new));
    if rw.is_unused(old) {
        rw.erase(origin);
    }
    Some(())
}
