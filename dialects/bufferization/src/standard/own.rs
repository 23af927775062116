//! The ops of `bufferization`.

use laminir::prelude::*;
use laminir_memref::{Alloc, MemCopy};

use crate::*;

impl Bufferizable for AllocTensor {
    fn origin(&self, _: Value, _: &Body) -> Origin {
        if self.copy.is_some() {
            Origin::Filled
        } else {
            Origin::Empty
        }
    }

    fn buffer_type(&self, result: Value, body: &Body) -> Type {
        plain_buffer(body.type_of(result), self.memory_space)
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let ty = buffers.result_types[0];
        Some(vec![match self.copy {
            Some(_) => duplicate(rw, buffers.operands[0], ty, buffers.alignment),
            None => buffers.allocate(rw, 0, &Mixed::join(&self.sizes, ty.shape()?)),
        }])
    }
}

impl Bufferizable for DeallocTensor {
    fn access(&self, _: Op, _: usize, _: &Body) -> Access {
        Access::Shape
    }

    fn bufferize(&self, _: Op, _: &mut Buffers, _: &mut Rewriter) -> Option<Vec<Value>> {
        Some(Vec::new())
    }
}

/// Whether `op` takes over a heap buffer that its block has just allocated and filled: until then only
/// views and calls use that, and afterwards nothing else does.
fn takes_new_buffer(op: Op, buffer: Value, body: &Body) -> bool {
    let is_here = |other: Op| body.block_of(other) == body.block_of(op);
    if !body
        .defining_op(buffer)
        .is_some_and(|it| body.is::<Alloc>(it) && is_here(it))
    {
        return false;
    }
    let mut views = vec![buffer];
    while let Some(view) = views.pop() {
        for user in body.users(view).filter(|&user| user != op) {
            let is_view = body.implements::<dyn ViewLike>(user);
            let is_plain_call =
                body.implements::<dyn CallLike>(user) && body.results(user).is_empty();
            if !is_here(user) || !body.is_before(user, op) || !is_view && !is_plain_call {
                return false;
            }
            views.extend(body.results(user));
        }
    }
    true
}

impl Bufferizable for ToTensor {
    fn origin(&self, result: Value, body: &Body) -> Origin {
        let is_new = || {
            body.defining_op(result)
                .is_some_and(|op| takes_new_buffer(op, self.buffer, body))
        };
        match (self.restrict, self.writable) {
            (false, _) => Origin::Filled,
            (true, false) => Origin::ReadOnly,
            (true, true) if is_new() => Origin::Filled,
            (true, true) => Origin::Borrowed,
        }
    }

    fn buffer_type(&self, _: Value, body: &Body) -> Type {
        let ty = body.type_of(self.buffer);
        if self.restrict {
            ty
        } else {
            plain_buffer(ty, ty.memory_space())
        }
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![if self.restrict {
            self.buffer
        } else {
            duplicate(rw, self.buffer, buffers.result_types[0], buffers.alignment)
        }])
    }
}

impl Bufferizable for ToBuffer {
    fn access(&self, _: Op, _: usize, body: &Body) -> Access {
        Access::Expose {
            ty: body.type_of(self.buffer),
            writes: !self.read_only,
        }
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        Some(vec![cast_buffer(
            rw,
            buffers.operands[0],
            rw.type_of(self.buffer),
        )])
    }
}

impl Bufferizable for MaterializeInDestination {
    fn access(&self, _: Op, position: usize, _: &Body) -> Access {
        if position == 0 {
            return Access::Read;
        }
        Access::Insert {
            source: 0,
            part: Part::Whole,
            result: self.result,
        }
    }

    fn bufferize(&self, _: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        let [source, dest] = [buffers.operands[0], buffers.operands[1]];
        if before_casts(source, rw) != before_casts(dest, rw) {
            rw.build(MemCopy::new(source, dest));
        }
        Some(Vec::from_iter(self.result.map(|_| dest)))
    }
}
