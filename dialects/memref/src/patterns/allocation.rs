//! Allocations of known size, those that are never read, and scopes that free nothing.

use laminir::prelude::*;

use super::{replace_as, with_constant_sizes};
use crate::*;

patterns! {
    pub PATTERNS;
    /// A buffer that is never read goes, with the ops that write or free it.
    never_read::<Alloc>;
    /// A buffer that is never read goes, with the ops that write or free it.
    never_read::<Alloca>;
    /// A reallocation that is never read goes.
    realloc_never_read;
    /// Constant sizes move into the type.
    constant_alloc;
    /// Constant sizes move into the type.
    constant_alloca;
    /// A scope is needless if it frees nothing, or if the function or scope around it ends right
    /// after it. A loop does not count: once it is lowered to branches, only this op keeps its
    /// stack from growing.
    needless_scope;
}

fn constant_alloc(op: &View<Alloc>, rw: &mut Rewriter) -> Option<()> {
    let (ty, sizes) = with_constant_sizes(op.memref, &op.sizes, rw)?;
    replace_as(op, ty, rw, |rw| {
        rw.value(
            rw.copy_of(op)
                .with(Alloc::SIZES, &sizes)
                .with_result_types(&[ty]),
        )
    })
}

fn constant_alloca(op: &View<Alloca>, rw: &mut Rewriter) -> Option<()> {
    let (ty, sizes) = with_constant_sizes(op.memref, &op.sizes, rw)?;
    replace_as(op, ty, rw, |rw| {
        rw.value(
            rw.copy_of(op)
                .with(Alloca::SIZES, &sizes)
                .with_result_types(&[ty]),
        )
    })
}

/// The users of `buffer`, if all that they do is store into it and free it.
fn blind_users(buffer: Value, body: &Body) -> Option<Vec<Op>> {
    let is_blind = |user| {
        body.is::<Dealloc>(user)
            || body
                .cast::<Store>(user)
                .is_some_and(|store| store.value != buffer)
    };
    body.users(buffer)
        .map(|user| is_blind(user).then_some(user))
        .collect()
}

fn never_read<T>(op: &View<T>, rw: &mut Rewriter) -> Option<()> {
    blind_users(rw.result(op.id), rw)?
        .into_iter()
        .chain([op.id])
        .try_for_each(|dead| rw.erase(dead))
}

/// Whatever freed the new buffer frees the old one instead.
fn realloc_never_read(op: &View<Realloc>, rw: &mut Rewriter) -> Option<()> {
    for user in blind_users(op.result, rw)? {
        if rw.is::<Dealloc>(user) {
            rw.set_operand(user, 0, op.source);
        } else {
            rw.erase(user);
        }
    }
    rw.erase(op)
}

/// Whether an op in `scope` could leave memory for it to free.
fn may_hold_stack(scope: Op, body: &Body) -> bool {
    let mut walk = body.walk(scope);
    walk.next();
    while let Some(inner) = walk.next() {
        if body.is::<AllocaScope>(inner) {
            walk.skip_regions();
        } else if body.is::<Alloca>(inner) || body.own_effects(inner).is_none() {
            return true;
        }
    }
    false
}

fn needless_scope(op: &View<AllocaScope>, rw: &mut Rewriter) -> Option<()> {
    let parent = rw.parent_op(op.id)?;
    let next = rw.next_op(op.id);
    let ends_scope = next.is_some_and(|next| rw.kind(next).has(Trait::ReturnLike))
        && (rw.is::<AllocaScope>(parent) || rw.interface::<dyn FunctionLike>(parent).is_some());
    require(ends_scope || !may_hold_stack(op.id, rw))?;
    let results = rw.splice_block(rw.entry(op.body)?, InsertPoint::Before(op.id), &[]);
    rw.replace(op, results)
}
