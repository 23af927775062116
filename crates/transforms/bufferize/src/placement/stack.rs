//! `--promote-buffers-to-stack`.
//!
//! ```mlir
//! %m = memref.alloc() : memref<8xf32>      ==>     %m = memref.alloca() : memref<8xf32>
//! ...                                              ...
//! memref.dealloc %m : memref<8xf32>
//! ```

use std::sync::Arc;

use foldhash::HashSet;
use laminir::Survey;
use laminir::prelude::*;
use laminir_memref::Alloca;

use super::local::LocalBuffer;
use crate::functions::{callees_first, direct_call};

/// What one function may gain on its stack, unless one buffer may be larger.
const MAX_FRAME_BYTES: u64 = 64 << 10;

/// Moves small buffers from the heap to the stack.
pub struct PromoteToStack {
    max_bytes: u64,
}

impl Default for PromoteToStack {
    fn default() -> Self {
        Self { max_bytes: 1024 }
    }
}

/// The functions of the outermost module that cannot be called while they run.
struct NotRecursive(HashSet<&'static str>);

impl Pass for PromoteToStack {
    const NAME: &str = "promote-buffers-to-stack";
    const SUMMARY: &str = "Move small buffers from the heap to the stack";
    const SCOPE: Scope = Scope::EachBody;

    fn options(&mut self, options: &mut PassOptions) {
        options.add(
            "max-alloc-size-in-bytes",
            "The largest buffer to move",
            &mut self.max_bytes,
        );
    }

    fn survey(&self, module: &Body) -> Option<Survey> {
        require(module.kind(module.root()).has(Trait::SymbolTable) && !hides_a_callee(module))?;
        let groups = callees_first(module)
            .into_iter()
            .filter(|group| !group.is_recursive);
        let names = groups
            .flat_map(|group| group.functions)
            .map(|it| it.name.as_str());
        Some(Arc::new(NotRecursive(names.collect())))
    }

    fn run(&self, cx: &mut PassContext) -> Result {
        if may_recurse(cx) {
            return Ok(());
        }
        let mut room = MAX_FRAME_BYTES.max(self.max_bytes);
        cx.rewrite(|rw| {
            for buffer in LocalBuffer::all(rw) {
                let bytes = buffer.bytes(rw).filter(|&bytes| bytes <= self.max_bytes);
                let taken = bytes.map(|bytes| bytes.max(buffer.alloc.alignment.unwrap_or(0)));
                if let Some(rest) = taken.and_then(|taken| room.checked_sub(taken))
                    && fits_its_scope(&buffer, rw)
                {
                    room = rest;
                    promote(&buffer, rw);
                }
            }
        });
        Ok(())
    }
}

fn calls(body: &Body) -> impl Iterator<Item = Op> {
    body.walk(body.root())
        .filter(|&op| body.implements::<dyn CallLike>(op))
}

fn hides_a_callee(body: &Body) -> bool {
    let mut nested = body
        .nested_ops()
        .into_iter()
        .filter_map(|op| body.nested(op));
    calls(body).any(|op| direct_call(op, body).is_none()) || nested.any(hides_a_callee)
}

/// Deep recursion with larger frames could overflow the stack.
fn may_recurse(cx: &PassContext) -> bool {
    let is_surveyed = cx.enclosing().is_some_and(|module| module.outer.is_none());
    let cleared = cx.survey::<NotRecursive>().filter(|_| is_surveyed);
    let name = cx.symbol_name(cx.root());
    let is_cleared = cleared
        .zip(name)
        .is_some_and(|(all, name)| all.0.contains(name));
    !is_cleared && calls(cx).next().is_some()
}

/// Whether the buffer is made at most once in its allocation scope, and does not leave that.
fn fits_its_scope(buffer: &LocalBuffer, body: &Body) -> bool {
    let alloc = buffer.alloc.id;
    !buffer.is_merged
        && body
            .kind(body.allocation_scope(alloc))
            .has(Trait::AllocationScope)
        && !body.may_repeat_in_scope(alloc)
}

fn promote(buffer: &LocalBuffer, rw: &mut Rewriter) {
    let alloc = &buffer.alloc;
    rw.erase_all(&buffer.frees);
    rw.focus(alloc);
    let alloca =
        Alloca::new(&[], &[], rw.type_of(alloc.memref)).with(Alloca::ALIGNMENT, alloc.alignment);
    rw.replace(alloc, alloca);
}
