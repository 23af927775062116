//! Removing what only served the conversion: casts that cancel, and structs that nothing reads.

use laminir::prelude::*;
use laminir_llvm as llvm;

/// Replaces each `builtin.unrealized_conversion_cast` that ends a chain which starts from its own
/// result types, and erases the casts that are then unused.
pub(crate) fn reconcile_casts(rw: &mut Rewriter) {
    let casts: Vec<Op> = rw
        .walk(rw.root())
        .filter(|&op| rw.is::<UnrealizedCast>(op))
        .collect();
    for &cast in &casts {
        if let Some(origins) = origins(cast, casts.len(), rw) {
            rw.replace(cast, origins);
        }
    }
    erase_dead(casts, rw, |op, body| body.is::<UnrealizedCast>(op));
}

/// In a graph region casts can form a cycle, so no more than `most` are followed.
fn origins(last: Op, most: usize, body: &Body) -> Option<Vec<Value>> {
    let wanted = body.types_of(body.results(last));
    let mut cast = last;
    for _ in 0..most {
        let inputs = body.operands(cast);
        if body.types_of(inputs) == wanted {
            return Some(inputs.to_vec());
        }
        cast = body.producer::<UnrealizedCast>(*inputs.first()?)?.id;
        require(body.results(cast) == inputs)?;
    }
    None
}

/// Most fields of a descriptor are taken from where they were put in, so the struct is often unused.
pub(crate) fn erase_dead_aggregates(rw: &mut Rewriter) {
    let is_glue =
        |op, body: &Body| body.is::<llvm::InsertValue>(op) || body.is::<llvm::ExtractValue>(op);
    let glue = rw.walk(rw.root()).filter(|&op| is_glue(op, rw)).collect();
    erase_dead(glue, rw, |op, body| {
        is_glue(op, body) || body.is::<llvm::Constant>(op) || body.is::<llvm::Poison>(op)
    });
}

/// Erases the unused ones of `pending`, and of the ops that pass `may_go` and that only those use.
fn erase_dead(mut pending: Vec<Op>, rw: &mut Rewriter, may_go: impl Fn(Op, &Body) -> bool) {
    while let Some(op) = pending.pop() {
        if rw.contains(op) && rw.results(op).iter().all(|&result| rw.is_unused(result)) {
            let producers = rw
                .operands(op)
                .iter()
                .filter_map(|&operand| rw.defining_op(operand));
            pending.extend(producers.filter(|&producer| may_go(producer, rw)));
            rw.erase(op);
        }
    }
}
