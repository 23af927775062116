//! Freeing stack buffers at the end of their scope. Upstream's lowering keeps those of a loop's
//! body until the function returns.

use std::collections::HashSet;

use laminir::prelude::*;
use laminir_memref::{Alloca, AllocaScope};
use laminir_scf::While;

use super::build::foreign;

pub(super) fn lower_scopes(rw: &mut Rewriter) {
    let root = rw.root();
    let mut restored = HashSet::new();
    for alloca in rw
        .walk(root)
        .filter(|&op| rw.is::<Alloca>(op))
        .collect::<Vec<_>>()
    {
        let (scope, may_repeat) = scope_of(alloca, rw);
        if rw.operands(alloca).is_empty() && !may_repeat {
            // Only one instance is alive at a time. In the entry block, LLVM can keep it in
            // registers.
            let entry = rw
                .entry(rw.regions(root)[0])
                .expect("the function has code");
            if rw.block_of(alloca) != Some(entry) {
                rw.move_op(alloca, InsertPoint::Start(entry));
            }
        } else if let Some(block) = scope {
            if restored.insert(block) {
                restore_stack_after(block, rw);
            }
            hide(alloca, rw);
        }
    }
    for scope in rw
        .walk(root)
        .filter_map(|op| rw.cast::<AllocaScope>(op))
        .collect::<Vec<_>>()
    {
        let block = rw.entry(scope.body).expect("it needs a block");
        let results = rw.splice_block(block, InsertPoint::Before(scope.id), &[]);
        rw.replace(&scope, results);
    }
}

/// The block whose end frees the buffer unless that is the function's, and whether `alloca` may run
/// again before.
fn scope_of(alloca: Op, body: &Body) -> (Option<Block>, bool) {
    let mut op = alloca;
    let mut may_repeat = false;
    loop {
        let block = body.block_of(op).expect("it is in a function");
        op = body.block_owner(block).expect("it is in a function");
        may_repeat |= body.is::<While>(op) || body.previous_block(block).is_some();
        if op == body.root() || body.kind(op).has(Trait::AllocationScope) {
            return ((op != body.root()).then_some(block), may_repeat);
        }
    }
}

fn restore_stack_after(block: Block, rw: &mut Rewriter) {
    let pointer = Type::new(TypeKind::Opaque("llvm".into(), "ptr".into()));
    let last = rw.last_op(block).expect("it has a terminator");
    rw.focus(last);
    let saved = rw.at(InsertPoint::Start(block), |rw| {
        rw.value(foreign("llvm.intr.stacksave", &[], &[pointer]))
    });
    rw.build(foreign("llvm.intr.stackrestore", &[saved], &[]));
}

/// Makes `alloca` an op that only upstream knows. The lowering to branches would move its buffer to
/// the heap.
fn hide(alloca: Op, rw: &mut Rewriter) {
    let property = |name: &str| Some((Ident::from(name), rw.attribute(alloca, name)?));
    let properties: Vec<_> = ["operandSegmentSizes", "alignment"]
        .into_iter()
        .filter_map(property)
        .collect();
    let hidden = foreign(
        "memref.alloca",
        rw.operands(alloca),
        &rw.types_of(rw.results(alloca)),
    );
    rw.focus(alloca);
    rw.replace(alloca, hidden.with_attributes(&properties));
}
