//! The interface by which an op on tensors becomes one on memrefs.

use laminir::prelude::*;
use laminir_tensor::{Slice, tied_results};

use crate::Buffers;

/// What an op does with the buffer of one of its tensor operands.
///
/// Bufferization gives the op a copy, or a new buffer, wherever it must not write to the operand's own.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Access {
    /// It needs only the sizes.
    Shape,
    /// It reads the elements.
    Read,
    /// It reads and writes the elements. This result is the same buffer afterwards.
    Update(Value),
    /// It writes every element before it reads any. This result is the same buffer afterwards.
    Overwrite(Value),
    /// It touches no element, and this result is a view of that part of the buffer. Where several
    /// operands name one result, that is a view of one of them.
    View(Value, Part),
    /// It does nothing but copy the operand at position `source` into a part of the buffer.
    Insert {
        /// The position of the operand that is copied.
        source: usize,
        /// Where it goes.
        part: Part,
        /// The same buffer afterwards. Without one, the buffer is that of a [`Shared`](Self::Shared)
        /// argument.
        result: Option<Value>,
    },
    /// The iterations of its region read and write the buffer, each a part that no other touches.
    Shared {
        /// The same buffer in the region.
        argument: Value,
        /// The same buffer afterwards.
        result: Value,
    },
    /// It hands the buffer to code on memrefs, which may keep it.
    Expose {
        /// The type that this code expects.
        ty: Type,
        /// Whether it may write to it.
        writes: bool,
    },
}

/// Some elements of a buffer.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Part {
    /// All of them, at the same indices.
    Whole,
    /// All of them in the same row-major order, under another shape.
    Reshaped,
    /// A slice, and for each of its dimensions whether it is kept.
    Slice(Slice, Vec<bool>),
}

/// Where the buffer of a result comes from, if it is not that of an operand.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Origin {
    /// The op allocates it, and gives it contents.
    Filled,
    /// The op allocates it, and leaves it uninitialized.
    Empty,
    /// It is memory that exists already, and that must not be written.
    ReadOnly,
    /// It is memory that exists already, which may be written.
    Borrowed,
}

/// An op on tensors that can work on memrefs instead.
///
/// The defaults suit a [`DestinationStyle`](laminir_tensor::DestinationStyle) op that is valid on
/// memrefs too: it updates its inits, reads its other tensors, and becomes the same op on their
/// buffers, with no tensor results.
///
/// An op with `RegionFlow` or `Branch`, a function and a call need no such interface.
#[interface]
pub trait Bufferizable {
    /// Whether this `op`, which `self` was read from, can be bufferized.
    fn is_supported(&self, _op: Op, _body: &Body) -> bool {
        true
    }

    /// What it does with the tensor that is its operand number `position`.
    fn access(&self, op: Op, position: usize, body: &Body) -> Access {
        tied_result(op, position, body).map_or(Access::Read, Access::Update)
    }

    /// Whether the operands at these positions may be one buffer: it reads each element of the first
    /// only just before it writes the same element of the second.
    fn is_elementwise(&self, _op: Op, _read: usize, _written: usize, _body: &Body) -> bool {
        false
    }

    /// Where the buffer of a result comes from, if no [`Access`] names that result.
    fn origin(&self, _result: Value, _body: &Body) -> Origin {
        Origin::Filled
    }

    /// The type of the buffer of a result that no [`Access`] names. By default it is row-major.
    fn buffer_type(&self, result: Value, body: &Body) -> Type {
        crate::plain_buffer(body.type_of(result), None)
    }

    /// The type of a [view](Access::View) with the type `tensor`, of a buffer of the type `source`.
    /// With `None`, the op gets a row-major copy as its source.
    fn view_type(&self, source: Type, tensor: Type, _body: &Body) -> Option<Type> {
        Some(crate::same_layout(source, tensor))
    }

    /// Builds what `op` does to `buffers`, and returns a value for each of its results: a buffer for
    /// each tensor. The caller erases `op`, whose regions may be moved but not copied.
    fn bufferize(&self, op: Op, buffers: &mut Buffers, rw: &mut Rewriter) -> Option<Vec<Value>> {
        buffers.same_op(op, rw)
    }
}

/// The result of a destination-style op whose init is its operand number `position`.
pub fn tied_result(op: Op, position: usize, body: &Body) -> Option<Value> {
    let (_, result) = tied_results(op, body).find(|&(init, _)| init == position)?;
    Some(result)
}
