//! The heap buffers that a function keeps to itself, and what it does with each.

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_memref::{Alloc, Dealloc, MemCopy};
use laminir_tensor::DestinationStyle;

use crate::flow::edges_of;

/// A merged buffer with more uses is left alone, since many buffers may share those uses.
const MAX_MERGED_USES: usize = 128;

/// A `memref.alloc` whose buffer is never returned, stored, or given to a call or an unknown op.
pub struct LocalBuffer {
    pub alloc: View<Alloc>,
    /// The ops that use it or a view of it, but for the `frees`.
    pub users: Vec<Op>,
    pub frees: Vec<Op>,
    /// Whether a branch, a yield or a select passes it to a value that may also be another buffer.
    pub is_merged: bool,
}

/// The block arguments and results that each operand is sent to.
type Receivers = HashMap<(Op, usize), Vec<Value>>;

impl LocalBuffer {
    /// Those of `body`, in the order of the text.
    pub fn all(body: &Body) -> Vec<Self> {
        let allocs: Vec<View<Alloc>> = body
            .walk(body.root())
            .filter_map(|op| body.cast(op))
            .collect();
        if allocs.is_empty() {
            return Vec::new();
        }
        let mut receivers = Receivers::default();
        for op in body.walk(body.root()).skip(1) {
            for edge in edges_of(op, body).unwrap_or_default() {
                for (sent, receiver) in edge.pairs() {
                    receivers
                        .entry((sent.op, sent.index))
                        .or_default()
                        .push(receiver);
                }
            }
        }
        let buffers = allocs
            .into_iter()
            .filter_map(|alloc| Self::follow(alloc, &receivers, body));
        buffers.collect()
    }

    fn follow(alloc: View<Alloc>, receivers: &Receivers, body: &Body) -> Option<Self> {
        let mut pending = vec![alloc.memref];
        let mut seen = HashSet::default();
        let mut buffer = Self {
            alloc,
            users: Vec::new(),
            frees: Vec::new(),
            is_merged: false,
        };
        while let Some(memref) = pending.pop() {
            if !seen.insert(memref) {
                continue;
            }
            for Use { op, index } in body.uses(memref) {
                let uses = buffer.users.len() + buffer.frees.len();
                require(!buffer.is_merged || uses < MAX_MERGED_USES)?;
                require(runs_in_place(op, memref, body))?;
                if body.is::<Dealloc>(op) {
                    buffer.frees.push(op);
                    continue;
                }
                buffer.users.push(op);
                if let Some(receivers) = receivers.get(&(op, index)) {
                    buffer.is_merged = true;
                    pending.extend(receivers);
                } else if let Some(view) = body.interface::<dyn ViewLike>(op) {
                    for (number, &result) in body.results(op).iter().enumerate() {
                        if body.type_of(result).is_memref() {
                            buffer.is_merged |= view.sources(number)[..] != [memref];
                            pending.push(result);
                        } else {
                            require(body.type_of(result) == Type::INDEX)?;
                        }
                    }
                } else {
                    require(only_accesses(op, body))?;
                }
            }
        }
        Some(buffer)
    }

    /// The one op that frees it, if that runs exactly once for each allocation.
    pub fn matching_free(&self, body: &Body) -> Option<Op> {
        let [free] = self.frees[..] else { return None };
        require(!self.is_merged && body.block_of(free) == body.block_of(self.alloc.id))?;
        Some(free)
    }

    /// Its size, if that is known from its type.
    pub fn bytes(&self, rw: &Rewriter) -> Option<u64> {
        let ty = rw.type_of(self.alloc.memref);
        require(ty.as_memref()?.layout.is_none())?;
        let element = rw.data_layout().size(ty.element())?;
        let stride = element
            .bytes()
            .next_multiple_of(element.preferred_alignment);
        u64::try_from(ty.element_count()?).ok()?.checked_mul(stride)
    }
}

/// Whether no op between the definition of `memref` and `user` could run its region later, as a
/// closure does.
fn runs_in_place(user: Op, memref: Value, body: &Body) -> bool {
    let home = body
        .defining_block(memref)
        .and_then(|block| body.block_owner(block));
    let around = body.ancestors(user).skip(1);
    (around.take_while(|&op| Some(op) != home)).all(|op| body.kind(op).has(Trait::RecursiveEffects))
}

/// Whether `op` is done with its memrefs when it ends: it reads their shapes, or reads or writes
/// their elements.
fn only_accesses(op: Op, body: &Body) -> bool {
    let is_known = body.kind(op).has(Trait::ShapeQuery)
        || body.is::<MemCopy>(op)
        || body.implements::<dyn MemoryAccess>(op)
        || body.implements::<dyn DestinationStyle>(op);
    let may_store_it = (body.operands(op).iter()).any(|&it| {
        let ty = body.type_of(it);
        ty.is_shaped() && ty.element().is_memref()
    });
    let may_give_it = (body.results(op).iter())
        .any(|&it| body.type_of(it).is_memref() || body.type_of(it).is_tensor());
    is_known && !may_store_it && !may_give_it
}
